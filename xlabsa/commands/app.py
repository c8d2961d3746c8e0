"""The `xlabsa` program: its commands, and how failures end it."""

import sys
from typing import Annotated

import typer

from xlabsa.commands.audit import audit
from xlabsa.commands.convert import convert
from xlabsa.commands.predict import predict
from xlabsa.commands.project import project
from xlabsa.commands.score import score
from xlabsa.commands.terminal import tell, tolerate_any_text
from xlabsa.commands.train import train
from xlabsa.commands.translate import translate
from xlabsa.errors import XlabsaError
from xlabsa.version import VERSION

# Plain help: rich's would double the start-up time, and take `[@REVISION]` for markup.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 100, "help_option_names": ["-h", "--help"]},
)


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


app.command()(translate)
app.command()(project)
app.command()(audit)
app.command()(score)
app.command()(convert)
app.command()(train)
app.command()(predict)

# Without a short help, the list of commands would cut each summary off at the line's end.
for _command in app.registered_commands:
    _command.short_help = (_command.callback.__doc__ or "").partition("\n\n")[0]


def main() -> None:
    tolerate_any_text()
    try:
        app(prog_name="xlabsa")
    except XlabsaError as error:
        tell(f"Error: {error}", "red")
        sys.exit(error.exit_status)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        tell(f"Error: {place}{error.strerror or error}", "red")
        sys.exit(XlabsaError.exit_status)
