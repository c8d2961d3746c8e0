"""Our aligner and SimAlign side by side: `python -m alignments.benchmark GOLD_FOLDER`.

The folder holds NAME.FROM-TO sets. F1 on sets that the ranker was fitted to says nothing of other
text: `alignments.crossvalidate` measures that.
"""

import time
from collections.abc import Sequence
from pathlib import Path

import typer

from alignments.examples import Example, gold_folders, read_gold
from alignments.measures import Results, confidence_figures, print_table, sentence_with, strict_f1
from xlabsa import Settings, project_sentences
from xlabsa.projection.types import Placement, Projection

_WARM_UP = 16


def timed(aligner: str, examples: Sequence[Example]) -> tuple[Results, float]:
    """The projections, and pairs a second through the Python API once the models are warm."""
    source, target = examples[0].languages
    settings = Settings(
        source_language=source, target_language=target, aligner=aligner, device="cpu"
    )
    sentences = [sentence_with(each.source, each.source_spans) for each in examples]
    translations = [each.target for each in examples]
    project_sentences(sentences[:_WARM_UP], translations[:_WARM_UP], settings)
    began = time.perf_counter()
    results = project_sentences(sentences, translations, settings)
    speed = len(results) / (time.perf_counter() - began)
    projections = (
        Projection(tuple(Placement(o.span, o.confidence or 0) for o in each.outcome.opinions))
        for each in results
    )
    return list(zip(examples, projections, strict=True)), speed


def main(gold: Path, aligner: str = "default", most_pairs: int | None = None) -> None:
    """Only sentences that have spans are run, and start-up is left out on both sides."""
    rows, confidence = {}, {}
    for folder in gold_folders(gold):
        examples = list(read_gold(folder))[:most_pairs]
        ours, our_speed = timed(aligner, examples)
        theirs, their_speed = timed("simalign", examples)
        rows[folder.name] = {
            "Pairs": str(len(examples)),
            "F1": f"{strict_f1(ours):.1f}",
            "SimAlign F1": f"{strict_f1(theirs):.1f}",
            "Pairs a second": f"{our_speed:.0f}",
            "SimAlign pairs a second": f"{their_speed:.1f}",
            "Ratio": f"{our_speed / their_speed:.0f}x",
        }
        confidence[folder.name] = confidence_figures(ours)
    print_table("Set", rows)
    print_table("Set", confidence)


if __name__ == "__main__":
    typer.run(main)
