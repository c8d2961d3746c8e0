"""ATE_ABSITA NDJSON: a review a line, with parallel lists of aspects, positions and polarities."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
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
from xlabsa.formats.layout import Layout, pack, unpack
from xlabsa.formats.losses import REVIEW_LEVEL, Batch, Loss, Tally
from xlabsa.formats.source import BadRecord, Source
from xlabsa.formats.unprojected import Unprojected
from xlabsa.formats.values import full_polarity, number_of, shown, span_of, target_at

_LISTS = ("polarities", "aspects_position", "aspects")
_USUAL_KEYS = ("sentence", "id_sentence", "score", *_LISTS)
_KEYS = frozenset((*_USUAL_KEYS, unprojected.KEY))
_PAIRS: dict[str | None, tuple[int, int]] = {
    "positive": (1, 0),
    "negative": (0, 1),
    "conflict": (1, 1),
    "neutral": (0, 0),
}
_POLARITIES = {pair: polarity for polarity, pair in _PAIRS.items()}


class _Position(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    start: int
    end: int


class _Clean(Struct, gc=False):
    """A record as published, which needs no more care than its types."""

    sentence: str
    id_sentence: str | None
    score: int | None
    polarities: list[tuple[int, int]]
    aspects_position: list[_Position]
    aspects: list[str]


class _Usual(_Clean, forbid_unknown_fields=True, gc=False):
    pass


class _Loose(Struct, gc=False):
    sentence: str
    id_sentence: str | int | None = None
    score: Any = None
    polarities: list[Any] | None = None
    aspects_position: list[tuple[Any, Any] | None] | None = None
    aspects: list[str] | None = None
    unprojected: list[Unprojected] | None = None


def read(source: Source) -> Iterator[Review]:
    return parse_records(source, _review, usual=(_Usual, _usual_review))


def _usual_review(usual: _Clean, extra: Record | None = None, layout: str | None = None) -> Review:
    rows = zip(usual.aspects, usual.aspects_position, usual.polarities, strict=True)
    opinions = [
        Opinion(term, Span(at.start, at.end), None, _POLARITIES[pair]) for term, at, pair in rows
    ]
    sentence = Sentence(usual.sentence, tuple(opinions), usual.id_sentence, False, extra, layout)
    return Review((sentence,), (), None, usual.score)


def _review(record: Record, line: int) -> Review:
    if unprojected.KEY not in record:
        try:
            clean = msgspec.convert(record, _Clean)
            return _usual_review(clean, unknown_keys(record, _KEYS), _layout(tuple(record), False))
        except (msgspec.ValidationError, ValueError, KeyError):
            pass
    record = with_known_keys(record, _KEYS)
    loose = msgspec.convert(record, _Loose, strict=False)
    lengths = {key: len(record[key]) for key in _LISTS if record.get(key) is not None}
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{key} has {length}" for key, length in lengths.items())
        raise BadRecord(f"the parallel lists differ in length: {counts}")
    nothing = [None] * max(lengths.values(), default=0)
    rows = zip(*(getattr(loose, key) or nothing for key in _LISTS), strict=True)
    opinions = [_opinion(loose.sentence, *row) for row in rows]
    unprojected.put_back(opinions, unprojected.opinions_of(loose.unprojected or ()))
    sentence = Sentence(
        loose.sentence,
        tuple(opinions),
        None if loose.id_sentence is None else str(loose.id_sentence),
        extra=unknown_keys(record, _KEYS),
        layout=_layout(tuple(record), isinstance(loose.id_sentence, int)),
    )
    rating = None if loose.score in (None, "") else number_of(loose.score, "the score")
    return Review((sentence,), rating=rating)


def _opinion(text: str, label: Any, position: tuple[Any, Any] | None, term: str | None) -> Opinion:
    span = span_of(*position) if position else None
    if term is None and span:
        term = target_at(span, text) or None
    if term is None:
        raise BadRecord("a polarity has neither an aspect nor a position")
    return Opinion(term, span, None, _polarity(label))


def _polarity(label: Any) -> str | None:
    if label is None or isinstance(label, str):
        return label and full_polarity(label)
    if isinstance(label, list) and len(label) == 2:
        positive, negative = (f if type(f) is bool else number_of(f, "a polarity") for f in label)
        if polarity := _POLARITIES.get((positive, negative)):  # type: ignore[arg-type]
            return polarity
    raise BadRecord(f"a polarity is {shown(label)}. Expected [1,0], [0,1], [1,1] or [0,0]")


@lru_cache(maxsize=64)
def _layout(keys: tuple[str, ...], numeric_id: bool) -> str | None:
    keys = tuple(key for key in keys if key != unprojected.KEY)
    return pack(Layout(keys=() if keys == _USUAL_KEYS else keys, numeric_id=numeric_id))


def write(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    for batch in batches:
        tally.lose(batch, (*REVIEW_LEVEL, Loss.EMPTY_REVIEWS, Loss.OUT_OF_SCOPE))
        tally.lose_details([opinion for opinion in batch.opinions if opinion.span is not None])
        yield encode_lines(
            [
                _record(sentence, review.rating, tally)
                for review in batch.reviews
                for sentence in review.sentences
            ]
        )


def _record(sentence: Sentence, rating: float | None, tally: Tally) -> Record:
    pairs, spans, terms = [], [], []
    aside: list[Unprojected] = []
    for opinion in sentence.opinions:
        if opinion.span is not None and opinion.target is not None:
            pair = _PAIRS.get(opinion.polarity)
            if pair is None and opinion.polarity:
                tally.losses[Loss.POLARITIES] += 1
            pairs.append(pair)
            spans.append(opinion.span)
            terms.append(opinion.target)
        elif opinion.is_implicit:
            tally.losses[Loss.IMPLICIT] += 1
        else:
            aside.append(unprojected.set_aside(opinion, len(terms) + len(aside)))
    record: Record = {
        "sentence": sentence.text,
        "id_sentence": sentence.id,
        "score": rating,
        "polarities": pairs,
        "aspects_position": spans,
        "aspects": terms,
    }
    if sentence.extra:
        add_extra(record, sentence.extra, _KEYS, tally)
    if sentence.layout:
        record = _laid_out(record, unpack(sentence.layout))
    if aside:
        record[unprojected.KEY] = aside
    return record


def _laid_out(record: Record, layout: Layout) -> Record:
    """The keys that the record had, in their order, and any other that now has something to say."""
    if layout.numeric_id and (record["id_sentence"] or "").removeprefix("-").isdecimal():
        record["id_sentence"] = int(record["id_sentence"])
    if "sentence" not in layout.keys:
        return record
    ordered = {key: record[key] for key in layout.keys if key in record}
    if len(ordered) == len(record):
        return ordered
    for key, value in record.items():
        says_something = any(value) if key in _LISTS else value is not None
        if key not in ordered and (says_something or key not in _KEYS):
            ordered[key] = value
    return ordered
