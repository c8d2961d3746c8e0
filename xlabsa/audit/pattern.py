"""What the clear cases in a file say about how its offsets went wrong."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from xlabsa.audit.countings import CODE_POINTS, Ruler, Shift
from xlabsa.audit.matching import Match, is_inside_word, literal_matches
from xlabsa.audit.spelling import near_matches, words_of
from xlabsa.corpus import Sentence, Span
from xlabsa.text.casing import lowered

# Enough to learn from. The limits keep a survey's time and memory flat on a file of any size.
_MOST_SPANS = 10_000
_SAMPLE_CHARACTERS = 1_000_000
_LONGEST_TEXT = 5_000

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
    the offsets that no counting explains. The rest describes the file's opening: the share of its
    targets that are nowhere in their text, and its vocabulary.
    """

    spans: int = 0
    shifts: dict[Shift, int] = {}
    bands: dict[int, int] = {}
    unexplained: int = 0
    absent_share: float = 0.0
    words: frozenset[str] = frozenset()

    def chance_of(self, shift: Shift) -> float:
        counting, offset, stretch = shift
        if offset == 0:
            prior = 1.0 if counting == CODE_POINTS else 0.8
        else:
            prior = self._density(offset) * (1 if counting == CODE_POINTS else 0.02)
        prior *= 1 if stretch == 0 else 0.5 if stretch == -1 else 0.1
        # One sighting may be chance, or the very span in question.
        seen = max(self.shifts.get(shift, 0) - 1, 0)
        return 0.2 * prior + 0.8 * (seen + _PRIOR_SPANS * prior) / (self.spans + _PRIOR_SPANS)

    def is_common(self, shift: Shift) -> bool:
        return self.shifts.get(shift, 0) >= max(2, 0.02 * self.spans)

    def believes(self, match: Match, chance: float) -> bool:
        """Where many targets are gone, a distant mention is likely to be another one. Where most
        are, they are in another language, and a near spelling means nothing."""
        if match.likeness == "spelling" and self.absent_share > 0.5:
            return False
        return chance >= max(match.floor, 0.03 * self.absent_share**2)

    def _density(self, offset: int) -> float:
        band = _band(offset)
        seen = self.bands.get(band, 0) / (1 << (abs(band) - 1))
        return (seen + _PRIOR_SPANS * closeness(offset)) / (self.unexplained + _PRIOR_SPANS)


class Survey:
    """Builds an `OffsetPattern` from sentences shown one at a time.

    Once `is_sampling` is false, it learns nothing from a sentence whose spans are right.
    """

    def __init__(self) -> None:
        self.is_sampling = True
        self._spans = 0
        self._shifts: Counter[Shift] = Counter()
        self._bands: Counter[int] = Counter()
        self._texts: list[str] = []
        self._characters = 0
        self._sample: Counter[str] = Counter()

    def add(self, sentence: Sentence) -> None:
        text = sentence.text
        if len(text) > _LONGEST_TEXT or not (self.is_sampling or self._spans < _MOST_SPANS):
            return
        ruler = None
        for opinion in sentence.opinions:
            if not (target := opinion.target):
                continue
            is_right = opinion.is_anchored_in(text)
            if self.is_sampling:
                self._sample["right" if is_right else _presence(target, text)] += 1
            if not is_right and opinion.span and (start := _only_place(target, text)) >= 0:
                ruler = ruler or Ruler(text)
                self._tally(ruler.shifts(opinion.span, start, target))
        if self.is_sampling:
            self._texts.append(text)
            self._characters += len(text) + 1
            self.is_sampling = self._characters < _SAMPLE_CHARACTERS

    @property
    def wrong_share(self) -> float:
        return self._share("present") + self._share("absent")

    def _share(self, kind: str) -> float:
        return self._sample[kind] / (self._sample.total() + _PRIOR_SPANS)

    def pattern(self) -> OffsetPattern:
        texts = self._texts if self.wrong_share or not self.is_sampling else []
        return OffsetPattern(
            spans=self._spans,
            shifts=dict(self._shifts),
            bands=dict(self._bands),
            unexplained=self._bands.total(),
            absent_share=self._share("absent"),
            words=frozenset(words_of(" ".join(set(" ".join(texts).split())))),
        )

    def _tally(self, shifts: list[Shift]) -> None:
        self._spans += 1
        self._shifts.update(shifts)
        if all(shift.offset for shift in shifts):
            self._bands[_band(shifts[0].offset)] += 1


def _presence(target: str, text: str) -> str:
    whole = Span(0, len(text))
    is_present = (
        target in text
        or any(literal_matches(text, lowered(text), target, whole))
        or any(near_matches(text, target, whole, ()))
    )
    return "present" if is_present else "absent"


def _only_place(target: str, text: str) -> int:
    folded, needle = lowered(text), lowered(target)
    start = folded.find(needle)
    return start if start == folded.rfind(needle) and not is_inside_word(text, start) else -1


def survey(sentences: Iterable[Sentence]) -> OffsetPattern:
    """Learns, in one pass over all of a file's sentences, how its offsets are shifted."""
    tally = Survey()
    for sentence in sentences:
        tally.add(sentence)
    return tally.pattern()
