"""Every option of `translate` and `project`."""

from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from xlabsa.errors import InputError
from xlabsa.files import PathLike

OnLost = Literal["keep", "drop-opinion", "drop-sentence"]

OWN_ALIGNERS = ("default", "minilm")
NAMED_ALIGNERS = (*OWN_ALIGNERS, "simalign")


class Settings(Struct, frozen=True, kw_only=True):
    """Each field is the command-line option of the same name. See docs/translate.md."""

    source_language: str | None = None
    target_language: str | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"

    project_spans: bool = True
    model: PathLike | None = None
    beam_size: int | None = None

    aligner: PathLike = "default"
    link_tokens: Literal["spaces", "words"] = "spaces"
    on_lost: OnLost = "keep"
    min_confidence: float = 0.0

    input_format: str | None = None
    output_format: str | None = None
    encoding: str | None = None
    write_links: PathLike | None = None
    write_tokens: PathLike | None = None
    ray: str | None = None

    def __post_init__(self) -> None:
        _check_choice("--on-lost", self.on_lost, get_args(OnLost))
        _check_choice("--link-tokens", self.link_tokens, ("spaces", "words"))
        _check_choice("--device", self.device, ("auto", "cpu", "cuda"))
        if self.beam_size is not None and self.beam_size < 1:
            raise InputError(f"--beam-size is {self.beam_size}. Give a number from 1 up.")
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"--min-confidence is {self.min_confidence}. Give one from 0 to 1.")
        if self.min_confidence and self.aligner not in OWN_ALIGNERS:
            raise InputError(
                "Word links give no confidence. Use the default aligner with --min-confidence."
            )
        if self.links_file and self.write_links:
            raise InputError("--write-links needs an aligner that makes links, not a file of them.")
        if not self.project_spans and self._shapes_projection():
            raise InputError("--aligner, --on-lost and --min-confidence need --project-spans.")

    def _shapes_projection(self) -> bool:
        return self.aligner != "default" or self.on_lost != "keep" or self.min_confidence > 0

    @property
    def links_file(self) -> Path | None:
        """The Pharaoh file, where that is the aligner."""
        return None if self.aligner in NAMED_ALIGNERS else Path(self.aligner)


def _check_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{option} is {value!r}. Choose one of {', '.join(choices)}.")
