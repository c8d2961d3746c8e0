"""The root mean squared error of review scores."""

import math
from collections import Counter

from xlabsa.errors import InputError
from xlabsa.scoring import checks
from xlabsa.scoring.bootstrap import interval
from xlabsa.scoring.pairing import Pairs
from xlabsa.scoring.result import Score
from xlabsa.scoring.settings import Names, Settings
from xlabsa.scoring.units import Corpus, Units


def score_ratings(predicted: Corpus, gold: Corpus, settings: Settings, names: Names) -> Score:
    reviews = Units(predicted, "review").reviews(), Units(gold, "review").reviews()
    pairs = Pairs(*reviews, names, settings.ignore_ids)
    # Rounded for the bootstrap alone, which keeps the histogram small for fractional ratings.
    errors: Counter[float] = Counter()
    squares, unrated, unanswered, first_unanswered = 0.0, 0, 0, ""
    for ours, theirs in pairs:
        if theirs is None:
            continue
        if theirs.rating is None:
            unrated += 1
        elif ours is None or ours.rating is None or not math.isfinite(ours.rating - theirs.rating):
            unanswered += 1
            first_unanswered = first_unanswered or theirs.id or theirs.text[:40]
        else:
            error = abs(ours.rating - theirs.rating)
            squares += error * error
            errors[round(error, 3)] += 1
    rated = errors.total()
    if unanswered:
        raise InputError(
            f"There is no rating in {names.predicted} for {unanswered:,} of the gold's "
            f"{rated + unanswered:,} rated reviews, first {first_unanswered!r}. "
            "An RMSE can be compared with others only if it covers them all."
        )
    if not rated:
        raise InputError(f"There is nothing to score under rating: {names.gold} has no ratings.")
    notes = list(checks.coverage_notes(pairs.coverage, names, settings))
    if unrated:
        notes.append(f"Left out: {checks.counted(unrated, 'review')} that the gold does not rate.")
    histogram = {(error * error,): times for error, times in errors.items()}
    return Score(
        metric="rating",
        rmse=math.sqrt(squares / rated),
        predicted=rated,
        gold=rated,
        interval=interval("rmse", histogram, lambda total: math.sqrt(total / rated), settings),
        level="review",
        sentences=pairs.coverage,
        notes=notes,
        signature=settings.signature,
    )
