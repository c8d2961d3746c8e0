"""`xlabsa project`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from xlabsa.commands import job_options as job
from xlabsa.commands.options import Encoding, InputFormat, OutputFormat


def project(
    source: job.Source,
    translations: Annotated[
        Path,
        typer.Option(metavar="FILE", help="A line for each sentence or record, kept verbatim."),
    ],
    output: job.Output,
    source_language: job.SourceLanguage = None,
    target_language: Annotated[
        str | None,
        typer.Option(
            "--to", metavar="LANG", help="The translations' language. Identified if not given."
        ),
    ] = None,
    aligner: job.Aligner = "default",
    on_lost: job.OnLost = "keep",
    min_confidence: job.MinConfidence = 0.0,
    write_links: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write word links, as Pharaoh.")
    ] = None,
    write_tokens: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Also write the tokens that links count, as `source ||| target`."
        ),
    ] = None,
    link_tokens: Annotated[
        Literal["spaces", "words"],
        typer.Option(
            help="What links that are read or written count: the runs between spaces, or words "
            "and punctuation marks."
        ),
    ] = "spaces",
    output_format: OutputFormat = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    device: job.Device = "auto",
    ray: job.Ray = None,
) -> None:
    """Move a data set's spans onto translations you already have.

    \b
    xlabsa project train.xml --translations train.en.txt -o train.en.xml

    If it is interrupted, the same command goes on where it stopped.
    """
    options = dict(locals())
    from xlabsa.commands.job_report import reported
    from xlabsa.pipeline.jobs import project_file
    from xlabsa.pipeline.settings import Settings

    settings = Settings(**{name: options[name] for name in options if name not in job.FILES})
    reported(
        "Projecting",
        lambda show: project_file(source, translations, output, settings, on_progress=show),
    )
