"""Options that every command which reads or writes a data file shares. Each defaults to None."""

from typing import Annotated

import typer

from xlabsa.formats.registry import READERS, WRITERS

InputFormat = Annotated[
    str | None,
    typer.Option(
        "--input-format",
        metavar="NAME",
        help=f"The input's format, where its content does not tell: {', '.join(READERS)}.",
    ),
]
OutputFormat = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help=f"The output's format, where its extension does not tell: {', '.join(WRITERS)}.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The encoding of input that is not UTF-8, such as cp1254. Output is always UTF-8.",
    ),
]
