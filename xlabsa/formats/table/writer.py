"""Writes a row for each opinion, and one for each sentence or review that has none."""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

import msgspec

from xlabsa.corpus import Opinion, Review
from xlabsa.formats.layout import unpack
from xlabsa.formats.losses import Batch, Loss, Tally
from xlabsa.formats.table.columns import (
    COLUMNS,
    OPINION_PREFIX,
    REVIEW_PREFIX,
    guarded,
    known_columns,
)
from xlabsa.formats.values import NULL

# Semicolons and tabs too, as some spreadsheets split at them whatever the file is called.
_NEEDS_CARE = re.compile(r'[",;\t\r\n]').search
_MAX_ADDED_COLUMNS = 1000


def write_csv(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    return _Table(",", tally).write(iter(batches))


def write_tsv(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    return _Table("\t", tally).write(iter(batches))


def _cell(value: str | None) -> str:
    """The csv module would take longer over a text than reading it took."""
    if not value:
        return ""
    if not value[0].isalnum():
        value = guarded(value)
    return '"' + value.replace('"', '""') + '"' if _NEEDS_CARE(value) else value


@lru_cache(maxsize=1024)
def _labels(delimiter: str, *labels: str | None) -> str:
    return delimiter.join(map(_cell, labels))


def _added_columns(batch: Batch) -> list[str]:
    """Columns for unknown keys. The header comes first, so only the first batch can have a say."""
    own = [name for sentence in batch.sentences[:1] for name in unpack(sentence.layout).columns]
    names = [*own, *(key for sentence in batch.sentences for key in sentence.extra or ())]
    names += [REVIEW_PREFIX + key for review in batch.reviews for key in review.extra or ()]
    for opinion in chain(batch.opinions, *(review.opinions for review in batch.reviews)):
        names += [OPINION_PREFIX + key for key in opinion.extra or () if key not in own]
    ours = known_columns(list(COLUMNS))
    usable = (
        name
        for name in dict.fromkeys(names)
        if name.strip() and name.isprintable() and name.lower() not in COLUMNS
        if known_columns([*COLUMNS, name]) == ours
    )
    return list(usable)[:_MAX_ADDED_COLUMNS]


class _Table:
    def __init__(self, delimiter: str, tally: Tally) -> None:
        self.delimiter = delimiter
        self.tally = tally
        self.added: list[str] = []
        self.review_number = self.sentence_number = 0

    def write(self, batches: Iterator[Batch]) -> Iterator[bytes]:
        first = next(batches, Batch([]))
        self.added = _added_columns(first)
        # Without the mark, Excel reads the file in a legacy encoding and every offset shifts.
        yield codecs.BOM_UTF8
        yield f"{_labels(self.delimiter, *COLUMNS, *self.added)}\n".encode()
        for batch in chain([first], batches):
            self.tally.lose(batch, (Loss.MARKUP,))
            rows = chain.from_iterable(map(self.rows, batch.reviews))
            # Each row repeats its text, so a batch with many opinions is not joined in memory.
            if len(batch.opinions) > 10 * len(batch.sentences):
                yield from map(str.encode, rows)
            else:
                yield "".join(rows).encode()

    def rows(self, review: Review) -> Iterator[str]:
        gap = self.delimiter
        self.review_number += 1
        rating = "" if review.rating is None else review.rating
        lead = f"{self.review_number}{gap}{_cell(review.id)}{gap}{rating}{gap}"
        shared = self.named(review.extra, REVIEW_PREFIX, Loss.REVIEW_EXTRAS) if review.extra else {}
        for sentence in review.sentences:
            self.sentence_number += 1
            text = _cell(sentence.text)
            if "'" in text[:2] and guarded(sentence.text) != sentence.text:
                self.tally.losses[Loss.FORMULAS] += 1
            scope = "TRUE" if sentence.out_of_scope else ""
            start = f"{lead}{self.sentence_number}{gap}{_cell(sentence.id)}{gap}{text}{gap}{scope}"
            added = shared
            if sentence.extra:
                added = shared | self.named(sentence.extra, "", Loss.SENTENCE_EXTRAS)
            for opinion in sentence.opinions or (None,):
                yield start + self.rest(opinion, added)
        for opinion in review.opinions or (() if review.sentences else (None,)):
            yield lead + gap * 3 + self.rest(opinion, shared)

    def rest(self, opinion: Opinion | None, added: dict[str, str]) -> str:
        gap = self.delimiter
        if opinion is None:
            cells = gap * 8
        else:
            span = opinion.span
            target = NULL if opinion.target is None else _cell(opinion.target)
            offsets = f"{span.start}{gap}{span.end}" if span else gap
            labels = _labels(
                gap, opinion.category, opinion.polarity, opinion.unplaced, opinion.source_target
            )
            confidence = "" if opinion.confidence is None else opinion.confidence
            cells = f"{gap}{target}{gap}{offsets}{gap}{labels}{gap}{confidence}"
            if opinion.extra:
                added = added | self.named(
                    opinion.extra, OPINION_PREFIX, Loss.OPINION_EXTRAS, added
                )
        if self.added:
            cells += "".join([gap + added.get(name, "") for name in self.added])
        return cells + "\n"

    def named(
        self, extra: Mapping[str, Any], prefix: str, loss: Loss, taken: Iterable[str] = ()
    ) -> dict[str, str]:
        """The cells of unknown keys, by column."""
        cells = {}
        for key, value in extra.items():
            name = prefix + key if prefix + key in self.added or prefix != OPINION_PREFIX else key
            if name in self.added and name not in taken:
                cells[name] = _cell(
                    value if type(value) is str else msgspec.json.encode(value).decode()
                )
            else:
                self.tally.losses[loss] += 1
        return cells
