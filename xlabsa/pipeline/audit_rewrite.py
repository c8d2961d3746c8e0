"""Writing a data file again with repairs and corrections, and its trace with it."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path

from msgspec.structs import replace

from xlabsa.audit.corrections import Corrections
from xlabsa.audit.findings import Finding, FindingQueue
from xlabsa.audit.notes import REPAIRED, REVIEWED
from xlabsa.audit.spool import Spool
from xlabsa.corpus import Review, Sentence, sentences_of
from xlabsa.files import sha256_of
from xlabsa.outcomes import SentenceOutcome
from xlabsa.pipeline.audit_trace import traced, updated
from xlabsa.pipeline.trace import read_header, trace_path, write_trace
from xlabsa.version import VERSION


class Rewrite:
    """A person's correction of an opinion comes before the audit's own repair of it."""

    def __init__(self, repairs: Iterable[Finding], corrections: Corrections) -> None:
        self.repaired = 0
        self._repairs = FindingQueue(repairs)
        self._corrections = dict(corrections)
        self._outcomes = Spool(SentenceOutcome)
        self._index = 0

    def reviews(
        self, reviews: Iterable[Review], trace: Path | None, is_fresh: bool
    ) -> Iterator[Review]:
        reviews, ahead = tee(reviews)
        sentences = sentences_of(ahead)
        if trace:
            edited = self._with_trace(sentences, trace, is_fresh)
        else:
            edited = (self._edited(sentence)[0] for sentence in sentences)
        for review in reviews:
            yield replace(review, sentences=tuple([next(edited) for _ in review.sentences]))
        # The trace may end with lines for sentences that the file does not hold.
        next(edited, None)
        for left_over in self._corrections.values():
            raise next(iter(left_over.values())).refusal(f"the file has {self._index} sentences")

    def write_trace(self, old_trace: Path, output: Path) -> Path:
        """The header still says which run projected the file, and adds the audit."""
        header = read_header(old_trace)
        header = replace(
            header,
            versions=header.versions | {"xlabsa audit": VERSION},
            hashes=replace(header.hashes, output=sha256_of(output)),
        )
        write_trace(path := trace_path(output), header, self._outcomes)
        return path

    def _with_trace(
        self, sentences: Iterable[Sentence], trace: Path, is_fresh: bool
    ) -> Iterator[Sentence]:
        for line in traced(sentences, trace, is_fresh):
            if line.sentence is None:
                self._outcomes.append(line.outcome)
            else:
                sentence, marks = self._edited(line.sentence)
                self._outcomes.append(updated(line, sentence, marks))
                yield sentence

    def _edited(self, sentence: Sentence) -> tuple[Sentence, dict[int, str]]:
        repairs = self._repairs.take(self._index)
        corrections = self._corrections.pop(self._index, {})
        self._index += 1
        if not repairs and not corrections:
            return sentence, {}
        opinions = list(sentence.opinions)
        marks = dict.fromkeys(corrections, REVIEWED)
        for at, correction in corrections.items():
            opinions[at] = correction.applied_to(sentence)
        for finding in repairs:
            index = finding.opinion_index
            if finding.repair and index is not None and index not in corrections:
                opinions[index] = opinions[index].placed_at(finding.repair, sentence.text)
                marks[index] = REPAIRED
                self.repaired += 1
        return replace(sentence, opinions=tuple(opinions)), marks
