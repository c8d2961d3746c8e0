"""What scoring returns. `Score.to_dict()` is what `xlabsa score --json` prints."""

from typing import Any

from msgspec import Struct, field, to_builtins

from xlabsa.scoring.settings import Level, Metric


class Counts(Struct, frozen=True):
    """One row of a breakdown. A partial match adds 0.5 to `correct`, where the metric allows."""

    precision: float
    recall: float
    f1: float
    correct: float
    predicted: int
    gold: int

    @classmethod
    def of(cls, correct: float, predicted: int, gold: int) -> "Counts":
        return cls(
            precision=correct / predicted if predicted else 0.0,
            recall=correct / gold if gold else 0.0,
            f1=2 * correct / (predicted + gold) if correct else 0.0,
            correct=int(correct) if correct % 1 == 0 else correct,
            predicted=predicted,
            gold=gold,
        )


class Errors(Struct, frozen=True):
    """A wrong boundary or label takes up one predicted and one gold opinion."""

    wrong_boundary: int = 0
    wrong_label: int = 0
    missed: int = 0
    spurious: int = 0


class Interval(Struct, frozen=True):
    """A percentile bootstrap interval of `of`: f1, accuracy or rmse."""

    of: str
    low: float
    high: float
    confidence: float


class Coverage(Struct):
    """How the sentences (or reviews) paired up. The id lists hold the first few only.

    `renamed` counts the missing ones whose text is among the extra ones.
    """

    paired: int = 0
    missing: int = 0
    extra: int = 0
    out_of_scope: int = 0
    renamed: int = 0
    missing_ids: list[str] = []
    extra_ids: list[str] = []


class BySide(Struct, frozen=True):
    predicted: int = 0
    gold: int = 0


class Score(Struct, frozen=True, kw_only=True):
    """For `rating`, precision, recall, F1 and `correct` are 0 here and null in `to_dict()`."""

    metric: Metric
    precision: float = 0.0
    recall: float = 0.0
    f1: float = 0.0
    accuracy: float | None = None
    rmse: float | None = None
    correct: float = 0
    predicted: int
    gold: int
    exact: int = 0
    partial: int = 0
    interval: Interval | None
    errors: Errors = Errors()
    by_category: dict[str, Counts] = {}
    by_polarity: dict[str, Counts] = {}
    level: Level
    sentences: Coverage
    lost: BySide = BySide()
    skipped: BySide = BySide()
    bad_offsets: BySide = BySide()
    notes: list[str] = field(default_factory=list)
    signature: str

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = to_builtins(self)
        if self.metric == "rating":
            unused = ("precision", "recall", "f1", "correct", "exact", "partial", "errors")
            fields |= dict.fromkeys(unused)
        for name in ("accuracy", "rmse"):
            if fields[name] is None:
                del fields[name]
        return fields
