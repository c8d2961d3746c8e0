"""Things worth a look in a sentence whose offsets are not, or not only, at fault."""

from collections.abc import Iterator, Sequence

from xlabsa.audit.findings import Finding
from xlabsa.audit.locating import Claim, locate
from xlabsa.audit.matching import is_inside_word
from xlabsa.audit.pattern import OffsetPattern
from xlabsa.corpus import Opinion, Sentence, Span
from xlabsa.outcomes import REVIEW_BELOW, OpinionOutcome, SentenceOutcome

# Flags that the audit itself leaves in a trace.
REVIEWED = "reviewed"
REPAIRED = "repaired"
EDITED = "edited"

_BREAKS = frozenset(("", *" .,!?;:'’\"()-/\n"))
_SHORT_TEXT = 5_000


def is_plainly_right(sentence: Sentence, minds_repeats: bool) -> bool:
    """A quick test that most clean sentences pass. One that passes has nothing to report."""
    text, opinions = sentence.text, sentence.opinions
    for opinion in opinions:
        target, span = opinion.target, opinion.span
        if target is None:
            if opinion.unplaced == "lost":
                return False
        elif not (
            span
            and 0 <= (start := span.start) < (end := span.end) <= len(text)
            and text[start:end] == target == target.strip()
            and text[start - 1 : start] in _BREAKS
            and text[end : end + 1] in _BREAKS
        ) or (minds_repeats and (len(text) > _SHORT_TEXT or text.count(target) > 1)):
            return False
    return len(opinions) < 2 or len(set(map(_identity, opinions))) == len(opinions)


def _identity(opinion: Opinion) -> tuple[object, ...]:
    return opinion.span, opinion.target, opinion.category, opinion.polarity, opinion.unplaced


def _note(cause: str, sentence: Sentence, index: int, **fields: object) -> Finding:
    opinion = sentence.opinions[index]
    return Finding(
        cause,
        "note",
        sentence.id,
        opinion.span,
        target=opinion.target or opinion.source_target,
        found=opinion.target if opinion.is_anchored_in(sentence.text) else None,
        opinion_index=index,
        **fields,  # type: ignore[arg-type]
    )


def span_notes(sentence: Sentence) -> Iterator[Finding]:
    text = sentence.text
    seen = set()
    for index, opinion in enumerate(sentence.opinions):
        identity = (*_identity(opinion), opinion.source_target)
        if identity in seen:
            yield _note("duplicate", sentence, index)
        seen.add(identity)
        if opinion.target and opinion.span and opinion.is_anchored_in(text):
            if opinion.target != opinion.target.strip():
                yield _note("edge-space", sentence, index)
            if any(is_inside_word(text, edge) for edge in opinion.span):
                yield _note("cuts-word", sentence, index)


def lost_notes(sentence: Sentence) -> Iterator[Finding]:
    """What the data file itself says was lost, for when there is no trace to say more."""
    for index, opinion in enumerate(sentence.opinions):
        if opinion.unplaced == "lost":
            yield _note("lost", sentence, index)


def has_repeated_target(sentence: Sentence) -> bool:
    text = sentence.text
    targets = (opinion.target for opinion in sentence.opinions)
    return any(target and (len(text) > _SHORT_TEXT or text.count(target) > 1) for target in targets)


def coincidence_notes(sentence: Sentence, pattern: OffsetPattern) -> Iterator[Finding]:
    """Spans that hold their target, and may only have been shifted onto another mention of it."""
    places = locate(sentence, pattern)
    for index, opinion in enumerate(sentence.opinions):
        if opinion.target and opinion.is_anchored_in(sentence.text):
            for best in places[Claim(opinion.target, opinion.span)][:1]:
                if best.match.span != opinion.span:
                    yield _note("coincidence", sentence, index, candidates=(best.match.span,))


def trace_notes(
    sentence: Sentence | None, outcome: SentenceOutcome, positions: Sequence[int | None]
) -> Iterator[Finding]:
    """`positions` gives, for each opinion of the sentence, its place in the outcome."""
    if flags := [flag for flag in outcome.flags if flag != EDITED]:
        detail = _worded([flag for flag in flags if flag != "suspect_translation"])
        yield Finding("suspect-translation", "note", outcome.id, detail=detail)
    in_file = set(positions)
    for at, each in enumerate(outcome.opinions):
        if each.status == "lost" and at not in in_file:
            detail = _worded([*each.flags, "left out of the file"])
            yield Finding("lost", "note", outcome.id, target=each.source_target, detail=detail)
    if sentence is None:
        return
    sources = _sources_by_span(outcome.opinions)
    for index, position in enumerate(positions):
        if position is not None and REVIEWED not in (each := outcome.opinions[position]).flags:
            for cause in _doubts(each, sources):
                yield _note(
                    cause,
                    sentence,
                    index,
                    confidence=each.confidence,
                    detail=_worded([flag for flag in each.flags if flag != cause]),
                    candidates=(each.rejected_span,) if each.rejected_span else (),
                )


def _sources_by_span(opinions: Sequence[OpinionOutcome]) -> dict[Span | None, set[Span]]:
    sources: dict[Span | None, set[Span]] = {}
    for each in opinions:
        if each.source_span:
            sources.setdefault(each.span, set()).add(each.source_span)
    return sources


def _doubts(outcome: OpinionOutcome, sources: dict[Span | None, set[Span]]) -> Iterator[str]:
    if outcome.status == "lost":
        yield "lost"
    elif outcome.span:
        if "collision" in outcome.flags or len(sources.get(outcome.span, ())) > 1:
            yield "collision"
        if outcome.confidence is not None and outcome.confidence < REVIEW_BELOW:
            yield "low-confidence"
        if "relabelled" in outcome.flags:
            yield "source-relabelled"


def _worded(flags: Sequence[str]) -> str | None:
    return ", ".join(flags).replace("_", " ") or None
