"""`xlabsa train`."""

from pathlib import Path
from typing import Annotated

import typer

from xlabsa.commands.job_options import Device
from xlabsa.commands.notices import show_log
from xlabsa.commands.options import Encoding, InputFormat
from xlabsa.commands.terminal import tell


def train(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="IN...", help="Labelled files, in any format we read.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL_DIR", help="The folder to write.")
    ],
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[@REVISION]|DIR",
            help="A BERT, XLM-R, RoBERTa, CamemBERT or DistilBERT model. LaBSE if not given.",
        ),
    ] = None,
    layers: Annotated[
        int | None,
        typer.Option(metavar="N", help="Use the first N layers: 8 of LaBSE, or all of another."),
    ] = None,
    epochs: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most passes over the data: 4 to 30, by its size."),
    ] = None,
    learning_rate: Annotated[
        float, typer.Option(metavar="RATE", help="The encoder's highest learning rate.")
    ] = 6e-5,
    validation: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of reviews to hold out.")
    ] = 0.1,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides the split and all chance.")] = 0,
    keep_weights: Annotated[
        bool,
        typer.Option("--keep-weights", help="Also store the encoder as a transformers folder."),
    ] = False,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    device: Device = "auto",
) -> None:
    """Train an extractor of whichever labels the files hold.

    \b
    xlabsa train train.xml -o model
    """
    options = dict(locals())
    from xlabsa.extraction.settings import TrainingSettings
    from xlabsa.pipeline.train import train_extractor

    show_log()
    settings = TrainingSettings(**{key: options[key] for key in TrainingSettings.__struct_fields__})
    manifest = train_extractor(
        inputs, output, settings, input_format=input_format, encoding=encoding
    )
    record = manifest.training
    tell(f"Wrote {output}, as it was after epoch {record.best_epoch}", "bold")
    tell(f"It predicts {', '.join(manifest.labels.names())}")
    tell(f"On {record.validation_sentences:,} held-out sentences: {record.validation}")
    if "term" in manifest.labels.scopes and record.validation.term_f1 == 0:
        tell("It found no held-out term. Give it more data, or more --epochs.", "yellow")
