"""Our own JSON Lines: a sentence a line, and nothing lost.

Every line has the same keys with the same types, so that table libraries infer one schema. That is
why `extra` and `layout`, whose content varies, are JSON text, and why keys that are seldom set hold
"" and not null.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, Literal

import msgspec
from msgspec import Struct

from xlabsa.corpus import Opinion, Review, Sentence, Span
from xlabsa.errors import InputError
from xlabsa.formats.json_records import (
    Record,
    encode_lines,
    parse_records,
    unknown_keys,
    with_known_keys,
)
from xlabsa.formats.layout import unpack
from xlabsa.formats.losses import Batch, Tally
from xlabsa.formats.source import BadRecord, Source
from xlabsa.formats.values import is_null, number_of, polarity_of, rating_of, span_of, target_at

FORMAT_VERSION = 1


class _Opinion(Struct, forbid_unknown_fields=True, gc=False):
    target: str | None = None
    start: int | None = None
    end: int | None = None
    category: str | None = None
    polarity: str | None = None
    projection: Literal["lost", "skipped", ""] | None = ""
    source_target: str | None = ""
    confidence: float | None = None
    extra: str | None = ""
    layout: str | None = ""


class _Row(Struct, forbid_unknown_fields=True, gc=False):
    """A review's opinions, extra and layout stand on its first line. With no sentence, no text."""

    format_version: int = FORMAT_VERSION
    id: str | None = None
    text: str | None = None
    opinions: list[_Opinion] = []
    out_of_scope: bool = False
    review_number: int | None = None
    review_id: str | None = None
    rating: float | None = None
    review_opinions: list[_Opinion] = []
    extra: str | None = ""
    layout: str | None = ""
    review_extra: str | None = ""
    review_layout: str | None = ""


def read(source: Source) -> Iterator[Review]:
    parts = parse_records(source, _loose_part, usual=(_Row, _part))
    for number, group in groupby(parts, key=lambda part: part[0]):
        reviews = [review for _, review in group]
        if number is None or len(reviews) == 1:
            yield from reviews
        else:
            yield Review(
                tuple([sentence for review in reviews for sentence in review.sentences]),
                tuple([opinion for review in reviews for opinion in review.opinions]),
                reviews[0].id,
                reviews[0].rating,
                reviews[0].extra,
                reviews[0].layout,
            )


def _part(row: _Row) -> tuple[object, Review]:
    """What tells the row's review from the next, and the row as a review of its own."""
    _check_version(row.format_version)
    sentences: tuple[Sentence, ...] = ()
    if row.text is not None:
        opinions = tuple([_opinion(opinion, row.text) for opinion in row.opinions])
        extra, layout = _extra(row.extra), _layout(row.layout)
        sentences = (Sentence(row.text, opinions, row.id, row.out_of_scope, extra, layout),)
    elif row.opinions or row.review_number is None:
        raise BadRecord("the record has no text")
    opinions = tuple([_opinion(opinion, "") for opinion in row.review_opinions])
    extra, layout = _extra(row.review_extra), _layout(row.review_layout)
    review = Review(sentences, opinions, row.review_id, rating_of(row.rating), extra, layout)
    key = (row.review_number, row.review_id)
    return None if key == (None, None) else key, review


def _loose_part(record: Record, line: int) -> tuple[object, Review]:
    """A line that another tool has saved: added keys, nulls, numbers of another type."""
    _check_version(number_of(record.get("format_version") or 1, "format_version"))
    fields = _known_fields(record, _Row.__struct_fields__)
    for key in ("id", "review_id"):
        if type(fields.get(key)) in (int, float):
            fields[key] = str(number_of(fields[key], key))
    if "rating" in fields:
        fields["rating"] = number_of(fields["rating"], "the rating")
    for key in ("opinions", "review_opinions"):
        opinions = msgspec.convert(fields.get(key, []), list[Record])
        fields[key] = [_known_fields(opinion, _Opinion.__struct_fields__) for opinion in opinions]
    return _part(msgspec.convert(fields, _Row, strict=False))


def _known_fields(record: Record, known: tuple[str, ...]) -> Record:
    record = with_known_keys(record, known)
    fields = {key: value for key, value in record.items() if key in known and value is not None}
    if "from" in record and "start" in known and "start" not in fields:
        fields["start"], fields["end"] = record.pop("from"), record.pop("to", None)
    if added := unknown_keys(record, known):
        stated = _extra(msgspec.convert(fields.get("extra", ""), str))
        fields["extra"] = _packed({**(stated or {}), **added})
    return fields


def _check_version(version: float) -> None:
    if version > FORMAT_VERSION:
        raise BadRecord(
            f"this is version {version} of the format, and this xlabsa reads up to version "
            f"{FORMAT_VERSION}. Upgrade xlabsa"
        )


def _opinion(row: _Opinion, text: str) -> Opinion:
    target, span = row.target, None
    if row.start is not None and row.end is not None:
        span = Span(row.start, row.end)
        target = target_at(span, text) if target is None else target
    elif row.start is not None or row.end is not None:
        span_of(row.start, row.end)
    if target and is_null(target) and not (span and span.of(text) == target):
        target = None
    return Opinion(
        target or None,
        span if target else None,
        row.category,
        row.polarity and polarity_of(row.polarity),
        None if target else row.projection or None,
        row.source_target or None,
        row.confidence,
        _extra(row.extra) if row.extra else None,
        _layout(row.layout) if row.layout else None,
    )


def _extra(packed: str | None) -> Record | None:
    try:
        return unknown_keys(msgspec.json.decode(packed, type=Record), ()) if packed else None
    except (msgspec.DecodeError, RecursionError):
        raise BadRecord("`extra` must be the JSON text of an object, or empty") from None


def _layout(packed: str | None) -> str | None:
    if not packed:
        return None
    try:
        unpack(packed)
    except InputError as error:
        raise BadRecord(error) from None
    return packed


def write(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    number = 0
    for batch in batches:
        rows: list[_Row] = []
        for review in batch.reviews:
            number += 1
            first = len(rows)
            rating = None if review.rating is None else float(review.rating)
            for sentence in review.sentences:
                row = _Row(
                    FORMAT_VERSION,
                    sentence.id,
                    sentence.text,
                    [_opinion_row(opinion) for opinion in sentence.opinions],
                    sentence.out_of_scope,
                    number,
                    review.id,
                    rating,
                    [],
                    _packed(sentence.extra) if sentence.extra else "",
                    sentence.layout or "",
                )
                rows.append(row)
            if not review.sentences:
                rows.append(_Row(review_number=number, review_id=review.id, rating=rating))
            if review.opinions or review.extra or review.layout:
                rows[first].review_opinions = list(map(_opinion_row, review.opinions))
                rows[first].review_extra = _packed(review.extra) if review.extra else ""
                rows[first].review_layout = review.layout or ""
        yield encode_lines(rows)


def _opinion_row(opinion: Opinion) -> _Opinion:
    span = opinion.span
    return _Opinion(
        opinion.target,
        span.start if span else None,
        span.end if span else None,
        opinion.category,
        opinion.polarity,
        opinion.unplaced or "",
        opinion.source_target or "",
        opinion.confidence,
        _packed(opinion.extra) if opinion.extra else "",
        opinion.layout or "",
    )


def _packed(extra: Mapping[str, Any]) -> str:
    return msgspec.json.encode(dict(extra)).decode()
