"""Finds distinct source spans that ended up on the same words."""

from collections.abc import Sequence

from msgspec.structs import replace

from xlabsa.corpus import Span
from xlabsa.projection.types import Placement


def flag_collisions(
    sources: Sequence[Span], placements: Sequence[Placement]
) -> tuple[Placement, ...]:
    """Spans that overlap in the source may overlap again, but may not become one."""
    placed = sorted((each.span, at) for at, each in enumerate(placements) if each.span)
    colliding: set[int] = set()
    still_open: list[tuple[Span, int]] = []
    for span, at in placed:
        still_open = [(other, index) for other, index in still_open if other.end > span.start]
        for other, index in still_open:
            separate = not sources[at].overlaps(sources[index])
            if separate or (other == span and sources[at] != sources[index]):
                colliding |= {at, index}
        still_open.append((span, at))
    return tuple(
        replace(each, flags=(*each.flags, "collision")) if at in colliding else each
        for at, each in enumerate(placements)
    )
