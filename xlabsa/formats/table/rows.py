"""A table's rows as it was saved: any separator, a title above, blank rows, another order."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from xlabsa.formats.source import MAX_RECORD_CHARACTERS, BadRecord, Source
from xlabsa.formats.table.columns import COLUMNS, TERM_LIST, Header, find_header, unguarded
from xlabsa.formats.values import number_of

# Up to these sizes the rows are held in memory, so they may come in any order.
_SORTED_UP_TO_BYTES = 32 << 20
_SORTED_UP_TO_ROWS = 100_000
_QUOTING = 'Put a text that holds a " in double quotes, and write its own twice'
# What R and pandas write for an empty cell, in the columns where it can mean nothing else.
_MISSING = frozenset(("NA", "N/A", "n/a", "NaN", "nan"))
_NEVER_NA = (
    *("rating", "sentence_number", "start", "end"),
    *("polarity", "projection", "source_target", "confidence"),
)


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
    if header := find_header(source.head_lines()):
        return header
    names = ", ".join(("text", *COLUMNS["text"]))
    raise source.error(None, f"found no header row. It needs a column named one of: {names}")


def rows_of(source: Source, header: Header) -> Iterator[Row]:
    """The rows, with those of one sentence, and of one review, next to each other."""
    rows = _rows(source, header)
    if source.path.stat().st_size <= _SORTED_UP_TO_BYTES:
        held = list(islice(rows, _SORTED_UP_TO_ROWS + 1))
        if len(held) <= _SORTED_UP_TO_ROWS:
            return iter(_gathered(held))
        rows = chain(held, rows)
    return _checked_order(rows, source) if "sentence_number" in header.columns else rows


def _rows(source: Source, header: Header) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    width = len(header.names)
    pick = itemgetter(*(header.columns.get(name, width) for name in (*COLUMNS, TERM_LIST)))
    lines = map(itemgetter(1), islice(source.lines(newline=""), header.line, None))
    is_spaced = all(name.startswith(" ") for name in header.names[1:] or [""])
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=is_spaced, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            if len(cells) > width and any(cell.strip() for cell in cells[width:]):
                cause = f"{len(cells)} cells under {width} columns. Put a text that holds "
                raise source.error(line, f"{cause}{header.delimiter!r} in double quotes")
            last_line = header.line + reader.line_num
            if last_line > line and header.delimiter == "\t" and _swallows_rows(cells, width):
                raise BadRecord(f"a quote opens here and closes on line {last_line}. {_QUOTING}")
            joined = "\0" + "\0".join(cells)
            if joined.strip("\0 \t") and cells != header.names:
                if "\0'" in joined:
                    cells = list(map(unguarded, cells))
                cells += [""] * (width + 1 - len(cells))
                row = tuple.__new__(Row, (*pick(cells), line, cells))
                numbers = f"0{row.review_number}{row.sentence_number}"
                is_clean = numbers.isascii() and numbers.isdecimal() and _MISSING.isdisjoint(cells)
                yield row if is_clean else _cleaned(row)
            line = last_line + 1
    except csv.Error as error:
        cause = str(error).replace("\t", "\\t")
        raise source.error(line, f"malformed table: {cause}. {_QUOTING}") from None
    except BadRecord as error:
        raise source.error(line, error) from None


def _swallows_rows(cells: list[str], width: int) -> bool:
    """Scripts write TSV with no quoting, where a quotation can run over several sentences."""
    return width > 1 and any("\n" in cell and cell.count("\t") >= width - 1 for cell in cells)


def _cleaned(row: Row) -> Row:
    cells = row._asdict()
    cells |= {name: "" for name in _NEVER_NA if cells[name] in _MISSING}
    if row.target in _MISSING and row.target not in row.text:
        cells["target"] = ""
        if row.category in _MISSING:
            cells["category"] = ""
    for name in ("review_number", "sentence_number"):
        cells[name] = str(number_of(cells[name], name)) if cells[name].strip() else ""
    return Row(**cells)


def _gathered(rows: list[Row]) -> list[Row]:
    """By their numbers, and then in the order in which their ids first appear."""
    first: dict[object, int] = {}

    def place(row: Row) -> tuple[object, ...]:
        review = review_key(row)
        sentence_line = row.line
        if row.sentence_number or row.sentence_id:
            sentence_line = first.setdefault((review, sentence_key(row)), row.line)
        review_line = first.setdefault(review, row.line) if any(review) else sentence_line
        return _rank(row.review_number), review_line, _rank(row.sentence_number), sentence_line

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
