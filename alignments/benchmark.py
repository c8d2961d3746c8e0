"""Our aligner and SimAlign side by side: `python -m alignments.benchmark GOLD_FOLDER`.

The folder holds NAME.FROM-TO sets. F1 on sets that the ranker was fitted to says nothing of other
text: `alignments.crossvalidate` measures that.
"""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import typer
from threadpoolctl import threadpool_limits

from alignments.examples import Example, gold_folders, languages_of, read_gold
from alignments.measures import Results, confidence_figures, print_table, strict_f1
from xlabsa.engines.devices import usable_cores
from xlabsa.pipeline.stages import Aligner
from xlabsa.projection.projector import Projector
from xlabsa.projection.simalign_aligner import SimAligner


def timed(aligner: Aligner, examples: Sequence[Example], callers: int) -> tuple[Results, float]:
    """The projections, and pairs a second once the models are warm."""
    pairs = [example.pair for example in examples]
    aligner.project(pairs[:2])
    size = min(-(-len(pairs) // callers), 256)
    chunks = [pairs[start : start + size] for start in range(0, len(pairs), size)]
    began = time.perf_counter()
    with ThreadPoolExecutor(callers) as threads:
        projections = [each for chunk in threads.map(aligner.project, chunks) for each in chunk]
    speed = len(pairs) / (time.perf_counter() - began)
    return list(zip(examples, projections, strict=True)), speed


def main(gold: Path, aligner: str = "default", most_pairs: int | None = None) -> None:
    """Only sentences that have spans are run, and start-up is left out on both sides."""
    rows, confidence = {}, {}
    for folder in gold_folders(gold):
        examples, languages = list(read_gold(folder))[:most_pairs], languages_of(folder.name)
        with threadpool_limits(1, user_api="blas"):
            projector = Projector(*languages, device="cpu", cascade=aligner)
            ours, our_speed = timed(projector, examples, usable_cores())
        theirs, their_speed = timed(SimAligner(*languages, device="cpu"), examples, 1)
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
