"""Source spans with their surroundings, stacked into padded arrays.

Array shapes are named by B (spans in a batch), S and T (source and target words), L (words in a
source span) and K (candidate spans).
"""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from xlabsa.projection.tokens import MARKS, Tokens
from xlabsa.projection.views import Array, View

# Cells of similarity in a batch: enough to spread NumPy's overhead, few enough to stay in cache.
_BATCH_CELLS = 40_000


class Query(Struct, frozen=True):
    """One source span to place. `rivals` are the words of the pair's other spans."""

    source: Tokens
    target: Tokens
    words: range
    rivals: Sequence[int]
    view: View


class Side:
    """The words of one language across a batch: (B, N) arrays, and (B, N, features) `spelling`."""

    def __init__(self, texts: Sequence[Tokens]) -> None:
        table = stack([tokens.table for tokens in texts])
        self.count = np.array([len(tokens) for tokens in texts])
        self.index = np.arange(table.shape[1])
        self.present = self.index < self.count[:, None]
        self.starts, self.ends = table[..., 0], table[..., 1]
        marks = table[..., 2:] >> np.arange(len(MARKS), dtype=np.int32) & 1
        self.symbol, stop, pause = np.moveaxis(marks[..., :3], -1, 0).astype(bool)
        self.sentence = np.cumsum(stop, 1) - stop
        self.clause = self.sentence + np.cumsum(pause, 1) - pause
        self.position = ((self.index + 0.5) / self.count[:, None]).astype(np.float32)
        glued = self.starts == np.roll(self.ends, 1, 1)
        opens_sentence = np.roll(stop, 1, 1) | (self.index == 0)
        letters = np.log1p(self.ends - self.starts)
        others = [self.present, glued, np.roll(glued, -1, 1), opens_sentence, letters]
        self.spelling = np.concatenate([marks, columns(others)], -1, dtype=np.float32)


class Scene:
    """A batch of queries of about one size."""

    def __init__(self, queries: Sequence[Query]) -> None:
        self.queries = queries
        self.rows = np.arange(len(queries))
        self.source = Side([query.source for query in queries])
        self.target = Side([query.target for query in queries])
        self.first = np.array([query.words.start for query in queries])
        self.last = np.array([query.words.stop - 1 for query in queries])
        self.length = self.last - self.first + 1
        index = self.source.index
        self.inside = (self.first[:, None] <= index) & (index <= self.last[:, None])
        self.rivals = np.zeros_like(self.inside)
        for row, query in enumerate(queries):
            self.rivals[row, query.rivals] = True
        self.rivals &= ~self.inside
        # Shorter spans repeat their last word, which changes no minimum or maximum.
        offsets = np.arange(self.length.max())
        self._span_words = np.minimum(self.first[:, None] + offsets, self.last[:, None])
        self.span_share = ((offsets < self.length[:, None]) / self.length[:, None]).astype("f")

    def span_rows(self, values: Array) -> Array:
        """(B, S, ...) values of the source words, as (B, L, ...) values of the span's."""
        picked: Array = values[self.rows[:, None], self._span_words]
        return picked

    def edge_rows(self, values: Array) -> Array:
        """(B, S, N) values as (B, 4, N): the words before, first in, last in and after the span."""
        index = np.stack([self.first - 1, self.first, self.last, self.last + 1], 1)
        exists = (index >= 0) & (index < self.source.count[:, None])
        picked: Array = values[self.rows[:, None], index * exists] * exists[..., None]
        return picked


def batches(queries: Sequence[Query]) -> Iterator[list[int]]:
    """Indices of queries, grouped by size so that little of a Scene is padding."""
    batch: list[int] = []
    widest = 0
    for index in sorted(range(len(queries)), key=lambda index: len(queries[index].target)):
        batch.append(index)
        widest = max(widest, len(queries[index].source))
        if len(batch) * widest * len(queries[index].target) >= _BATCH_CELLS:
            yield batch
            batch, widest = [], 0
    if batch:
        yield batch


def stack(matrices: Sequence[Array], padding: float = 0) -> Array:
    height, width = (max(sizes) for sizes in zip(*(m.shape for m in matrices), strict=True))
    stacked = np.full((len(matrices), height, width), padding, matrices[0].dtype)
    for slot, matrix in zip(stacked, matrices, strict=True):
        slot[: matrix.shape[0], : matrix.shape[1]] = matrix
    return stacked


def columns(features: Sequence[Array]) -> Array:
    """Arrays of one shape as the last axis of a float32 array."""
    return np.stack(features, -1, dtype=np.float32)
