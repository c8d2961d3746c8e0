"""doccano's JSONL for sequence labelling. Its offsets count UTF-16 units, as its editor does."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import Any

import msgspec
from msgspec import Struct

from xlabsa.corpus import Opinion, Review, Sentence, Span
from xlabsa.formats import unprojected
from xlabsa.formats.json_records import (
    Record,
    add_extra,
    encode_lines,
    parse_records,
    unknown_keys,
    with_known_keys,
)
from xlabsa.formats.losses import REVIEW_LEVEL, Batch, Loss, Tally
from xlabsa.formats.source import BadRecord, Source
from xlabsa.formats.span_labels import READ_AS_CATEGORY, label_of, labels_in
from xlabsa.formats.terms import is_whole_word
from xlabsa.formats.unprojected import Unprojected
from xlabsa.formats.values import rating_of, shown, span_of, target_at

_KEYS = frozenset(("id", "text", "label", "labels", "entities", "rating", unprojected.KEY))
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_CODE_POINTS = "Offsets read as characters: after emoji, doccano's UTF-16 units would cut words"
_TELLING_SPANS = 200
_WORDS = re.compile(r"\w.+\w", re.DOTALL)


class _Document(Struct, gc=False):
    text: str
    id: str | int | None = None
    label: list[Any] | None = None
    labels: list[Any] | None = None
    entities: list[Any] | None = None
    rating: Any = None
    unprojected: list[Unprojected] | None = None


def _wide_positions(text: str) -> list[int]:
    """Where the characters are that take two UTF-16 units."""
    return [] if text.isascii() else [match.start() for match in _ASTRAL.finditer(text)]


def read(source: Source) -> Iterator[Review]:
    return parse_records(source, _Reader(source).review)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def counts_characters(self) -> bool:
        """A script that writes doccano's format counts characters. Only emoji tell it apart."""
        votes = chain.from_iterable(parse_records(self.source, _votes_for_characters))
        if in_favour := sum(islice(filter(None, votes), _TELLING_SPANS)) > 0:
            self.source.remark(_CODE_POINTS)
        return in_favour

    def review(self, record: Record, line: int) -> Review:
        document, extra = _document(record)
        text = document.text
        opinions = []
        for stated, in_units, label in _spans(document):
            span = stated if stated == in_units or self.counts_characters else in_units
            if not (target := target_at(span, text)):
                raise BadRecord("a span is empty")
            category, polarity = labels_in(label)
            if category and not polarity:
                self.source.note(READ_AS_CATEGORY, line)
            opinions.append(Opinion(target, span, category, polarity))
        if document.unprojected:
            unprojected.put_back(opinions, unprojected.opinions_of(document.unprojected))
        sentence_id = None if document.id is None else str(document.id)
        sentence = Sentence(text, tuple(opinions), sentence_id, False, extra)
        return Review((sentence,), (), None, rating_of(document.rating))


def _document(record: Record) -> tuple[_Document, Record | None]:
    """The record's known keys, and its unknown ones."""
    extra = None
    if not _KEYS.issuperset(record):
        record = with_known_keys(record, _KEYS)
        if "text" not in record and "data" in record:
            record["text"] = record.pop("data")
        extra = unknown_keys(record, _KEYS)
    return msgspec.convert(record, _Document, strict=False), extra


def _spans(document: _Document) -> Iterator[tuple[Span, Span, str]]:
    """Each span as stated, then where it lies if that counts UTF-16 units, and its label."""
    second_units = [at + count for count, at in enumerate(_wide_positions(document.text), 1)]
    for entry in document.label or document.labels or document.entities or ():
        stated, label = _entry(entry)
        if second_units:
            yield stated, Span(*(at - bisect_left(second_units, at) for at in stated)), label
        else:
            yield stated, stated, label


def _votes_for_characters(record: Record, line: int) -> list[int]:
    """1 for a span that is whole words only as characters, and -1 for one only as UTF-16 units."""
    document, _ = _document(record)
    text = document.text

    def fits(span: Span) -> bool:
        return bool(_WORDS.fullmatch(span.of(text))) and is_whole_word(text, *span)

    return [fits(stated) - fits(units) for stated, units, _ in _spans(document) if stated != units]


def _entry(entry: Any) -> tuple[Span, str]:
    match entry:
        case [start, end, str(label)] | {
            "start_offset": start,
            "end_offset": end,
            "label": str(label),
        }:
            return span_of(start, end), label
    raise BadRecord(f"expected a label as [start, end, name], found {shown(entry)}")


def write(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    for batch in batches:
        tally.lose(batch, (*REVIEW_LEVEL, Loss.EMPTY_REVIEWS, Loss.OUT_OF_SCOPE))
        yield encode_lines(
            [
                _record(sentence, review.rating, tally)
                for review in batch.reviews
                for sentence in review.sentences
            ]
        )


def _record(sentence: Sentence, rating: float | None, tally: Tally) -> Record:
    wide = _wide_positions(sentence.text)
    labels: list[tuple[int, int, str]] = []
    aside: list[Unprojected] = []
    for opinion in sentence.opinions:
        if opinion.span and opinion.is_anchored_in(sentence.text):
            start, end = opinion.span.start, opinion.span.end
            if wide:
                start, end = start + bisect_left(wide, start), end + bisect_left(wide, end)
            labels.append((start, end, label_of(opinion, tally)))
            if opinion.extra:
                tally.lose_details([opinion], categories=False)
        elif opinion.is_implicit:
            tally.losses[Loss.IMPLICIT] += 1
        else:
            tally.losses[Loss.WRONG_OFFSETS] += opinion.span is not None
            aside.append(unprojected.set_aside(opinion, len(labels) + len(aside)))
    record: Record = {} if sentence.id is None else {"id": sentence.id}
    record["text"], record["label"] = sentence.text, labels
    if rating is not None:
        record["rating"] = rating
    if sentence.extra:
        add_extra(record, sentence.extra, _KEYS, tally)
    if aside:
        record[unprojected.KEY] = aside
    return record
