"""`xlabsa audit`"""

from pathlib import Path
from typing import Annotated

import typer

from xlabsa.commands.options import Encoding, InputFormat, OutputFormat


def audit(
    path: Annotated[Path, typer.Argument(metavar="IN", help="The labelled file to check.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every finding as JSON.")] = False,
    show_all: Annotated[
        bool, typer.Option("--all", help="List every finding, not the first few of each cause.")
    ] = False,
    fix: Annotated[
        bool, typer.Option("--fix", help="Repair the spans whose place is clear. Needs -o.")
    ] = False,
    page: Annotated[
        Path | None,
        typer.Option("--html", metavar="PAGE", help="Write a page for reviewing the spans."),
    ] = None,
    corrections: Annotated[
        Path | None,
        typer.Option(
            "--apply", metavar="CORRECTIONS", help="Merge corrections saved from it. Needs -o."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="Where --fix and --apply write."),
    ] = None,
    input_format: InputFormat = None,
    format: OutputFormat = None,
    encoding: Encoding = None,
) -> None:
    """Find spans whose offsets do not hold their target, name the cause, and repair them.

    On a projected file, also list what its trace doubts. The exit status is 1 if errors remain.
    """
    from xlabsa.commands.audit_report import print_findings, print_json, print_summary
    from xlabsa.pipeline.audit import audit_file

    report = audit_file(
        path,
        output,
        fix=fix,
        corrections=corrections,
        page=page,
        input_format=input_format,
        format=format,
        encoding=encoding,
    )
    if as_json:
        print_json(report)
    else:
        print_findings(report, show_all)
    print_summary(report)
    raise typer.Exit(1 if report.remaining else 0)
