"""Cutting a sentence into tokens so that every aspect starts and ends with one."""

from collections.abc import Iterable

from xlabsa.corpus import Opinion, Span
from xlabsa.text.words import split_words

# Tokens as one string, each with a space after it, and the opinion that they are the target of.
Run = tuple[str, Opinion | None]
_CACHED_WORDS = 100_000
_CACHED_LENGTH = 40


class _TokensByWord(dict[str, str]):
    """Most words come again and again, and looking one up is far quicker than splitting it."""

    def __missing__(self, word: str) -> str:
        tokens = "".join(f"{span.of(word)} " for span in split_words(word))
        if len(self) >= _CACHED_WORDS:
            self.clear()
        if len(word) <= _CACHED_LENGTH:
            self[word] = tokens
        return tokens


_split_word = _TokensByWord().__getitem__


def tokens_of(text: str) -> str:
    return "".join(map(_split_word, text.split()))


def span_in(opinion: Opinion) -> Span:
    assert opinion.span is not None
    return opinion.span


def without_overlaps(opinions: list[Opinion]) -> list[Opinion]:
    """In text order. Of two that overlap, the earlier stays, or else the longer."""
    if len(opinions) < 2:
        return opinions
    places = [(o.span.start, -o.span.end, at) for at, o in enumerate(opinions) if o.span]
    kept, position = [], 0
    for start, negated_end, at in sorted(places):
        if start >= position:
            kept.append(opinions[at])
            position = -negated_end
    return kept


def runs_of(text: str, opinions: Iterable[Opinion]) -> list[Run]:
    """The tokens of each opinion, and those between. The opinions are in order and apart."""
    runs: list[Run] = []
    position = 0
    for opinion in opinions:
        span = span_in(opinion)
        if before := tokens_of(text[position : span.start]):
            runs.append((before, None))
        if target := tokens_of(text[span.start : span.end]):
            runs.append((target, opinion))
        position = span.end
    if rest := tokens_of(text[position:]):
        runs.append((rest, None))
    return runs


def tagged_lines(tokens: str, first_tag: str, other_tag: str) -> str:
    first, _, others = tokens.partition(" ")
    return f"{first} {first_tag}\n" + others.replace(" ", f" {other_tag}\n")
