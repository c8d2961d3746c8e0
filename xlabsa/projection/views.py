"""A pair of texts as an encoder sees it."""

import math
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from xlabsa.engines.word_encoder import unit

Array = NDArray[Any]

# A word's first traits run from 0 to 1: is it a function word, and of which class.
_CLASS_TRAITS = 8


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


def view(source: Array, target: Array, probe: Array) -> View:
    """From unit word vectors. The last row of `probe` is its bias."""
    vectors, cut = np.concatenate([source, target]), len(source)
    traits = vectors @ probe[:-1] + probe[-1]
    traits[:, :_CLASS_TRAITS] = traits[:, :_CLASS_TRAITS].clip(0, 1)
    vectors[:cut] -= _shared(source)
    vectors[cut:] -= _shared(target)
    products = vectors @ vectors.T
    scale = 1 / np.sqrt(products.diagonal() + 1e-9)
    cosines = products * scale * scale[:, None]
    within = cosines[:cut, :cut], cosines[cut:, cut:]
    return View(cosines[:cut, cut:], *within, traits[:cut], traits[cut:])


def cosines_across(source: Array, target: Array) -> Array:
    across: Array = unit(source - _shared(source)) @ unit(target - _shared(target)).T
    return across


def _shared(vectors: Array) -> Array:
    """Half of what a text's words have in common, which is mostly their language and topic."""
    shared: Array = vectors.sum(0) * np.float32(0.5 / len(vectors))
    return shared
