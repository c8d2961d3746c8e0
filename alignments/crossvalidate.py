"""Accuracy on sentences that the ranker was not fitted to.

python -m alignments.crossvalidate GOLD_FOLDER [--aligner minilm] [--unseen-sets]
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import typer

from alignments.augmentation import FOLDS, fold_of, joined
from alignments.examples import Example, read_examples
from alignments.material import Lesson, Material, lessons_from
from alignments.measures import Results, confidence_figures, print_table, strict_f1
from alignments.network import one_thread
from xlabsa.projection.projector import Projector
from xlabsa.projection.stage import CASCADES, Stage
from xlabsa.projection.types import Projection

# What a fit may learn from, and the named examples that it is then tested on.
Split = tuple[Callable[[Lesson], bool], list[tuple[str, Example]]]


def by_sentence(examples: Sequence[Example]) -> list[Split]:
    tests = [(_name(each), each, fold_of(each)) for each in examples]
    tests += [("joined into long reviews", each, fold) for each, fold in joined(examples)]

    def split(fold: int) -> Split:
        held_out = [(name, each) for name, each, own in tests if own == fold]
        return lambda lesson: lesson.fold != fold, held_out

    return list(map(split, range(FOLDS)))


def by_family(examples: Sequence[Example]) -> list[Split]:
    def split(family: str) -> Split:
        held_out = [(_name(each), each) for each in examples if each.family == family]
        return lambda lesson: lesson.example.family != family, held_out

    return list(map(split, sorted({each.family for each in examples})))


def _name(example: Example) -> str:
    is_minor = example.family == "commands" and example.languages[0] not in ("it", "tr")
    return "written/commands.other-en" if is_minor else example.dataset


def held_out_results(
    splits: Sequence[Split], materials: Sequence[Material]
) -> dict[str, dict[str, Results]]:
    """By cascade, then by set. Each stage of a longer cascade is also run alone."""
    results: dict[str, dict[str, Results]] = defaultdict(lambda: defaultdict(list))
    for wanted, tests in splits:
        stages = [material.fit(wanted) for material in materials]
        cascades = {"F1": stages}
        if len(stages) > 1:
            cascades |= {f"Stage {at} alone": [stage] for at, stage in enumerate(stages, 1)}
        for name, named in groupby(sorted(tests, key=lambda test: test[0]), lambda test: test[0]):
            examples = [example for _, example in named]
            for heading, cascade in cascades.items():
                results[heading][name] = [*results[heading][name], *_projected(cascade, examples)]
    return results


def _projected(
    stages: Sequence[Stage], examples: Sequence[Example]
) -> list[tuple[Example, Projection]]:
    results: list[tuple[Example, Projection]] = []
    for languages, group in groupby(examples, lambda example: example.languages):
        same = list(group)
        projections = Projector(*languages, stages=stages).project([each.pair for each in same])
        results += zip(same, projections, strict=True)
    return results


def report(results: dict[str, dict[str, Results]]) -> None:
    sets = dict(results["F1"])
    f1 = {
        name: {key: f"{strict_f1(each[name]):.1f}" for key, each in results.items()}
        for name in sets
    }
    print_table("Set", f1)
    sets["reviews together"] = [
        r for name in sets if name.startswith("reviews") for r in sets[name]
    ]
    print_table("Set", {name: confidence_figures(each) for name, each in sets.items() if each})


def main(gold: Path, aligner: str = "default", unseen_sets: bool = False) -> None:
    """Folds are split by sentence across all sets; with --unseen-sets, by whole kinds of set."""
    examples = read_examples(gold)
    with one_thread():
        materials = [Material(spec, lessons_from(examples)) for spec in CASCADES[aligner]]
        report(held_out_results((by_family if unseen_sets else by_sentence)(examples), materials))


if __name__ == "__main__":
    typer.run(main)
