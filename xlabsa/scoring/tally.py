"""Running totals, in memory that does not grow with the number of sentences."""

from collections import Counter, defaultdict
from operator import itemgetter

from xlabsa.scoring import matching
from xlabsa.scoring.items import Item
from xlabsa.scoring.result import Counts, Errors
from xlabsa.scoring.settings import RULES, Metric

NO_LABEL = "(none)"

_BATCH = 4096
_labels_of = itemgetter(3, 4)


class _LabelCounts:
    """Items by (category, polarity). Counting them in batches keeps the loop in C."""

    def __init__(self) -> None:
        self.batch: list[Item] = []
        self._counts: Counter[tuple[str, str]] = Counter()

    def flush(self) -> None:
        self._counts.update(map(_labels_of, self.batch))
        self.batch.clear()

    def by(self, column: int) -> Counter[str]:
        self.flush()
        totals: Counter[str] = Counter()
        for labels, count in self._counts.items():
            totals[labels[column]] += count
        return totals


class Tally:
    def __init__(self, metric: Metric) -> None:
        self._partial_credit = RULES[metric].partial_credit
        self._is_accuracy = metric == "polarity"
        self._exact, self._partial = _LabelCounts(), _LabelCounts()
        self._predicted, self._gold = _LabelCounts(), _LabelCounts()
        self._wrong_boundary = self._wrong_label = 0
        self.hedged = 0
        # How many sentences had each (exact, partial, predicted, gold).
        self._histogram: defaultdict[tuple[int, int, int, int], int] = defaultdict(int)

    def add(self, predicted: list[Item], gold: list[Item]) -> None:
        partial = 0
        if predicted == gold:
            exact = gold
        elif not predicted or not gold:
            exact = []
        else:
            exact, spare, missed = matching.match_equal(predicted, gold)
            if spare and self._is_accuracy:
                self.hedged += len(exact)
                exact, spare, missed = matching.without_hedges((exact, spare, missed))
                self.hedged -= len(exact)
            if spare and missed:
                partial = self._add_near_misses(spare, missed)
        self._record(exact, partial, predicted, gold)

    def add_in_order(self, predicted: list[Item], gold: list[Item]) -> None:
        """Compares each item with the one at its own position, and no other."""
        exact = []
        for ours, theirs in zip(predicted, gold, strict=False):
            if ours == theirs:
                exact.append(theirs)
            else:
                self._add_near_misses([ours], [theirs])
        self._record(exact, 0, predicted, gold)

    def _record(
        self, exact: list[Item], partial: int, predicted: list[Item], gold: list[Item]
    ) -> None:
        self._histogram[len(exact), partial, len(predicted), len(gold)] += 1
        self._exact.batch += exact
        self._predicted.batch += predicted
        self._gold.batch += gold
        if len(self._gold.batch) + len(self._predicted.batch) > _BATCH:
            for counts in (self._exact, self._partial, self._predicted, self._gold):
                counts.flush()

    def _add_near_misses(self, spare: list[Item], missed: list[Item]) -> int:
        """Sorts what is not exact into kinds of error, and counts the partial matches."""
        alike, mislabelled, unlike = matching.match_near(spare, missed)
        self._wrong_label += mislabelled
        self._wrong_boundary += len(alike) + unlike
        if not self._partial_credit:
            return 0
        self._partial.batch += alike
        return len(alike)

    @property
    def totals(self) -> tuple[int, int, int, int]:
        """Exact, partial, predicted and gold."""
        exact, partial, predicted, gold = (
            sum(row[column] * times for row, times in self._histogram.items())
            for column in range(4)
        )
        return exact, partial, predicted, gold

    @property
    def shares(self) -> Counter[tuple[float, int]]:
        """How many sentences add each numerator and denominator to the F1 or the accuracy."""
        shares: Counter[tuple[float, int]] = Counter()
        for (exact, partial, predicted, gold), times in self._histogram.items():
            share = (exact, gold) if self._is_accuracy else (2 * exact + partial, predicted + gold)
            shares[share] += times
        return shares

    @property
    def errors(self) -> Errors:
        exact, _, predicted, gold = self.totals
        paired = exact + self._wrong_boundary + self._wrong_label
        return Errors(self._wrong_boundary, self._wrong_label, gold - paired, predicted - paired)

    def breakdown(self, column: int, spellings: dict[str, str]) -> dict[str, Counts]:
        """By category (column 0) or by polarity (1), the gold's most frequent first."""
        if not spellings:
            return {}
        exact, partial = self._exact.by(column), self._partial.by(column)
        predicted, gold = self._predicted.by(column), self._gold.by(column)
        return {
            spellings.get(label, NO_LABEL): Counts.of(
                exact[label] + partial[label] / 2, predicted[label], gold[label]
            )
            for label in sorted(gold | predicted, key=lambda label: (-gold[label], label))
        }
