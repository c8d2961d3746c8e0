"""Where the best translation loses an aspect, takes the beam's next best that holds it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from xlabsa.outcomes import REVIEW_BELOW
from xlabsa.pipeline.stages import Aligner
from xlabsa.projection.types import Pair, Projection

if TYPE_CHECKING:
    from xlabsa.engines.translator import Translation, Translator

_ALTERNATIVES_A_SPAN = 3
# Each try projects the whole text again.
_TRIES_A_TEXT = 6


class Rewording(Struct, frozen=True):
    pair: Pair
    flags: tuple[str, ...]
    projection: Projection


def rewordings(
    translator: "Translator",
    aligner: Aligner,
    pairs: Sequence[Pair],
    projections: Sequence[Projection | None],
) -> dict[int, Rewording]:
    """By the index of the pair that each improves on."""
    tries = [
        (at, replace(pair, translation=other.text), other.flags)
        for at, (pair, projection) in enumerate(zip(pairs, projections, strict=True))
        if projection
        for other in islice(_alternatives(translator, pair, projection), _TRIES_A_TEXT)
    ]
    found: dict[int, Rewording] = {}
    projected = aligner.project([pair for _, pair, _ in tries]) if tries else []
    best = {at: each for at, each in enumerate(projections) if each}
    for (at, pair, flags), projection in zip(tries, projected, strict=True):
        if _holds_more(projection, best[at]):
            best[at] = projection
            found[at] = Rewording(pair, (*flags, "reworded"), projection)
    return found


def _alternatives(
    translator: "Translator", pair: Pair, projection: Projection
) -> Iterator["Translation"]:
    seen: set[Translation] = set()
    for span, placement in zip(pair.spans, projection.placements, strict=True):
        if "absent" in placement.flags:
            others = translator.alternatives(
                pair.source, pair.spans, around=span, limit=_ALTERNATIVES_A_SPAN
            )
            yield from (other for other in others if other not in seen)
            seen.update(others)


def _holds_more(new: Projection, old: Projection) -> bool:
    """Among several tries one will guess, so only a sure span counts as found."""
    both = list(zip(new.placements, old.placements, strict=True))
    loses = any(before.span and not after.span for after, before in both)
    gains = (after for after, before in both if after.span and not before.span)
    return not loses and any(after.confidence >= REVIEW_BELOW for after in gains)
