"""The frozen types that every stage shares.

Offsets count code points into `Sentence.text`, end exclusive. `extra` holds the attributes or keys
of the source file that have no field here. `layout` belongs to the format that read the object:
whatever else it needs to write the object back as it was. Stages pass both on untouched.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

Unplaced = Literal["lost", "skipped"]


class Span(Struct, frozen=True, order=True, array_like=True, gc=False):
    start: int
    end: int

    def __iter__(self) -> Iterator[int]:
        return iter((self.start, self.end))

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Opinion(Struct, frozen=True, gc=False):
    """A label on a sentence or a review.

    An explicit opinion has a `target`, and a `span` as the file states it, right or wrong (None
    where the file gives no offsets). An implicit one has neither. An `unplaced` one had a target,
    `source_target`, before translation: projection either lost it or was skipped.
    """

    target: str | None = None
    span: Span | None = None
    category: str | None = None
    polarity: str | None = None
    unplaced: Unplaced | None = None
    source_target: str | None = None
    confidence: float | None = None
    extra: Mapping[str, Any] | None = None
    layout: Any = None

    @property
    def is_implicit(self) -> bool:
        return self.target is None and self.unplaced is None

    def is_anchored_in(self, text: str) -> bool:
        """Whether the offsets hold the target."""
        span = self.span
        return (
            span is not None
            and 0 <= span.start < span.end <= len(text)
            and text[span.start : span.end] == self.target
        )

    def placed_at(self, span: Span, text: str) -> Self:
        return replace(self, target=span.of(text), span=span, unplaced=None, source_target=None)

    def left_unplaced(self, how: Unplaced) -> Self:
        source_target = self.source_target or self.target
        return replace(self, target=None, span=None, unplaced=how, source_target=source_target)


class Sentence(Struct, frozen=True, gc=False):
    """The unit that offsets point into: a SemEval sentence, or a whole ATE_ABSITA record."""

    text: str
    opinions: tuple[Opinion, ...] = ()
    id: str | None = None
    out_of_scope: bool = False
    extra: Mapping[str, Any] | None = None
    layout: Any = None

    def anchored_spans(self) -> tuple[Span, ...]:
        """The distinct spans that hold their targets, in the text's order."""
        anchored = (each.span for each in self.opinions if each.is_anchored_in(self.text))
        return tuple(sorted({span for span in anchored if span}))


class Review(Struct, frozen=True, gc=False):
    """Sentences that belong together. Where a file has no reviews, each sentence gets its own."""

    sentences: tuple[Sentence, ...]
    opinions: tuple[Opinion, ...] = ()
    id: str | None = None
    rating: float | None = None
    extra: Mapping[str, Any] | None = None
    layout: Any = None


def sentences_of(reviews: Iterable[Review]) -> Iterator[Sentence]:
    for review in reviews:
        yield from review.sentences
