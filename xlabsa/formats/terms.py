"""Placing terms that a file gives without offsets. Only a single match counts."""

from collections.abc import Iterator

from xlabsa.corpus import Opinion, Span
from xlabsa.formats.source import Source
from xlabsa.text.casing import lowered

_REPEATED = "Terms left without offsets, as the text repeats them"
_ABSENT = "Terms left without offsets, as the text lacks them"
_RECASED = "Terms that the text has in another letter case"


def located(opinion: Opinion, text: str, source: Source, line: int) -> Opinion:
    term = (opinion.target or "").strip()
    starts = _best_matches(term, text)
    if not (starts and is_whole_word(text, starts[0], starts[0] + len(term))):
        # `Ice` as a word beats `ice` inside `service`.
        recased = _best_matches(lowered(term), lowered(text))
        if recased and (not starts or is_whole_word(text, recased[0], recased[0] + len(term))):
            starts = recased
    if len(starts) != 1:
        source.note(_REPEATED if starts else _ABSENT, line)
        return opinion
    placed = opinion.placed_at(Span(starts[0], starts[0] + len(term)), text)
    if placed.target != term:
        source.note(_RECASED, line)
    return placed


def is_whole_word(text: str, start: int, end: int) -> bool:
    return not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())


def starts_of(term: str, text: str) -> Iterator[int]:
    """Every occurrence, overlapping ones too."""
    start = text.find(term)
    while start >= 0:
        yield start
        start = text.find(term, start + 1)


def _best_matches(term: str, text: str) -> list[int]:
    starts = list(starts_of(term, text))
    if len(starts) < 2:
        return starts
    return [start for start in starts if is_whole_word(text, start, start + len(term))] or starts
