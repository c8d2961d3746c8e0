"""What became of each sentence and opinion in a run. A `SentenceOutcome` is one line of a trace."""

from typing import Literal

from msgspec import Struct

from xlabsa.corpus import Span

Status = Literal["projected", "implicit", "lost", "skipped"]

# A placed span below this confidence is worth a look.
REVIEW_BELOW = 0.8
# Two texts whose `match` is below this are hardly translations of each other.
SUSPECT_BELOW = 0.1


class OpinionOutcome(Struct, frozen=True, gc=False):
    """`confidence` is the probability that this outcome, a span or none, is the right one.

    `written` is false for an opinion that `--on-lost` left out of the output file.
    `rejected_span` is the span that `--min-confidence` turned down, with its own confidence.
    """

    status: Status
    source_span: Span | None
    span: Span | None
    confidence: float | None
    flags: tuple[str, ...] = ()
    source_target: str | None = None
    category: str | None = None
    polarity: str | None = None
    written: bool = True
    rejected_span: Span | None = None
    rejected_confidence: float | None = None


class SentenceOutcome(Struct, frozen=True, gc=False):
    """`opinions` are in input order. `written` is false for a sentence that `--on-lost` dropped.

    `match` is the probability that the two texts translate each other, where it was estimated.
    """

    id: str | None
    source: str
    translation: str
    flags: tuple[str, ...] = ()
    opinions: tuple[OpinionOutcome, ...] = ()
    written: bool = True
    match: float | None = None
