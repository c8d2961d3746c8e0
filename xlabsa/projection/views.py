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

# A word's first traits run from 0 to 1: is it a function word, and of which class.
_CLASS_TRAITS = 8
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
        ours, theirs = 1.2 - self.source_traits[:, 0], 1.2 - self.target_traits[:, 0]
        our_size, their_size = float(ours.sum()), float(theirs.sum())
        best_of_ours, best_of_theirs = self.across.max(1), self.across.max(0)
        mutual = self.across.argmax(0)[self.across.argmax(1)] == np.arange(len(ours))
        answered = (
            float(best_of_ours @ ours) / our_size,
            float(best_of_theirs @ theirs) / their_size,
        )
        signs = [
            1,
            min(answered),
            max(answered),
            float((best_of_ours * mutual) @ ours) / max(our_size, their_size),
            float(self.across.sum()) / self.across.size,
            abs(math.log(our_size / their_size)),
        ]
        size = math.log1p(min(our_size, their_size, 30))
        return np.array([*signs, *(sign * size for sign in signs)])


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
