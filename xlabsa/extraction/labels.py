"""What an extractor has learnt to say, and which column of its head says it.

The head is one linear layer over word vectors. Its columns are the three tags, the rating, and a
block for each scope. A block is read from the mean over a term, a sentence or a review, and holds
a presence score for each category, polarity scores for each category, and shared polarity scores.
"""

from collections.abc import Sequence
from statistics import fmean, pstdev
from typing import Any, Literal, Self

from msgspec import Struct

from xlabsa.corpus import Opinion, Review, sentences_of

Scope = Literal["term", "implicit", "review"]
SCOPES: tuple[Scope, ...] = ("term", "implicit", "review")

OUTSIDE, BEGIN, INSIDE = range(3)
TAG_COLUMNS = slice(0, 3)
RATING_COLUMN = 3
_FIRST_BLOCK = 4


class RatingScale(Struct, frozen=True):
    lowest: float
    highest: float
    mean: float
    spread: float

    @classmethod
    def of(cls, ratings: Sequence[float]) -> Self:
        return cls(min(ratings), max(ratings), fmean(ratings), pstdev(ratings) or 1.0)

    def standardised(self, rating: float) -> float:
        return (rating - self.mean) / self.spread

    def rating(self, standardised: float) -> float:
        return round(min(max(self.mean + standardised * self.spread, self.lowest), self.highest), 2)


class Labels(Struct, frozen=True):
    """`categories` and `polarities` are `(None,)` where the training data has none."""

    scopes: tuple[Scope, ...]
    categories: tuple[str | None, ...] = (None,)
    polarities: tuple[str | None, ...] = (None,)
    rating: RatingScale | None = None

    @classmethod
    def of(cls, reviews: Sequence[Review]) -> Self:
        opinions = [opinion for _, opinion in _scoped_opinions(reviews)]
        ratings = [review.rating for review in reviews if review.rating is not None]
        return cls(
            scopes_of(reviews),
            tuple(sorted({one.category for one in opinions if one.category})) or (None,),
            tuple(sorted({one.polarity for one in opinions if one.polarity})) or (None,),
            RatingScale.of(ratings) if ratings else None,
        )

    def names(self) -> list[str]:
        learnt = {
            "terms": "term" in self.scopes,
            "opinions with no term": "implicit" in self.scopes,
            "opinions on whole reviews": "review" in self.scopes,
            f"categories ({len(self.categories)})": any(self.categories),
            f"polarities ({len(self.polarities)})": any(self.polarities),
            "review scores": self.rating,
        }
        return [name for name, is_learnt in learnt.items() if is_learnt]

    @property
    def width(self) -> int:
        return _FIRST_BLOCK + len(self.scopes) * self._block_width

    @property
    def _block_width(self) -> int:
        return len(self.categories) + (len(self.categories) + 1) * len(self.polarities)

    def presence_columns(self, scope: Scope) -> slice:
        start = _FIRST_BLOCK + self.scopes.index(scope) * self._block_width
        return slice(start, start + len(self.categories))

    def read(self, scope: Scope, pooled: Any) -> tuple[Any, Any, Any]:
        """A scope's scores: presence by category, polarity by category, polarity of any category.

        Takes a row of an array or of a tensor.
        """
        presence = self.presence_columns(scope)
        polarity = pooled[presence.stop : presence.start + self._block_width]
        polarity = polarity.reshape(-1, len(self.polarities))
        return pooled[presence], polarity[:-1] + polarity[-1], polarity[-1]


def scopes_of(reviews: Sequence[Review]) -> tuple[Scope, ...]:
    found = {scope for scope, _ in _scoped_opinions(reviews)}
    return tuple(scope for scope in SCOPES if scope in found)


def _scoped_opinions(reviews: Sequence[Review]) -> list[tuple[Scope, Opinion]]:
    scoped: list[tuple[Scope, Opinion]] = [
        ("implicit" if opinion.is_implicit else "term", opinion)
        for sentence in sentences_of(reviews)
        for opinion in sentence.opinions
        if opinion.is_implicit or opinion.is_anchored_in(sentence.text)
    ]
    scoped += [("review", opinion) for review in reviews for opinion in review.opinions]
    return scoped
