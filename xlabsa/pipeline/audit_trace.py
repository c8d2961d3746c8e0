"""Bringing a trace up to date with a data file that was edited, repaired or corrected."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from xlabsa.audit.notes import EDITED, REVIEWED
from xlabsa.corpus import Opinion, Sentence
from xlabsa.outcomes import OpinionOutcome, SentenceOutcome, Status
from xlabsa.pipeline.trace import TracedSentence, pair_with_trace, read_outcomes

# How many lines of a stale trace are searched for a sentence that is not where it was.
_LOOK_AHEAD = 2_000

# Parts of (is implicit, category, polarity, target, span), from the closest match to the loosest.
_MATCHED_ON: tuple[slice, ...] = (slice(5), slice(4), slice(3, 5), slice(3))


def traced(sentences: Iterable[Sentence], trace: Path, is_fresh: bool) -> Iterator[TracedSentence]:
    """Each sentence with its line of the trace. A stale trace is matched as far as it goes."""
    outcomes = read_outcomes(trace)
    return pair_with_trace(sentences, outcomes) if is_fresh else _rematched(sentences, outcomes)


def _rematched(
    sentences: Iterable[Sentence], outcomes: Iterator[SentenceOutcome]
) -> Iterator[TracedSentence]:
    ahead: deque[SentenceOutcome] = deque()
    for sentence in sentences:
        ahead.extend(islice(outcomes, _LOOK_AHEAD - len(ahead)))
        while ahead and not ahead[0].written:
            yield TracedSentence(None, ahead.popleft())
        at = _line_of(sentence, ahead)
        if at is None:
            untraced = SentenceOutcome(sentence.id, "", sentence.text, (EDITED,))
            yield TracedSentence(sentence, untraced, (None,) * len(sentence.opinions))
            continue
        outcome = ahead[at]
        del ahead[at]
        yield _rematched_opinions(sentence, outcome)
        # A line that half the window has overtaken belongs to a sentence that was deleted.
        for _ in range(at - _LOOK_AHEAD // 2):
            yield _deleted(ahead.popleft())
    yield from map(_deleted, chain(ahead, outcomes))


def _line_of(sentence: Sentence, ahead: deque[SentenceOutcome]) -> int | None:
    """By id. With no ids, by text; and where the text was edited, by its likeness."""
    if sentence.id is not None:
        matches = (each.written and each.id == sentence.id for each in ahead)
    else:
        matches = (each.written and each.translation == sentence.text for each in ahead)
    at = next((at for at, is_match in enumerate(matches) if is_match), None)
    if at is None and sentence.id is None:
        from rapidfuzz import fuzz, process

        texts = [each.translation if each.written else None for each in islice(ahead, 50)]
        best = process.extractOne(sentence.text, texts, scorer=fuzz.ratio, score_cutoff=70)
        return best[2] if best else None
    return at


def _rematched_opinions(sentence: Sentence, outcome: SentenceOutcome) -> TracedSentence:
    """An opinion keeps its line only if its span or its labels are still that line's."""
    free = {
        at: _key(each, _target_of(each, outcome.translation) or each.source_target)
        for at, each in enumerate(outcome.opinions)
        if each.written
    }
    keys = [_key(each, each.target or each.source_target) for each in sentence.opinions]
    positions: list[int | None] = [None] * len(keys)
    for fields in _MATCHED_ON:
        queues: dict[tuple[object, ...], deque[int]] = {}
        for at, key in free.items():
            queues.setdefault(key[fields], deque()).append(at)
        for index, key in enumerate(keys):
            if positions[index] is None and (queue := queues.get(key[fields])):
                positions[index] = at = queue.popleft()
                del free[at]
    return TracedSentence(sentence, outcome, tuple(positions))


def _key(labelled: Opinion | OpinionOutcome, target: str | None) -> tuple[object, ...]:
    return target is None, labelled.category, labelled.polarity, target, labelled.span


def _target_of(outcome: OpinionOutcome, text: str) -> str | None:
    return outcome.span.of(text) if outcome.span else None


def _are_same_words(one: str | None, other: str | None) -> bool:
    """Formats made of tokens space a text differently, which is no edit."""
    return one == other or "".join((one or "").split()) == "".join((other or "").split())


def _deleted(outcome: SentenceOutcome) -> TracedSentence:
    opinions = tuple(replace(each, written=False) for each in outcome.opinions)
    return TracedSentence(None, replace(outcome, opinions=opinions, written=False))


def updated(line: TracedSentence, sentence: Sentence, marks: Mapping[int, str]) -> SentenceOutcome:
    """The line for `sentence`, the new state of `line.sentence`. `marks` flag its opinions."""
    old = line.outcome
    opinions = [replace(each, written=False) for each in old.opinions]
    for index, (opinion, at) in enumerate(zip(sentence.opinions, line.positions, strict=True)):
        if at is None:
            added = OpinionOutcome("implicit", None, None, None, (EDITED,), opinion.source_target)
            opinions.append(_updated_opinion(added, opinion, "", marks.get(index)))
        else:
            opinions[at] = _updated_opinion(
                old.opinions[at], opinion, old.translation, marks.get(index)
            )
    new = replace(old, translation=sentence.text, opinions=tuple(opinions))
    if not _are_same_words(sentence.text, old.translation):
        # What was said of the old translation does not hold for this one.
        return replace(new, flags=(EDITED,), match=None)
    return new


def _updated_opinion(
    old: OpinionOutcome, opinion: Opinion, old_text: str, mark: str | None
) -> OpinionOutcome:
    status: Status = opinion.unplaced or ("implicit" if opinion.is_implicit else "projected")
    span = opinion.span if status == "projected" else None
    new = replace(old, status=status, span=span, polarity=opinion.polarity or old.polarity)
    new = replace(new, category=opinion.category or old.category)
    if mark == REVIEWED:
        flags: tuple[str, ...] = (REVIEWED,)
        return replace(
            new, confidence=1.0, flags=flags, rejected_span=None, rejected_confidence=None
        )
    flags = (*old.flags, mark) if mark else old.flags
    if status == old.status and _are_same_words(_target_of(old, old_text), opinion.target):
        return replace(new, flags=tuple(dict.fromkeys(flags)))
    flags = (EDITED, mark) if mark else (EDITED,)
    return replace(new, confidence=None, flags=flags, rejected_span=None, rejected_confidence=None)
