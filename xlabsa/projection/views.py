"""A pair of texts as an encoder sees it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from xlabsa.projection.sentence_pairs import elsewhere
from xlabsa.text.words import sentence_edges

Array = NDArray[Any]

# A word's first traits run from 0 to 1: is it a function word or a mark, and of which class.
_CLASS_TRAITS = 8
_LEVELS = np.array([-2, 0.25, 0.375, 0.5, 0.625, 0.75], np.float32)
# Enough to choose between equal mentions, too little to hide a word that did move.
_OTHER_SENTENCE = np.float32(0.2)


class View(Struct, frozen=True):
    """Cosines between words, and each word's traits."""

    across: Array
    within_source: Array
    within_target: Array
    source_traits: Array
    target_traits: Array

    def signs_of_match(self) -> Array:
        """How well each side's content words are answered. Few words say less than many."""
        sides = [
            _answered(self.across.max(1), self.source_traits),
            _answered(self.across.max(0), self.target_traits),
        ]
        sizes = sorted(side[0] for side in sides)
        worse, better = np.sort([side[1:] / side[0] for side in sides], 0)
        others = [1, self.across.sum() / self.across.size, math.log(sizes[1] / sizes[0])]
        signs = np.concatenate([worse, better, others])
        return np.concatenate([signs, signs * math.log1p(min(sizes[0], 30))])


def _answered(best: Array, traits: Array) -> Array:
    """The weight of the content words, then how much of it is answered better than each level."""
    answered: Array = (1.1 - traits[:, 0]) @ (8 * (best[:, None] - _LEVELS)).clip(0, 1)
    return answered


class Encoded(Struct, frozen=True):
    """A text's words, and a unit vector for each."""

    words: Sequence[str]
    vectors: Array

    def __getitem__(self, words: range) -> "Encoded":
        part = slice(words.start, words.stop)
        return Encoded(self.words[part], self.vectors[part])


def view(source: Encoded, target: Encoded, probe: Array) -> View:
    """The last row of `probe` is its bias."""
    vectors, cut = np.concatenate([source.vectors, target.vectors]), len(source.words)
    traits = vectors @ probe[:-1] + probe[-1]
    traits[:, :_CLASS_TRAITS] = traits[:, :_CLASS_TRAITS].clip(0, 1)
    vectors[:cut] -= _shared(source.vectors)
    vectors[cut:] -= _shared(target.vectors)
    products = vectors @ vectors.T
    scale = 1 / np.sqrt(products.diagonal() + 1e-9)
    cosines = products * scale * scale[:, None]
    across, ours, theirs = cosines[:cut, cut:], *map(sentence_edges, (source.words, target.words))
    if min(len(ours), len(theirs)) > 2:
        across -= _OTHER_SENTENCE * elsewhere(across, ours, theirs)
    return View(across, cosines[:cut, :cut], cosines[cut:, cut:], traits[:cut], traits[cut:])


def _shared(vectors: Array) -> Array:
    """Half of what a text's words have in common, which is mostly their language and topic."""
    shared: Array = vectors.sum(0) * np.float32(0.5 / len(vectors))
    return shared
