"""The places in a text that could be a target: as written, or in another case or encoding."""

from collections.abc import Iterator
from typing import Literal, NamedTuple
from unicodedata import category, normalize

from xlabsa.corpus import Span
from xlabsa.text.casing import lowered

Likeness = Literal["exact", "case", "unicode-normalisation", "escaped-xml", "crlf", "spelling"]

# How well a shift must be attested before a doubtful match is believed.
ANYWHERE = 0.0
NEARBY = 0.002
CLOSE = 0.04
ATTESTED = 0.12
NEVER = float("inf")

_UNSPACED_SCRIPTS = ((0x0E00, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF), (0x20000, 0x323AF))


class Match(NamedTuple):
    """`fit` weighs it against its rivals. `floor` is the least likely shift that it can bear."""

    span: Span
    likeness: Likeness
    fit: float
    floor: float


def is_inside_word(text: str, position: int) -> bool:
    if not 0 < position < len(text):
        return False
    return _is_word_part(text[position]) and _is_word_part(text[position - 1])


def _is_word_part(character: str) -> bool:
    if character < "\u0300":
        return character.isalnum()
    code = ord(character)
    if 0xFE00 <= code <= 0xFE0F or any(low <= code <= high for low, high in _UNSPACED_SCRIPTS):
        return False
    return category(character)[0] in "LMN"


def literal_matches(text: str, folded: str, target: str, window: Span) -> Iterator[Match]:
    """`folded` is the text, `lowered` once for all its targets."""
    for spelling, likeness in _spellings(target).items():
        needle = lowered(spelling)
        at = folded.find(needle, window.start, window.end)
        while at >= 0:
            span = Span(at, at + len(needle))
            piece = span.of(text)
            if piece == spelling:
                yield _weighed(text, span, likeness, 1.0)
            elif _differ_in_case(piece, spelling):
                yield _weighed(text, span, "case", 0.15)
            at = folded.find(needle, at + 1, window.end)


def _spellings(target: str) -> dict[str, Likeness]:
    """The target as it would stand had it not gone through what its offsets went through."""
    spellings: dict[str, Likeness] = {target: "exact"} if target else {}
    if not target.isascii():
        spellings.setdefault(target.replace("i\u0307", "i"), "case")
        for form in ("NFC", "NFD"):
            spellings.setdefault(normalize(form, target), "unicode-normalisation")
    if "&" in target:
        from html import unescape

        spellings.setdefault(unescape(target), "escaped-xml")
    if "\n" in target:
        spellings.setdefault(target.replace("\r\n", "\n"), "crlf")
        spellings.setdefault(target.replace("\n", "\r\n"), "crlf")
    return spellings


def _differ_in_case(piece: str, target: str) -> bool:
    """Given that they are equal once lowered: `kır` and `kir` are still two words."""
    return all({one, other} != {"i", "ı"} for one, other in zip(piece, target, strict=True))


def _weighed(text: str, span: Span, likeness: Likeness, fit: float) -> Match:
    """A stem before its suffix is a usual span. A piece from inside a word is mostly chance."""
    length = span.end - span.start
    if is_inside_word(text, span.start):
        return Match(span, likeness, fit * 0.02, ANYWHERE if length >= 8 else ATTESTED)
    if is_inside_word(text, span.end):
        floor = ANYWHERE if length >= 5 else NEARBY if length == 4 else ATTESTED
        return Match(span, likeness, fit * 0.1, floor)
    return Match(span, likeness, fit, ANYWHERE)
