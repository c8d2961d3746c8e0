"""Cross-lingual aspect-based sentiment data, with every label on the right characters."""

from importlib import import_module
from typing import TYPE_CHECKING

from xlabsa.corpus import Opinion, Review, Sentence, Span
from xlabsa.errors import InputError, ModelError, XlabsaError
from xlabsa.version import VERSION as __version__

if TYPE_CHECKING:
    from xlabsa.pipeline.score import score_files
    from xlabsa.scoring.result import Score
    from xlabsa.scoring.scorer import score

# Imported on first use, so that `score` and `--help` never wait for the model libraries.
_LAZY_EXPORTS: dict[str, str] = {
    "score_files": "xlabsa.pipeline.score",
    "Score": "xlabsa.scoring.result",
    "score": "xlabsa.scoring.scorer",
}

__all__ = [
    "InputError",
    "ModelError",
    "Opinion",
    "Review",
    "Score",
    "Sentence",
    "Span",
    "XlabsaError",
    "__version__",
    "score",
    "score_files",
]


def __getattr__(name: str) -> object:
    if name not in _LAZY_EXPORTS:
        raise AttributeError(f"module 'xlabsa' has no attribute {name!r}")
    return getattr(import_module(_LAZY_EXPORTS[name]), name)
