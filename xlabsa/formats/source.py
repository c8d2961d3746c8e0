"""A file being read: its text, its limits, and errors that say where in it they arose."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from xlabsa.errors import InputError
from xlabsa.files import PathLike

MAX_TEXT_CHARACTERS = 1_000_000
MAX_RECORD_CHARACTERS = 20_000_000
MAX_JSON_DEPTH = 100

ENCODING_HINT = "Name its encoding with --encoding, such as cp1254 (Turkish) or cp1252 (Western)."
_HEAD_CHARACTERS = 1 << 16
_HEAD_LINES = 200
_PLACES_SHOWN = 5


class BadRecord(ValueError):
    """What is wrong with one record. Its reader adds the file and the line."""


def encoding_if_needed(path: PathLike, encoding: str | None) -> str | None:
    """For one option that serves two files, which seldom come from the same program."""
    if encoding is None:
        return None
    try:
        return encoding if any("\0" in line for _, line in Source(path).lines()) else None
    except InputError:
        return encoding


class Source:
    def __init__(self, path: PathLike, encoding: str | None = None) -> None:
        self.path = Path(path)
        if self.path.is_dir():
            raise InputError(f"{self.path} is a folder. Give the name of a file to read.")
        if not self.path.exists():
            raise InputError(f"{self.path}: no such file.")
        if not self.path.is_file():
            raise InputError(f"{self.path} is not a regular file. Save its content to one first.")
        self.encoding = encoding
        self._codec = self._choose_codec()
        self._remarks: list[str] = []
        self._note_counts: Counter[str] = Counter()
        self._note_lines: dict[str, list[int]] = {}

    def _choose_codec(self) -> str:
        with self.path.open("rb") as stream:
            start = stream.read(4)
        # A byte order mark is the file's own word on its encoding.
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return "utf-16"
        if start.startswith(codecs.BOM_UTF8) or self.encoding is None:
            return "utf-8-sig"
        try:
            writes_a_mark = "".encode(self.encoding) not in (b"", codecs.BOM_UTF8)
        except (LookupError, ValueError):
            raise InputError(f"Unknown encoding {self.encoding!r}. {ENCODING_HINT}") from None
        # Python reads UTF-16 only behind a mark or in a named byte order. This is Windows's order.
        return f"{codecs.lookup(self.encoding).name}-le" if writes_a_mark else self.encoding

    def error(self, line: int | None, cause: object, record_id: str | None = None) -> InputError:
        place = f"{self.path}, line {line}" if line else str(self.path)
        if record_id is not None:
            place += f" (id {record_id[:80]!r})"
        return InputError(f"{place}: {str(cause).rstrip('.')}.")

    def note(self, what: str, line: int) -> None:
        """Counts something that the reader could not take as it stood."""
        self._note_counts[what] += 1
        if self._note_counts[what] <= _PLACES_SHOWN:
            self._note_lines.setdefault(what, []).append(line)

    def remark(self, what: str) -> None:
        """A note on the file as a whole."""
        self._remarks.append(what)

    @property
    def notes(self) -> tuple[str, ...]:
        counts = (
            f"{what}: {count:,} (line {', '.join(map(str, dict.fromkeys(self._note_lines[what])))}"
            f"{', ...' if count > _PLACES_SHOWN else ''})"
            for what, count in self._note_counts.items()
        )
        return (*self._remarks, *counts)

    def head(self) -> str:
        """The start of the file, good enough to tell its format by."""
        with self.path.open(encoding=self._codec, errors="replace", newline="") as stream:
            return stream.read(_HEAD_CHARACTERS)

    def head_lines(self) -> list[str]:
        return re.split(r"\r\n?|\n", self.head())[:_HEAD_LINES]

    @contextmanager
    def open(self, newline: str | None = None) -> Iterator[TextIO]:
        try:
            with self.path.open(encoding=self._codec, newline=newline) as stream:
                yield stream
        except UnicodeError:
            name = self._codec.removesuffix("-sig").upper()
            cause = f"the file is not {name} text. {ENCODING_HINT}"
            raise self.error(self._first_undecodable_line(), cause) from None

    def lines(self, newline: str | None = None) -> Iterator[tuple[int, str]]:
        """Each line with its ending, numbered from 1."""
        with self.open(newline) as stream:
            read_line = partial(stream.readline, MAX_RECORD_CHARACTERS + 1)
            for numbered in enumerate(iter(read_line, ""), 1):
                if len(numbered[1]) > MAX_RECORD_CHARACTERS:
                    cause = f"the line is over the limit of {MAX_RECORD_CHARACTERS:,} characters"
                    raise self.error(numbered[0], cause)
                yield numbered

    def _first_undecodable_line(self) -> int | None:
        with self.path.open(encoding=self._codec, errors="replace") as stream:
            return next((number for number, line in enumerate(stream, 1) if "\ufffd" in line), None)
