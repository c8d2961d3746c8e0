"""A table's columns, under the names that people give them, and cells that stay text."""

import csv
import re
from contextlib import suppress

from msgspec import Struct

from xlabsa.text.casing import lowered

# Our names, in the order written, each with the other names that are read, likeliest first.
COLUMNS = {
    "review_number": (),
    "review_id": ("rid",),
    "rating": ("stars", "score"),
    "sentence_number": (),
    "sentence_id": ("id_sentence", "id"),
    "text": ("sentence", "raw_text", "review_text", "review"),
    "out_of_scope": (),
    "target": ("aspect_term", "term", "aspect", "span"),
    "from": ("start", "start_offset", "start_char", "begin"),
    "to": ("end", "end_offset", "end_char"),
    "category": ("aspect_category",),
    "polarity": ("sentiment", "label"),
    "projection": (),
    "source_target": (),
    "confidence": (),
}
# InstructABSA keeps all of a sentence's terms in one cell.
TERM_LIST = "aspectTerms"
OPINION_PREFIX = "opinion."
REVIEW_PREFIX = "review."

_DELIMITERS = ",;\t|"
_LINES_SEARCHED = 30
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])").match


class Header(Struct, frozen=True):
    """`columns` maps our name of each known column to its position among `names`."""

    line: int
    delimiter: str
    names: list[str]
    columns: dict[str, int]


def find_header(lines: list[str]) -> Header | None:
    """The row that names a text column and the most other known ones. A title may come first."""
    headers = []
    for number, line in enumerate(lines[:_LINES_SEARCHED], 1):
        for delimiter in _DELIMITERS:
            with suppress(csv.Error):
                names = next(csv.reader([line], delimiter=delimiter), [])
                if "text" in (columns := known_columns(names)):
                    headers.append(Header(number, delimiter, names, columns))
    return max(headers, key=lambda each: (len(each.columns), len(each.names)), default=None)


def known_columns(names: list[str]) -> dict[str, int]:
    positions = {_plain(name): at for at, name in reversed(list(enumerate(names)))}
    columns = {}
    for column, others in {**COLUMNS, TERM_LIST: ()}.items():
        if found := [plain for plain in map(_plain, (column, *others)) if plain in positions]:
            columns[column] = positions[found[0]]
    return columns


def _plain(name: str) -> str:
    return re.sub(r"[\s_\"'-]", "", lowered(name))


def guarded(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA(cell) else cell
