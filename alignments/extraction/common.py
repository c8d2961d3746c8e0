"""What the extraction measurements share: the data sets, kept models, and table cells."""

import argparse
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import xlabsa
from xlabsa.extraction.folder import MANIFEST
from xlabsa.scoring.settings import Metric

log = logging.getLogger("xlabsa")

_RESAMPLES = 1000


class DataSet(NamedTuple):
    """Paths under the data folder."""

    train: str
    test: str
    metrics: tuple[Metric, ...]


_SEMEVAL: tuple[Metric, ...] = ("target", "category", "strict")
DATA_SETS = {
    "tr": DataSet("semeval16-tr/train.xml", "semeval16-tr/test.xml", _SEMEVAL),
    "en": DataSet(
        "semeval16-en/ABSA16_Restaurants_Train_SB1_v2.xml",
        "semeval16-en/EN_REST_SB1_TEST.xml.gold",
        _SEMEVAL,
    ),
    "it": DataSet(
        "ate-absita/ate_absita_training.ndjson",
        "ate-absita/ate_absita_dev.ndjson",
        ("ate", "absa", "strict", "rating"),
    ),
}


def parser_for(description: str | None) -> argparse.ArgumentParser:
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )


def trained(source: Path, model: Path, settings: xlabsa.TrainingSettings | None = None) -> Path:
    """Trains `model`, unless an earlier run left it."""
    if not (model / MANIFEST).exists():
        started = sum(os.times()[:4])
        xlabsa.train_extractor(source, model, settings)
        log.info("Trained %s in %.1f CPU minutes", model, (sum(os.times()[:4]) - started) / 60)
    return model


def predicted(source: Path, output: Path, settings: xlabsa.PredictionSettings) -> Path:
    xlabsa.predict_file(source, output, settings)
    return output


def cell(prediction: Path, gold: Path, metric: Metric) -> str:
    score = xlabsa.score_files(prediction, gold, metric)
    interval = score.interval
    assert interval
    return f"{getattr(score, interval.of):.3f} ({interval.low:.2f}–{interval.high:.2f})"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*names: str) -> None:
    print("\n| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|")


# A row a sentence: the spans that are right, and the spans found and wanted together.
Counts = NDArray[np.int64]


def f1(counts: Counts) -> float:
    right, both = counts.sum(axis=0)
    return float(2 * right / max(both, 1))


def difference(ours: Sequence[Counts], theirs: Sequence[Counts]) -> str:
    """Of the mean F1 over runs, with a 95% interval from resampling both sides' sentences alike."""

    def gain(rows: NDArray[np.int64]) -> float:
        return float(
            np.mean([f1(a[rows]) - f1(b[rows]) for a, b in zip(ours, theirs, strict=True)])
        )

    size = len(ours[0])
    samples = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size))
    low, high = np.quantile(list(map(gain, samples)), [0.025, 0.975])
    return f"{gain(np.arange(size)):+.3f} ({low:+.3f} to {high:+.3f})"


def span_counts(found: set[xlabsa.Span], gold: xlabsa.Sentence) -> tuple[int, int]:
    wanted = {opinion.span for opinion in gold.opinions if opinion.target}
    return len(found & wanted), len(found) + len(wanted)
