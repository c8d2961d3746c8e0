"""Converting a data file from one format to another."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path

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

_HOLD_CONFIDENCE = (Format.JSONL, Format.LABEL_STUDIO, Format.CSV, Format.TSV)


class Conversion(Struct, frozen=True):
    """`bad_spans` counts opinions whose offsets, as read, do not hold their target.

    `notes` says what the reader could not take as it stood. `trace` gave the confidences, if any.
    """

    input_format: Format
    written: WriteReport
    bad_spans: int
    notes: tuple[str, ...]
    trace: Path | None


def convert_file(
    input: PathLike,
    output: PathLike,
    *,
    format: str | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
) -> Conversion:
    """Writes `input` as `format`, or as the extension of `output` says. No offset is changed."""
    corpus = open_corpus(input, format=input_format, encoding=encoding)
    chosen = output_format(output, format=format, like=corpus)
    notes = []
    trace = None
    if chosen in _HOLD_CONFIDENCE:
        trace = fresh_trace(corpus.path)
        if trace is None and trace_path(corpus.path).is_file():
            notes.append(f"No confidences: the input has changed since {trace_path(corpus.path)}")
    bad_spans = 0

    def checked(reviews: Iterable[Review]) -> Iterator[Review]:
        nonlocal bad_spans
        for review in reviews:
            for sentence in review.sentences:
                for opinion in sentence.opinions:
                    if opinion.span and not opinion.is_anchored_in(sentence.text):
                        bad_spans += 1
            yield review

    reviews = checked(_with_confidences(corpus, trace) if trace else corpus)
    inputs = [trace_path(corpus.path)]
    written = write_corpus(reviews, output, format=chosen, like=corpus, inputs=inputs)
    return Conversion(corpus.format, written, bad_spans, (*corpus.notes, *notes), trace)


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
