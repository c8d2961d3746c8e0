"""The options that `translate` and `project` share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

# Every other parameter of the two commands is the field of `Settings` that has its name.
FILES = ("source", "translations", "output")

Source = Annotated[Path, typer.Argument(metavar="IN", help="The data file, in any format we read.")]
Output = Annotated[
    Path,
    typer.Option("--output", "-o", metavar="OUT", help="The file to write, with OUT.trace.jsonl."),
]
SourceLanguage = Annotated[
    str | None,
    typer.Option("--from", metavar="LANG", help="The input's language. Identified if not given."),
]
Aligner = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="`default`, `minilm` (ours on a smaller encoder), `simalign` (that package), or for "
        "`project` a Pharaoh file of word links from another aligner.",
    ),
]
OnLost = Annotated[
    Literal["keep", "drop-opinion", "drop-sentence"],
    typer.Option(help="What to do with an opinion that gets no span. `keep` marks it as lost."),
]
MinConfidence = Annotated[
    float, typer.Option(metavar="P", help="Treat a span below this confidence (0 to 1) as lost.")
]
Device = Annotated[
    Literal["auto", "cpu", "cuda"], typer.Option(help="`auto` uses a GPU only where it works.")
]
Ray = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", help="Run on Ray: `local`, or a cluster's HOST:PORT. Needs xlabsa[ray]."
    ),
]
