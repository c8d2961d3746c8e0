"""Strict F1 and the quality of confidence, for projections of examples."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from alignments.examples import Example
from xlabsa import Opinion, Sentence, score
from xlabsa.corpus import Span
from xlabsa.projection.types import Projection

Results = Sequence[tuple[Example, Projection]]


class Judged(Struct, frozen=True):
    confidence: float
    lost: bool
    right: bool


def strict_f1(results: Results) -> float:
    """As `xlabsa score` gives it: lost opinions are not predictions."""
    predicted, gold = [], []
    for example, projection in results:
        labels = (label for label, _ in example.source_spans)
        spans = (placement.span for placement in projection.placements)
        predicted.append(sentence_with(example.target, list(zip(labels, spans, strict=True))))
        gold.append(sentence_with(example.target, example.target_spans))
    return 100 * score(predicted, gold, resamples=0).to_dict()["f1"]  # type: ignore[no-any-return]


def sentence_with(text: str, spans: Sequence[tuple[str | None, Span | None]]) -> Sentence:
    opinions = (Opinion(span.of(text), span, label, "neutral") for label, span in spans if span)
    return Sentence(text, tuple(opinions))


def judged(results: Results) -> list[Judged]:
    """A lost opinion is right where the translation has fewer spans of its label."""
    outcomes = []
    for example, projection in results:
        dropped = _dropped(example)
        for (label, _), each in zip(example.source_spans, projection.placements, strict=True):
            dropped[label] -= each.span is None
            right = (label, each.span) in example.target_spans if each.span else dropped[label] >= 0
            outcomes.append(Judged(each.confidence, each.span is None, right))
    return outcomes


def _dropped(example: Example) -> Counter[str | None]:
    sides = example.source_spans, example.target_spans
    ours, theirs = (Counter(label for label, _ in spans) for spans in sides)
    return ours - theirs


def confidence_figures(results: Results) -> dict[str, str]:
    outcomes = sorted(judged(results), key=lambda each: each.confidence)
    wrong = np.array([not each.right for each in outcomes])
    dropped = sum(_dropped(example).total() for example, _ in results)
    lost = [each.right for each in outcomes if each.lost]
    return {
        "Errors": str(wrong.sum()),
        "Expected": f"{sum(1 - each.confidence for each in outcomes):.0f}",
        "In least sure fifth": f"{wrong[: len(wrong) // 5].sum() / max(wrong.sum(), 1):.0%}",
        "Surer half right": f"{1 - wrong[len(wrong) // 2 :].mean():.1%}",
        "Dropped, found": f"{sum(lost)} of {dropped}",
        "Lost wrongly": str(len(lost) - sum(lost)),
    }


def print_table(corner: str, rows: Mapping[str, Mapping[str, str]]) -> None:
    headings = list(next(iter(rows.values())))
    print(f"\n| {corner} | {' | '.join(headings)} |\n|{'---|' * (len(headings) + 1)}")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(row.values())} |", flush=True)
