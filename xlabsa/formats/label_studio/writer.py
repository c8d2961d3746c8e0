"""Writes tasks with the opinions as predictions, and the labelling config that they fit."""

from collections.abc import Iterable, Iterator

from lxml.builder import E
from lxml.etree import tostring
from msgspec.structs import replace

from xlabsa.corpus import Opinion, Review, Sentence, Span
from xlabsa.formats import unprojected
from xlabsa.formats.json_records import Record, add_extra, as_array, encode_lines
from xlabsa.formats.label_studio.reader import CATEGORY_CONTROL, DATA_KEYS
from xlabsa.formats.losses import Batch, Loss, Tally
from xlabsa.formats.span_labels import NO_LABEL
from xlabsa.formats.values import POLARITIES

CONFIG_SUFFIX = ".config.xml"
_COLOURS = ("#2e9e5b", "#d64545", "#3f7fd1", "#d98e04", "#8a8a8a")
_LOSSES = (Loss.EMPTY_REVIEWS, Loss.REVIEW_OPINIONS, Loss.REVIEW_EXTRAS, Loss.MARKUP)


def write(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    categories: set[str | None] = set()

    def lines() -> Iterator[bytes]:
        for batch in batches:
            tally.lose(batch, _LOSSES)
            categories.update([opinion.category for opinion in batch.opinions])
            tasks = []
            for review in batch.reviews:
                tally.losses[Loss.REVIEWS] += review.id is None and len(review.sentences) > 1
                tasks += [_task(sentence, review, tally) for sentence in review.sentences]
            yield encode_lines(tasks)

    yield from as_array(lines())
    tally.companions[CONFIG_SUFFIX] = _config(sorted(filter(_is_choice, filter(None, categories))))


def _is_choice(category: str) -> bool:
    return category.isprintable() and bool(category.strip())


def _task(sentence: Sentence, review: Review, tally: Tally) -> Record:
    data: Record = {"text": sentence.text}
    for key, value in (("id", sentence.id), ("review_id", review.id), ("rating", review.rating)):
        if value is not None:
            data[key] = value
    if sentence.out_of_scope:
        data["out_of_scope"] = True
    if sentence.extra:
        add_extra(data, sentence.extra, DATA_KEYS, tally)
    results, confidences = [], []
    for index, opinion in enumerate(sentence.opinions):
        if opinion.confidence is not None:
            confidences.append(opinion.confidence)
        if opinion.span and opinion.is_anchored_in(sentence.text):
            results += _results(opinion, opinion.span, f"a{index + 1}", tally)
        else:
            # A task's data comes back untouched in the export.
            tally.losses[Loss.WRONG_OFFSETS] += opinion.span is not None
            entry = replace(unprojected.set_aside(opinion, index), confidence=opinion.confidence)
            data.setdefault("implicit" if opinion.is_implicit else unprojected.KEY, []).append(
                entry
            )
    prediction: Record = {"model_version": "xlabsa", "result": results}
    if confidences:
        prediction["score"] = min(confidences)
    return {"data": data, "predictions": [prediction]}


def _results(opinion: Opinion, span: Span, region: str, tally: Tally) -> list[Record]:
    label = opinion.polarity
    if label not in POLARITIES:
        tally.losses[Loss.POLARITIES] += bool(label)
        label = NO_LABEL
    if opinion.extra:
        tally.lose_details([opinion], categories=False)
    place = {"start": span.start, "end": span.end, "text": opinion.target}
    result: Record = {
        "id": region,
        "from_name": "label",
        "to_name": "text",
        "type": "labels",
        "value": {**place, "labels": [label]},
    }
    results = [result]
    if opinion.category and _is_choice(opinion.category):
        value = {**place, "choices": [opinion.category]}
        results.append({**result, "from_name": CATEGORY_CONTROL, "type": "choices", "value": value})
    elif opinion.category:
        tally.losses[Loss.CATEGORIES] += 1
    if opinion.confidence is not None:
        result["score"] = opinion.confidence
    return results


def _config(categories: list[str]) -> bytes:
    labels = [
        E.Label(value=label, background=colour)
        for label, colour in zip((*POLARITIES, NO_LABEL), _COLOURS, strict=True)
    ]
    view = E.View(
        E.Labels(*labels, name="label", toName="text"), E.Text(name="text", value="$text")
    )
    if categories:
        choices = [E.Choice(value=category) for category in categories]
        view.append(E.Choices(*choices, name=CATEGORY_CONTROL, toName="text", perRegion="true"))
    return tostring(view, encoding="utf-8", pretty_print=True)
