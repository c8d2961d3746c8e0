"""Cutting a sentence into tokens so that every aspect starts and ends with one."""

from collections.abc import Iterable
from itertools import chain

from xlabsa.corpus import Opinion, Span
from xlabsa.text.words import split_words

Run = tuple[list[str], Opinion | None]
_CACHED_WORDS = 100_000
_CACHED_LENGTH = 40


class _TokensByWord(dict[str, tuple[str, ...]]):
    """Most words come again and again, and looking one up is far quicker than splitting it."""

    def __missing__(self, word: str) -> tuple[str, ...]:
        tokens = tuple(span.of(word) for span in split_words(word))
        if len(self) >= _CACHED_WORDS:
            self.clear()
        if len(word) <= _CACHED_LENGTH:
            self[word] = tokens
        return tokens


_split_word = _TokensByWord().__getitem__


def tokens_of(text: str) -> list[str]:
    return list(chain.from_iterable(map(_split_word, text.split())))


def span_in(opinion: Opinion) -> Span:
    assert opinion.span is not None
    return opinion.span


def without_overlaps(opinions: list[Opinion]) -> list[Opinion]:
    """In text order. Of two that overlap, the earlier stays, or else the longer."""
    if len(opinions) < 2:
        return opinions
    kept, end = [], 0
    for opinion in sorted(opinions, key=lambda each: (span_in(each).start, -span_in(each).end)):
        if span_in(opinion).start >= end:
            kept.append(opinion)
            end = span_in(opinion).end
    return kept


def runs_of(text: str, opinions: Iterable[Opinion]) -> list[Run]:
    """The tokens of each opinion, and those between. The opinions are in order and apart."""
    runs: list[Run] = []
    position = 0
    for opinion in opinions:
        span = span_in(opinion)
        runs.append((tokens_of(text[position : span.start]), None))
        runs.append((tokens_of(text[span.start : span.end]), opinion))
        position = span.end
    runs.append((tokens_of(text[position:]), None))
    return [run for run in runs if run[0]]


def tagged_lines(tokens: list[str], first_tag: str, other_tag: str) -> str:
    return f"{tokens[0]} {first_tag}\n" + f" {other_tag}\n".join([*tokens[1:], ""])
