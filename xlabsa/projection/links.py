"""Spans from hard word links, by the rule of Easy-Label-Projection (García-Ferrero et al. 2022)."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal

import regex

from xlabsa.corpus import Span
from xlabsa.projection.collisions import flag_collisions
from xlabsa.projection.types import Link, Pair, Placement, Projection
from xlabsa.text.words import split_words

# What the indices of a link count: runs between spaces, or words and punctuation marks.
Tokens = Literal["spaces", "words"]

# Links say nothing of how likely a span is to be right.
NO_ESTIMATE = math.nan

_LONGEST_GAP = 1
_UNSPACED = regex.compile(r"\S+")
_CORE = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?", regex.DOTALL)


def split_tokens(text: str, tokens: Tokens, language: str | None = None) -> list[Span]:
    if tokens == "words":
        return split_words(text, language)
    return [Span(*match.span()) for match in _UNSPACED.finditer(text)]


def project_links(
    pair: Pair, source_tokens: Sequence[Span], target_tokens: Sequence[Span], links: Iterable[Link]
) -> Projection:
    """Gives each span the longest run of the words that its own words link to."""
    cores = [_core(pair.translation, token) for token in target_tokens]
    linked: list[list[int]] = [[] for _ in source_tokens]
    for i, j in links:
        if cores[j]:
            linked[i].append(j)
    placements = []
    for span in pair.spans:
        first = bisect_right(source_tokens, span.start, key=lambda token: token.end)
        last = bisect_left(source_tokens, span.end, key=lambda token: token.start)
        run = max(_runs(sorted(set(chain(*linked[first:last])))), key=len, default=())
        words = [core for j in run if (core := cores[j])]
        found = Span(words[0].start, words[-1].end) if words else None
        placements.append(Placement(found, NO_ESTIMATE, () if found else ("unaligned",)))
    return Projection(flag_collisions(pair.spans, placements))


def _core(text: str, token: Span) -> Span | None:
    """The token without the punctuation that clings to it, or None if that is all it has."""
    match = _CORE.search(text, token.start, token.end)
    return Span(*match.span()) if match else None


def _runs(indices: Sequence[int]) -> list[range]:
    runs: list[range] = []
    for index in indices:
        joins_last = runs and index - runs[-1].stop <= _LONGEST_GAP
        runs.append(range(runs.pop().start if joins_last else index, index + 1))
    return runs
