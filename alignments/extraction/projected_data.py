"""Is projected data worth training on? Compares our spans with SimAlign's as training data.

    python -m alignments.extraction.projected_data DATA WORK [--seeds 0 1 2]

Projects the Turkish training set onto MarianMT's English with each aligner, trains a default
extractor on the result, and scores it on the real English test set. Projections and models stay
in WORK, and a later run uses those that it finds.
"""

from pathlib import Path

import numpy as np

import xlabsa
from alignments.extraction.common import (
    DATA_SETS,
    Counts,
    cell,
    difference,
    parser_for,
    predicted,
    print_header,
    print_row,
    span_counts,
    trained,
)
from xlabsa.corpus import sentences_of
from xlabsa.formats import open_corpus

_TRANSLATIONS = "semeval16-tr/train.opus-mt.en.txt"
_ALIGNERS = {"default": "xlabsa", "simalign": "SimAlign"}


def projected(data: Path, work: Path, aligner: str) -> Path:
    output = work / f"{aligner}.xml"
    if not output.exists():
        settings = xlabsa.Settings(source_language="tr", target_language="en", aligner=aligner)
        xlabsa.project_file(data / DATA_SETS["tr"].train, data / _TRANSLATIONS, output, settings)
    return output


def target_counts(prediction: Path, gold: Path) -> Counts:
    pairs = zip(*(sentences_of(open_corpus(path)) for path in (prediction, gold)), strict=True)
    rows = [
        span_counts({opinion.span for opinion in ours.opinions if opinion.span}, theirs)
        for ours, theirs in pairs
        if not theirs.out_of_scope
    ]
    return np.array(rows)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    options = parser.parse_args()
    data, work = options.data, options.work
    work.mkdir(parents=True, exist_ok=True)
    gold, metrics = data / DATA_SETS["en"].test, DATA_SETS["en"].metrics
    predictions = {}
    for aligner in _ALIGNERS:
        source = projected(data, work, aligner)
        for seed in options.seeds:
            model = trained(source, work / f"{aligner}.{seed}", xlabsa.TrainingSettings(seed=seed))
            output = work / f"{aligner}.{seed}.predicted.xml"
            predictions[aligner, seed] = predicted(
                gold, output, xlabsa.PredictionSettings(model=model)
            )
    print_header("Spans by", "Seed", *(f"`{metric}`" for metric in metrics))
    for (aligner, seed), output in predictions.items():
        print_row(_ALIGNERS[aligner], seed, *(cell(output, gold, metric) for metric in metrics))
    ours, theirs = (
        [target_counts(predictions[aligner, seed], gold) for seed in options.seeds]
        for aligner in _ALIGNERS
    )
    print(f"\nOur gain in target F1: {difference(ours, theirs)}")


if __name__ == "__main__":
    main()
