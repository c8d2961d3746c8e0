"""The hidden folder beside an output, where a job keeps its finished chunks until it is done."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
from filelock import FileLock, Timeout

from xlabsa.errors import InputError
from xlabsa.files import check_output
from xlabsa.pipeline.chunks import FinishedChunk, FinishedSentence, in_order
from xlabsa.pipeline.slip_check import SlipError

_DECODER = msgspec.json.Decoder(FinishedChunk)


class Journal:
    """Line 1 is a digest of all that the results depend on. Each further line is a chunk."""

    def __init__(self, stream: BinaryIO, identity: object) -> None:
        self._stream = stream
        self.chunks: set[int] = set()
        self.sentences = 0
        digest = hashlib.sha256(msgspec.json.encode(identity, order="sorted")).hexdigest()
        self._first_line = f"{digest}\n".encode()
        stream.seek(0)
        if stream.readline() == self._first_line:
            stream.truncate(self._recover())
        else:
            stream.truncate(0)
            stream.write(self._first_line)

    def _recover(self) -> int:
        """Counts the whole chunks, and returns where they end: a kill can tear the last."""
        end = self._stream.tell()
        with suppress(ValueError):
            while (line := self._stream.readline()).endswith(b"\n"):
                self._count(_DECODER.decode(line))
                end += len(line)
        return end

    def _count(self, chunk: FinishedChunk) -> None:
        self.chunks.add(chunk.number)
        self.sentences += len(chunk.sentences)

    def append(self, chunk: FinishedChunk) -> None:
        self._stream.write(msgspec.json.encode(chunk) + b"\n")
        self._stream.flush()
        self._count(chunk)

    def replay(self) -> Iterator[FinishedChunk]:
        self._stream.seek(len(self._first_line))
        return map(_DECODER.decode, self._stream)

    def __iter__(self) -> Iterator[FinishedSentence]:
        return in_order(self.replay())


class Workspace:
    """Holds the journal, and the drafts of the files that the job will leave."""

    def __init__(self, output: Path) -> None:
        self.output = output
        self.folder = output.with_name(f".{output.name}.unfinished")
        self._journal = self.folder / "journal"
        self._drafts = self.folder / "drafts"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other processes out. The folder outlives the block only if it holds a journal."""
        self.folder.mkdir(exist_ok=True)
        try:
            lock = FileLock(self.folder / "lock", blocking=False).acquire()
        except Timeout:
            raise InputError(f"Another process is writing {self.output}.") from None
        try:
            with lock:
                try:
                    shutil.rmtree(self._drafts, ignore_errors=True)
                    self._drafts.mkdir()
                    yield
                finally:
                    spent = self._drafts if self._journal.exists() else self.folder
                    shutil.rmtree(spent, ignore_errors=True)
        finally:
            with suppress(OSError):  # Windows removes it only once the lock is closed.
                self.folder.rmdir()

    @contextmanager
    def journal(self, identity: object) -> Iterator[Journal]:
        """Goes on from the last run's journal if that had the same identity."""
        try:
            with self._journal.open("a+b") as stream:
                yield Journal(stream, identity)
        except SlipError:  # The input must change, so there is nothing to go on from.
            self._journal.unlink()
            raise
        self._journal.unlink()

    def draft_of(self, path: Path) -> Path:
        """Where to write a file that `publish` will put beside the output."""
        return self._drafts / path.name

    def publish(self, inputs: Sequence[Path]) -> None:
        """The output moves last, so that once it is there, its trace is too."""
        drafts = sorted(self._drafts.iterdir(), key=lambda draft: draft.name == self.output.name)
        for draft in drafts:
            check_output(self.output.with_name(draft.name), inputs)
        for draft in drafts:
            draft.replace(self.output.with_name(draft.name))
