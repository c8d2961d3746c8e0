"""A score as plain text for people. It needs no table library, whose import would be felt."""

from collections.abc import Iterator

from xlabsa.commands.terminal import printable
from xlabsa.scoring.result import Counts, Score
from xlabsa.text.wording import counted

_COLUMNS = ["Precision", "Recall", "F1", "Correct", "Predicted", "Gold"]


def report(score: Score) -> str:
    blocks = [_headline(score)]
    if score.rmse is None:
        blocks += [_breakdown(score), _errors(score)]
    return "\n\n".join([*blocks, f"Signature: {score.signature}"])


def _headline(score: Score) -> str:
    if score.rmse is not None:
        line = f"RMSE {score.rmse:.4f}"
    elif score.accuracy is not None:
        line = f"accuracy {score.accuracy:.4f}"
    else:
        line = f"F1 {score.f1:.4f}"
    if interval := score.interval:
        line += f" ({interval.confidence:.0%} interval {interval.low:.4f} to {interval.high:.4f})"
    coverage = score.sentences
    units = score.gold if score.rmse is not None else coverage.paired + coverage.missing
    line = f"{score.metric}: {line} on {counted(units, score.level)}"
    if score.partial:
        line += f"\nCorrect is {score.exact:,} exact + 0.5 × {score.partial:,} partial."
    return line


def _breakdown(score: Score) -> str:
    rows = [["", *_COLUMNS], _row("All", score)]
    for title, table in (("By category", score.by_category), ("By polarity", score.by_polarity)):
        if table:
            rows += [[], [title]]
            rows += [_row(f"  {printable(label)}", counts) for label, counts in table.items()]
    return "\n".join(_aligned(rows))


def _row(label: str, counts: Counts | Score) -> list[str]:
    ratios = counts.precision, counts.recall, counts.f1
    totals = counts.correct, counts.predicted, counts.gold
    return [label, *(f"{ratio:.4f}" for ratio in ratios), *(f"{total:,}" for total in totals)]


def _errors(score: Score) -> str:
    errors = score.errors
    kinds = {
        "wrong boundary": errors.wrong_boundary,
        "wrong label": errors.wrong_label,
        "missed": errors.missed,
        "spurious": errors.spurious,
    }
    rows = [["Errors"], *([f"  {kind}", f"{count:,}"] for kind, count in kinds.items())]
    return "\n".join(_aligned(rows))


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [
        max(len(row[column]) for row in rows if column < len(row))
        for column in range(max(map(len, rows)))
    ]
    for row in rows:
        cells = zip(row[1:], widths[1:], strict=False)
        label = row[0].ljust(widths[0]) if row else ""
        yield "  ".join([label, *(cell.rjust(width) for cell, width in cells)]).rstrip()
