"""Refits the rankers that ship in the package: `python -m alignments.fit GOLD_FOLDER`."""

from pathlib import Path

import typer

from alignments.examples import read_examples
from alignments.material import Material, lessons_from
from alignments.network import one_thread
from xlabsa.projection.stage import CASCADES


def main(gold: Path, aligner: list[str] = list(CASCADES)) -> None:  # noqa: B006
    lessons = lessons_from(read_examples(gold))
    for spec in (spec for name in aligner for spec in CASCADES[name]):
        with one_thread():
            ranker = Material(spec, lessons).fit().ranker
        ranker.save(spec.ranker_file)
        print(f"{spec.ranker_file.name}: {len(lessons)} pairs, temperature {ranker.temperature}")


if __name__ == "__main__":
    typer.run(main)
