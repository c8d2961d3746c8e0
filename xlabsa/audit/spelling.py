"""The places where an edited text may spell a target differently.

A near spelling is often another word (`waiter`, `water`), and a wrong repair is worse than none.
So the looser the likeness, the closer to the stated position it has to be.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from unicodedata import normalize

from xlabsa.audit.matching import ANYWHERE, ATTESTED, CLOSE, NEARBY, NEVER, Match
from xlabsa.corpus import Span
from xlabsa.text.casing import lowered

_WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")
_MARKS = re.compile(r"[\u0300-\u036f]")
_DOUBLED = re.compile(r"(\D)\1+")
_DIGITS = re.compile(r"\d+")
_ARTICLES = frozenset({"the", "a", "an"})
_VOWELS = frozenset("aeiou")
_LEAST_RATIO = 70
_MOST_WORDS = 60
# From this size on, a word's absence from the vocabulary suggests that it is a typo.
_TELLING_VOCABULARY = 1000

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    return tuple(map(_plain, _WORD.findall(text)))


@lru_cache(maxsize=4096)
def _plain(word: str) -> str:
    return _MARKS.sub("", normalize("NFKD", lowered(word))).casefold()


def near_matches(text: str, target: str, window: Span, known: Collection[str]) -> Iterator[Match]:
    """The best run of words at each place that resembles the target. `known` are real words."""
    wanted = words_of(target)
    if not 0 < len(wanted) <= _MOST_WORDS:
        return
    found = list(_WORD.finditer(text, *window))
    words = tuple(_plain(word[0]) for word in found)
    # Translated apart from its sentence, a target gains an article that the text may lack.
    forms = [wanted, wanted[1:]] if wanted[0] in _ARTICLES and wanted[1:] else [wanted]
    runs = sorted(run for form in forms for run in _similar_runs(form, words))
    taken: set[int] = set()
    for _, first, last, form in runs:
        if taken.isdisjoint(range(first, last)):
            taken.update(range(first, last))
            span = _with_edge_marks(Span(found[first].start(), found[last - 1].end()), text, target)
            yield Match(span, "spelling", 0.08, _floor(form, words[first:last], known))


def _similar_runs(wanted: Words, words: Words) -> Iterator[tuple[float, int, int, Words]]:
    """Runs of about as many words, each with its unlikeness in front."""
    from rapidfuzz import fuzz, process

    runs = [
        (first, first + size)
        for size in range(max(1, len(wanted) - 2), len(wanted) + 3)
        for first in range(len(words) - size + 1)
    ]
    joined = ["".join(words[first:last]) for first, last in runs]
    for _, ratio, index in process.extract(
        "".join(wanted), joined, scorer=fuzz.ratio, score_cutoff=_LEAST_RATIO, limit=None
    ):
        yield 100 - ratio, *runs[index], wanted


def _with_edge_marks(span: Span, text: str, target: str) -> Span:
    """Takes in a bracket or quotation mark that the target has and the text has too."""
    opens = not target[0].isalnum() and text.endswith(target[0], 0, span.start)
    closes = not target[-1].isalnum() and text.startswith(target[-1], span.end)
    return Span(span.start - opens, span.end + closes)


def _floor(wanted: Words, found: Words, known: Collection[str]) -> float:
    one, other = "".join(wanted), "".join(found)
    if one == other:
        return ANYWHERE if len(one) >= 5 else NEARBY
    if _DIGITS.findall(one) != _DIGITS.findall(other):
        return NEVER
    floor = NEVER
    if len(wanted) == len(found):
        changed = [pair for pair in zip(wanted, found, strict=True) if pair[0] != pair[1]]
        floor = max(_word_floor(*pair, known) for pair in changed)
        if len(one) >= 8 and len(changed) < len(wanted):
            # The words that did not change vouch for the ones that did.
            if floor < NEVER:
                return ANYWHERE
            if _edits(one, other) == 1 and not all(word in known for word in changed[0]):
                return NEARBY
    if min(len(wanted), len(found)) >= 2 and (wanted[0], wanted[-1]) == (found[0], found[-1]):
        # A phrase with a word put in, taken out or replaced between its two ends.
        return ANYWHERE if _edits(one, other) <= 0.2 * len(one) else min(floor, NEARBY)
    return floor


def _word_floor(wanted: str, found: str, known: Collection[str]) -> float:
    short, long = sorted((wanted, found), key=len)
    if len(short) < 3 or short[0] != long[0]:
        return NEVER
    if long in (short + "s", short + "es") or (short[-1] == "y" and long == short[:-1] + "ies"):
        return ANYWHERE
    if len(short) >= 5 and long.startswith(short) and len(long) - len(short) <= 3:
        return NEARBY
    if wanted in known and found in known:
        return NEVER
    return _typo_floor(short, long, len(known) >= _TELLING_VOCABULARY)


def _typo_floor(short: str, long: str, is_unheard_of: bool) -> float:
    edits = _edits(short, long)
    is_swap = edits == 1 and sorted(short) == sorted(long)
    if is_swap or _DOUBLED.sub(r"\1", short) == _DOUBLED.sub(r"\1", long):
        return ANYWHERE if len(short) >= 6 else NEARBY if len(long) >= 5 else CLOSE
    if edits > 1:
        return NEARBY if edits == 2 and len(short) >= 9 else NEVER
    if short[:-1] == long[:-1] and not {short[-1], long[-1]} <= _VOWELS:
        # `bread` and `break`, or one word in two languages: `qualità` and `quality`.
        return NEVER
    if len(long) >= 7:
        return ANYWHERE if len(long) >= 9 else NEARBY
    if is_unheard_of and len(long) >= 4:
        return NEARBY if len(long) >= 5 else CLOSE
    return ATTESTED if len(short) == len(long) >= 5 else NEVER


def _edits(one: str, other: str) -> int:
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other)
