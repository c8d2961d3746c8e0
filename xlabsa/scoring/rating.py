"""The root mean squared error of review scores."""

import math
from collections import Counter

from msgspec.structs import replace

from xlabsa.errors import InputError
from xlabsa.scoring import checks
from xlabsa.scoring.bootstrap import interval
from xlabsa.scoring.pairing import Pairs
from xlabsa.scoring.result import Interval, Score
from xlabsa.scoring.settings import Names, Settings
from xlabsa.scoring.units import Corpus, Units
from xlabsa.text.wording import counted

# Squares add up as whole numbers of this fraction, so that their order does not matter.
_SCALE = 2**60
# NaN fails a comparison with this too.
_WILD = 1e100


class _Errors:
    """Squared errors in bins 0.01 wide, which keeps the histogram small for fractional ratings."""

    def __init__(self) -> None:
        self.counts: Counter[int] = Counter()
        self._squares: Counter[int] = Counter()

    def add(self, error: float) -> None:
        bin_ = round(error * 100)
        self.counts[bin_] += 1
        self._squares[bin_] += round(error * error * _SCALE)

    @property
    def rmse(self) -> float:
        return math.sqrt(self._squares.total() / (self.counts.total() * _SCALE))

    def interval(self, settings: Settings) -> Interval | None:
        histogram = {(self._squares[b] / (n * _SCALE), 1): n for b, n in self.counts.items()}
        mean = interval("rmse", histogram, settings)
        return mean and replace(mean, low=math.sqrt(mean.low), high=math.sqrt(mean.high))


def score_ratings(predicted: Corpus, gold: Corpus, settings: Settings, names: Names) -> Score:
    reviews = Units(predicted, "review").reviews(), Units(gold, "review").reviews()
    pairs = Pairs(*reviews, names, settings.ignore_ids)
    errors = _Errors()
    unrated, unanswered, first_unanswered = 0, 0, ""
    for ours, theirs in pairs:
        if theirs is None:
            continue
        if theirs.rating is None:
            unrated += 1
        elif ours is None or ours.rating is None or not abs(ours.rating - theirs.rating) < _WILD:
            unanswered += 1
            first_unanswered = first_unanswered or theirs.id or theirs.text[:40]
        else:
            errors.add(abs(ours.rating - theirs.rating))
    rated = errors.counts.total()
    if unanswered:
        raise InputError(
            f"There is no usable rating in {names.predicted} for {unanswered:,} of the gold's "
            f"{rated + unanswered:,} rated reviews, first {first_unanswered!r}. "
            "An RMSE can be compared with others only if it covers them all."
        )
    if not rated:
        raise InputError(f"There is nothing to score under rating: {names.gold} has no ratings.")
    notes = list(checks.coverage_notes(pairs.coverage, names, settings))
    if unrated:
        notes.append(f"Left out: {counted(unrated, 'review')} that the gold does not rate.")
    return Score(
        metric="rating",
        rmse=errors.rmse,
        predicted=rated,
        gold=rated,
        interval=errors.interval(settings),
        level="review",
        sentences=pairs.coverage,
        notes=notes,
        signature=settings.signature,
    )
