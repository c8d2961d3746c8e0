"""Refuses a score that the files cannot support, and says what a reader of one should know."""

from collections.abc import Iterator

from xlabsa.errors import InputError
from xlabsa.scoring.items import Labels, Side
from xlabsa.scoring.result import Coverage
from xlabsa.scoring.settings import RULES, Names, Settings
from xlabsa.text.wording import counted

_AUDIT = "`xlabsa audit --fix`"


def check_gold(gold: Side, scored: int, settings: Settings, other_level: int) -> None:
    """With nothing to find there is no recall, and a score of 0 would blame the prediction."""
    if scored:
        return
    if gold.skipped:
        cause = "was translated without --project-spans, so only --metric category applies"
    elif gold.unlabelled:
        cause = f"gives no {RULES[settings.metric].needs}"
    elif gold.implicit_left_out:
        cause = "has no explicit targets"
    elif gold.lost:
        cause = "has only lost opinions"
    elif other_level:
        other = _other_level(settings)
        cause = f"has opinions on {other}s only: use --level {other}"
    else:
        cause = "has no opinions in scope. The prediction comes first, then the gold"
    raise InputError(f"There is nothing to score under {settings.metric}: {gold.name} {cause}.")


def check_level(predicted: Side, settings: Settings, other_level: int) -> None:
    if other_level and not (predicted.categories or predicted.lost or predicted.skipped):
        raise InputError(
            f"The gold's opinions are on {settings.level}s, and those of {predicted.name} are on "
            f"{_other_level(settings)}s. Are they files of the same subtask?"
        )


def _other_level(settings: Settings) -> str:
    return "review" if settings.level == "sentence" else "sentence"


def check_fields(predicted: Side, gold: Side, settings: Settings) -> None:
    """A field that the metric compares and one side never gives would make every answer wrong."""
    metric = settings.metric
    for side, other in ((gold, predicted), (predicted, gold)):
        lacking = [
            field
            for field, ours, theirs, essential in (
                ("category", side.categories, other.categories, metric == "category-target"),
                ("polarity", side.polarities, other.polarities, metric == "absa"),
            )
            if ours and not ours.spellings and (essential or theirs.spellings)
        ]
        if lacking:
            raise InputError(
                f"The {metric} metric compares {' and '.join(lacking)}, which {side.name} does "
                f"not give. Try --metric {_fitting_metrics(predicted, gold)}."
            )
        if RULES[metric].category and _keeps_categories_apart(side, other):
            raise InputError(
                f"The {metric} metric compares each target's category, and {side.name} keeps "
                f"categories apart from targets. Try --metric {_fitting_metrics(side, other)}."
            )
        if side.without_offsets and not side.has_offsets and other.has_offsets:
            raise InputError(
                f"The {metric} metric compares offsets, and the targets in {side.name} have none. "
                f"{_AUDIT} can find them."
            )


def _keeps_categories_apart(side: Side, other: Side) -> bool:
    """As SemEval 2014 does, where the other side does not."""
    return side.has_offsets and not side.has_categorised_targets and other.has_categorised_targets


def _fitting_metrics(*sides: Side) -> str:
    categories = all(any(side.categories) for side in sides)
    polarities = all(any(side.polarities) for side in sides)
    fitting = ["target", "ate"] + ["absa"] * polarities + ["category"] * categories
    return f"{', '.join(fitting[:-1])} or {fitting[-1]}"


def coverage_notes(coverage: Coverage, names: Names, settings: Settings) -> Iterator[str]:
    unit = settings.level or "sentence"
    if coverage.missing:
        yield (
            f"Missing from {names.predicted}, and counted as missed: "
            f"{_some(coverage.missing, unit, coverage.missing_ids)}."
        )
    if coverage.extra:
        fate = "left out" if settings.metric == "rating" else "counted as spurious"
        yield f"Not in {names.gold}, and {fate}: {_some(coverage.extra, unit, coverage.extra_ids)}."
    if coverage.renamed:
        yield (
            f"{names.predicted} has the text of {counted(coverage.renamed, f'missing {unit}')} "
            "under another id, which lowers the score. A spreadsheet turns an id such as 12:1 "
            "into a time. To pair by order, add --ignore-ids."
        )
    if coverage.out_of_scope:
        yield f"Left out: {counted(coverage.out_of_scope, unit)} that the gold marks OutOfScope."


def side_notes(side: Side, settings: Settings, other_level: int) -> Iterator[str]:
    for count, why in (
        (side.lost, "lost in projection"),
        (side.skipped, "translated without --project-spans"),
        (side.unlabelled, f"with no {RULES[settings.metric].needs}"),
        (other_level, f"at {_other_level(settings)} level (see --level)"),
    ):
        if count:
            yield f"Left out of {side.name}: {counted(count, 'opinion')} {why}."
    if side.bad_offsets:
        first = f", first in {side.first_bad_offsets!r}" if side.first_bad_offsets else ""
        yield (
            f"Bad offsets in {side.name}, scored as they stand: "
            f"{counted(side.bad_offsets, 'span')}{first}. {_AUDIT} can repair them."
        )
    if side.without_offsets:
        yield (
            f"No offsets in {side.name}, so compared by wording alone: "
            f"{counted(side.without_offsets, 'target')}. {_AUDIT} can find them."
        )


def mismatch_notes(predicted: Side, gold: Side) -> Iterator[str]:
    if not predicted.categories:
        yield f"There is no opinion to score in {predicted.name}."
        return
    for side, other in ((predicted, gold), (gold, predicted)):
        if other.has_offsets and not side.has_offsets:
            yield f"There is no explicit target in {side.name}. --metric category needs none."
    yield from _foreign_labels("categories", predicted.categories, gold.categories)
    yield from _foreign_labels("polarities", predicted.polarities, gold.polarities)


def _foreign_labels(kind: str, predicted: Labels, gold: Labels) -> Iterator[str]:
    ours, theirs = predicted.spellings, gold.spellings
    if ours and theirs and ours.keys().isdisjoint(theirs):
        yield (
            f"The two sides share no {kind}: {min(ours.values())!r} is predicted, and the gold "
            f"has {min(theirs.values())!r}. Do they use the same names?"
        )


def _some(count: int, noun: str, ids: list[str]) -> str:
    return f"{counted(count, noun)} ({', '.join(ids[:3])}{', …' * (count > 3)})"
