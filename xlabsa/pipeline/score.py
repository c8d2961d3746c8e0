"""Scores one file against another."""

from typing import Unpack

from xlabsa.files import PathLike
from xlabsa.formats import open_corpus
from xlabsa.formats.source import encoding_if_needed
from xlabsa.scoring.result import Score
from xlabsa.scoring.scorer import evaluate
from xlabsa.scoring.settings import Metric, Names, Options, Settings


def score_files(
    predicted: PathLike,
    gold: PathLike,
    metric: Metric = "strict",
    *,
    format: str | None = None,
    gold_format: str | None = None,
    encoding: str | None = None,
    **options: Unpack[Options],
) -> Score:
    """What `xlabsa score` does. The two files may be in different formats.

    `format` applies to both, unless `gold_format` is given. `encoding` applies to whichever is not
    UTF-8.
    """
    settings = Settings(metric, **options)
    ours = open_corpus(predicted, format=format, encoding=encoding_if_needed(predicted, encoding))
    encoding = encoding_if_needed(gold, encoding)
    theirs = open_corpus(gold, format=gold_format or format, encoding=encoding)
    result = evaluate(ours, theirs, settings, Names(str(ours.path), str(theirs.path)))
    result.notes.extend(f"{file.path}: {note}" for file in (ours, theirs) for note in file.notes)
    if ours.path.samefile(theirs.path):
        result.notes.append("The prediction and the gold are the same file.")
    return result
