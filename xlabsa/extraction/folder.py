"""The model folder: what it holds, how it is read, and how it appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from xlabsa.errors import InputError, ModelError
from xlabsa.extraction.decoding import Thresholds
from xlabsa.extraction.labels import Labels
from xlabsa.extraction.settings import TrainingSettings
from xlabsa.extraction.validation import Validation

FORMAT_VERSION = 1

MANIFEST = "extractor.json"
HEAD = "head.safetensors"
TOKENIZER = "tokenizer.json"
ENCODER = "encoder"
WEIGHTS = "transformers"
_PARTS = {MANIFEST, HEAD, TOKENIZER, ENCODER, WEIGHTS}


class TrainingRecord(Struct, frozen=True, kw_only=True):
    """How a model came to be. `inputs` pairs each file's name with its SHA-256."""

    xlabsa_version: str
    encoder_revision: str
    settings: TrainingSettings
    inputs: tuple[tuple[str, str], ...]
    training_sentences: int
    validation_sentences: int
    best_epoch: int
    validation: Validation


class Manifest(Struct, frozen=True, kw_only=True):
    """`window` is the most tokens that the encoder is given at once."""

    format_version: int = FORMAT_VERSION
    labels: Labels
    thresholds: Thresholds
    window: int
    training: TrainingRecord


class _Versioned(Struct):
    format_version: int


def write_manifest(manifest: Manifest, folder: Path) -> None:
    # A sweep over settings hands in NumPy's numbers.
    encoded = msgspec.json.encode(manifest, enc_hook=lambda number: number.item())
    (folder / MANIFEST).write_bytes(msgspec.json.format(encoded) + b"\n")


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise ModelError(f"{folder} is not a model that `xlabsa train` wrote: {cause}.")
    try:
        text = (folder / MANIFEST).read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise ModelError(
                f"{folder} has format version {version}, and this xlabsa reads up to "
                f"{FORMAT_VERSION}. Upgrade xlabsa."
            )
        return msgspec.json.decode(text, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ModelError(f"{folder / MANIFEST} is damaged: {error}.") from None


def check_model_output(output: Path) -> None:
    """Only an empty folder, or one that holds an earlier model and nothing else, is replaced."""
    if not output.parent.is_dir():
        raise InputError(f"Cannot write {output}: the folder {output.parent} does not exist.")
    if not output.exists():
        return
    if not output.is_dir():
        raise InputError(f"{output} is a file. Give the name of a folder to write.")
    names = {entry.name for entry in output.iterdir()}
    if names and not {MANIFEST} <= names <= _PARTS:
        raise InputError(f"{output} holds files that are not a model's. Choose another folder.")


@contextmanager
def atomic_folder(output: Path) -> Iterator[Path]:
    """An empty folder that takes the name `output` only if the block ends without an error."""
    from filelock import FileLock, Timeout

    check_model_output(output)
    place = output.resolve()
    # A fixed name lets the next run clear away what a killed one left; the lock keeps two apart.
    scratch, lock = (place.with_name(f".{place.name}.{end}") for end in ("draft", "lock"))
    try:
        held = FileLock(lock, blocking=False).acquire()
    except Timeout:
        raise InputError(f"Another process is writing {output}.") from None
    try:
        with held:
            shutil.rmtree(scratch, ignore_errors=True)
            try:
                (scratch / "new").mkdir(parents=True)
                yield scratch / "new"
                _publish(scratch / "new", place)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    finally:
        lock.unlink(missing_ok=True)


def _publish(draft: Path, place: Path) -> None:
    """Files that were put beside an earlier model during training move in with the new one."""
    for file in filter(Path.is_file, draft.rglob("*")):
        with file.open("ab") as stream:
            os.fsync(stream.fileno())
    if place.exists():
        for entry in list(place.rename(draft.with_name("earlier")).iterdir()):
            if entry.name not in _PARTS:
                entry.rename(draft / entry.name)
    draft.rename(place)
