"""Turns labelled reviews into targets for the head.

An example teaches only what its file can tell. A file with no terms does not teach that there are
none, and neither does a sentence whose term was lost in projection.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from xlabsa.corpus import Opinion, Review, Sentence
from xlabsa.errors import InputError
from xlabsa.extraction.labels import BEGIN, INSIDE, OUTSIDE, Labels, Scope, scopes_of
from xlabsa.extraction.passages import Indices, Passage, PassageReader

UNKNOWN = -100
# All the windows of an example are in memory together, with their gradients.
MAX_EXAMPLE_TOKENS = 12_000


class Pool(Struct, frozen=True):
    """The opinions on a run of words. `present` is 1, 0 or UNKNOWN for each category.

    `polarities` has an entry for each category, and then one for any category.
    """

    scope: Scope
    words: range
    present: NDArray[np.float32]
    polarities: Indices


class Example(Struct, frozen=True):
    """A sentence, or a whole review if that has labels of its own. Words are counted through it."""

    review: Review
    scopes: tuple[Scope, ...]
    passages: Sequence[Passage]
    tags: Indices
    pools: Sequence[Pool]

    @property
    def size(self) -> int:
        return sum(passage.size for passage in self.passages)

    @property
    def has_categories(self) -> bool:
        """False only where an opinion shows that the file leaves categories out."""
        return all(one.category for each in self.review.sentences for one in each.opinions)


def make_examples(
    reviews: Sequence[Review], labels: Labels, reader: PassageReader
) -> Iterator[tuple[str, Example]]:
    """The examples of one file, each with the key of its review."""
    scopes = scopes_of(reviews)
    for review in reviews:
        whole = review.rating is not None or "review" in scopes
        for unit in [review] if whole else [Review((one,)) for one in review.sentences]:
            passages = reader.read([sentence.text for sentence in unit.sentences])
            if not any(passage.words for passage in passages):
                continue
            example = _example(unit, scopes, passages, labels)
            if example.size > MAX_EXAMPLE_TOKENS:
                raise InputError(
                    f"Review {_key(review)[:60]!r} has {example.size:,} tokens, and training "
                    f"takes at most {MAX_EXAMPLE_TOKENS:,}. Split it into shorter reviews."
                )
            yield _key(review), example


def hold_out(
    keyed: Sequence[tuple[str, Example]], share: float, seed: int
) -> tuple[list[Example], list[Example]]:
    """Training and validation examples. A review stays on one side, with its translations."""
    keys = sorted({key for key, _ in keyed}, key=lambda key: _digest(f"{seed} {key}"))
    if len(keys) < 2:
        raise InputError("Training needs at least two reviews, as one is held out for validation.")
    held = set(keys[: min(max(round(share * len(keys)), 1), len(keys) - 1)])
    training = [example for key, example in keyed if key not in held]
    return training, [example for key, example in keyed if key in held]


def has_unplaced_term(sentence: Sentence) -> bool:
    return bool(_unplaced(sentence))


def _key(review: Review) -> str:
    return review.id or review.sentences[0].id or review.sentences[0].text


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()


def _example(
    review: Review, scopes: tuple[Scope, ...], passages: Sequence[Passage], labels: Labels
) -> Example:
    tags, pools, offset = [], [], 0
    for sentence, passage in zip(review.sentences, passages, strict=True):
        terms = _terms(sentence, passage)
        is_complete = "term" in scopes and not has_unplaced_term(sentence)
        tags.append(_tags(list(terms), len(passage.words), OUTSIDE if is_complete else UNKNOWN))
        for words, opinions in terms.items():
            shifted = range(offset + words.start, offset + words.stop)
            pools.append(_pool("term", shifted, opinions, labels))
        words = range(offset, offset := offset + len(passage.words))
        if "implicit" in scopes and words:
            pools.append(_implicit_pool(sentence, words, labels))
    if "review" in scopes:
        pools.append(_pool("review", range(offset), review.opinions, labels))
    return Example(review, scopes, passages, np.concatenate(tags), pools)


def _unplaced(sentence: Sentence) -> list[Opinion]:
    return [
        opinion
        for opinion in sentence.opinions
        if not opinion.is_implicit and not opinion.is_anchored_in(sentence.text)
    ]


def _terms(sentence: Sentence, passage: Passage) -> dict[range, list[Opinion]]:
    terms = defaultdict(list)
    for opinion in sentence.opinions:
        if words := passage.words_of(opinion, sentence.text):
            terms[words].append(opinion)
    return terms


def _tags(terms: Sequence[range], length: int, background: int) -> Indices:
    """Tags cannot overlap: of two terms that do, the longer is tagged."""
    tags = np.full(length, background, np.int64)
    for words in sorted(terms, key=len, reverse=True):
        if (tags[words.start : words.stop] == background).all():
            tags[words.start : words.stop] = INSIDE
            tags[words.start] = BEGIN
    return tags


def _implicit_pool(sentence: Sentence, words: range, labels: Labels) -> Pool:
    pool = _pool("implicit", words, [one for one in sentence.opinions if one.is_implicit], labels)
    # Where translation dropped the term, its opinion may or may not have become implicit.
    in_doubt = {opinion.category for opinion in _unplaced(sentence)}
    for index, category in enumerate(labels.categories):
        if category in in_doubt and not pool.present[index]:
            pool.present[index] = UNKNOWN
    return pool


def _pool(scope: Scope, words: range, opinions: Sequence[Opinion], labels: Labels) -> Pool:
    by_category = [
        [opinion for opinion in opinions if (opinion.category or None) == category]
        for category in labels.categories
    ]
    all_have_categories = sum(map(len, by_category)) == len(opinions)
    absent = 0 if all_have_categories else UNKNOWN
    present = np.array([1 if found else absent for found in by_category], np.float32)
    polarities = [_agreed_polarity(found, labels) for found in (*by_category, opinions)]
    return Pool(scope, words, present, np.array(polarities))


def _agreed_polarity(opinions: Sequence[Opinion], labels: Labels) -> int:
    polarities = {opinion.polarity for opinion in opinions if opinion.polarity}
    return labels.polarities.index(polarities.pop()) if len(polarities) == 1 else UNKNOWN
