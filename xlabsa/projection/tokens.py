"""A text as the words that a span is made of, with what their spelling shows."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from xlabsa.corpus import Span
from xlabsa.text.words import STOPS, word_pattern

_MARK_TESTS: dict[str, Callable[[str], bool]] = {
    "symbol": lambda word: not any(map(str.isalnum, word)),
    "stop": lambda word: word in STOPS,
    "pause": lambda word: word in ",;:，、",
    "hyphen": lambda word: word in "-‐‑–—",
    "joiner": lambda word: word in "/&+",
    "quote": lambda word: word in "\"'`´‘’“”„«»",
    "opening": lambda word: word in "([{",
    "closing": lambda word: word in ")]}",
    "clitic": lambda word: len(word) > 1 and word[0] in "'’`´",
    "elided": lambda word: len(word) > 1 and word[-1] in "'’`´",
    "digit": lambda word: any(map(str.isdigit, word)),
    "capital": lambda word: word[0].isupper(),
    "shouted": lambda word: len(word) > 1 and word.isupper(),
}
MARKS = tuple(_MARK_TESTS)


class Tokens(Struct, frozen=True):
    """`table` has a row a word: its start, its end, and a bit for each of MARKS."""

    language: str
    words: list[str]
    folded: Sequence[str]
    table: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, words: range) -> "Tokens":
        part = slice(words.start, words.stop)
        return Tokens(self.language, self.words[part], self.folded[part], self.table[part])

    def words_under(self, span: Span) -> range:
        """Every word that the span touches, so a span inside a word stands for that word."""
        first = self.table[:, 1].searchsorted(span.start, "right")
        return range(first, self.table[:, 0].searchsorted(span.end))


def tokenise(text: str, language: str) -> Tokens:
    offsets = [match.span() for match in word_pattern(language).finditer(text)]
    words = [text[start:end] for start, end in offsets]
    if not words:
        return Tokens(language, words, (), np.zeros((0, 3), np.int32))
    folded, marks = zip(*map(_spelling, words), strict=True)
    return Tokens(
        language, words, folded, np.array([*zip(*offsets, strict=True), marks], np.int32).T
    )


@lru_cache(maxsize=1 << 16)
def _spelling(word: str) -> tuple[str, int]:
    """The word without case or accents, and its marks."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("ı", "i"))
    folded = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return folded, sum(test(word) << bit for bit, test in enumerate(_MARK_TESTS.values()))
