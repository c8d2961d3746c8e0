"""The cache of converted models: download, convert in a subprocess, check, keep.

An entry appears whole or not at all. Finding one needs no network, torch or huggingface_hub.
"""

import hashlib
import logging
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from xlabsa.engines import hub
from xlabsa.errors import ModelError
from xlabsa.files import PathLike, sha256_of

log = logging.getLogger("xlabsa")

_MANIFEST = "xlabsa-model.json"


class Conversion(Struct, frozen=True):
    """How to turn a hub repository or a local folder into what an engine loads.

    `convert(source_folder, output_folder, **options)` is a module-level function that runs in a
    subprocess, and imports torch inside its body. `output_folder` does not exist yet. `files` are
    glob patterns for what it reads besides the weights. `key` and `options` name the cache entry:
    change `key` when `convert` changes. `check(folder)` raises ModelError to reject the result.
    """

    key: str
    convert: Callable[..., object]
    files: Sequence[str] = ("*.json", "*.model", "*.spm", "*.txt")
    options: Mapping[str, Any] = {}
    check: Callable[[Path], object] | None = None


class StoredModel(Struct, frozen=True):
    """`revision` is the hub's commit, or for a local folder a hash of its files' contents."""

    folder: Path
    name: str
    revision: str


class _Manifest(Struct, frozen=True):
    name: str
    revision: str
    stamp: str


def cache_folder() -> Path:
    if chosen := os.environ.get("XLABSA_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("xlabsa", appauthor=False)


def obtain(model: PathLike, conversion: Conversion) -> StoredModel:
    """The converted form of a local folder, or of a hub model given as NAME or NAME@REVISION."""
    folder = local_folder(model)
    origin = str(folder or model)
    entry = _entry_for(origin, conversion)
    try:
        stamp = _stamp(folder, conversion.files) if folder else ""
        return _kept(entry, stamp) or _make(entry, origin, stamp, conversion)
    except (ModelError, OSError) as error:
        raise ModelError(f"Cannot get the model {model}: {str(error).rstrip('.')}.") from error


def local_folder(model: PathLike) -> Path | None:
    path = Path(os.path.expanduser(model))  # noqa: PTH111 (pathlib raises on an unknown user)
    return path.resolve() if os.fspath(model) and path.is_dir() else None


def content_revision(folder: Path, patterns: Sequence[str]) -> str:
    hashes = [(file.name, sha256_of(file)) for file in _files_of(folder, patterns)]
    return f"sha256:{_digest(hashes)}"


def _entry_for(origin: str, conversion: Conversion) -> Path:
    label = re.sub(r"[^\w.-]+", "-", f"{Path(origin).name[:60]}-{conversion.key}", flags=re.ASCII)
    identity = _digest([origin, conversion.key, conversion.options])
    return cache_folder() / "models" / f"{label}-{identity[:12]}"


def _files_of(folder: Path, patterns: Sequence[str]) -> list[Path]:
    names = (file.name for file in folder.iterdir() if file.is_file())
    return [folder / name for name in hub.needed_files(names, patterns)]


def _stamp(folder: Path, patterns: Sequence[str]) -> str:
    """Changes whenever a file does, without reading any. ctime catches copies that keep mtime."""
    stats = {file.name: file.stat() for file in _files_of(folder, patterns)}
    return _digest({name: (s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats.items()})


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()


def _kept(entry: Path, stamp: str) -> StoredModel | None:
    try:
        manifest = msgspec.json.decode((entry / _MANIFEST).read_bytes(), type=_Manifest)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    return StoredModel(entry, manifest.name, manifest.revision) if manifest.stamp == stamp else None


def _make(entry: Path, origin: str, stamp: str, conversion: Conversion) -> StoredModel:
    from filelock import FileLock, Timeout

    entry.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{entry}.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another process that is preparing %s", origin)
        held = lock.acquire()
    with held:
        if kept := _kept(entry, stamp):
            return kept
        if stamp:
            source = Path(origin)
            manifest = _Manifest(origin, content_revision(source, conversion.files), stamp)
        else:
            name, _, revision = origin.partition("@")
            source = hub.download(name, revision or None, conversion.files)
            manifest = _Manifest(name, source.name, stamp)
        _convert(source, entry, manifest, conversion)
    return StoredModel(entry, manifest.name, manifest.revision)


def _convert(source: Path, entry: Path, manifest: _Manifest, conversion: Conversion) -> None:
    from xlabsa.engines.isolation import run_isolated

    # Each attempt has its own folder, because the worker of a killed run may still be writing.
    prefix = f"{entry.name}.draft-"
    for abandoned in entry.parent.glob(f"{prefix}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    log.info("Converting %s (first use only)", manifest.name)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=entry.parent) as scratch:
        draft = Path(scratch, "model")
        run_isolated(conversion.convert, source, draft, **conversion.options)
        if conversion.check:
            conversion.check(draft)
        (draft / _MANIFEST).write_bytes(msgspec.json.encode(manifest))
        for file in filter(Path.is_file, draft.rglob("*")):
            with file.open("ab") as stream:
                os.fsync(stream.fileno())
        if entry.exists():
            entry.rename(Path(scratch, "outdated"))
        draft.rename(entry)
