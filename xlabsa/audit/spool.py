"""A list that keeps all but its last items on disk, so that memory stays flat."""

import weakref
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, TypeVar, overload

import msgspec

Item = TypeVar("Item")

_BATCH = 1000


class Spool(Sequence[Item]):
    def __init__(self, kind: type[Item], items: Iterable[Item] = ()) -> None:
        self._decoder = msgspec.json.Decoder(list[kind])  # type: ignore[valid-type]
        self._recent: list[Item] = []
        self._file: IO[bytes] | None = None
        self._ends = [0]
        for item in items:
            self.append(item)

    def append(self, item: Item) -> None:
        self._recent.append(item)
        if len(self._recent) == _BATCH:
            stream = self._stream()
            stream.seek(self._ends[-1])
            self._ends.append(self._ends[-1] + stream.write(msgspec.json.encode(self._recent)))
            self._recent = []

    def __len__(self) -> int:
        return (len(self._ends) - 1) * _BATCH + len(self._recent)

    def __iter__(self) -> Iterator[Item]:
        for number in range(len(self._ends)):
            yield from self._batch(number)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        positions = range(len(self))[index]
        if isinstance(positions, int):
            return self._batch(positions // _BATCH)[positions % _BATCH]
        batches = {number: self._batch(number) for number in {at // _BATCH for at in positions}}
        return [batches[at // _BATCH][at % _BATCH] for at in positions]

    def __repr__(self) -> str:
        return repr(self._recent) if self._file is None else f"<{len(self):,} items>"

    def _batch(self, number: int) -> list[Item]:
        if number == len(self._ends) - 1:
            return self._recent
        stream = self._stream()
        stream.seek(self._ends[number])
        return self._decoder.decode(stream.read(self._ends[number + 1] - self._ends[number]))

    def _stream(self) -> IO[bytes]:
        if self._file is None:
            from tempfile import TemporaryFile

            self._file = TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        return self._file
