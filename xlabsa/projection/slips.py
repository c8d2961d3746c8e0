"""Finds where supplied translations have slipped against their sentences.

One merged and one split line keep the count, and misplace every label between them. Projection has
already judged the pairs that have spans, so the encoder sees only the neighbours of doubtful lines.
"""

import math
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product

from msgspec import Struct

from xlabsa.outcomes import SUSPECT_BELOW, SentenceOutcome
from xlabsa.projection.types import Pair

Matcher = Callable[[Sequence[Pair]], Sequence[float | None]]

_BLOCK_LINES = 4096
_OVERLAP_LINES = 16
_DOUBTFUL = 0.5
_CONVINCING = 0.9
_ODD_LENGTH_RATIO = math.log(1.5)
_SHIFTS = (1, -1, 2, -2, 3, -3)
_LONGEST_FOLLOWED = 12
_PAIRS_AT_ONCE = 48


class Slip(Struct, frozen=True):
    """`line` counts from 1. It translates the sentence `shift` places on, if that is known."""

    line: int
    outcome: SentenceOutcome
    shift: int | None


def first_slip(outcomes: Iterable[SentenceOutcome], matcher: Matcher) -> Slip | None:
    """Reads on only until it finds one. Blank lines neither start nor end a run."""
    lines = (
        (line, each)
        for line, each in enumerate(outcomes, start=1)
        if each.source.strip() and each.translation.strip()
    )
    block: list[tuple[int, SentenceOutcome]] = []
    while fresh := list(islice(lines, _BLOCK_LINES)):
        block = block[-_OVERLAP_LINES:] + fresh
        if found := _Block([each for _, each in block], matcher).first_run():
            at, shift = found
            return Slip(*block[at], shift)
    return None


class _Block:
    def __init__(self, outcomes: Sequence[SentenceOutcome], matcher: Matcher) -> None:
        self._outcomes = outcomes
        self._matcher = matcher
        self._matches = {
            (at, at): each.match for at, each in enumerate(outcomes) if each.match is not None
        }

    def first_run(self) -> tuple[int, int | None] | None:
        suspects = list(self._suspects())
        self._judge((at, at) for at in suspects)
        doubtful = [at for at in suspects if self._match(at, at) < _DOUBTFUL]
        self._judge((at + step, at + step) for at, step in product(doubtful, (-1, 1)))
        for at in doubtful:
            run = [*reversed(self._doubtful_from(at - 1, -1)), *self._doubtful_from(at, 1)]
            if len(run) < 2:
                continue
            shift = self._shift(run)
            if shift or sum(self._match(line, line) < SUSPECT_BELOW for line in run) >= 3:
                return self._start(run[0], shift), shift
        return None

    def _suspects(self) -> Iterator[int]:
        """Lines judged doubtful, and unjudged ones whose length is odd along with a neighbour's."""
        ratios = [
            math.log((len(each.translation) + 10) / (len(each.source) + 10))
            for each in self._outcomes
        ]
        usual = statistics.median(ratios)
        odd = [False, *(abs(ratio - usual) > _ODD_LENGTH_RATIO for ratio in ratios), False]
        for at, each in enumerate(self._outcomes):
            if each.match is None:
                if odd[at + 1] and (odd[at] or odd[at + 2]):
                    yield at
            elif each.match < _DOUBTFUL:
                yield at

    def _doubtful_from(self, at: int, step: int) -> list[int]:
        run: list[int] = []
        while (step < 0 or len(run) < _LONGEST_FOLLOWED) and self._match(at, at) < _DOUBTFUL:
            run.append(at)
            at += step
        return run

    def _shift(self, run: Sequence[int]) -> int | None:
        """The distance at which the run's lines find their sentences, if two of them do."""
        lines = run[:_LONGEST_FOLLOWED]
        self._judge((line + shift, line) for shift, line in product(_SHIFTS, lines))
        found = {
            shift: [line for line in lines if self._match(line + shift, line, 0) > _CONVINCING]
            for shift in _SHIFTS
        }
        if len({line for each in found.values() for line in each}) < 2:
            return None
        return max(_SHIFTS, key=lambda shift: (len(found[shift]), lines[0] in found[shift]))

    def _start(self, at: int, shift: int | None) -> int:
        """Neighbouring sentences can be alike, so the slip may begin before the doubt does."""
        while shift and self._match(at - 1 + shift, at - 1, 0) > self._match(at - 1, at - 1):
            at -= 1
        return at

    def _match(self, source: int, translation: int, otherwise: float = 1) -> float:
        self._judge([(source, translation)])
        return self._matches.get((source, translation), otherwise)

    def _judge(self, wanted: Iterable[tuple[int, int]]) -> None:
        lines = self._outcomes
        missing = [
            key
            for key in dict.fromkeys(wanted)
            if key not in self._matches and min(key) >= 0 and max(key) < len(lines)
        ]
        for start in range(0, len(missing), _PAIRS_AT_ONCE):
            keys = missing[start : start + _PAIRS_AT_ONCE]
            matches = self._matcher([Pair(lines[i].source, lines[j].translation) for i, j in keys])
            judged = zip(keys, matches, strict=True)
            self._matches.update((key, match) for key, match in judged if match is not None)
