"""Refuses supplied translations that have slipped against their sentences."""

from collections.abc import Iterable, Sequence
from functools import cache
from textwrap import shorten
from typing import TYPE_CHECKING, cast

from xlabsa.errors import InputError
from xlabsa.outcomes import SentenceOutcome
from xlabsa.pipeline.plan import Plan
from xlabsa.pipeline.settings import OWN_ALIGNERS
from xlabsa.pipeline.stages import Aligner, load_aligner
from xlabsa.projection.slips import Slip, first_slip
from xlabsa.projection.types import Pair

if TYPE_CHECKING:
    from xlabsa.projection.projector import Projector


class SlipError(InputError):
    """A run of lines that are not the translations of their sentences."""


def refuse_slips(
    outcomes: Iterable[SentenceOutcome], plan: Plan, aligner: Aligner | None, name: object
) -> None:
    """Only our own aligners can tell. If this process has none, it loads one at the first doubt."""
    settings = plan.settings
    if plan.command != "project" or settings.aligner not in OWN_ALIGNERS:
        return

    @cache
    def projector() -> "Projector":
        loaded = aligner or load_aligner(plan.languages, str(settings.aligner), settings.device)
        return cast("Projector", loaded)

    def matcher(pairs: Sequence[Pair]) -> Sequence[float | None]:
        return projector().match(pairs)

    if slip := first_slip(outcomes, matcher):
        raise SlipError(f"{name}, line {slip.line}: {_explained(slip)}")


def _explained(slip: Slip) -> str:
    outcome = slip.outcome
    sentence = f"sentence {outcome.id}" if outcome.id else "its sentence"
    source, translation = (shorten(text, 80) for text in (outcome.source, outcome.translation))
    return (
        f"from here on, a run of lines do not translate their sentences. This one is "
        f"{translation!r}, but {sentence} is {source!r}. {_likely_cause(slip)} Give each sentence "
        "its own line, and leave a line empty where there is no translation."
    )


def _likely_cause(slip: Slip) -> str:
    place = f"this line or line {slip.line - 1}" if slip.line > 1 else "this line"
    if slip.shift is None:
        return "The lines may be in another order, or belong to another file."
    if slip.shift > 0:
        return f"The lines come too early: {place} may be two merged, or one is missing."
    return f"The lines come too late: {place} may have been split, or added."
