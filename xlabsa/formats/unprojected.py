"""Opinions with no span, in formats that have no implicit target.

They stand apart from the spans, each with its `index` among the sentence's opinions, so that they
read back in order.
"""

from collections.abc import Iterable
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


def set_aside(opinion: Opinion, index: int) -> Unprojected:
    extra = dict(opinion.extra) if opinion.extra else None
    labels = (opinion.category, opinion.polarity)
    return Unprojected(
        index, opinion.unplaced, opinion.source_target, opinion.target, *labels, extra
    )


def opinion_of(entry: Unprojected) -> Opinion:
    return Opinion(
        target=entry.target,
        category=entry.category,
        polarity=entry.polarity and polarity_of(entry.polarity),
        unplaced=None if entry.target else entry.projection or "lost",
        source_target=entry.source_target,
        extra=entry.extra,
    )


def put_back(opinions: list[Opinion], entries: Iterable[tuple[int | None, Opinion]]) -> None:
    for index, opinion in entries:
        opinions.insert(len(opinions) if index is None else min(index, len(opinions)), opinion)
