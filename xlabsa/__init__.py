"""Cross-lingual aspect-based sentiment data, with every label on the right characters."""

from importlib import import_module
from typing import TYPE_CHECKING

from xlabsa.corpus import Opinion, Review, Sentence, Span
from xlabsa.errors import InputError, ModelError, XlabsaError
from xlabsa.version import VERSION as __version__

if TYPE_CHECKING:
    from xlabsa.audit.findings import Finding
    from xlabsa.audit.repair import repair_sentence
    from xlabsa.audit.report import AuditReport
    from xlabsa.extraction.extractor import Extractor
    from xlabsa.extraction.settings import TrainingSettings
    from xlabsa.formats import open_corpus, write_corpus
    from xlabsa.pipeline.audit import audit_file
    from xlabsa.pipeline.convert import convert_file
    from xlabsa.pipeline.in_memory import Translated, project_sentences, translate_sentences
    from xlabsa.pipeline.jobs import project_file, translate_file
    from xlabsa.pipeline.predict import PredictionSettings, predict_file
    from xlabsa.pipeline.score import score_files
    from xlabsa.pipeline.settings import Settings
    from xlabsa.pipeline.summary import Summary
    from xlabsa.pipeline.train import train_extractor
    from xlabsa.scoring.result import Score
    from xlabsa.scoring.scorer import score

# Imported on first use, so that `score` and `--help` never wait for the model libraries.
_LAZY_EXPORTS: dict[str, str] = {
    "translate_file": "xlabsa.pipeline.jobs",
    "project_file": "xlabsa.pipeline.jobs",
    "translate_sentences": "xlabsa.pipeline.in_memory",
    "project_sentences": "xlabsa.pipeline.in_memory",
    "Translated": "xlabsa.pipeline.in_memory",
    "Settings": "xlabsa.pipeline.settings",
    "Summary": "xlabsa.pipeline.summary",
    "audit_file": "xlabsa.pipeline.audit",
    "AuditReport": "xlabsa.audit.report",
    "Finding": "xlabsa.audit.findings",
    "repair_sentence": "xlabsa.audit.repair",
    "score_files": "xlabsa.pipeline.score",
    "Score": "xlabsa.scoring.result",
    "score": "xlabsa.scoring.scorer",
    "convert_file": "xlabsa.pipeline.convert",
    "open_corpus": "xlabsa.formats",
    "write_corpus": "xlabsa.formats",
    "Extractor": "xlabsa.extraction.extractor",
    "TrainingSettings": "xlabsa.extraction.settings",
    "train_extractor": "xlabsa.pipeline.train",
    "PredictionSettings": "xlabsa.pipeline.predict",
    "predict_file": "xlabsa.pipeline.predict",
}

__all__ = [
    "AuditReport",
    "Extractor",
    "Finding",
    "InputError",
    "ModelError",
    "Opinion",
    "PredictionSettings",
    "Review",
    "Score",
    "Sentence",
    "Settings",
    "Span",
    "Summary",
    "TrainingSettings",
    "Translated",
    "XlabsaError",
    "__version__",
    "audit_file",
    "convert_file",
    "open_corpus",
    "predict_file",
    "project_file",
    "project_sentences",
    "repair_sentence",
    "score",
    "score_files",
    "train_extractor",
    "translate_file",
    "translate_sentences",
    "write_corpus",
]


def __getattr__(name: str) -> object:
    if name not in _LAZY_EXPORTS:
        raise AttributeError(f"module 'xlabsa' has no attribute {name!r}")
    return getattr(import_module(_LAZY_EXPORTS[name]), name)
