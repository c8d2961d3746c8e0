"""`xlabsa translate`."""

from typing import Annotated

import typer

from xlabsa.commands import job_options as job
from xlabsa.commands.options import Encoding, InputFormat, OutputFormat


def translate(
    source: job.Source,
    output: job.Output,
    project_spans: Annotated[
        bool,
        typer.Option(
            "--project-spans",
            help="Find each aspect in the translation. Without it, opinions keep their labels "
            "and get no spans.",
        ),
    ] = False,
    source_language: job.SourceLanguage = None,
    target_language: Annotated[
        str, typer.Option("--to", metavar="LANG", help="The language to translate into.")
    ] = "en",
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[@REVISION]|DIR",
            help="An OPUS-MT, NLLB, M2M100 or T5 model: a hub name, a transformers folder or a "
            "CTranslate2 folder. The default is the OPUS-MT model for the language pair.",
        ),
    ] = None,
    beam_size: Annotated[
        int | None, typer.Option(metavar="N", help="4 if not given. 1 is the fastest.")
    ] = None,
    aligner: job.Aligner = "default",
    on_lost: job.OnLost = "keep",
    min_confidence: job.MinConfidence = 0.0,
    output_format: OutputFormat = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    device: job.Device = "auto",
    ray: job.Ray = None,
) -> None:
    """Translate a data set, and move its spans with it.

    \b
    xlabsa translate train.xml --project-spans -o train.en.xml

    If it is interrupted, the same command goes on where it stopped.
    """
    options = dict(locals())
    from xlabsa.commands.job_report import reported
    from xlabsa.pipeline.jobs import translate_file
    from xlabsa.pipeline.settings import Settings

    settings = Settings(**{name: options[name] for name in options if name not in job.FILES})
    reported("Translating", lambda show: translate_file(source, output, settings, on_progress=show))
