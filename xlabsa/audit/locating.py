"""Weighing the places where a sentence's wrong spans may belong.

A place is as likely as its likeness to the target, times the chance of the shift that would have
moved it to the stated offsets. That chance comes from the file and from the neighbouring spans.
"""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import NamedTuple

from xlabsa.audit.countings import CODE_POINTS, Ruler, Shift
from xlabsa.audit.matching import CLOSE, Match, literal_matches
from xlabsa.audit.pattern import OffsetPattern, closeness
from xlabsa.audit.spelling import near_matches
from xlabsa.corpus import Sentence, Span
from xlabsa.text.casing import lowered

# A sentence's claims share this much searching, so that a long review costs linear time.
_SEARCH_CHARACTERS = 40_000
_LEAST_REACH = 400
_MOST_FAR_SEARCHES = 200
_MOST_FAR_MATCHES = 100
_MOST_PLACES = 12
_NEIGHBOURS = 3

# The shifts of a span's neighbours, by counting and offset, each with its probability.
Votes = dict[tuple[str, int], float]


class Claim(NamedTuple):
    """A target, and the offsets stated for it. Opinions that share both share their repair."""

    target: str
    stated: Span | None


class Place(NamedTuple):
    """`shift` is the likeliest way from here to the stated span, and `chance` is how likely."""

    match: Match
    shifts: list[Shift]
    shift: Shift | None
    chance: float
    is_shared: bool = False

    @property
    def weight(self) -> float:
        return self.match.fit * self.chance


def locate(sentence: Sentence, pattern: OffsetPattern) -> dict[Claim, list[Place]]:
    """The possible places of each of a sentence's claims, best first."""
    claims = {
        Claim(opinion.target, opinion.span): opinion.is_anchored_in(sentence.text)
        for opinion in sentence.opinions
        if opinion.target is not None
    }
    right = {claim for claim, is_right in claims.items() if is_right}
    return _Locator(sentence.text, pattern).locate(claims, right)


