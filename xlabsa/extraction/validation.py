"""Judges a network on the held-out examples, to pick the epoch and the thresholds."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from xlabsa.corpus import Review
from xlabsa.extraction.decoding import Decoder, Reading
from xlabsa.extraction.examples import Example, has_unplaced_term

_CANDIDATE_THRESHOLDS = (0.15, 0.2, 0.3, 0.4, 0.5, 0.6)
# A validation split is small: a threshold moves only for a gain that is unlikely to be one label.
_WORTHWHILE_GAIN = 0.01


class Validation(Struct, frozen=True):
    """Exact-match F1 of term spans and of whole opinions, and the rating's error.

    A figure is None where the held-out reviews have no such label.
    """

    term_f1: float | None = None
    opinion_f1: float | None = None
    rating_rmse: float | None = None

    def merit(self, decoder: Decoder) -> float:
        """The mean of the figures, with the rating's as its gain over always giving the mean."""
        figures = [f1 for f1 in (self.term_f1, self.opinion_f1) if f1 is not None]
        if self.rating_rmse is not None and decoder.labels.rating:
            figures.append(1 - self.rating_rmse / decoder.labels.rating.spread)
        return fmean(figures) if figures else 0.0

    def __str__(self) -> str:
        figures = {
            "term F1": self.term_f1,
            "opinion F1": self.opinion_f1,
            "rating RMSE": self.rating_rmse,
        }
        found = [f"{name} {value:.3f}" for name, value in figures.items() if value is not None]
        return ", ".join(found) or "no labels to judge by"


HeldOut = Sequence[tuple[Example, Sequence[Reading]]]


def validate(held_out: HeldOut, decoder: Decoder) -> Validation:
    counts = Counter[tuple[str, str]]()
    errors = []
    for example, readings in held_out:
        predicted = decoder.label(example.review, readings)
        found, wanted = set(_items(predicted, example)), set(_items(example.review, example))
        for side, items in (("found", found), ("wanted", wanted), ("right", found & wanted)):
            counts.update((kind, side) for kind, _ in items)
        if example.review.rating is not None and predicted.rating is not None:
            errors.append((predicted.rating - example.review.rating) ** 2)

    def f1(kind: str) -> float | None:
        wanted = counts[kind, "wanted"]
        return 2 * counts[kind, "right"] / (counts[kind, "found"] + wanted) if wanted else None

    return Validation(f1("term"), f1("opinion"), math.sqrt(fmean(errors)) if errors else None)


def tune_thresholds(held_out: HeldOut, decoder: Decoder) -> Decoder:
    def merit(candidate: Decoder) -> float:
        return validate(held_out, candidate).merit(candidate)

    for scope in decoder.labels.scopes:
        candidates = [
            replace(decoder, thresholds=replace(decoder.thresholds, **{scope: threshold}))
            for threshold in _CANDIDATE_THRESHOLDS
        ]
        best = max(candidates, key=merit)
        if merit(best) > merit(decoder) + _WORTHWHILE_GAIN:
            decoder = best
    return decoder


def _items(review: Review, gold: Example) -> Iterator[tuple[str, Hashable]]:
    """What is compared: only the kinds of label that the example's file holds."""
    for index, sentence in enumerate(review.sentences):
        if has_unplaced_term(gold.review.sentences[index]):
            continue
        for opinion in sentence.opinions:
            if ("implicit" if opinion.is_implicit else "term") in gold.scopes:
                span = None if opinion.is_implicit else opinion.span
                category = opinion.category if gold.has_categories else None
                yield "opinion", (index, span, category, opinion.polarity)
                if span:
                    yield "term", (index, span)
    if "review" in gold.scopes:
        for opinion in review.opinions:
            yield "opinion", (opinion.category, opinion.polarity)
