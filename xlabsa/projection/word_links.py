"""Hard word links from word vectors, for tools that read alignments. Projection needs none."""

import numpy as np

from xlabsa.projection.evidence import SHARP, shares
from xlabsa.projection.excerpts import excerpts
from xlabsa.projection.types import Link
from xlabsa.projection.views import Array, Encoded, view

# One word may give most of its mass to another that is shared, but the other must give some back.
_LEAST_MEAN_SHARE = 0.5
_LEAST_SHARE = 0.01


def link_words(source: Encoded, target: Encoded, probe: Array) -> list[Link]:
    links: list[Link] = []
    words = [range(at, at + 1) for at in range(len(source.words))]
    for excerpt in excerpts(source.vectors, target.vectors, words):
        ours, theirs = excerpt.source, excerpt.target
        cosines = view(source[ours], target[theirs], probe).across
        (forward,), (backward,) = shares(np.exp(cosines[None] / SHARP))
        linked = (forward + backward) / 2 > _LEAST_MEAN_SHARE
        linked &= np.minimum(forward, backward) > _LEAST_SHARE
        found = ((ours[row], theirs[column]) for row, column in np.argwhere(linked))
        links += [link for link in found if link[0] in excerpt.spans]
    return links
