"""The formats, their names, and the modules that read and write them."""

import re
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path

from xlabsa.errors import InputError


class Format(StrEnum):
    SEMEVAL_2016 = "semeval2016"
    SEMEVAL_2014 = "semeval2014"
    ATE_ABSITA = "ate-absita"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"
    CONLL = "conll"
    LABEL_STUDIO = "label-studio"
    DOCCANO = "doccano"
    TUPLES = "tuples"
    TEXT = "text"
    PYABSA_ATEPC = "pyabsa-atepc"
    PYABSA_APC = "pyabsa-apc"
    SETFIT = "setfit"


# Each is "module:name" inside this package, imported only when its format is used.
READERS = {
    Format.SEMEVAL_2016: "semeval.reader:read_2016",
    Format.SEMEVAL_2014: "semeval.reader:read_2014",
    Format.ATE_ABSITA: "ate_absita:read",
    Format.JSONL: "jsonl:read",
    Format.CSV: "table.reader:read",
    Format.TSV: "table.reader:read",
    Format.CONLL: "conll:read",
    Format.LABEL_STUDIO: "label_studio.reader:read",
    Format.DOCCANO: "doccano:read",
    Format.TUPLES: "tuples:read",
    Format.TEXT: "lines:read",
}
WRITERS = {
    Format.SEMEVAL_2016: "semeval.writer:write_2016",
    Format.SEMEVAL_2014: "semeval.writer:write_2014",
    Format.ATE_ABSITA: "ate_absita:write",
    Format.JSONL: "jsonl:write",
    Format.CSV: "table.writer:write_csv",
    Format.TSV: "table.writer:write_tsv",
    Format.CONLL: "conll:write",
    Format.LABEL_STUDIO: "label_studio.writer:write",
    Format.DOCCANO: "doccano:write",
    Format.TEXT: "lines:write",
    Format.PYABSA_ATEPC: "pyabsa:write_atepc",
    Format.PYABSA_APC: "pyabsa:write_apc",
    Format.SETFIT: "setfit:write",
}
EXTENSIONS = {
    ".xml": Format.SEMEVAL_2016,
    ".ndjson": Format.ATE_ABSITA,
    ".jsonl": Format.JSONL,
    ".csv": Format.CSV,
    ".tsv": Format.TSV,
    ".conll": Format.CONLL,
    ".bio": Format.CONLL,
    ".json": Format.LABEL_STUDIO,
    ".txt": Format.TEXT,
    ".atepc": Format.PYABSA_ATEPC,
    ".apc": Format.PYABSA_APC,
}
_NAMES = {
    **{suffix[1:]: format for suffix, format in EXTENSIONS.items()},
    **{format.replace("-", ""): format for format in Format},
    **dict.fromkeys(("semeval", "semeval2015", "semeval15", "semeval16"), Format.SEMEVAL_2016),
    **dict.fromkeys(("semeval14", "mams"), Format.SEMEVAL_2014),
    **dict.fromkeys(("asqp", "aste", "mabsa"), Format.TUPLES),
    "setfitabsa": Format.SETFIT,
    "xlabsa": Format.JSONL,
}


def format_named(name: str, choices: Mapping[Format, str]) -> Format:
    """The format among READERS or WRITERS, whatever the name's case and punctuation."""
    format = _NAMES.get(re.sub(r"[\W_]", "", name.lower()))
    if format is None or format not in choices:
        verb = "read" if choices is READERS else "write"
        raise InputError(f"Cannot {verb} the format {name!r}. Choose from: {', '.join(choices)}.")
    return format


def format_by_extension(path: Path) -> Format | None:
    """The last extension that names a format counts, so `test.xml.gold` is XML."""
    suffixes = (suffix.lower() for suffix in reversed(path.suffixes))
    return next((EXTENSIONS[suffix] for suffix in suffixes if suffix in EXTENSIONS), None)
