"""Trains a default extractor on each data set, and scores it and the baselines on the test file.

    python -m alignments.extraction.benchmark DATA WORK [--sets tr en it]

Models stay in WORK, and a later run uses those that it finds. With both `tr` and `en`, the English
model is also run on the Turkish test file: as it is, and through MarianMT's translations.
"""

from pathlib import Path

from alignments.extraction.common import (
    DATA_SETS,
    cell,
    parser_for,
    predicted,
    print_header,
    print_row,
    trained,
)
from xlabsa import ModelError, PredictionSettings
from xlabsa.scoring.settings import Metric

_TRANSLATIONS = "semeval16-tr/test.opus-mt.en.txt"
_TERM_METRICS: tuple[Metric, ...] = ("ate", "absa", "strict")

# A way to predict, and the metrics that it can be scored by, if not all.
System = tuple[PredictionSettings, tuple[Metric, ...] | None]


def systems(name: str, data: Path, models: dict[str, Path]) -> dict[str, System]:
    train = data / DATA_SETS[name].train
    found: dict[str, System] = {"trained": (PredictionSettings(model=models[name]), None)}
    seen_terms = PredictionSettings(baseline="seen-terms", train=train)
    found["`seen-terms`"] = seen_terms, _TERM_METRICS if name == "it" else None
    if name == "it":
        found["`entities`"] = PredictionSettings(baseline="entities"), _TERM_METRICS
        for rule in ("frequent-score", "mean-score"):
            found[f"`{rule}`"] = PredictionSettings(baseline=rule, train=train), ("rating",)
    if name == "tr" and (english := models.get("en")):
        via = PredictionSettings(model=english, via="en", translations=data / _TRANSLATIONS)
        found["English model"] = PredictionSettings(model=english), None
        found["English model, `--via en`"] = via, None
    found["trained, `--polarity-only`"] = (
        PredictionSettings(model=models[name], polarity_only=True),
        ("polarity",),
    )
    found["`positive`"] = PredictionSettings(baseline="positive"), ("polarity",)
    return found


def report(name: str, data: Path, work: Path, models: dict[str, Path]) -> None:
    gold, usual = data / DATA_SETS[name].test, DATA_SETS[name].metrics
    columns: tuple[Metric, ...] = (*usual, "polarity")
    print_header(name, *(f"`{metric}`" for metric in columns))
    for number, (system, (settings, metrics)) in enumerate(systems(name, data, models).items()):
        try:
            output = predicted(gold, work / f"{name}.{number}.jsonl", settings)
        except ModelError as error:
            print_row(system, f"not run: {error}")
            continue
        scored = metrics or usual
        print_row(system, *(cell(output, gold, one) if one in scored else "" for one in columns))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sets", nargs="+", choices=DATA_SETS, default=list(DATA_SETS))
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    models = {
        name: trained(options.data / DATA_SETS[name].train, options.work / name)
        for name in options.sets
    }
    for name in options.sets:
        report(name, options.data, options.work, models)


if __name__ == "__main__":
    main()
