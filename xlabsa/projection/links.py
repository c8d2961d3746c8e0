"""Spans from hard word links, by the rule of Easy-Label-Projection (García-Ferrero et al. 2022)."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

import regex

from xlabsa.corpus import Span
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
    word_links = [(source_tokens[i], j) for i, j in links if cores[j]]
    spans: list[Span | None] = []
    for source_span in pair.spans:
        linked = {j for token, j in word_links if token.overlaps(source_span)}
        run = max(_runs(sorted(linked)), key=len, default=None)
        first, last = (cores[run[0]], cores[run[-1]]) if run else (None, None)
        spans.append(Span(first.start, last.end) if first and last else None)
    placed = list(zip(pair.spans, spans, strict=True))
    return Projection(
        tuple(Placement(span, NO_ESTIMATE, _flags(source, span, placed)) for source, span in placed)
    )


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


def _flags(
    source: Span, span: Span | None, placed: Sequence[tuple[Span, Span | None]]
) -> tuple[str, ...]:
    if span is None:
        return ("unaligned",)
    collides = any(
        other == span or (other.overlaps(span) and not other_source.overlaps(source))
        for other_source, other in placed
        if other and other_source != source
    )
    return ("collision",) if collides else ()
