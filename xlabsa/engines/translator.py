"""Translates texts with a CTranslate2 model, a sentence at a time."""

import os
from collections.abc import Iterable, Sequence
from typing import Self

from msgspec import Struct

from xlabsa.corpus import Span
from xlabsa.engines.catalogue import default_model, obtain_model
from xlabsa.engines.devices import check_device
from xlabsa.engines.recipes import load_recipe
from xlabsa.engines.search import Hypothesis, Result, Search
from xlabsa.engines.segments import Segment, Segmenter, join
from xlabsa.errors import InputError, ModelError
from xlabsa.files import PathLike
from xlabsa.text.languages import Languages, normalise_language
from xlabsa.text.normalise import has_letters

DEFAULT_BEAM_SIZE = 4
_LARGEST_BEAM = 32
# Source characters times bytes of weights times (beam size + 1) in some eight seconds of one core.
_CHUNK_WORK = 8e12
# The part of a step that does not grow with the model, as bytes of weights. Fitted to timings.
_SEARCH_BYTES = 70e6
_WAYS_FORWARD = (
    "Name another model with --model, or give --model a local folder, or translate the text "
    "elsewhere and run `xlabsa project --translations FILE`."
)
_COPIED = Result((Hypothesis("", 0.0),))


class Translation(Struct, frozen=True, gc=False):
    text: str
    flags: tuple[str, ...] = ()


class Translator:
    """Thread-safe. On a CPU, a text's translation never depends on what else is translated.

    `model` is a hub name (NAME or NAME@REVISION), a transformers folder or a CTranslate2 folder.
    `models` holds its name and resolved revision. `chunk_characters` is about how much source text
    makes a few seconds of work, judged from the model's size and the beam.
    """

    def __init__(
        self,
        source_language: str,
        target_language: str = "en",
        model: PathLike | None = None,
        beam_size: int = DEFAULT_BEAM_SIZE,
        device: str = "auto",
    ) -> None:
        languages = Languages(*map(normalise_language, (source_language, target_language)))
        _check_settings(languages, beam_size)
        check_device(device)
        name = default_model(languages) if model is None else os.fspath(model)
        try:
            stored = obtain_model(name, languages)
        except ModelError as error:
            raise ModelError(f"{error} {_WAYS_FORWARD}") from error
        try:
            recipe = load_recipe(stored.folder, name, languages)
            self._search = Search(stored.folder, recipe, beam_size, device)
        except (ModelError, OSError, RuntimeError, ValueError) as error:
            cause = f"Cannot load the model in {stored.folder}: {error}."
            raise ModelError(f"{cause} {_WAYS_FORWARD}") from error
        self._segmenter = Segmenter(recipe, languages.source)
        self.models = (stored,)
        self.device = self._search.device
        work = ((stored.folder / "model.bin").stat().st_size + _SEARCH_BYTES) * (beam_size + 1)
        self.chunk_characters = min(max(int(_CHUNK_WORK / work), 500), 50_000)

    def translate(
        self, texts: Sequence[str], keep_whole: Sequence[Iterable[Span]] | None = None
    ) -> list[Translation]:
        """A translation for each text. No segment boundary falls in a text's `keep_whole` spans."""
        if isinstance(texts, str):
            raise TypeError("translate takes a list of texts, not one text")
        protected = [()] * len(texts) if keep_whole is None else keep_whole
        split = [self._split(text, spans) for text, spans in zip(texts, protected, strict=True)]
        results = iter(self._results([segment for segments in split for segment in segments]))
        return [
            _assemble(text, segments, [next(results) for _ in segments])
            for text, segments in zip(texts, split, strict=True)
        ]

    def alternatives(
        self,
        text: str,
        keep_whole: Iterable[Span] = (),
        *,
        around: Span | None = None,
        limit: int = 8,
    ) -> list[Translation]:
        """Other translations of `text`, best first. They cost no search just after `translate`.

        Each takes another of the beam's hypotheses for one segment: any, or one that overlaps
        `around`.
        """
        segments = self._split(text, keep_whole)
        results = self._results(segments)
        swaps = sorted(
            (result.hypotheses[0].score - other.score, place, rank)
            for place, result in enumerate(results)
            if around is None or around.overlaps(segments[place].span)
            for rank, other in enumerate(result.hypotheses)
            if all(other.text != better.text for better in result.hypotheses[:rank]) and rank
        )
        return [
            _assemble(text, segments, _swapped(results, place, rank))
            for _, place, rank in swaps[:limit]
        ]

    def close(self) -> None:
        """Drops work that has not begun, so that an interrupted program can end at once."""
        self._search.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _split(self, text: str, keep_whole: Iterable[Span]) -> list[Segment]:
        return self._segmenter.split(text, tuple(keep_whole)) if has_letters(text) else []

    def _results(self, segments: list[Segment]) -> list[Result]:
        found = iter(self._search.run([segment.pieces for segment in segments if segment.pieces]))
        return [next(found) if segment.pieces else _COPIED for segment in segments]


def _check_settings(languages: Languages, beam_size: int) -> None:
    if languages.source == languages.target:
        raise InputError(f"There is nothing to translate from {languages}. Choose another --to.")
    if not 1 <= beam_size <= _LARGEST_BEAM:
        raise InputError(f"The beam size is {beam_size}. Choose one from 1 to {_LARGEST_BEAM}.")


def _swapped(results: list[Result], place: int, rank: int) -> list[Result]:
    return [*results[:place], Result(results[place].hypotheses[rank:]), *results[place + 1 :]]


def _assemble(text: str, segments: list[Segment], results: list[Result]) -> Translation:
    if not segments:
        return Translation(text)
    flags = {flag for segment in segments for flag in segment.flags}
    flags.update(flag for result in results for flag in result.flags)
    joined = join(text, segments, (result.hypotheses[0].text for result in results))
    return Translation(joined, tuple(sorted(flags)))
