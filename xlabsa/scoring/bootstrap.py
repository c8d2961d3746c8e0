"""A percentile bootstrap over sentences, drawn from a histogram of their counts.

Sentences with equal counts are interchangeable, so drawing n of them with replacement is one
multinomial draw over the histogram, whose cost does not depend on n.
"""

from collections.abc import Callable, Mapping
from typing import TypeVar

from xlabsa.scoring.result import Interval
from xlabsa.scoring.settings import Settings

Row = TypeVar("Row", bound=tuple[float, ...])

CONFIDENCE = 0.95


def interval(
    of: str, histogram: Mapping[Row, int], statistic: Callable[..., float], settings: Settings
) -> Interval | None:
    """`statistic` takes the column sums of one resample."""
    if not settings.resamples:
        return None
    import numpy as np

    # Sorted, so that the order of the files does not matter.
    rows = sorted(histogram)
    times = np.array([histogram[row] for row in rows])
    size, table = times.sum(), np.array(rows)
    shares = times / size
    # NumPy promises the same stream in every release for RandomState, but not for Generator.
    random = np.random.RandomState(settings.seed)
    values = sorted(
        statistic(*(random.multinomial(size, shares) @ table).tolist())
        for _ in range(settings.resamples)
    )
    tail = int(settings.resamples * (1 - CONFIDENCE) / 2)
    return Interval(of, values[tail], values[-1 - tail], CONFIDENCE)
