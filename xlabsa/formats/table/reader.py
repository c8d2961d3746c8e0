"""Puts a table's rows together as sentences and reviews."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec.structs import replace

from xlabsa.corpus import Opinion, Review, Sentence
from xlabsa.formats.layout import Layout, pack
from xlabsa.formats.source import BadRecord, Source
from xlabsa.formats.table.columns import OPINION_PREFIX, REVIEW_PREFIX, unguarded
from xlabsa.formats.table.rows import Row, header_of, review_key, rows_of, sentence_key
from xlabsa.formats.terms import located
from xlabsa.formats.tuples import parse_literal
from xlabsa.formats.values import (
    NULL,
    UNPLACED,
    full_polarity,
    is_true,
    number_of,
    shown,
    span_of,
    target_at,
)

_NO_TERM = (NULL, "", "NOASPECTTERM")


def read(source: Source) -> Iterator[Review]:
    return _Reader(source).reviews()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.header = header = header_of(source)
        self.has_offsets = "from" in header.columns or "to" in header.columns
        self.unknown: dict[str, int] = {}
        for at, name in enumerate(header.names):
            # pandas and R put their row numbers first, under no name.
            if at not in header.columns.values() and (at or name):
                is_usable = name.strip() and unguarded(name) not in self.unknown
                self.unknown[unguarded(name) if is_usable else f"column_{at + 1}"] = at
        named = tuple(name for name, at in self.unknown.items() if header.names[at].strip())
        self.layout = pack(Layout(columns=named))

    def reviews(self) -> Iterator[Review]:
        for key, rows in groupby(rows_of(self.source, self.header), review_key):
            groups = self.by_sentence(rows)
            if any(key):
                yield self.review(list(groups))
            else:
                yield from (self.review([group]) for group in groups)

    def by_sentence(self, rows: Iterable[Row]) -> Iterator[list[Row]]:
        last = ""
        for (number, sentence_id, _), group in groupby(rows, sentence_key):
            same = list(group)
            if number and number == last and same[0].text:
                cause = f"the rows of sentence_number {number} differ in their text or id"
                raise self.source.error(same[0].line, f"{cause}. Make an edit on each of them")
            last = number
            # With no id to go by, equal rows with no opinion are sentences of their own.
            if len(same) > 1 and not (number or sentence_id or any(map(_has_opinion, same))):
                yield from ([row] for row in same)
            else:
                yield same

    def review(self, groups: list[list[Row]]) -> Review:
        sentences, opinions = [], []
        first = rated = groups[0][0]
        for rows in groups:
            row = rows[0]
            if row.text:
                sentences.append(self.sentence(rows))
            elif row.review_number and not (row.sentence_number or row.sentence_id):
                opinions += self.opinions(rows, {})
            elif row.sentence_number or (row.sentence_id and not any(map(_has_opinion, rows))):
                self.source.note("Sentences with no text", row.line)
                sentences.append(self.sentence(rows))
            else:
                raise self.source.error(row.line, "the row has no text. Fill it in on every row")
        if not rated.rating:
            rated = next((row for rows in groups for row in rows if row.rating), first)
        try:
            rating = self.number(rated.rating, "the rating") if rated.rating else None
        except BadRecord as error:
            raise self.source.error(rated.line, error) from None
        extra = self.prefixed(first, REVIEW_PREFIX) if self.unknown else None
        review_id = first.review_id or None
        return Review(tuple(sentences), tuple(opinions), review_id, rating, extra or None)

    def sentence(self, rows: list[Row]) -> Sentence:
        first = rows[0]
        shared, varying = {}, {}
        for name, at in self.unknown.items():
            if name.startswith((OPINION_PREFIX, REVIEW_PREFIX)):
                continue
            if any(row.cells[at] != first.cells[at] for row in rows):
                varying[name] = at
            elif first.cells[at]:
                shared[name] = first.cells[at]
        opinions = tuple(self.opinions(rows, varying))
        out_of_scope = bool(first.out_of_scope) and is_true(first.out_of_scope)
        sentence_id = first.sentence_id or None
        return Sentence(
            first.text, opinions, sentence_id, out_of_scope, shared or None, self.layout
        )

    def opinions(self, rows: list[Row], varying: dict[str, int]) -> list[Opinion]:
        """`varying` are the unknown columns in which a sentence's rows differ."""
        opinions: list[Opinion] = []
        for row in rows:
            try:
                if row.term_list:
                    opinions += map(self.opinion, _listed_rows(row))
                elif _has_opinion(row):
                    opinion = self.opinion(row)
                    if self.unknown:
                        extra = {
                            name: row.cells[at] for name, at in varying.items() if row.cells[at]
                        }
                        extra |= self.prefixed(row, OPINION_PREFIX)
                        opinion = replace(opinion, extra=extra or None)
                    opinions.append(opinion)
            except BadRecord as error:
                raise self.source.error(row.line, error, row.sentence_id or None) from None
        return opinions

    def opinion(self, row: Row) -> Opinion:
        span, spanned = None, ""
        if row.start.strip() or row.end.strip():
            span = span_of(row.start, row.end)
            spanned = span.of(row.text) if row.target or not row.text else target_at(span, row.text)
        target: str | None = row.target or spanned
        mark = None
        if not (spanned and target == spanned):
            if row.target.strip().upper() in _NO_TERM:
                target = span = None
                mark = row.projection.strip().lower() or None
            elif row.target.strip() == spanned:
                target = spanned
        if mark and mark not in UNPLACED:
            raise BadRecord(f"projection is {shown(row.projection)}. Expected lost or skipped")
        if row.polarity.startswith(("[", "{")):
            cause = f"expected one polarity a row, found {shown(row.polarity)}"
            raise BadRecord(f"{cause}. From Label Studio, export JSON")
        opinion = Opinion(
            target,
            span,
            row.category or None,
            full_polarity(row.polarity) or None,
            mark,  # type: ignore[arg-type]
            row.source_target or None,
            self.number(row.confidence, "the confidence") if row.confidence else None,
        )
        if target and not self.has_offsets:
            return located(opinion, row.text, self.source, row.line)
        return opinion

    def number(self, cell: str, what: str) -> float | None:
        # Scores are small, so a comma in one can only be a decimal comma.
        return number_of(cell.replace(",", "."), what) if cell.strip() else None

    def prefixed(self, row: Row, prefix: str) -> dict[str, str]:
        return {
            name.removeprefix(prefix): row.cells[at]
            for name, at in self.unknown.items()
            if name.startswith(prefix) and row.cells[at]
        }


def _has_opinion(row: Row) -> bool:
    if row.target.strip():
        return row.target != "noaspectterm"
    return bool((row.start + row.end + row.category + row.polarity + row.projection).strip())


def _listed_rows(row: Row) -> Iterator[Row]:
    for entry in parse_literal(row.term_list):
        if not (isinstance(entry, dict) and "term" in entry):
            raise BadRecord(f"expected a term with its polarity, found {shown(entry)}")
        listed = row._replace(target=str(entry["term"]), polarity=str(entry.get("polarity", "")))
        if _has_opinion(listed):
            yield listed
