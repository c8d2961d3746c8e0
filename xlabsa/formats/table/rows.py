"""A table's rows as it was saved: any separator, a title above, blank rows, another order."""

import csv
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from xlabsa.formats.source import MAX_RECORD_CHARACTERS, Source
from xlabsa.formats.table.columns import COLUMNS, TERM_LIST, Header, find_header, unguarded

# Up to this size the rows are held in memory, so they may come in any order.
_SORTED_UP_TO_BYTES = 8 << 20


class Row(NamedTuple):
    review_number: str
    review_id: str
    rating: str
    sentence_number: str
    sentence_id: str
    text: str
    out_of_scope: str
    target: str
    start: str
    end: str
    category: str
    polarity: str
    projection: str
    source_target: str
    confidence: str
    term_list: str
    line: int
    cells: list[str]


review_key = itemgetter(0, 1)
sentence_key = itemgetter(3, 4, 5)


def header_of(source: Source) -> Header:
    if header := find_header(source.head().split("\n")):
        return header
    names = ", ".join(("text", *COLUMNS["text"]))
    raise source.error(None, f"found no header row. It needs a column named one of: {names}")


def rows_of(source: Source, header: Header) -> Iterator[Row]:
    """The rows, with those of one sentence, and of one review, next to each other."""
    rows = _rows(source, header)
    if source.path.stat().st_size <= _SORTED_UP_TO_BYTES:
        return iter(_gathered(list(rows)))
    return _checked_order(rows, source) if "sentence_number" in header.columns else rows


def _rows(source: Source, header: Header) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    width = len(header.names)
    pick = itemgetter(*(header.columns.get(name, width) for name in (*COLUMNS, TERM_LIST)))
    lines = map(itemgetter(1), islice(source.lines(newline=""), header.line, None))
    reader = csv.reader(lines, delimiter=header.delimiter, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            if len(cells) > width and any(cell.strip() for cell in cells[width:]):
                cause = f"{len(cells)} cells under {width} columns. Put a text that holds "
                raise source.error(line, f"{cause}{header.delimiter!r} in double quotes")
            joined = "\0" + "\0".join(cells)
            if joined.strip("\0 \t") and cells != header.names:
                if "\0'" in joined:
                    cells = list(map(unguarded, cells))
                cells += [""] * (width + 1 - len(cells))
                yield tuple.__new__(Row, (*pick(cells), line, cells))
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        cause = f"malformed table: {error}. Inside a quoted cell, write a quote twice"
        raise source.error(line, cause) from None


def _gathered(rows: list[Row]) -> list[Row]:
    """By their numbers, or else in the order in which their ids first appear."""
    if all(row.review_number.isdecimal() for row in rows):
        return sorted(rows, key=lambda row: (_rank(row.review_number), _rank(row.sentence_number)))
    first: dict[object, int] = {}

    def place(row: Row) -> tuple[int, int]:
        named = row.sentence_number or row.sentence_id
        key = (review_key(row), sentence_key(row))
        sentence = first.setdefault(key, row.line) if named else row.line
        return first.setdefault(key[0], row.line) if any(key[0]) else sentence, sentence

    return sorted(rows, key=place)


def _rank(number: str) -> tuple[bool, int, str]:
    return not number, len(number), number


def _checked_order(rows: Iterator[Row], source: Source) -> Iterator[Row]:
    last = ""
    for row in rows:
        if number := row.sentence_number:
            if len(number) < len(last) or (len(number) == len(last) and number < last):
                raise source.error(row.line, "a table this large must be sorted by sentence_number")
            last = number
        yield row
