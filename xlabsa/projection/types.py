"""What goes into a projector, and what comes out."""

from msgspec import Struct

from xlabsa.corpus import Span

Link = tuple[int, int]


class Pair(Struct, frozen=True, gc=False):
    """A text, its translation, and the source spans to find in the translation."""

    source: str
    translation: str
    spans: tuple[Span, ...] = ()


class Placement(Struct, frozen=True, gc=False):
    """Where one source span went.

    `confidence` is the probability that this outcome is right, and `absent` the probability that
    the translation holds no counterpart at all, where it was estimated.
    """

    span: Span | None
    confidence: float
    flags: tuple[str, ...] = ()
    absent: float | None = None


class Projection(Struct, frozen=True, gc=False):
    """A placement for each of a pair's spans, in their order.

    `match` is the probability that the two texts translate each other, where it was estimated.
    """

    placements: tuple[Placement, ...]
    match: float | None = None
