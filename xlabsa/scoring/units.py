"""The units that are paired and resampled: sentences, or whole reviews."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from msgspec import Struct

from xlabsa.corpus import Opinion, Review, Sentence
from xlabsa.errors import InputError
from xlabsa.scoring.settings import Level

Corpus = Iterable[Review | Sentence]

_LOOK_AHEAD = 1000


class WholeReview(Struct, frozen=True, gc=False):
    text: str
    opinions: tuple[Opinion, ...]
    id: str | None
    out_of_scope: bool
    rating: float | None


Unit = Sentence | WholeReview


class Units:
    """A corpus at one level, with a count of the opinions that the last pass saw at the other."""

    def __init__(self, corpus: Corpus, level: Level) -> None:
        self._corpus = corpus
        self._level = level
        self.other_level_opinions = 0

    def __iter__(self) -> Iterator[Unit]:
        self.other_level_opinions = 0
        return self._sentences() if self._level == "sentence" else self.reviews()

    def _sentences(self) -> Iterator[Sentence]:
        for entry in self._corpus:
            if type(entry) is Review:
                if entry.opinions:
                    self.other_level_opinions += len(entry.opinions)
                yield from entry.sentences
            else:
                yield _checked(entry)

    def reviews(self) -> Iterator[WholeReview]:
        for entry in self._corpus:
            review = entry if isinstance(entry, Review) else Review((_checked(entry),))
            sentences = review.sentences
            if len(sentences) == 1:
                text, out_of_scope = sentences[0].text, sentences[0].out_of_scope
            else:
                text = " ".join(sentence.text for sentence in sentences)
                out_of_scope = bool(sentences) and all(s.out_of_scope for s in sentences)
            for sentence in sentences:
                self.other_level_opinions += len(sentence.opinions)
            # Every format with ids has them on sentences; not every one has them on reviews.
            id_ = (sentences[0].id if sentences else None) or review.id
            yield WholeReview(text, review.opinions, id_, out_of_scope, review.rating)


def detect_level(gold: Corpus) -> tuple[Level, Corpus]:
    """The level of the gold's first labels, and the gold with nothing consumed."""
    entries = iter(gold)
    seen = []
    level: Level = "sentence"
    for entry in islice(entries, _LOOK_AHEAD):
        seen.append(entry)
        if not isinstance(entry, Review) or any(s.opinions for s in entry.sentences):
            level = "sentence"
            break
        if entry.opinions:
            level = "review"
    return level, chain(seen, entries)


def _checked(entry: object) -> Sentence:
    if not isinstance(entry, Sentence):
        raise InputError(
            f"score() takes reviews or sentences, and got {type(entry).__name__}. "
            "For files, call score_files()."
        )
    return entry
