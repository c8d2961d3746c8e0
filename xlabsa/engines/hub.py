"""Downloads the few files of a Hugging Face repository that a conversion reads."""

import logging
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from xlabsa.errors import ModelError

log = logging.getLogger("xlabsa")

# Repositories hold the same weights several times over. The first kind that is there is taken.
_WEIGHTS = (
    ("model.safetensors",),
    ("model-*.safetensors", "model.safetensors.index.json"),
    ("pytorch_model.bin",),
    ("pytorch_model-*.bin", "pytorch_model.bin.index.json"),
    ("model.bin",),
)
_REFUSALS = {
    401: "there is no such folder, and the hub has no such public model",
    403: "the hub refused access to it (403)",
    404: "there is no such folder, and the hub has no such model or revision",
}


def needed_files(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """Of a repository's files, one set of weights and the top-level files that match a pattern."""
    top_level = sorted(name for name in names if "/" not in name)

    def matching(wanted: Sequence[str]) -> list[str]:
        return [name for name in top_level if any(fnmatchcase(name, one) for one in wanted)]

    for kind in _WEIGHTS:
        if matching(kind[:1]):
            return matching([*kind, *patterns])
    raise ModelError("it holds no weights (model.safetensors, pytorch_model.bin or model.bin)")


def download(name: str, revision: str | None, patterns: Sequence[str]) -> Path:
    """A folder with the needed files. Its name is the commit that `revision` stands for."""
    from huggingface_hub import model_info, snapshot_download

    try:
        found = model_info(name, revision=revision, timeout=30)
        files = needed_files((file.rfilename for file in found.siblings or ()), patterns)
        log.info("Downloading %s", name)
        return Path(snapshot_download(name, revision=found.sha, allow_patterns=files))
    except ModelError:
        raise
    except Exception as error:  # The hub's client raises its HTTP library's errors as they are.
        if earlier := _earlier_download(name, revision, patterns):
            return earlier
        raise ModelError(_cause(error)) from error


def _earlier_download(name: str, revision: str | None, patterns: Sequence[str]) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
        if not isinstance(config, str):
            return None
        folder = Path(config).parent
        needed_files((file.name for file in folder.iterdir()), patterns)
    except (ModelError, ValueError):
        return None
    return folder


def _cause(error: Exception) -> str:
    from huggingface_hub.errors import HFValidationError

    if isinstance(error, HFValidationError):
        return "it is neither a folder nor a hub name"
    status = getattr(getattr(error, "response", None), "status_code", 0)
    detail = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return _REFUSALS.get(status, f"the download failed ({detail})")
