"""`xlabsa score`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from xlabsa.commands.options import Encoding, InputFormat
from xlabsa.commands.terminal import printable
from xlabsa.scoring.settings import Level, Metric, Pairing, Settings

_DEFAULTS = Settings()


def score(
    predicted: Annotated[Path, typer.Argument(metavar="PREDICTED", help="The labels to judge.")],
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="The right labels.")],
    metric: Annotated[
        Metric, typer.Option(metavar="NAME", case_sensitive=False, help="One of those above.")
    ] = _DEFAULTS.metric,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    explicit_only: Annotated[
        bool, typer.Option("--explicit-only", help="Leave out implicit targets on both sides.")
    ] = False,
    pairing: Annotated[
        Pairing,
        typer.Option(
            help="Match opinions within a sentence, or by position in the two flat lists."
        ),
    ] = _DEFAULTS.pairing,
    level: Annotated[
        Level | None,
        typer.Option(help="Whose opinions to score. By default, those that the gold has."),
    ] = None,
    ignore_ids: Annotated[
        bool, typer.Option("--ignore-ids", help="Pair sentences by order and text.")
    ] = False,
    resamples: Annotated[
        int, typer.Option(metavar="N", help="Bootstrap resamples; 0 for no interval.")
    ] = _DEFAULTS.resamples,
    seed: Annotated[int, typer.Option(metavar="N", help="The bootstrap's seed.")] = _DEFAULTS.seed,
    format: InputFormat = None,
    gold_format: Annotated[
        str | None, typer.Option(metavar="NAME", help="The gold's format, where it differs.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Score predicted labels against gold ones.

    \b
    Metrics:
      strict           target, offsets, category and polarity all equal
      category         SemEval slot 1: distinct categories of a sentence
      target           SemEval slot 2: distinct explicit offsets
      category-target  SemEval slots 1 and 2 together
      polarity         SemEval slot 3: accuracy over the gold opinions
      ate              ATE_ABSITA: spans, with half credit for an overlap
      absa             ATE_ABSITA: the same, with equal polarity
      rating           ATE_ABSITA: RMSE of review scores
    """
    from xlabsa.commands.score_report import report
    from xlabsa.pipeline.score import score_files

    result = score_files(
        predicted,
        gold,
        metric,
        format=format,
        gold_format=gold_format,
        encoding=encoding,
        explicit_only=explicit_only,
        pairing=pairing,
        level=level,
        ignore_ids=ignore_ids,
        resamples=resamples,
        seed=seed,
    )
    typer.echo(json.dumps(result.to_dict(), indent=2) if as_json else report(result))
    for note in result.notes:
        typer.secho(f"Note: {printable(note)}", fg="yellow", err=True)
