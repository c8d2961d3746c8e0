"""Splitting text into the words and punctuation marks that a span can start or end at."""

from collections.abc import Sequence
from functools import cache

import regex

from xlabsa.corpus import Span

STOPS = frozenset(".!?…。！？")
_FEWEST_WORDS = 3

# Scripts written without spaces have no word edges to find: each character stands alone.
_LETTER = r"[[\p{L}\p{N}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]]"
_RUN = rf"[{_LETTER}--\p{{M}}]{_LETTER}*(?:(?:(?<=\d)[.,:](?=\d)|[\u00ad\u200c]){_LETTER}+)*"
_APOSTROPHE = "['’`´]"
_POSSESSIVE = rf"(?<={_LETTER}){_APOSTROPHE}[sS]\b"
_MARK = r"(?=[^\s\p{C}]|\p{Cn})\X"


@cache
def _pattern(word: str) -> "regex.Pattern[str]":
    return regex.compile(f"{word}|{_MARK}", regex.V1)


_WORDS = {
    "suffix": rf"{_RUN}(?:{_APOSTROPHE}{_RUN})*",  # Mizu'nun
    "elision": rf"{_POSSESSIVE}|{_RUN}(?:(?!{_POSSESSIVE}){_APOSTROPHE}(?=\p{{L}}))?",  # l' audio
    "clitic": rf"(?:(?<={_LETTER}){_APOSTROPHE})?{_RUN}",  # food 's
}
_APOSTROPHE_USE = dict.fromkeys(("tr", "az"), "suffix") | dict.fromkeys(
    ("it", "fr", "ca"), "elision"
)


def word_pattern(language: str | None = None) -> "regex.Pattern[str]":
    """Matches each word or mark, treating an apostrophe as the language does."""
    return _pattern(_WORDS[_APOSTROPHE_USE.get(language or "", "clitic")])


def split_words(text: str, language: str | None = None) -> list[Span]:
    return [Span(*match.span()) for match in word_pattern(language).finditer(text)]


def sentence_edges(words: Sequence[str]) -> list[int]:
    """Roughly where sentences start among the words, then their number. Scraps join a neighbour."""
    edges = [0]
    for at in range(_FEWEST_WORDS, len(words) - _FEWEST_WORDS + 1):
        if words[at - 1] in STOPS and words[at] not in STOPS and at - edges[-1] >= _FEWEST_WORDS:
            edges.append(at)
    return [*edges, len(words)]
