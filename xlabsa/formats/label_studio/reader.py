"""Reads tasks: a person's annotation where there is one, and the predictions otherwise."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, product
from typing import Any

import msgspec
from msgspec import Struct

from xlabsa.corpus import Opinion, Review, Sentence, Span
from xlabsa.formats import unprojected
from xlabsa.formats.json_records import Record, parse_records, unknown_keys, with_known_keys
from xlabsa.formats.source import BadRecord, Source
from xlabsa.formats.span_labels import READ_AS_CATEGORY, labels_in
from xlabsa.formats.unprojected import Unprojected
from xlabsa.formats.values import rating_of, span_of, target_at

CATEGORY_CONTROL = "category"
_SEVERAL = "Tasks with several annotations, of which the ground truth or the last was read"
_UNCHECKED = "Tasks with no annotation yet, whose predictions were read"
_IGNORED = "Results that are neither labels nor choices, left out"
_UNTIED = "Tasks whose categories JSON-MIN does not tie to spans, so not read (export JSON)"
_MIN_BOOKKEEPING = ("annotation_id", "annotator", "created_at", "updated_at", "lead_time")


class _Value(Struct, gc=False):
    start: Any = None
    end: Any = None
    text: Any = None
    labels: list[str] | None = None
    choices: list[str] | None = None
    taxonomy: list[list[str]] | None = None


class _Result(Struct, gc=False):
    id: str | int | None = None
    from_name: str = ""
    score: float | None = None
    value: _Value | None = None


class _Answer(Struct, gc=False):
    result: list[_Result] = []
    was_cancelled: bool | None = False
    ground_truth: bool | None = False


class _Task(Struct, gc=False):
    data: Record
    id: str | int | None = None
    annotations: list[_Answer] | None = None
    completions: list[_Answer] | None = None
    # An export may list predictions by their ids alone.
    predictions: list[_Answer | int] | None = None


class _Data(Struct, gc=False):
    text: str
    id: str | int | None = None
    review_id: str | int | None = None
    rating: Any = None
    out_of_scope: bool | None = False
    implicit: list[Unprojected] | None = None
    unprojected: list[Unprojected] | None = None


DATA_KEYS = frozenset(_Data.__struct_fields__)


def read(source: Source) -> Iterator[Review]:
    tasks = parse_records(source, partial(_review, source))
    for review_id, group in groupby(tasks, key=lambda review: review.id):
        if review_id is None:
            yield from group
        else:
            reviews = list(group)
            sentences = tuple([review.sentences[0] for review in reviews])
            yield Review(sentences, (), review_id, reviews[0].rating)


def _review(source: Source, record: Record, line: int) -> Review:
    if "data" not in record:
        if record.get(CATEGORY_CONTROL) and "label" in record:
            source.note(_UNTIED, line)
        record = _from_min(record)
    task = msgspec.convert(record, _Task, strict=False)
    is_usual = "text" in task.data and DATA_KEYS.issuperset(task.data)
    fields = task.data if is_usual else _with_text(task.data)
    data = msgspec.convert(fields, _Data, strict=False)
    opinions = []
    for region in _regions(_chosen_results(task, source, line), source, line):
        opinions += _opinions(region, data.text, source, line)
    if data.implicit or data.unprojected:
        aside = [
            *unprojected.opinions_of(data.implicit or (), implicit=True),
            *unprojected.opinions_of(data.unprojected or ()),
        ]
        unprojected.put_back(opinions, sorted(aside, key=lambda entry: entry[0] or 0))
    sentence_id = task.id if data.id is None else data.id
    sentence = Sentence(
        data.text,
        tuple(opinions),
        None if sentence_id is None else str(sentence_id),
        bool(data.out_of_scope),
        None if is_usual else unknown_keys(fields, DATA_KEYS),
    )
    rating = rating_of(data.rating)
    return Review((sentence,), (), None if data.review_id is None else str(data.review_id), rating)


def _from_min(record: Record) -> Record:
    """The JSON-MIN export puts the data, and each control's values, at the top level."""
    data, results = {}, []
    for key, value in record.items():
        if value and type(value) is list and all(type(v) is dict and "labels" in v for v in value):
            results += [{"from_name": key, "value": region} for region in value]
        elif key not in _MIN_BOOKKEEPING:
            data[key] = value
    return {"data": data, "annotations": [{"result": results}]}


def _with_text(data: Record) -> Record:
    data = with_known_keys(data, DATA_KEYS)
    if "text" not in data:
        texts = [key for key, value in data.items() if type(value) is str and key not in DATA_KEYS]
        if len(texts) != 1:
            raise BadRecord(f"cannot tell which of {list(data)[:8]} is the text. Name it 'text'")
        data["text"] = data.pop(texts[0])
    return data


def _chosen_results(task: _Task, source: Source, line: int) -> list[_Result]:
    done = [
        answer for answer in task.annotations or task.completions or () if not answer.was_cancelled
    ]
    if len(done) > 1:
        source.note(_SEVERAL, line)
    if done:
        results = ([answer for answer in done if answer.ground_truth] or done)[-1].result
        for result in results:
            # The score was the prediction's, and a person may have moved the span since.
            result.score = None
        return results
    if task.annotations is not None or task.completions is not None:
        source.note(_UNCHECKED, line)
    predictions = [answer for answer in task.predictions or () if isinstance(answer, _Answer)]
    if task.predictions and not predictions:
        raise BadRecord(
            "the task has no annotation, and the export holds only its predictions' ids"
        )
    return predictions[-1].result if predictions else []


def _regions(results: list[_Result], source: Source, line: int) -> Iterator[list[_Result]]:
    """Results on one span share an id. Choices on the whole text make one region together."""
    regions: dict[object, list[_Result]] = {}
    for number, result in enumerate(results):
        value = result.value
        if value is None or (value.labels, value.choices, value.taxonomy) == (None, None, None):
            source.note(_IGNORED, line)
        elif value.start is None and value.end is None:
            regions.setdefault(None, []).append(result)
        else:
            key = (result.id or number, span_of(value.start, value.end))
            regions.setdefault(key, []).append(result)
    return iter(regions.values())


def _opinions(region: list[_Result], text: str, source: Source, line: int) -> list[Opinion]:
    categories: list[str | None] = []
    polarities: list[str | None] = []
    labels: list[tuple[str | None, str | None]] = []
    target = span = confidence = None
    for result in region:
        value = result.value or _Value()
        if span is None and value.start is not None:
            span = span_of(value.start, value.end)
            target = _target(value.text, span, text)
        confidence = result.score if confidence is None else confidence
        if value.choices and result.from_name == CATEGORY_CONTROL:
            categories += value.choices
            continue
        for label in value.labels or value.choices or map("#".join, value.taxonomy or ()):
            category, polarity = labels_in(label)
            if category and polarity:
                labels.append((category, polarity))
            elif polarity:
                polarities.append(polarity)
            elif category:
                categories.append(category)
                source.note(READ_AS_CATEGORY, line)
    if categories or polarities or not labels:
        labels += product(categories or [None], polarities or [None])
    return [Opinion(target, span, *pair, None, None, confidence) for pair in labels]


def _target(stated: object, span: Span, text: str) -> str:
    """The stated text wins, so that shifted offsets can be found and repaired."""
    if isinstance(stated, str) and stated and stated != span.of(text).replace("\n", "\\n"):
        return stated
    if not (spanned := target_at(span, text)):
        raise BadRecord("a span is empty")
    return spanned
