"""Whole processes, from start to exit, against their baselines, with peak memory.

    python -m alignments.command_speed project FILE TRANSLATIONS
    python -m alignments.command_speed files FILE [--sentences 1000000]

Larger inputs are made from FILE by numbering its copies, so that no sentence repeats.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import typer
from msgspec.structs import replace

from alignments.measures import print_table
from xlabsa import Review, open_corpus, write_corpus
from xlabsa.formats import read_lines

app = typer.Typer(add_completion=False)

Command = Sequence[object]

_XLABSA = ("-m", "xlabsa")
_IMPORTS = ("-c", "import typer, lxml.etree")
_BARE_XML = """
import sys, lxml.etree
for path in sys.argv[1:]:
    for _, element in lxml.etree.iterparse(path, tag=("Review", "sentence")):
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]
"""
_BARE_JSON = """
import sys, json
for path in sys.argv[1:]:
    for line in open(path, encoding="utf-8"):
        json.loads(line)
"""


def _run(command: Command, repeats: int) -> tuple[float, float]:
    """The least wall-clock seconds of the repeats, and peak megabytes."""
    seconds = []
    for _ in range(repeats):
        with tempfile.TemporaryFile() as printed:
            began = time.perf_counter()
            arguments = [sys.executable, *map(str, command)]
            child = subprocess.Popen(arguments, stdout=printed, stderr=printed)
            _, status, usage = os.wait4(child.pid, 0)
            seconds.append(time.perf_counter() - began)
            child.returncode = os.waitstatus_to_exitcode(status)
            if child.returncode > ("audit" in command):  # An audit that finds errors ends with 1.
                printed.seek(0)
                raise SystemExit(printed.read().decode())
    return min(seconds), usage.ru_maxrss / 1024


def _row(ours: Command, baseline: Command | None, repeats: int = 1) -> dict[str, str]:
    seconds, megabytes = _run(ours, repeats)
    other = _run(baseline, repeats)[0] if baseline else None
    return {
        "Seconds": f"{seconds:.2f}",
        "Baseline seconds": f"{other:.2f}" if other else "-",
        "Time over baseline": f"{seconds / other:.2f}" if other else "-",
        "Peak MB": f"{megabytes:.0f}",
    }


def _resized(file: Path, count: int, folder: str) -> Path:
    corpus = open_corpus(file)
    singles = [(review, sentence) for review in corpus for sentence in review.sentences]

    def reviews() -> Iterator[Review]:
        for at, (review, each) in enumerate(islice(cycle(singles), count)):
            sentence = replace(each, text=_numbered(each.text, at // len(singles)), id=str(at))
            yield replace(review, sentences=(sentence,), id=review.id and str(at))

    path = Path(folder, f"{count}{file.suffix}")
    write_corpus(reviews(), path, like=corpus)
    return path


def _numbered(text: str, copy: int) -> str:
    return f"{text} {copy}" if copy else text


@app.command()
def project(file: Path, translations: Path) -> None:
    """The baseline is the same command with `--aligner simalign`."""
    lines, rows = list(read_lines(translations)), {}
    with tempfile.TemporaryDirectory() as folder:
        for count in 10, len(lines), 4 * len(lines), 40 * len(lines):
            source, supplied = _resized(file, count, folder), Path(folder, "translations.txt")
            texts = (_numbered(lines[at % len(lines)], at // len(lines)) for at in range(count))
            supplied.write_text("".join(f"{text}\n" for text in texts), "utf-8")
            output = source.with_stem("out")
            ours = (*_XLABSA, "project", source, "--translations", supplied, "-o", output)
            baseline = (*ours, "--aligner", "simalign") if count <= len(lines) else None
            rows[f"{count:,}"] = _row(ours, baseline, repeats=3 if count == 10 else 1)
    print_table("Sentences", rows)


@app.command()
def files(file: Path, sentences: int = 1_000_000) -> None:
    """Small inputs stand against importing typer and lxml, large ones against a bare parse."""
    bare = ("-c", _BARE_XML if file.suffix == ".xml" else _BARE_JSON)
    with tempfile.TemporaryDirectory() as folder:
        small, large = (_resized(file, count, folder) for count in (1000, sentences))
        output = Path(folder, "out.jsonl" if file.suffix == ".xml" else "out.xml")
        rows = {
            "--help": _row((*_XLABSA, "--help"), _IMPORTS, 7),
            "score, 1,000": _row((*_XLABSA, "score", small, small), _IMPORTS, 7),
            "audit, 1,000": _row((*_XLABSA, "audit", small), _IMPORTS, 7),
            f"score, {sentences:,}": _row((*_XLABSA, "score", large, large), (*bare, large, large)),
            f"audit, {sentences:,}": _row((*_XLABSA, "audit", large), (*bare, large)),
            f"convert, {sentences:,}": _row(
                (*_XLABSA, "convert", large, "-o", output), (*bare, large)
            ),
        }
    print_table(file.name, rows)


if __name__ == "__main__":
    app()
