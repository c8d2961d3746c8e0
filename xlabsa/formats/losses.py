"""Counting what a format cannot hold, a batch of reviews at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from operator import attrgetter

from xlabsa.corpus import Opinion, Review
from xlabsa.formats.layout import unpack

_BATCH_CHARACTERS = 1 << 15
_SENTENCE_OVERHEAD = 40


class Loss(StrEnum):
    REVIEWS = "review ids and groupings"
    EMPTY_REVIEWS = "reviews with no sentence"
    RATINGS = "review scores"
    REVIEW_OPINIONS = "review-level opinions"
    SENTENCE_IDS = "sentence ids"
    OUT_OF_SCOPE = "out-of-scope marks"
    SENTENCES = "sentences with no usable aspect"
    BLANK_SENTENCES = "sentences with no words"
    OPINIONS = "opinions"
    IMPLICIT = "implicit opinions"
    UNPLACED = "unprojected opinions"
    UNANCHORED = "opinions whose offsets do not hold their target"
    OVERLAPPING = "opinions that overlap another"
    WORDLESS = "opinions whose target has no word or mark"
    PLACEHOLDER = "opinions in a text that holds $T$"
    WRONG_OFFSETS = "wrong offsets (their opinions are under `unprojected`)"
    NO_POLARITY = "opinions with no polarity"
    CATEGORIES = "categories"
    CATEGORY_LINKS = "links between a term and its category"
    POLARITIES = "polarities"
    REVIEW_EXTRAS = "unknown attributes or keys of reviews"
    SENTENCE_EXTRAS = "unknown attributes or keys of sentences"
    OPINION_EXTRAS = "unknown attributes or keys of opinions"
    MARKUP = "unknown XML elements and comments"
    ROOT = "the attributes of the XML root"
    SPACING = "original spacing of sentences"
    LINE_BREAKS = "line breaks inside a text (now spaces)"
    FORMULAS = "a text's leading = + - or @ unguarded (xlabsa reads past the ' that it put first)"
    CHARACTERS = "control characters (now U+FFFD)"


class Batch:
    """Reviews that are written together, with their sentences and those sentences' opinions."""

    def __init__(self, reviews: list[Review]) -> None:
        self.reviews = reviews
        self.sentences = [sentence for review in reviews for sentence in review.sentences]
        self.opinions = [opinion for sentence in self.sentences for opinion in sentence.opinions]


def batches_of(reviews: Iterable[Review]) -> Iterator[Batch]:
    held: list[Review] = []
    size = 0
    for review in reviews:
        held.append(review)
        size += _SENTENCE_OVERHEAD
        for sentence in review.sentences:
            size += len(sentence.text) + _SENTENCE_OVERHEAD
        if size >= _BATCH_CHARACTERS:
            yield Batch(held)
            held, size = [], 0
    if held:
        yield Batch(held)


def _count_set(items: Sequence[object], field: str) -> int:
    return len(items) - list(map(attrgetter(field), items)).count(None)


def _count_members(items: Sequence[object], field: str) -> int:
    return sum(map(len, filter(None, map(attrgetter(field), items))))


def _count_markup(batch: Batch) -> int:
    items = (*batch.reviews, *batch.sentences, *batch.opinions)
    layouts = Counter(filter(None, map(attrgetter("layout"), items)))
    return sum(unpack(layout).unknown_markup * count for layout, count in layouts.items())


_IN_BATCH: dict[Loss, Callable[[Batch], int]] = {
    Loss.REVIEWS: lambda batch: sum(
        [review.id is not None or len(review.sentences) > 1 for review in batch.reviews]
    ),
    Loss.EMPTY_REVIEWS: lambda batch: sum([not review.sentences for review in batch.reviews]),
    Loss.RATINGS: lambda batch: _count_set(batch.reviews, "rating"),
    Loss.REVIEW_OPINIONS: lambda batch: _count_members(batch.reviews, "opinions"),
    Loss.SENTENCE_IDS: lambda batch: _count_set(batch.sentences, "id"),
    Loss.OUT_OF_SCOPE: lambda batch: sum(map(attrgetter("out_of_scope"), batch.sentences)),
    Loss.OPINIONS: lambda batch: len(batch.opinions),
    Loss.REVIEW_EXTRAS: lambda batch: _count_members(batch.reviews, "extra"),
    Loss.SENTENCE_EXTRAS: lambda batch: _count_members(batch.sentences, "extra"),
    Loss.MARKUP: _count_markup,
}
# What every format loses that knows no reviews, and every one that holds only words and tags.
REVIEW_LEVEL = (Loss.REVIEWS, Loss.REVIEW_OPINIONS, Loss.REVIEW_EXTRAS, Loss.MARKUP)
ALL_BUT_TEXT = (
    *REVIEW_LEVEL,
    Loss.RATINGS,
    Loss.SENTENCE_IDS,
    Loss.OUT_OF_SCOPE,
    Loss.SENTENCE_EXTRAS,
)


class Tally:
    """What a writer hands back beside its bytes. `companions` are files by their extension."""

    def __init__(self) -> None:
        self.losses: Counter[Loss] = Counter()
        self.companions: dict[str, bytes] = {}
        self._is_first_batch = True

    def lose(self, batch: Batch, kinds: Iterable[Loss]) -> None:
        for kind in kinds:
            self.losses[kind] += _IN_BATCH[kind](batch)
            if kind is Loss.MARKUP and self._is_first_batch and batch.reviews:
                self._is_first_batch = False
                around = unpack(batch.reviews[0].layout).parents
                self.losses[Loss.ROOT] += any(parent.attributes for parent in around)

    def lose_details(self, written: Sequence[Opinion], *, categories: bool = True) -> None:
        """Counts what is lost of opinions that are themselves written."""
        self.losses[Loss.OPINION_EXTRAS] += _count_members(written, "extra")
        if categories:
            self.losses[Loss.CATEGORIES] += _count_set(written, "category")

    def anchored(self, opinions: Iterable[Opinion], text: str) -> list[Opinion]:
        """The opinions that are spans of the text. The others are counted as lost."""
        kept = []
        for opinion in opinions:
            if opinion.is_anchored_in(text):
                kept.append(opinion)
            elif opinion.unplaced:
                self.losses[Loss.UNPLACED] += 1
            else:
                self.losses[Loss.IMPLICIT if opinion.target is None else Loss.UNANCHORED] += 1
        return kept
