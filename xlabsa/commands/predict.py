"""`xlabsa predict`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from xlabsa.commands.job_options import Device, SourceLanguage
from xlabsa.commands.notices import show_log
from xlabsa.commands.options import Encoding, InputFormat, OutputFormat
from xlabsa.commands.terminal import tell


def predict(
    source: Annotated[
        Path,
        typer.Argument(metavar="IN", help="Plain text, a review a line, or any format we read."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="The file to write.")
    ],
    model: Annotated[
        Path | None, typer.Option(metavar="MODEL_DIR", help="A folder that `train` wrote.")
    ] = None,
    polarity_only: Annotated[
        bool,
        typer.Option(
            "--polarity-only",
            help="Keep the input's terms and categories, and give each a polarity.",
        ),
    ] = False,
    via: Annotated[
        str | None,
        typer.Option(
            metavar="LANG",
            help="Translate into the model's language, predict there, and project the spans back.",
        ),
    ] = None,
    source_language: SourceLanguage = None,
    translations: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For --via: your own translations, a line a sentence."),
    ] = None,
    translator: Annotated[
        str | None,
        typer.Option(metavar="NAME|DIR", help="For --via: what `translate` takes as --model."),
    ] = None,
    beam_size: Annotated[
        int | None, typer.Option(metavar="N", help="For --via: the translator's beam.")
    ] = None,
    baseline: Annotated[
        Literal["entities", "seen-terms", "positive", "frequent-score", "mean-score"] | None,
        typer.Option(help="A simple rule in place of --model, to give a figure its floor."),
    ] = None,
    train: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="What a baseline learns from. May be repeated."),
    ] = None,
    spacy_model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|DIR", help="For `entities`. An installed Italian one if not given."
        ),
    ] = None,
    output_format: OutputFormat = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    device: Device = "auto",
) -> None:
    """Find aspects, their polarity and a review's score with a trained extractor.

    \b
    xlabsa predict test.xml --model model -o predicted.xml
    xlabsa predict yorumlar.txt --model english-model --via en -o predicted.jsonl
    """
    train = train or []
    options = dict(locals())
    from xlabsa.pipeline.predict import PredictionSettings, predict_file

    show_log()
    fields = PredictionSettings.__struct_fields__
    summary = predict_file(
        source, output, PredictionSettings(**{key: options[key] for key in fields})
    )
    tell(f"Wrote {summary.output}", "bold")
    counts = {
        "sentences": summary.sentences,
        "out of scope, left without opinions": summary.out_of_scope,
        "opinions with a term": summary.explicit,
        "implicit opinions": summary.implicit,
        "opinions with no span, marked as lost": summary.lost,
        "opinions on whole reviews": summary.review_opinions,
        "review scores": summary.ratings,
    }
    width = len(f"{max(counts.values()):,}")
    for label, count in counts.items():
        if count:
            tell(f"  {count:>{width},}  {label}")
    if not any(list(counts.values())[2:]):
        tell("No label was found.", "yellow")
    for note in summary.notes:
        tell(note, "yellow")
