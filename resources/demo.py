"""Translates and projects the sample reviews, then shows each aspect in both languages."""

import shlex
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from xlabsa import ModelError
from xlabsa.pipeline.trace import read_outcomes, trace_path

SAMPLES = Path("resources")
OUTPUT = Path("demo-output")
COLOURS = ("bold cyan", "bold magenta", "bold green", "bold yellow")
SHOWN = 8

# What each sample runs with where the default translation model cannot be downloaded.
STAND_INS = {
    "reviews.tr.xml": (
        "its supplied translations",
        ["project", "--translations", str(SAMPLES / "reviews.tr.en.txt")],
    ),
    "reviews.it.ndjson": (
        "google/flan-t5-base, a much weaker translator",
        ["translate", "--project-spans", "--model", "google/flan-t5-base"],
    ),
}

console = Console(markup=False, highlight=False, emoji=False)


def xlabsa(command: list[str], sample: Path, output: Path) -> int:
    arguments = [command[0], str(sample), *command[1:], "-o", str(output)]
    console.print(f"\n$ xlabsa {shlex.join(arguments)}", style="bold", soft_wrap=True)
    return subprocess.run([sys.executable, "-m", "xlabsa", *arguments]).returncode


def show(output: Path) -> None:
    table = Table("Source", "English", "Aspects", title=str(output), show_lines=True)
    outcomes = [each for each in read_outcomes(trace_path(output)) if each.opinions]
    for outcome in outcomes[:SHOWN]:
        source, english, aspects = Text(outcome.source), Text(outcome.translation), []
        for number, opinion in enumerate(outcome.opinions):
            colour = COLOURS[number % len(COLOURS)]
            if opinion.source_span:
                source.stylize(colour, *opinion.source_span)
            if opinion.span:
                english.stylize(colour, *opinion.span)
            found = opinion.span.of(outcome.translation) if opinion.span else f"({opinion.status})"
            aspects.append(Text(f"{opinion.source_target or '-'} → {found}", colour))
        table.add_row(source, english, Text("\n").join(aspects))
    console.print(table)


def main() -> int:
    OUTPUT.mkdir(exist_ok=True)
    for name, (description, stand_in) in STAND_INS.items():
        sample = SAMPLES / name
        output = OUTPUT / f"{sample.stem}-en{sample.suffix}"
        status = xlabsa(["translate", "--project-spans"], sample, output)
        if status == ModelError.exit_status:
            console.print(f"\nOPUS-MT cannot be had here, so this sample runs with {description}.")
            status = xlabsa(stand_in, sample, output)
        if status:
            return status
        show(output)
    return 0


if __name__ == "__main__":
    sys.exit(main())
