"""`xlabsa convert`."""

from pathlib import Path
from typing import Annotated

import typer

from xlabsa.commands.options import Encoding, InputFormat, OutputFormat
from xlabsa.commands.terminal import tell


def convert(
    input: Annotated[Path, typer.Argument(metavar="IN", help="The data file to read.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="The file to write: .xml is SemEval, .ndjson ATE_ABSITA, .jsonl ours (lossless), "
            ".json Label Studio; also .csv, .tsv, .conll, .atepc, .apc and .txt.",
        ),
    ],
    format: OutputFormat = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
) -> None:
    """Write a data file in another tool's format, and count what that format cannot hold."""
    from xlabsa.pipeline.convert import convert_file

    done = convert_file(input, output, format=format, input_format=input_format, encoding=encoding)
    written = done.written
    tell(f"Converted {input} ({done.input_format}) to {output} ({written.format})")
    tell(f"Read: sentences {written.sentences:,}, opinions {written.opinions:,}")
    if done.trace:
        tell(f"Confidences are from {done.trace}")
    if done.repaired_spans:
        tell(f"Wrong offsets moved onto their target: {done.repaired_spans:,}", "yellow")
    if done.bad_spans:
        advice = "see `xlabsa audit`"
        tell(f"Offsets that do not hold their target: {done.bad_spans:,} ({advice})", "yellow")
    for line in (*done.notes, *written.remarks):
        tell(line, "yellow")
