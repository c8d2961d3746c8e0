"""JSON objects from a file, one at a time: a line each, pretty-printed, or in one array."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, TextIO, TypeVar

import msgspec

from xlabsa.formats.losses import Loss, Tally
from xlabsa.formats.source import MAX_JSON_DEPTH, MAX_RECORD_CHARACTERS, BadRecord, Source
from xlabsa.formats.values import Keys, respelled, shown

Record = dict[str, Any]
Parsed = TypeVar("Parsed")
Usual = TypeVar("Usual")

_CHUNK_CHARACTERS = 1 << 18
_NESTED = frozenset((dict, list))
_TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_JSON_DEPTH} levels"
_SURROGATE = re.compile("[\ud800-\udfff]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff]*")
# pandas and Python write NaN for a missing number.
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

encode_lines = msgspec.json.Encoder().encode_lines


def parse_records(
    source: Source,
    parse: Callable[[Record, int], Parsed],
    usual: tuple[type[Usual], Callable[[Usual], Parsed]] | None = None,
) -> Iterator[Parsed]:
    """`parse` gets each record with its line, and may raise BadRecord.

    A line that decodes straight to the `usual` type takes the quicker function beside it. Should
    that raise ValueError or KeyError, `parse` gets the record after all.
    """
    shortcut = usual and (msgspec.json.Decoder(usual[0]).decode, usual[1])
    decode = msgspec.json.Decoder(dict).decode
    number = 1
    if not is_array(source):
        for number, line in source.lines():
            if shortcut:
                try:
                    yield shortcut[1](shortcut[0](line))
                    continue
                except (msgspec.DecodeError, ValueError, KeyError, RecursionError):
                    pass
            try:
                record = decode(line)
            except (msgspec.DecodeError, RecursionError):
                if line.isspace():
                    continue
                break
            yield _parsed(source, parse, record, number)
        else:
            return
    # From the first line that is not one strict object, the slower scanner reads on or explains.
    with source.open() as stream:
        for _ in range(number - 1):
            stream.readline()
        scanner = _Scanner(stream, number)
        try:
            for number, record in scanner.records():
                yield _parsed(source, parse, record, number)
        except BadRecord as error:
            raise source.error(scanner.line, error) from None


def _parsed(
    source: Source, parse: Callable[[Record, int], Parsed], record: Record, line: int
) -> Parsed:
    try:
        return parse(record, line)
    except (BadRecord, msgspec.ValidationError, RecursionError) as error:
        cause = _TOO_DEEP if isinstance(error, RecursionError) else error
        record_id = record.get("id_sentence", record.get("id"))
        is_named = isinstance(record_id, str | int)
        raise source.error(line, cause, str(record_id) if is_named else None) from None


def is_array(source: Source) -> bool:
    return source.head().lstrip().startswith("[")


def as_array(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Chunks of JSON Lines as one array, still a record a line."""
    yield b"["
    separator = b"\n"
    for chunk in filter(None, chunks):
        yield separator + chunk[:-1].replace(b"\n", b",\n")
        separator = b",\n"
    yield b"\n]\n"


class _Scanner:
    def __init__(self, stream: TextIO, line: int) -> None:
        self.line = line
        self._stream = stream
        self._buffer = ""
        self._position = 0

    def records(self) -> Iterator[tuple[int, Record]]:
        may_open = self.line == 1
        in_array = False
        while mark := self._next_mark():
            if mark == "{":
                yield self.line, self._record()
            elif (mark == "[" and may_open) or (mark == "]" and in_array):
                in_array = mark == "["
                self._position += 1
            else:
                found = self._buffer[self._position :].partition("\n")[0]
                raise BadRecord(f"malformed JSON: expected an object, found {shown(found)}")
            may_open = False
        if in_array:
            raise BadRecord("malformed JSON: the file ends before the array does")

    def _next_mark(self) -> str:
        while True:
            gap = _BETWEEN_RECORDS.match(self._buffer, self._position)
            self._advance(gap.end() if gap else self._position)
            if self._position < len(self._buffer) or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def _record(self) -> Record:
        while True:
            try:
                record, end = _LENIENT.raw_decode(self._buffer, self._position)
                break
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self._buffer) - 20 or error.msg.startswith("Unterm")
                if not (near_end and self._read_more()):
                    cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
                    raise BadRecord(f"malformed JSON in this record: {cause}") from None
            except RecursionError:
                raise BadRecord(_TOO_DEEP) from None
            except ValueError:
                raise BadRecord("malformed JSON: a number is too long") from None
        if _SURROGATE_ESCAPE.search(self._buffer, self._position, end):
            # Half an emoji, left by a tool that cut the text, is no character: keep its place.
            record = json.loads(_SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False)))
        self._advance(end)
        return record  # type: ignore[no-any-return]

    def _advance(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _read_more(self) -> bool:
        rest = self._buffer[self._position :]
        if len(rest) > MAX_RECORD_CHARACTERS:
            raise BadRecord(f"the record is over the limit of {MAX_RECORD_CHARACTERS:,} characters")
        more = self._stream.read(max(_CHUNK_CHARACTERS, len(rest)))
        self._buffer, self._position = rest + more, 0
        return bool(more)


def with_known_keys(record: Record, known: Keys) -> Record:
    """The record, with `Sentence` or `SENTENCE` spelled as the format does."""
    keys = tuple(record)
    spelled = respelled(keys, known)
    return record if spelled == keys else dict(zip(spelled, record.values(), strict=True))


def unknown_keys(record: Mapping[str, Any], known: Collection[str]) -> Record | None:
    extra = {key: value for key, value in record.items() if key not in known}
    values = list(extra.values())
    for _ in range(MAX_JSON_DEPTH):
        if _NESTED.isdisjoint(map(type, values)):
            return extra or None
        nested = (value for value in values if type(value) in _NESTED)
        values = [v for item in nested for v in (item.values() if type(item) is dict else item)]
    raise BadRecord(_TOO_DEEP)


def add_extra(
    record: Record, extra: Mapping[str, Any], taken: Collection[str], tally: Tally
) -> None:
    """Adds a sentence's unknown keys, but for those that mean something else in this format."""
    for key, value in extra.items():
        if key in taken:
            tally.losses[Loss.SENTENCE_EXTRAS] += 1
        else:
            record[key] = value
