"""What the page shows of each sentence, worst first."""

from collections.abc import Iterable, Sequence
from heapq import nsmallest

from msgspec import Struct

from xlabsa.audit.findings import ERRORS, Finding, FindingQueue
from xlabsa.audit.notes import REVIEWED
from xlabsa.corpus import Opinion, Sentence, Span
from xlabsa.outcomes import OpinionOutcome, SentenceOutcome

# A sentence, its line of the trace, and the place of each of its opinions in that line.
Item = tuple[Sentence, SentenceOutcome | None, Sequence[int | None]]

_DOUBTS = frozenset({"suspect-translation", "lost", "collision", "low-confidence", "coincidence"})


class Aspect(Struct, omit_defaults=True, rename="camel"):
    """The opinions that share one span, and so one decision.

    `span` is the right or the repaired span, and `stated` the wrong one that the file has.
    """

    opinions: list[int]
    labels: list[tuple[str | None, str | None]]
    causes: dict[str, str | None]
    target: str | None = None
    span: Span | None = None
    stated: Span | None = None
    candidates: tuple[Span, ...] = ()
    source_target: str | None = None
    source_span: Span | None = None
    confidence: float | None = None
    is_implicit: bool = False
    was_reviewed: bool = False


class Card(Struct, omit_defaults=True, rename="camel"):
    index: int
    id: str | None
    text: str
    causes: dict[str, str | None]
    aspects: list[Aspect]
    source: str | None = None


def worst_cards(items: Iterable[Item], findings: Iterable[Finding], most: int) -> list[Card]:
    queue = FindingQueue(findings)
    cards = (_card(index, item, queue.take(index)) for index, item in enumerate(items))
    return nsmallest(most, cards, key=_rank)


def _card(index: int, item: Item, findings: list[Finding]) -> Card:
    sentence, line, positions = item
    aspects: dict[object, Aspect] = {}
    by_opinion = []
    for at, opinion in enumerate(sentence.opinions):
        position = positions[at] if line else None
        outcome = line.opinions[position] if line and position is not None else None
        new = _aspect(opinion, outcome, sentence.text)
        # Lost opinions with nothing to tell their places apart may be different mentions.
        place = opinion.span or new.source_span or (None if opinion.is_implicit else at)
        aspect = aspects.setdefault((place, new.target, new.source_span), new)
        aspect.opinions.append(at)
        aspect.labels.append((opinion.category, opinion.polarity))
        by_opinion.append(aspect)
    card = Card(index, sentence.id, sentence.text, {}, list(aspects.values()))
    card.source = (line.source or None) if line else None
    for finding in findings:
        if finding.opinion_index is None:
            card.causes[finding.cause] = finding.detail
        else:
            aspect = by_opinion[finding.opinion_index]
            aspect.causes[finding.cause] = finding.detail
            aspect.span = finding.repair or aspect.span
            aspect.candidates = finding.candidates or aspect.candidates
    return card


def _aspect(opinion: Opinion, outcome: OpinionOutcome | None, text: str) -> Aspect:
    aspect = Aspect([], [], {}, opinion.target, is_implicit=opinion.is_implicit)
    if opinion.is_anchored_in(text):
        aspect.span = opinion.span
    else:
        aspect.stated = opinion.span
    aspect.source_target = opinion.source_target
    if outcome and not opinion.is_implicit:
        aspect.source_target = outcome.source_target or opinion.source_target
        aspect.source_span = outcome.source_span
        aspect.confidence = outcome.confidence
        aspect.was_reviewed = REVIEWED in outcome.flags
    return aspect


def _rank(card: Card) -> tuple[int, float]:
    """Open errors, repaired errors, doubts, other notes, then the rest; the least sure first."""
    ranks = [_rank_of(aspect.causes, aspect.span, aspect.confidence) for aspect in card.aspects]
    return min([*ranks, _rank_of(card.causes, None, None)])


def _rank_of(
    causes: dict[str, str | None], span: Span | None, confidence: float | None
) -> tuple[int, float]:
    if not causes:
        return 4, 2.0 if confidence is None else confidence
    if not ERRORS.keys().isdisjoint(causes):
        is_guessed = "spelling" in causes or "misplaced" in causes
        return (0, 0.0) if span is None else (1, 0.0 if is_guessed else 1.0)
    if _DOUBTS.isdisjoint(causes):
        return 3, 0.0
    return 2, min(confidence or 0.0, 0.5 if span is None else 1.0)
