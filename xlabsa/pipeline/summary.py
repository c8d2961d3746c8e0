"""What a job tells its caller, while it runs and when it ends."""

from collections import Counter
from pathlib import Path
from typing import Literal

from msgspec import Struct, field

from xlabsa.outcomes import REVIEW_BELOW, OpinionOutcome, SentenceOutcome
from xlabsa.text.languages import Languages


class Progress(Struct, frozen=True):
    """Counts sentences. `resumed` of them were finished by an earlier run."""

    stage: Literal["loading", "running", "writing"]
    total: int
    done: int = 0
    resumed: int = 0


class Counts(Struct):
    """`projected`, `implicit`, `lost` and `skipped` add up to the sentences' `opinions`.

    `expected_wrong` sums 1 - confidence over the placed spans: None where none has a confidence.
    `unplaced_review_opinions` are those of the `review_opinions` that had a target.
    """

    sentences: int = 0
    opinions: int = 0
    projected: int = 0
    implicit: int = 0
    lost: int = 0
    skipped: int = 0
    worth_a_look: int = 0
    expected_wrong: float | None = None
    dropped_opinions: int = 0
    dropped_sentences: int = 0
    review_opinions: int = 0
    unplaced_review_opinions: int = 0
    opinion_flags: Counter[str] = field(default_factory=Counter)
    sentence_flags: Counter[str] = field(default_factory=Counter)

    def add(self, outcome: SentenceOutcome) -> None:
        self.sentences += 1
        self.dropped_sentences += not outcome.written
        if outcome.flags:
            self.sentence_flags.update(outcome.flags)
        for opinion in outcome.opinions:
            self.opinions += 1
            setattr(self, opinion.status, getattr(self, opinion.status) + 1)
            self.dropped_opinions += not opinion.written
            self.worth_a_look += _is_worth_a_look(opinion, outcome)
            if opinion.flags:
                self.opinion_flags.update(opinion.flags)
            if opinion.span and opinion.confidence is not None:
                self.expected_wrong = (self.expected_wrong or 0) + 1 - opinion.confidence


class Summary(Struct, frozen=True):
    """`notes` say what the input's reader mended and what the output's format could not hold.

    `resumed` counts the sentences that an earlier run had finished.
    """

    output: Path
    trace: Path
    languages: Languages
    counts: Counts
    notes: tuple[str, ...] = ()
    resumed: int = 0


def _is_worth_a_look(opinion: OpinionOutcome, sentence: SentenceOutcome) -> bool:
    if opinion.status in ("implicit", "skipped"):
        return False
    is_unsure = opinion.confidence is not None and opinion.confidence < REVIEW_BELOW
    return is_unsure or opinion.status == "lost" or bool(opinion.flags or sentence.flags)
