"""The corrections file that the review page saves. See docs/review-page.md."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from xlabsa.corpus import Opinion, Sentence, Span
from xlabsa.errors import InputError

FORMAT = "xlabsa-corrections"
FORMAT_VERSION = 1

_Index = Annotated[int, Meta(ge=0)]


class Correction(Struct, frozen=True, gc=False):
    """`target` repeats the text at `span`, so that offsets counted wrongly cannot slip through."""

    sentence_index: _Index
    opinion_index: _Index
    action: Literal["accept", "select", "absent"]
    sentence_id: str | None = None
    span: Span | None = None
    target: str | None = None

    def applied_to(self, sentence: Sentence) -> Opinion:
        if self.sentence_id not in (None, sentence.id):
            raise self.refusal(f"that sentence has the id {sentence.id!r}")
        if self.opinion_index >= len(sentence.opinions):
            raise self.refusal(f"that sentence has {len(sentence.opinions)} opinions")
        opinion = sentence.opinions[self.opinion_index]
        if opinion.confidence is not None:
            opinion = replace(opinion, confidence=1.0)
        if self.action == "absent":
            if opinion.is_implicit:
                raise self.refusal("the opinion is implicit, and has no target to be absent")
            return opinion.left_unplaced("lost")
        if self.span is None or not Opinion(self.target, self.span).is_anchored_in(sentence.text):
            raise self.refusal(f"its span does not hold its target, {self.target!r}")
        return opinion.placed_at(self.span, sentence.text)

    def refusal(self, cause: str) -> InputError:
        sentence = f"sentence_index {self.sentence_index}"
        sentence += f" (id {self.sentence_id!r})" if self.sentence_id else ""
        return InputError(
            f"Cannot apply the correction for {sentence}, opinion_index {self.opinion_index}: "
            f"{cause}. Nothing was written."
        )


class _Stamp(Struct):
    format: str
    format_version: int


class _Corrections(Struct):
    sha256: str
    corrections: list[Correction]
    file: str = "?"


# By sentence index, then opinion index.
Corrections = dict[int, dict[int, Correction]]


def read_corrections(path: Path, data_file: Path, sha256: str) -> Corrections:
    """Refuses corrections that were made for any content but that with this hash."""
    stored = _decoded(path)
    if stored.sha256 != sha256:
        raise InputError(
            f"{path} was made for another file: {stored.file!r} with SHA-256 {stored.sha256[:12]}, "
            f"while {data_file} has {sha256[:12]}. Apply it to the file that the page was made "
            "from, as it was then, or make a new page with --html."
        )
    corrections: Corrections = {}
    for each in stored.corrections:
        in_sentence = corrections.setdefault(each.sentence_index, {})
        if in_sentence.setdefault(each.opinion_index, each) != each:
            raise each.refusal(f"{path} corrects it twice, in different ways")
    return corrections


def _decoded(path: Path) -> _Corrections:
    try:
        content = path.read_text("utf-8-sig")
        stamp = msgspec.json.decode(content, type=_Stamp)
        if stamp.format != FORMAT:
            raise ValueError(f"its format is {stamp.format!r}")
        if stamp.format_version > FORMAT_VERSION:
            raise InputError(
                f"{path} holds corrections of version {stamp.format_version}, and this xlabsa "
                f"reads up to version {FORMAT_VERSION}. Upgrade xlabsa."
            )
        return msgspec.json.decode(content, type=_Corrections)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not a corrections file ({error}). Save one from the page that "
            "`xlabsa audit --html` writes."
        ) from None
