"""Which sentences of a review answer which in its translation.

A word that recurs looks the same everywhere. Sentences mostly keep their order, which tells its
mentions apart.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

_PLAINLY_BETTER = 0.05


def elsewhere(
    cosines: NDArray[np.float32], ours: Sequence[int], theirs: Sequence[int]
) -> NDArray[np.bool_]:
    """Marks the pairs of words whose sentences, given by their edges, do not answer each other."""
    our_sizes, their_sizes = np.diff(ours), np.diff(theirs)
    # A sentence that was split or merged is well covered in one direction at least.
    covered = np.maximum(
        _coverage(cosines, ours, theirs) / our_sizes[:, None],
        _coverage(cosines.T, theirs, ours).T / their_sizes,
    )
    apart = np.ones(covered.shape, bool)
    for cell in _cheapest_path((1 - covered).tolist()):
        apart[cell] = False
    # A translator may reorder sentences after all: a plainly better answer is allowed too.
    apart &= covered < np.where(apart, 0, covered).max(1, keepdims=True) + _PLAINLY_BETTER
    return apart.repeat(our_sizes, 0).repeat(their_sizes, 1)


def _coverage(
    cosines: NDArray[np.float32], rows: Sequence[int], columns: Sequence[int]
) -> NDArray[np.float32]:
    best = np.maximum.reduceat(cosines, columns[:-1], 1)
    total: NDArray[np.float32] = np.add.reduceat(best, rows[:-1], 0)
    return total


def _cheapest_path(costs: Sequence[Sequence[float]]) -> Iterator[tuple[int, int]]:
    """Dynamic time warping, from the last cell back to the first."""
    totals = [[0, *[math.inf] * len(costs[0])]]
    for row in costs:
        above, here = totals[-1], [math.inf]
        for column, cost in enumerate(row):
            here.append(cost + min(above[column], above[column + 1], here[column]))
        totals.append(here)
    i, j = len(costs), len(costs[0])
    while i and j:
        yield i - 1, j - 1
        i, j = min((i - 1, j - 1), (i - 1, j), (i, j - 1), key=lambda at: totals[at[0]][at[1]])
