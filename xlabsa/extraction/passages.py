"""Turns texts into what the encoder reads, and its output into one vector a word."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
import regex
from msgspec import Struct
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from xlabsa.corpus import Opinion, Span
from xlabsa.text.words import split_words

Indices = NDArray[np.int64]

# The text's language is unknown, so a term may start or end on either side of an apostrophe. A
# capital inside a word often marks a title that was glued to its review: "ottima qualitàIdeale".
_INNER_EDGE = regex.compile(r"(?<=['’`´])(?=\p{L})|(?<=\p{Ll}{2})(?=\p{Lu})")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")


class Passage(Struct, frozen=True):
    """A text's words, and its tokens in windows that fit the encoder.

    `first` and `last` give each word's outer tokens, as rows of the windows laid end to end.
    """

    words: Sequence[Span]
    windows: Sequence[list[int]]
    first: Indices
    last: Indices

    @property
    def size(self) -> int:
        return sum(map(len, self.windows))

    def word_vectors(self, token_vectors: Any) -> Any:
        """Takes an array or a tensor. The first token has the stem, and the last the ending."""
        return (token_vectors[self.first] + token_vectors[self.last]) / 2

    def words_of(self, opinion: Opinion, text: str) -> range:
        """Those that its span touches, even in part. No words, unless the span holds the term."""
        if opinion.span is None or not opinion.is_anchored_in(text):
            return range(0)
        start = bisect_right(self.words, opinion.span.start, key=lambda word: word.end)
        return range(start, bisect_left(self.words, opinion.span.end, key=lambda word: word.start))


class PassageReader:
    def __init__(self, tokenizer: Tokenizer, window: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # A "[SEP]" or "</s>" in a review is only text.
        self.tokenizer = tokenizer
        self.window = window
        self._opening, self._closing = tokenizer.encode("").ids

    def read(self, texts: Sequence[str]) -> list[Passage]:
        return [self._passage(text) for text in texts]

    def _passage(self, text: str) -> Passage:
        tokens = self.tokenizer.encode(_SURROGATE.sub("\ufffd", text), add_special_tokens=False)
        words = split_term_words(text) if tokens.ids else []
        if not words:
            return Passage((), (), np.empty(0, np.int64), np.empty(0, np.int64))
        windows, rows = self._windows(tokens.ids)
        first, last = _outer_tokens(words, tokens)
        return Passage(words, windows, rows[first], rows[last])

    def _windows(self, ids: list[int]) -> tuple[list[list[int]], Indices]:
        """Overlapping windows, and for each token its row in the one where it has most context."""
        room = self.window - 2
        margin = room // 8
        windows: list[list[int]] = []
        rows = np.empty(len(ids), np.int64)
        for start in range(0, max(len(ids) - 2 * margin, 1), room - 2 * margin):
            owned = np.arange(start + margin if start else 0, min(start + room, len(ids)))
            rows[owned] = len(windows) * self.window + 1 + owned - start
            windows.append([self._opening, *ids[start : start + room], self._closing])
        return windows, rows


def split_term_words(text: str) -> list[Span]:
    """The units that a term is made of."""
    words = []
    inner_edges = [match.start() for match in _INNER_EDGE.finditer(text)][::-1]
    for start, end in split_words(text):
        while inner_edges and inner_edges[-1] < end:
            if (edge := inner_edges.pop()) > start:
                words.append(Span(start, edge))
                start = edge
        words.append(Span(start, end))
    return words


def _outer_tokens(words: Sequence[Span], tokens: Encoding) -> tuple[Indices, Indices]:
    """A word that the tokenizer dropped borrows the token after it, or else the last one."""
    token_starts, token_ends = np.array(tokens.offsets).T
    first = np.searchsorted(token_ends, [word.start for word in words], side="right")
    first = np.minimum(first, len(token_ends) - 1)
    last = np.searchsorted(token_starts, [word.end for word in words], side="left") - 1
    return first, np.maximum(first, last)
