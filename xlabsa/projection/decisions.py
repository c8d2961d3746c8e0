"""From each span's probabilities to placements that agree with each other."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from xlabsa.corpus import Span
from xlabsa.projection.ranker import ABSENT
from xlabsa.projection.types import Placement
from xlabsa.projection.views import Array

# How much less likely it is that separate aspects share words in the translation.
_SHARING = 0.03
# Weighing every span against every other is quadratic. Past this, collisions are only flagged.
_MOST_RIVALS = 48


class Belief(Struct, frozen=True):
    """Candidate spans as character offsets, and the ranker's probabilities."""

    starts: Array
    ends: Array
    probabilities: Array

    def overlapping(self, other: "Belief") -> Array:
        shared: Array = (self.starts[:, None] < other.ends) & (other.starts < self.ends[:, None])
        return shared

    def placement(self, choice: int, probabilities: Array) -> Placement:
        confidence, absent = float(probabilities[choice]), float(probabilities[ABSENT])
        if choice == ABSENT:
            return Placement(None, confidence, ("absent",), absent)
        span = Span(int(self.starts[choice]), int(self.ends[choice]))
        return Placement(span, confidence, (), absent)


def decide(spans: Sequence[Span], beliefs: Sequence[Belief]) -> list[Placement]:
    """The surest span chooses first, and the others then avoid its words."""
    if not 1 < len(spans) <= _MOST_RIVALS:
        return [
            each.placement(_favourite(each.probabilities), each.probabilities) for each in beliefs
        ]
    clashes = [
        {
            index: belief.overlapping(other)
            for index, (rival, other) in enumerate(zip(spans, beliefs, strict=True))
            if not rival.overlaps(span)
        }
        for span, belief in zip(spans, beliefs, strict=True)
    ]
    alone = [belief.probabilities for belief in beliefs]
    jointly = [_given(own, clash, alone) for own, clash in zip(alone, clashes, strict=True)]
    settled = list(alone)
    placements = {}
    for index in sorted(range(len(spans)), key=lambda index: -jointly[index].max()):
        choice = _favourite(_given(alone[index], clashes[index], settled))
        settled[index] = np.arange(len(alone[index])) == choice
        placements[index] = beliefs[index].placement(choice, jointly[index])
    return [placements[index] for index in range(len(spans))]


def _given(own: Array, clashes: dict[int, Array], others: Sequence[Array]) -> Array:
    weights = own.copy()
    for index, clash in clashes.items():
        weights[:ABSENT] *= 1 - (1 - _SHARING) * (clash @ others[index][:ABSENT])
    probabilities: Array = weights / weights.sum()
    return probabilities


def _favourite(probabilities: Array) -> int:
    return int(probabilities[: ABSENT + 1].argmax())
