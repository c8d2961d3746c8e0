"""Converting a data file from one format to another."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from xlabsa.corpus import Review, Sentence, sentences_of
from xlabsa.files import PathLike
from xlabsa.formats import CorpusFile, Format, WriteReport, open_corpus, output_format, write_corpus
from xlabsa.pipeline.trace import (
    TracedSentence,
    fresh_trace,
    pair_with_trace,
    read_outcomes,
    trace_path,
)

if TYPE_CHECKING:
    from xlabsa.audit.repair import OffsetPattern

_HOLD_CONFIDENCE = (Format.JSONL, Format.LABEL_STUDIO, Format.CSV, Format.TSV)
_HOLD_WRONG_OFFSETS = (
    *(Format.SEMEVAL_2016, Format.SEMEVAL_2014, Format.ATE_ABSITA),
    *(Format.JSONL, Format.CSV, Format.TSV, Format.TEXT),
)


class Conversion(Struct, frozen=True):
    """`bad_spans` counts opinions whose offsets still do not hold their target.

    `notes` says what the reader could not take as it stood. `trace` gave the confidences, if any.
    """

    input_format: Format
    written: WriteReport
    repaired_spans: int
    bad_spans: int
    notes: tuple[str, ...]
    trace: Path | None


class _SpanCheck:
    """Counts spans that miss their target, after repairing those it can if asked to."""

    def __init__(self, corpus: CorpusFile, *, repairs: bool) -> None:
        self.repaired = self.bad = 0
        self._corpus = corpus
        self._repairs = repairs

    def over(self, reviews: Iterable[Review]) -> Iterator[Review]:
        for review in reviews:
            bad = 0
            for sentence in review.sentences:
                for opinion in sentence.opinions:
                    if opinion.span and not opinion.is_anchored_in(sentence.text):
                        bad += 1
            if bad and self._repairs:
                review = replace(review, sentences=tuple(map(self._repair, review.sentences)))
            self.bad += bad
            yield review

    @cached_property
    def _pattern(self) -> "OffsetPattern":
        """A pass of its own, which a file with no wrong span never pays for."""
        from xlabsa.audit.repair import survey

        return survey(sentences_of(self._corpus))

    def _repair(self, sentence: Sentence) -> Sentence:
        from xlabsa.audit.repair import repair_sentence

        mended, findings = repair_sentence(sentence, self._pattern)
        opinions = list(sentence.opinions)
        for index, finding in findings.items():
            # A term that came with no offsets has been looked for already.
            if finding.repair and opinions[index].span:
                opinions[index] = mended.opinions[index]
                self.repaired += 1
                self.bad -= 1
        return replace(sentence, opinions=tuple(opinions))


def convert_file(
    input: PathLike,
    output: PathLike,
    *,
    format: str | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
) -> Conversion:
    """Writes `input` as `format`, or as the extension of `output` says.

    Offsets stay as they are, except where the format would lose an opinion for having wrong ones:
    those are repaired where the right place is clear.
    """
    corpus = open_corpus(input, format=input_format, encoding=encoding)
    chosen = output_format(output, format=format, like=corpus)
    notes = []
    trace = None
    if chosen in _HOLD_CONFIDENCE:
        trace = fresh_trace(corpus.path)
        if trace is None and trace_path(corpus.path).is_file():
            notes.append(f"No confidences: the input has changed since {trace_path(corpus.path)}")
    check = _SpanCheck(corpus, repairs=chosen not in _HOLD_WRONG_OFFSETS)
    reviews = check.over(_with_confidences(corpus, trace) if trace else corpus)
    inputs = [trace_path(corpus.path)]
    written = write_corpus(reviews, output, format=chosen, like=corpus, inputs=inputs)
    remarks = (*corpus.notes, *notes)
    return Conversion(corpus.format, written, check.repaired, check.bad, remarks, trace)


def _with_confidences(corpus: CorpusFile, trace: Path) -> Iterator[Review]:
    reviews, again = tee(corpus)
    pairs = pair_with_trace(sentences_of(again), read_outcomes(trace))
    sentences = (_confident(pair.sentence, pair) for pair in pairs if pair.sentence is not None)
    for review in reviews:
        yield replace(review, sentences=tuple([next(sentences) for _ in review.sentences]))


def _confident(sentence: Sentence, pair: TracedSentence) -> Sentence:
    opinions = [
        opinion if outcome is None else replace(opinion, confidence=outcome.confidence)
        for opinion, outcome in zip(sentence.opinions, pair.opinion_outcomes, strict=True)
    ]
    return replace(sentence, opinions=tuple(opinions))
