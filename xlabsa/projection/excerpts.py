"""Cuts a long pair into matching excerpts, so that time grows linearly with its length."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

from xlabsa.engines.word_encoder import unit
from xlabsa.projection.views import Array

WHOLE_UP_TO = 160

_GROUP_WORDS = 48
_SOURCE_MARGIN = 24
_TARGET_MARGIN = 24
_MOST_GROWTH = 4
_BLOCK_WORDS = 8
# The two texts may drift this many blocks apart, which is about 500 words.
_DRIFT = 64
_DRIFT_COST = 0.04


class Excerpt(Struct, frozen=True):
    """Ranges of words on both sides, and the indices of the source spans that they serve."""

    source: range
    target: range
    spans: Sequence[int]


def excerpts(source: Array, target: Array, spans: Sequence[range]) -> Iterator[Excerpt]:
    """`source` and `target` are word vectors, and `spans` are ranges of source words."""
    if max(len(source), len(target)) <= WHOLE_UP_TO:
        yield Excerpt(range(len(source)), range(len(target)), range(len(spans)))
        return
    guide = _guide(source, target)
    for group in _groups(spans):
        first, stop = spans[group[0]].start, max(spans[index].stop for index in group)
        around = _widened(first, stop, _SOURCE_MARGIN, len(source))
        low, high = guide[around[0]][0], guide[around[-1]][1]
        if high - low > _MOST_GROWTH * len(around):
            # The translation is far longer than its source, so positions say little.
            low = high = low + int((target[low:high] @ source[first:stop].sum(0)).argmax())
        yield Excerpt(around, _widened(low, high, _TARGET_MARGIN, len(target)), group)


def _widened(start: int, stop: int, margin: int, limit: int) -> range:
    return range(max(start - margin, 0), min(stop + margin, limit))


def _groups(spans: Sequence[range]) -> list[list[int]]:
    groups: list[list[int]] = []
    for index in sorted(range(len(spans)), key=lambda index: spans[index].start):
        if groups and spans[index].stop - spans[groups[-1][0]].start <= _GROUP_WORDS:
            groups[-1].append(index)
        else:
            groups.append([index])
    return groups


def _guide(source: Array, target: Array) -> list[list[int]]:
    """For each source word, the edges of its block of target words on the best forward path."""
    count = max(min(len(source), len(target)) // _BLOCK_WORDS, 1)
    ours, theirs = _blocks(source, count), _blocks(target, count)
    drifts = np.arange(-_DRIFT, _DRIFT + 1)
    change = drifts[:, None] - drifts
    step = np.where(change < -1, -np.inf, -_DRIFT_COST * np.abs(change))
    best = np.where(drifts == 0, 0, -np.inf)
    came_from = []
    for at, block in enumerate(ours):
        low, high = max(at - _DRIFT, 0), min(at + _DRIFT + 1, count)
        likeness = np.full(len(drifts), -np.inf)
        likeness[low - at + _DRIFT : high - at + _DRIFT] = theirs[low:high] @ block
        options = best + step
        came_from.append(options.argmax(1))
        best = options.max(1) + likeness
    path = [int((best - _DRIFT_COST * np.abs(drifts)).argmax())]
    for sources in came_from[:0:-1]:
        path.append(sources[path[-1]])
    blocks = np.arange(count) + drifts[path[::-1]]
    edges = np.column_stack([blocks, blocks + 1]) * len(target) // count
    guide: list[list[int]] = edges[np.arange(len(source)) * count // len(source)].tolist()
    return guide


def _blocks(vectors: Array, count: int) -> Array:
    edges = np.arange(count + 1) * len(vectors) // count
    means = np.stack([vectors[start:stop].mean(0) for start, stop in pairwise(edges)])
    return unit(means - np.float32(0.8) * means.mean(0))
