"""Opinions with no span, in formats that have no implicit target.

They stand apart from the spans, each with its `index` among the sentence's opinions, so that they
read back in order.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from xlabsa.corpus import Opinion, Unplaced
from xlabsa.formats.values import polarity_of

KEY = "unprojected"


class Unprojected(Struct, omit_defaults=True, gc=False):
    index: int | None = None
    projection: Unplaced | None = None
    source_target: str | None = None
    target: str | None = None
    category: str | None = None
    polarity: str | None = None
    extra: dict[str, Any] | None = None
    confidence: float | None = None


def set_aside(opinion: Opinion, index: int) -> Unprojected:
    extra = dict(opinion.extra) if opinion.extra else None
    targets = (opinion.source_target, opinion.target)
    return Unprojected(index, opinion.unplaced, *targets, opinion.category, opinion.polarity, extra)


def opinions_of(
    entries: Iterable[Unprojected], *, implicit: bool = False
) -> Iterator[tuple[int | None, Opinion]]:
    for entry in entries:
        opinion = Opinion(
            target=entry.target,
            category=entry.category,
            polarity=entry.polarity and polarity_of(entry.polarity),
            unplaced=None if implicit or entry.target else entry.projection or "lost",
            source_target=entry.source_target,
            confidence=entry.confidence,
            extra=entry.extra,
        )
        yield entry.index, opinion


def put_back(opinions: list[Opinion], entries: Iterable[tuple[int | None, Opinion]]) -> None:
    for index, opinion in entries:
        opinions.insert(
            len(opinions) if index is None else min(max(index, 0), len(opinions)), opinion
        )
