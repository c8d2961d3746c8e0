"""What the clear cases in a file say about how its offsets went wrong."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from xlabsa.audit.countings import CODE_POINTS, Ruler, Shift
from xlabsa.audit.matching import is_inside_word
from xlabsa.audit.spelling import words_of
from xlabsa.corpus import Opinion, Sentence

# Enough to learn from. The limits keep a survey's time and memory flat on a file of any size.
_MOST_SPANS = 10_000
_MOST_CHARACTERS = 1_000_000

# What is expected of any file weighs as much as this many of its own spans.
_PRIOR_SPANS = 5


def closeness(distance: int) -> float:
    """The chance of a shift of this size, with nothing else known."""
    return 1 / (2 + abs(distance)) ** 2


def _band(offset: int) -> int:
    return offset.bit_length() if offset > 0 else -offset.bit_length()


class OffsetPattern(Struct, frozen=True):
    """Tallies over the wrong spans whose target stands just once in its text.

    `shifts` counts every shift that would explain one. `bands` counts, by sign and power of two,
    the offsets that no counting explains. `words` is a sample of the file's vocabulary.
    """

    spans: int = 0
    shifts: dict[Shift, int] = {}
    bands: dict[int, int] = {}
    words: frozenset[str] = frozenset()

    def chance_of(self, shift: Shift) -> float:
        counting, offset, stretch = shift
        if offset == 0:
            prior = 0.5 if counting == CODE_POINTS else 0.3
        else:
            prior = self._density(offset) * (1 if counting == CODE_POINTS else 0.02)
        prior *= 1 if stretch == 0 else 0.5 if stretch == -1 else 0.1
        # One sighting may be chance, or the very span in question.
        seen = max(self.shifts.get(shift, 0) - 1, 0)
        return 0.5 * prior + 0.5 * (seen + _PRIOR_SPANS * prior) / (self.spans + _PRIOR_SPANS)

    def is_common(self, shift: Shift) -> bool:
        return self.shifts.get(shift, 0) >= max(2, 0.02 * self.spans)

    def _density(self, offset: int) -> float:
        band = _band(offset)
        seen = self.bands.get(band, 0) / (1 << (abs(band) - 1))
        return (seen + _PRIOR_SPANS * closeness(offset)) / (self.bands.get(0, 0) + _PRIOR_SPANS)


class Survey:
    """Builds an `OffsetPattern` from sentences shown one at a time."""

    def __init__(self) -> None:
        self._spans = 0
        self._shifts: Counter[Shift] = Counter()
        self._bands: Counter[int] = Counter()
        self._texts: list[str] = []
        self._characters = 0
        self._needs_words = False

    def add(self, sentence: Sentence) -> None:
        text = sentence.text
        if self._characters < _MOST_CHARACTERS:
            self._texts.append(text[:_MOST_CHARACTERS])
            self._characters += len(text) + 1
        ruler = None
        for opinion in sentence.opinions:
            if opinion.target is not None and not opinion.is_anchored_in(text):
                self._needs_words = self._needs_words or opinion.target not in text[:_LONG_TEXT]
                if self._spans < _MOST_SPANS and (start := _only_place(text, opinion)) >= 0:
                    ruler = ruler or Ruler(text)
                    assert opinion.span is not None
                    self._tally(ruler.shifts(opinion.span, start, opinion.target))

    def pattern(self) -> OffsetPattern:
        words = words_of(" ".join(set(" ".join(self._texts).split()))) if self._needs_words else ()
        return OffsetPattern(self._spans, dict(self._shifts), dict(self._bands), frozenset(words))

    def _tally(self, shifts: list[Shift]) -> None:
        self._spans += 1
        self._shifts.update(shifts)
        if all(shift.offset for shift in shifts):
            # Band 0 holds no offset, so it keeps the total.
            self._bands.update((0, _band(shifts[0].offset)))


_LONG_TEXT = 20_000


def _only_place(text: str, opinion: Opinion) -> int:
    target = opinion.target
    if not target or opinion.span is None or len(text) > _LONG_TEXT or text.count(target) != 1:
        return -1
    start = text.find(target)
    return -1 if is_inside_word(text, start) else start


def survey(sentences: Iterable[Sentence]) -> OffsetPattern:
    """Learns, in one pass over all of a file's sentences, how its offsets are shifted."""
    tally = Survey()
    for sentence in sentences:
        tally.add(sentence)
    return tally.pattern()
