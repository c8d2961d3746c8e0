"""A percentile bootstrap of a ratio of sums, drawn from a histogram of the sentences' shares.

Sentences with equal shares are interchangeable, so drawing n of them with replacement is one
multinomial draw over the histogram. NumPy has that draw, but importing it takes longer than
scoring a test set.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import accumulate, islice
from operator import mul
from random import Random

from xlabsa.scoring.result import Interval
from xlabsa.scoring.settings import Settings

# How many sentences add each (numerator, denominator) to the ratio.
Histogram = Mapping[tuple[float, int], int]

CONFIDENCE = 0.95
_BATCH = 100


def interval(of: str, histogram: Histogram, settings: Settings) -> Interval | None:
    if not settings.resamples:
        return None
    # A resample with no opinion in it has no score.
    ratios = (s.real / s.imag for s in resampled_sums(histogram, Random(settings.seed)) if s.imag)
    values = sorted(islice(ratios, settings.resamples))
    tail = int(settings.resamples * (1 - CONFIDENCE) / 2)
    return Interval(of, values[tail], values[-1 - tail], CONFIDENCE)


def resampled_sums(histogram: Histogram, random: Random) -> Iterator[complex]:
    """Numerator and denominator of each resample, as one complex number so that they add together.

    Independent Poisson counts, given their total, are exactly multinomial. So they supply most of
    the n sentences, and about √n single draws make up the rest. A total past n is thrown away.
    """
    # Sorted, so that the order of the files does not matter.
    rows = sorted(histogram.items())
    shares = [complex(*share) for share, _ in rows]
    cumulative = list(accumulate(times for _, times in rows))
    size = cumulative[-1]
    tables = [_poisson(times * size / (size + math.sqrt(size))) for _, times in rows]
    while True:
        draws = [random.choices(counts, cum_weights=odds, k=_BATCH) for counts, odds in tables]
        for counts in zip(*draws, strict=True):
            if (short := size - sum(counts)) >= 0:
                rest = random.choices(shares, cum_weights=cumulative, k=short)
                yield sum(map(mul, counts, shares)) + sum(rest)


def _poisson(mean: float) -> tuple[list[int], list[float]]:
    """The counts that are not vanishingly rare, and their cumulative probabilities."""
    reach = 7 * math.sqrt(mean) + 7
    counts = list(range(max(0, int(mean - reach)), int(mean + reach)))
    odds = (math.exp(count * math.log(mean) - mean - math.lgamma(count + 1)) for count in counts)
    return counts, list(accumulate(odds))
