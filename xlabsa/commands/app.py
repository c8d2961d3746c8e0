"""The `xlabsa` program: its commands, and how failures end it."""

import sys
from typing import Annotated

import typer

from xlabsa.commands.terminal import tell
from xlabsa.errors import XlabsaError
from xlabsa.version import VERSION

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"xlabsa {VERSION}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Translate aspect-based sentiment data and keep every label on the right characters."""


def main() -> None:
    try:
        app(prog_name="xlabsa")
    except XlabsaError as error:
        tell(f"Error: {error}", "red")
        sys.exit(error.exit_status)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        tell(f"Error: {place}{error.strerror or error}", "red")
        sys.exit(XlabsaError.exit_status)
