"""The ways in which other programs count a text, and the shifts that result."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import NamedTuple
from unicodedata import normalize

from xlabsa.corpus import Span

Width = Callable[[str], int]

CODE_POINTS = "code-points"


class Shift(NamedTuple):
    """How a true span became the stated one: counted thus, then moved, then made longer."""

    counting: str
    offset: int
    stretch: int


def _escaped(quote: int, apostrophe: int) -> Width:
    """Escapers agree on &, < and >, and differ in what they add for the two quotation marks."""

    def width(text: str) -> int:
        markup = 4 * text.count("&") + 3 * (text.count("<") + text.count(">"))
        return len(text) + markup + quote * text.count('"') + apostrophe * text.count("'")

    return width


_EXTRA_SPACE = re.compile(r"(?<=\s)\s")

# Name: (cause, width). Where two explain a span equally well, the earlier is named.
COUNTINGS: dict[str, tuple[str, Width]] = {
    CODE_POINTS: ("constant-shift", len),
    "utf16": ("utf16-units", lambda text: len(text.encode("utf-16-le", "surrogatepass")) // 2),
    "lowered": ("dotted-i", lambda text: len(text) + text.count("İ")),
    "utf8": ("utf8-bytes", lambda text: len(text.encode("utf-8", "surrogatepass"))),
    "xml": ("escaped-xml", _escaped(0, 0)),
    "xml-quote": ("escaped-xml", _escaped(5, 0)),
    "xml-apos": ("escaped-xml", _escaped(5, 5)),
    "xml-39": ("escaped-xml", _escaped(5, 4)),
    "crlf": ("crlf", lambda text: len(text) + text.count("\n") - text.count("\r\n")),
    "lf": ("crlf", lambda text: len(text) - text.count("\r\n")),
    "nfc": ("unicode-normalisation", lambda text: len(normalize("NFC", text))),
    "nfd": ("unicode-normalisation", lambda text: len(normalize("NFD", text))),
    "nfkc": ("unicode-normalisation", lambda text: len(normalize("NFKC", text))),
    "nfkd": ("unicode-normalisation", lambda text: len(normalize("NFKD", text))),
    "collapsed": ("collapsed-spaces", lambda text: len(_EXTRA_SPACE.sub("", text))),
}

_UNREMARKABLE = re.compile(r"""[^&<>"'\t-\r]*""")

# Blocks end before a letter, where no counting looks across the cut.
_BLOCK = re.compile(r".{256}\W*", re.DOTALL)


class Ruler:
    """Measures positions in one text by every counting that makes a difference to it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._cuts = [0, *(block.end() for block in _BLOCK.finditer(text))]
        blocks = [text[start:end] for start, end in pairwise(self._cuts)]
        self._scales = {
            name: (width, [0, *accumulate(map(width, blocks))])
            for name, width in _countings_of(text).items()
        }

    def shifts(self, stated: Span, start: int, piece: str) -> list[Shift]:
        """For each counting, what would turn `piece`, found at `start`, into the stated span."""
        block = bisect_right(self._cuts, start) - 1
        before = self._text[self._cuts[block] : start]
        length = stated.end - stated.start
        return [
            Shift(name, stated.start - marks[block] - width(before), length - width(piece))
            for name, (width, marks) in self._scales.items()
        ]

    def whereabouts(self, position: int) -> set[int]:
        """Roughly where a stated position lies in the text, by each counting."""
        return {
            self._cuts[max(bisect_right(marks, position) - 1, 0)]
            for _, marks in self._scales.values()
        }


def _countings_of(text: str) -> dict[str, Width]:
    if text.isascii() and "  " not in text and _UNREMARKABLE.fullmatch(text):
        return {CODE_POINTS: len}
    return {
        name: width
        for name, (_, width) in COUNTINGS.items()
        if name == CODE_POINTS or width(text) != len(text)
    }
