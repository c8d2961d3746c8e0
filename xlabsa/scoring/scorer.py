"""Scores a prediction against a gold, in one streaming pass."""

from collections.abc import Iterator
from itertools import chain, compress, islice
from typing import Unpack

from msgspec import Struct
from msgspec.structs import asdict, replace

from xlabsa.scoring import checks
from xlabsa.scoring.bootstrap import interval
from xlabsa.scoring.items import Side
from xlabsa.scoring.pairing import Pairs
from xlabsa.scoring.rating import score_ratings
from xlabsa.scoring.result import BySide, Counts, Coverage, Score
from xlabsa.scoring.settings import Level, Metric, Names, Options, Settings
from xlabsa.scoring.tally import Tally
from xlabsa.scoring.units import Corpus, Units, detect_level
from xlabsa.text.wording import counted


def score(
    predicted: Corpus, gold: Corpus, metric: Metric = "strict", **options: Unpack[Options]
) -> Score:
    """Scores reviews or sentences. The options are those of `xlabsa score`.

    Raises InputError where the two sides do not belong together or cannot support the metric.
    """
    return evaluate(predicted, gold, Settings(metric, **options), Names())


def evaluate(predicted: Corpus, gold: Corpus, settings: Settings, names: Names) -> Score:
    if settings.metric == "rating":
        return score_ratings(predicted, gold, replace(settings, level="review"), names)
    if settings.pairing == "position":
        predicted, gold = _rereadable(predicted), _rereadable(gold)
        level = settings.level or detect_level(gold)[0]
    elif settings.level:
        level = settings.level
    else:
        level, gold = detect_level(gold)
    return _Run(Units(predicted, level), Units(gold, level), settings, names, level).score()


def _rereadable(corpus: Corpus) -> Corpus:
    return list(corpus) if isinstance(corpus, Iterator) else corpus


class _Numbered(Struct, frozen=True, gc=False):
    number: int
    id: str | None
    text: str
    out_of_scope: bool


def _numbered(units: Units) -> Iterator[_Numbered]:
    return (_Numbered(n, unit.id, unit.text, unit.out_of_scope) for n, unit in enumerate(units))


class _Run:
    def __init__(
        self, predicted: Units, gold: Units, settings: Settings, names: Names, level: Level
    ) -> None:
        self._units = predicted, gold
        self._level = level
        self._settings = replace(settings, level=level)
        self._names = names
        self._predicted = Side(names.predicted, settings)
        self._gold = Side(names.gold, settings)
        self._tally = Tally(settings.metric)

    def score(self) -> Score:
        settings = self._settings
        by_position = settings.pairing == "position"
        coverage = self._count_by_position() if by_position else self._count_by_sentence()
        scored = self._tally.totals[3]
        checks.check_gold(self._gold, scored, settings, self._units[1].other_level_opinions)
        checks.check_level(self._predicted, settings, self._units[0].other_level_opinions)
        checks.check_fields(self._predicted, self._gold, settings)
        return self._result(coverage)

    def _count_by_sentence(self) -> Coverage:
        pairs = Pairs(*self._units, self._names, self._settings.ignore_ids)
        add, predicted_items, gold_items = self._tally.add, self._predicted.items, self._gold.items
        for ours, theirs in pairs:
            add(
                predicted_items(ours) if ours is not None and ours.opinions else [],
                gold_items(theirs) if theirs is not None and theirs.opinions else [],
            )
        return pairs.coverage

    def _count_by_position(self) -> Coverage:
        """A first pass checks that the sides belong together, and learns what is in scope."""
        predicted, gold = self._units
        pairs = Pairs(_numbered(predicted), _numbered(gold), self._names, self._settings.ignore_ids)
        in_scope = bytearray()
        for ours, _ in pairs:
            if ours is not None:
                in_scope += bytes(max(0, ours.number + 1 - len(in_scope)))
                in_scope[ours.number] = True
        flat = chain.from_iterable(map(self._predicted.items, compress(predicted, in_scope)))
        for unit in gold:
            if not unit.out_of_scope:
                items = self._gold.items(unit)
                self._tally.add_in_order(list(islice(flat, len(items))), items)
        for item in flat:
            self._tally.add([item], [])
        return pairs.coverage

    def _result(self, coverage: Coverage) -> Score:
        ours, theirs, tally, settings = self._predicted, self._gold, self._tally, self._settings
        exact, partial, predicted, gold = tally.totals
        counts = Counts.of(exact + partial / 2, predicted, gold)
        is_accuracy = settings.metric == "polarity"
        return Score(
            metric=settings.metric,
            **asdict(counts),
            accuracy=counts.recall if is_accuracy else None,
            exact=exact,
            partial=partial,
            interval=interval("accuracy" if is_accuracy else "f1", tally.shares, settings),
            errors=tally.errors,
            by_category=tally.breakdown(0, ours.categories.spellings | theirs.categories.spellings),
            by_polarity=tally.breakdown(1, ours.polarities.spellings | theirs.polarities.spellings),
            level=self._level,
            sentences=coverage,
            lost=BySide(ours.lost, theirs.lost),
            skipped=BySide(ours.skipped, theirs.skipped),
            bad_offsets=BySide(ours.bad_offsets, theirs.bad_offsets),
            notes=list(self._notes(coverage, predicted, gold)),
            signature=settings.signature,
        )

    def _notes(self, coverage: Coverage, predicted: int, gold: int) -> Iterator[str]:
        settings = self._settings
        yield from checks.coverage_notes(coverage, self._names, settings)
        for side, units in zip((self._predicted, self._gold), self._units, strict=True):
            yield from checks.side_notes(side, settings, units.other_level_opinions)
        yield from checks.mismatch_notes(self._predicted, self._gold)
        if hedged := self._tally.hedged:
            yield f"Counted as wrong: {counted(hedged, 'opinion')} given several polarities."
        if settings.pairing == "position" and predicted != gold:
            yield (
                f"The lists differ in length ({predicted:,} and {gold:,}). By position, one "
                "opinion too many or too few shifts all that follow it."
            )
