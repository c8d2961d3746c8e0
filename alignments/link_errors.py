"""Alignment error rate of our word links and SimAlign's.

python -m alignments.link_errors FILE FROM TO

Each line of FILE holds source tokens, target tokens and Pharaoh links, with tabs between, as XL-WA
has them. `2p3` marks a link that is possible but not sure.
"""

import re
from pathlib import Path

import typer

from alignments.measures import print_table
from xlabsa.pipeline.stages import Aligner
from xlabsa.projection.links import split_tokens
from xlabsa.projection.projector import Projector
from xlabsa.projection.simalign_aligner import SimAligner
from xlabsa.projection.types import Pair


def link_figures(aligner: Aligner, file: Path) -> dict[str, float]:
    rows = [line.split("\t") for line in file.read_text("utf-8").splitlines()]
    sure, possible = (
        {(at, int(i), int(j)) for at, row in enumerate(rows) for i, j in re.findall(link, row[2])}
        for link in (r"(\d+)-(\d+)", r"(\d+)[-p](\d+)")
    )
    tokens = ([split_tokens(row[side], "spaces") for row in rows] for side in (0, 1))
    links = aligner.link([Pair(row[0], row[1]) for row in rows], *tokens)
    found = {(at, *link) for at, each in enumerate(links) for link in each}
    return {
        "Precision": len(found & possible) / len(found),
        "Recall": len(found & sure) / len(sure),
        "AER": 1 - (len(found & sure) + len(found & possible)) / (len(found) + len(sure)),
    }


def main(file: Path, source: str, target: str) -> None:
    aligners: dict[str, Aligner] = {
        "xlabsa": Projector(source, target),
        "SimAlign": SimAligner(source, target),
    }
    figures = {name: link_figures(aligner, file) for name, aligner in aligners.items()}
    rows = {name: {k: f"{100 * v:.1f}" for k, v in each.items()} for name, each in figures.items()}
    print_table("Aligner", rows)


if __name__ == "__main__":
    typer.run(main)