class _Locator:
    def __init__(self, text: str, pattern: OffsetPattern) -> None:
        self._text = text
        self._pattern = pattern
        self._ruler = Ruler(text)
        self._folded = lowered(text)
        self._drift = 0
        self._far_searches = _MOST_FAR_SEARCHES

    def locate(self, claims: Iterable[Claim], right: set[Claim]) -> dict[Claim, list[Place]]:
        ordered = sorted(claims, key=lambda claim: (claim.stated or Span(-1, -1), claim.target))
        reach = max(_LEAST_REACH, _SEARCH_CHARACTERS // len(ordered))
        places = [self._places(claim, reach, claim in right) for claim in ordered]
        if len(ordered) > 1:
            places = self._after_votes(ordered, places, voting=_MOST_PLACES)
        if len(ordered) > 2 * _NEIGHBOURS:
            # Among many spans, some fit a counting by chance. They have now been outvoted, so in
            # a second round each votes for its best place alone.
            places = self._after_votes(ordered, places, voting=1)
        located = dict(zip(ordered, places, strict=True))
        if held := {claim.stated for claim in right}:
            for claim in located.keys() - right:
                located[claim] = _best_first(_yielding(place, held) for place in located[claim])
        return located

    def _after_votes(
        self, claims: list[Claim], places: list[list[Place]], voting: int
    ) -> list[list[Place]]:
        votes = [_votes(found[:voting]) for found in places]
        weighed = []
        for index, claim in enumerate(claims):
            around = range(max(index - _NEIGHBOURS, 0), min(index + _NEIGHBOURS + 1, len(votes)))
            others = [votes[at] for at in around if votes[at] and claims[at].stated != claim.stated]
            weighed.append(_best_first(self._reweighed(place, others) for place in places[index]))
        return weighed

    def _places(self, claim: Claim, reach: int, is_right: bool) -> list[Place]:
        windows = self._windows(claim.stated, reach)
        places = [self._place(claim, match) for match in self._literal(claim, windows)]
        if not is_right and all(place.weight < CLOSE for place in places):
            places += [
                self._place(claim, match)
                for window in windows
                for match in near_matches(self._text, claim.target, window, self._pattern.words)
                if _adds_to(match, places)
            ]
        places = _best_first(places)
        if places and claim.stated and not places[0].match.floor:
            self._drift = claim.stated.start - places[0].match.span.start
        return places[:_MOST_PLACES]

    def _literal(self, claim: Claim, windows: list[Span]) -> Iterable[Match]:
        search = partial(literal_matches, self._text, self._folded, claim.target)
        matches = [match for window in windows for match in search(window)]
        whole = Span(0, len(self._text))
        if not matches and windows != [whole] and (self._far_searches or not windows):
            self._far_searches -= bool(windows)
            matches = list(islice(search(whole), _MOST_FAR_MATCHES))
        return {match.span: match for match in matches}.values()

    def _windows(self, stated: Span | None, reach: int) -> list[Span]:
        size = len(self._text)
        if size <= 2 * reach:
            return [Span(0, size)]
        if stated is None:
            return []
        windows: list[Span] = []
        length = min(max(stated.end - stated.start, 0), reach)
        for centre in sorted({*self._ruler.whereabouts(stated.start), stated.start - self._drift}):
            centre = min(max(centre, 0), size)
            start, end = max(centre - reach, 0), min(centre + length + reach, size)
            if windows and start <= windows[-1].end:
                start = windows.pop().start
            windows.append(Span(start, end))
        return windows

    def _place(self, claim: Claim, match: Match) -> Place:
        if claim.stated is None or claim.stated == Span(0, 0):
            # With no position to go by, a match must convince by its likeness alone.
            return Place(match, [], None, CLOSE / 2)
        piece = claim.target if match.likeness == "spelling" else match.span.of(self._text)
        shifts = self._ruler.shifts(claim.stated, match.span.start, piece)
        chances = list(map(self._pattern.chance_of, shifts))
        chance = max(chances)
        return Place(match, shifts, shifts[chances.index(chance)], chance)

    def _reweighed(self, place: Place, others: list[Votes]) -> Place:
        if not others or not place.shifts:
            return place
        support = {
            shift: sum(votes.get(shift[:2], 0.0) for votes in others) / len(others)
            for shift in place.shifts
        }
        # The more wrong neighbours speak, the less is left to what holds in general.
        wrong = max(sum(votes.get((CODE_POINTS, 0), 0) < 0.5 for votes in others), 1)
        chances = {
            shift: self._pattern.chance_of(shift) / wrong**2 + share * _credit(shift)
            for shift, share in support.items()
        }
        shift = max(chances, key=chances.__getitem__)
        # An edit between two spans leaves their shifts close, though not equal.
        drift = sum(
            share * closeness(place.shifts[0].offset - offset)
            for votes in others
            for (counting, offset), share in votes.items()
            if counting == CODE_POINTS
        )
        chance = chances[shift] + 0.3 * drift / len(others)
        return Place(place.match, place.shifts, shift, chance, support[shift] >= 0.15)


def _best_first(places: Iterable[Place]) -> list[Place]:
    return sorted(places, key=lambda place: -place.weight)


def _credit(shift: Shift) -> float:
    """Two faults at once are rarer than one, however well they agree with a neighbour."""
    is_compound = shift.counting != CODE_POINTS and shift.offset != 0
    return (0.2 if is_compound else 1.0) * (1.0 if shift.stretch in (0, -1) else 0.1)


def _votes(places: list[Place]) -> Votes:
    votes: Votes = {}
    total = sum(place.weight for place in places)
    for place in places:
        # Every counting agrees with a right span that it does not move, which says nothing.
        is_unmoved = place.shifts and place.shifts[0][1:] == (0, 0)
        for shift in place.shifts[:1] if is_unmoved else place.shifts:
            votes[shift[:2]] = votes.get(shift[:2], 0.0) + place.weight / total
    return votes


def _adds_to(match: Match, literal: list[Place]) -> bool:
    return not any(match.span.overlaps(place.match.span) for place in literal)


def _yielding(place: Place, held: set[Span | None]) -> Place:
    """A mention that a right span already holds is less likely to be meant by a wrong one."""
    if place.match.span not in held:
        return place
    return place._replace(match=place.match._replace(fit=place.match.fit * 0.3))
