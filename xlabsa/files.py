"""Output that appears whole or not at all, and never in place of an input."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xlabsa.errors import InputError

PathLike = str | os.PathLike[str]


def check_output(output: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuses, before any work is done, a path that cannot or must not be written."""
    if output.is_dir():
        raise InputError(f"{output} is a folder. Give the name of a file to write.")
    if not output.parent.is_dir():
        raise InputError(f"Cannot write {output}: the folder {output.parent} does not exist.")
    if output.exists() and not output.is_file():
        raise InputError(f"{output} is not a regular file. Give the name of a file to write.")
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is also an input, and would be replaced. Choose another name.")


@contextmanager
def atomic_output(output: Path, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """A stream whose bytes take the name `output` only if the block ends without an error."""
    from filelock import FileLock, Timeout

    check_output(output, inputs)
    # A fixed name lets the next run clear away what a killed one left; the lock keeps two apart.
    draft = output.with_name(f".{output.name}.draft")
    lock = output.with_name(f".{output.name}.lock")
    try:
        held = FileLock(lock, blocking=False).acquire()
    except Timeout:
        raise InputError(f"Another process is writing {output}.") from None
    try:
        with held:
            try:
                with draft.open("wb") as stream:
                    yield stream
                    stream.flush()
                    os.fsync(stream.fileno())
                draft.replace(output)
            finally:
                draft.unlink(missing_ok=True)
    finally:
        lock.unlink(missing_ok=True)


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
