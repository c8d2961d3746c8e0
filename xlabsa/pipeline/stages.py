"""Loads the models that a job needs, and no others."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct

from xlabsa.corpus import Span
from xlabsa.pipeline.plan import Plan
from xlabsa.projection.types import Link, Pair, Projection
from xlabsa.text.languages import Languages
from xlabsa.version import VERSION

if TYPE_CHECKING:
    from xlabsa.engines.store import StoredModel
    from xlabsa.engines.translator import Translator

# Source characters in a chunk: some 150 pairs for our projector, a few seconds for simalign.
_CHUNK_CHARACTERS = 10_000
_SIMALIGN_CHUNK_CHARACTERS = 1_500


class Aligner(Protocol):
    device: str

    @property
    def models(self) -> Sequence["StoredModel"]: ...

    def project(self, pairs: Sequence[Pair]) -> list[Projection]: ...

    def link(
        self,
        pairs: Sequence[Pair],
        source_tokens: Sequence[Sequence[Span]],
        target_tokens: Sequence[Sequence[Span]],
    ) -> list[list[Link]]: ...


class Loaded(Struct, frozen=True):
    """What runs, as the trace records it, and how much text makes a chunk for it."""

    versions: dict[str, str]
    models: tuple[dict[str, Any], ...]
    settings: dict[str, Any]
    chunk_characters: int


class Stages(Struct, frozen=True):
    translator: "Translator | None"
    aligner: Aligner | None
    loaded: Loaded

    @contextmanager
    def running(self) -> Iterator[None]:
        """The engines have a worker on every core: NumPy's own threads would only fight them."""
        if self.aligner is None or "simalign" in self.loaded.versions:
            yield
            return
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1, user_api="blas"):
            yield

    def close(self) -> None:
        if self.translator:
            self.translator.close()


def load_stages(plan: Plan, *, keep: bool = False) -> Stages:
    """With `keep`, the models stay in memory, and serve the next call that wants the same ones."""
    settings = plan.settings
    translator = aligner = None
    recorded: dict[str, Any] = {}
    if plan.command == "translate":
        from xlabsa.engines.translator import DEFAULT_BEAM_SIZE

        beam_size = settings.beam_size or DEFAULT_BEAM_SIZE
        load: Callable[..., Any] = _kept_translator if keep else _translator
        translator = load(plan.languages, settings.model, beam_size, settings.device)
        recorded = {"beam_size": beam_size, "device": translator.device}
    projects = settings.project_spans and plan.has_targets and not settings.links_file
    if projects or settings.write_links:
        load = _kept_aligner if keep else load_aligner
        aligner = load(plan.languages, str(settings.aligner), settings.device)
        recorded["device"] = aligner.device
    return Stages(translator, aligner, _describe(plan, translator, aligner, recorded))


def _describe(
    plan: Plan, translator: "Translator | None", aligner: Aligner | None, settings: dict[str, Any]
) -> Loaded:
    packages: list[str] = []
    sizes = [_CHUNK_CHARACTERS]
    if aligner and plan.settings.aligner == "simalign":
        packages += ["simalign", "transformers", "torch"]
        sizes.append(_SIMALIGN_CHUNK_CHARACTERS)
    if translator or (aligner and not packages):
        packages += ["ctranslate2", "sentencepiece"]
    if translator:
        # Several chunks are in flight at once, and a kill should cost about five seconds.
        sizes.append(translator.chunk_characters // 2)
    models = tuple(
        {"role": role, "name": model.name, "revision": model.revision}
        for role, stage in (("translator", translator), ("aligner", aligner))
        for model in (stage.models if stage else ())
    )
    versions = {"xlabsa": VERSION} | {package: _version(package) for package in packages}
    return Loaded(versions, models, settings, min(sizes))


def _translator(languages: Languages, model: Any, beam_size: int, device: str) -> "Translator":
    from xlabsa.engines.translator import Translator

    return Translator(languages.source, languages.target, model, beam_size, device)


def load_aligner(languages: Languages, name: str, device: str) -> Aligner:
    if name == "simalign":
        from xlabsa.projection.simalign_aligner import SimAligner

        return SimAligner(languages.source, languages.target, device=device)
    from xlabsa.projection.projector import Projector

    return Projector(languages.source, languages.target, device=device, cascade=name)


_version = cache(version)
_kept_translator = lru_cache(maxsize=2)(_translator)
_kept_aligner = lru_cache(maxsize=2)(load_aligner)
