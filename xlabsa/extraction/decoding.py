"""Reads opinions and ratings off the head's scores. Validation and prediction both use it."""

from collections.abc import Sequence

import numpy as np
import regex
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from xlabsa.corpus import Opinion, Review, Sentence, Span
from xlabsa.extraction.labels import BEGIN, INSIDE, RATING_COLUMN, TAG_COLUMNS, Labels, Scope
from xlabsa.extraction.passages import Passage

Scores = NDArray[np.float32]

_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\ufe0f")
_NEVER = -1e4


class Reading(Struct, frozen=True):
    """The head's scores for a passage, a row a word."""

    passage: Passage
    scores: Scores


class Thresholds(Struct, frozen=True):
    """The probability that a term, a term's further category, or another opinion must reach."""

    term: float = 0.4
    category: float = 0.5
    implicit: float = 0.3
    review: float = 0.4


class Decoder(Struct, frozen=True):
    labels: Labels
    thresholds: Thresholds = Thresholds()

    def label(self, review: Review, readings: Sequence[Reading]) -> Review:
        """The review with predicted labels in place of any that it had."""
        sentences = tuple(
            replace(sentence, opinions=self._sentence_opinions(sentence.text, reading))
            for sentence, reading in zip(review.sentences, readings, strict=True)
        )
        pooled = _mean(readings)
        opinions = tuple(self._opinions("review", pooled, self.thresholds.review))
        return replace(review, sentences=sentences, opinions=opinions, rating=self._rating(pooled))

    def label_polarity(self, review: Review, readings: Sequence[Reading]) -> Review:
        """The review's own opinions, each with a predicted polarity, and a predicted rating."""
        sentences = tuple(map(self._with_polarities, review.sentences, readings))
        pooled = _mean(readings)
        opinions = tuple(self._with_polarity(one, "review", pooled) for one in review.opinions)
        return replace(review, sentences=sentences, opinions=opinions, rating=self._rating(pooled))

    def _rating(self, pooled: Scores | None) -> float | None:
        if self.labels.rating is None:
            return None
        return self.labels.rating.rating(0.0 if pooled is None else float(pooled[RATING_COLUMN]))

    def _sentence_opinions(self, text: str, reading: Reading) -> tuple[Opinion, ...]:
        opinions: list[Opinion] = []
        words, scores = reading.passage.words, reading.scores
        if "term" in self.labels.scopes:
            for start, stop, confidence in find_terms(_tags(text, reading), self.thresholds.term):
                span = Span(words[start].start, words[stop - 1].end)
                opinions += [
                    replace(opinion.placed_at(span, text), confidence=round(confidence, 3))
                    for opinion in self._opinions(
                        "term", scores[start:stop].mean(axis=0), self.thresholds.category
                    )
                ]
        return (*opinions, *self._opinions("implicit", _mean([reading]), self.thresholds.implicit))

    def _opinions(self, scope: Scope, pooled: Scores | None, threshold: float) -> list[Opinion]:
        if pooled is None or scope not in self.labels.scopes:
            return []
        presence, polarity, _ = self.labels.read(scope, pooled)
        probabilities = np.exp(-np.logaddexp(0, -presence))
        chosen = probabilities >= threshold
        chosen[presence.argmax()] |= scope == "term"
        return [
            Opinion(
                category=self.labels.categories[index],
                polarity=self.labels.polarities[polarity[index].argmax()],
                confidence=round(float(probabilities[index]), 3),
            )
            for index in np.flatnonzero(chosen)
        ]

    def _with_polarities(self, sentence: Sentence, reading: Reading) -> Sentence:
        opinions = []
        for opinion in sentence.opinions:
            if words := reading.passage.words_of(opinion, sentence.text):
                pooled = reading.scores[words.start : words.stop].mean(axis=0)
                opinions.append(self._with_polarity(opinion, "term", pooled))
            else:
                opinions.append(self._with_polarity(opinion, "implicit", _mean([reading])))
        return replace(sentence, opinions=tuple(opinions))

    def _with_polarity(self, opinion: Opinion, scope: Scope, pooled: Scores | None) -> Opinion:
        """A scope that was never trained is read from the first one that was."""
        labels = self.labels
        if pooled is None:
            return replace(opinion, polarity=None)
        scope = scope if scope in labels.scopes else labels.scopes[0]
        _, by_category, scores = labels.read(scope, pooled)
        if opinion.category in labels.categories:
            scores = by_category[labels.categories.index(opinion.category)]
        return replace(opinion, polarity=labels.polarities[scores.argmax()])


def find_terms(tag_scores: Scores, threshold: float) -> list[tuple[int, int, float]]:
    """Runs of words as (start, stop, probability), in order. The likelier of two overlapping wins.

    A term is a begin tag, any number of inside tags, and then anything but an inside tag.
    """
    odds = np.exp(tag_scores - tag_scores.max(axis=1, keepdims=True))
    probabilities = odds / odds.sum(axis=1, keepdims=True)
    inside = [*probabilities[:, INSIDE].tolist(), 0.0]
    candidates = []
    for start in np.flatnonzero(probabilities[:, BEGIN] >= threshold).tolist():
        so_far, stop = float(probabilities[start, BEGIN]), start + 1
        while so_far >= threshold:
            if (probability := so_far * (1 - inside[stop])) >= threshold:
                candidates.append((start, stop, probability))
            so_far *= inside[stop]
            stop += 1
    terms, taken = [], set[int]()
    for start, stop, probability in sorted(candidates, key=lambda candidate: -candidate[2]):
        if taken.isdisjoint(range(start, stop)):
            taken.update(range(start, stop))
            terms.append((start, stop, probability))
    return sorted(terms)


def _tags(text: str, reading: Reading) -> Scores:
    """An emoji is no part of a term. Training data seldom has enough of them to teach that."""
    scores = reading.scores[:, TAG_COLUMNS].copy()
    if _EMOJI.search(text):
        emoji = [
            at for at, word in enumerate(reading.passage.words) if _EMOJI.search(word.of(text))
        ]
        scores[emoji, BEGIN] = scores[emoji, INSIDE] = _NEVER
    return scores


def _mean(readings: Sequence[Reading]) -> Scores | None:
    scores = [reading.scores for reading in readings if len(reading.scores)]
    return np.concatenate(scores).mean(axis=0) if scores else None
