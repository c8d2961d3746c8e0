"""Every finding in a stream of sentences, which is read once.

A wrong span cannot be repaired until the whole file has shown its pattern. So the few sentences
that need it are set aside, and a clean one costs next to nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from heapq import merge
from operator import attrgetter

from msgspec.structs import replace

from xlabsa.audit import notes
from xlabsa.audit.findings import Finding
from xlabsa.audit.ids import IdRegister
from xlabsa.audit.pattern import OffsetPattern, Survey
from xlabsa.audit.repair import repair_sentence
from xlabsa.audit.spool import Spool
from xlabsa.corpus import Opinion, Sentence
from xlabsa.outcomes import SentenceOutcome

_IDS_AT_ONCE = 10_000

# Where fewer spans than this are wrong, a sentence with no wrong span is above suspicion.
_WIDESPREAD = 0.1

Traced = tuple[Sentence | None, SentenceOutcome, Sequence[int | None]]


class Examination:
    """Give it a file with `read` or `read_traced`, then ask for the `findings`."""

    def __init__(self) -> None:
        self.sentences = 0
        self.opinions = 0
        self._survey = Survey()
        self._notes = Spool(Finding)
        self._trace_notes = Spool(Finding)
        self._left_out = Spool(Finding)
        self._repeats = Spool(Finding)
        self._set_aside: Spool[tuple[int, Sentence]] = Spool(tuple[int, Sentence])
        self._has_trace = False

    def read(self, sentences: Iterable[Sentence]) -> None:
        survey, is_plainly_right = self._survey, notes.is_plainly_right
        minds_repeats = True
        ids: list[str | None] = []
        opinions = 0
        with closing(IdRegister()) as register:
            for sentence in sentences:
                if sentence.opinions and not is_plainly_right(sentence, minds_repeats):
                    self._look_at(sentence, self.sentences + len(ids), minds_repeats)
                elif survey.is_sampling:
                    survey.add(sentence)
                opinions += len(sentence.opinions)
                ids.append(sentence.id)
                if len(ids) == _IDS_AT_ONCE:
                    minds_repeats = survey.is_sampling or survey.wrong_share >= _WIDESPREAD
                    self._register(ids, register)
            self._register(ids, register)
            self._repeats = Spool(Finding, register.repeats())
        self.opinions = opinions

    def read_traced(self, lines: Iterable[Traced]) -> None:
        self._has_trace = True
        self.read(self._noting(lines))

    def findings(self) -> Iterator[Finding]:
        """In the order of the file, then those on sentences that projection left out of it."""
        parts = self._repairs(), self._notes, self._trace_notes, self._repeats
        yield from merge(*parts, key=attrgetter("sentence_index"))
        yield from self._left_out

    def _register(self, ids: list[str | None], register: IdRegister) -> None:
        register.extend(ids)
        self.sentences += len(ids)
        ids.clear()

    def _noting(self, lines: Iterable[Traced]) -> Iterator[Sentence]:
        index = 0
        for sentence, outcome, positions in lines:
            for note in notes.trace_notes(sentence, outcome, positions):
                if sentence:
                    self._trace_notes.append(replace(note, sentence_index=index))
                else:
                    self._left_out.append(note)
            if sentence:
                index += 1
                yield sentence

    def _look_at(self, sentence: Sentence, index: int, minds_repeats: bool) -> None:
        self._survey.add(sentence)
        lost = () if self._has_trace else notes.lost_notes(sentence)
        for note in (*lost, *notes.span_notes(sentence)):
            self._notes.append(replace(note, sentence_index=index))
        if _has_wrong_span(sentence) or (minds_repeats and notes.has_repeated_target(sentence)):
            bare = tuple(Opinion(opinion.target, opinion.span) for opinion in sentence.opinions)
            self._set_aside.append((index, Sentence(sentence.text, bare, sentence.id)))

    def _repairs(self) -> Iterator[Finding]:
        is_widespread = self._survey.wrong_share >= _WIDESPREAD
        pattern: OffsetPattern | None = None
        for index, sentence in self._set_aside:
            if is_widespread or _has_wrong_span(sentence):
                pattern = pattern or self._survey.pattern()
                found = list(repair_sentence(sentence, pattern)[1].values())
                if len(found) < len(sentence.opinions) and notes.has_repeated_target(sentence):
                    found += notes.coincidence_notes(sentence, pattern)
                for finding in found:
                    yield replace(finding, sentence_index=index)


def _has_wrong_span(sentence: Sentence) -> bool:
    text = sentence.text
    return any(o.target is not None and not o.is_anchored_in(text) for o in sentence.opinions)
