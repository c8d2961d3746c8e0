"""The places where an edited text may spell a target differently.

A near spelling is often another word (`waiter`, `water`), and a wrong repair is worse than none.
So the looser the likeness, the closer to the stated position it has to be.
"""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from os.path import commonprefix
from unicodedata import normalize

from xlabsa.audit.matching import ANYWHERE, IN_PLACE, NEARBY, Match, lowered
from xlabsa.corpus import Span

_WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")
_MARKS = re.compile(r"[\u0300-\u036f]")
_DOUBLED = re.compile(r"(\D)\1+")
_DIGITS = re.compile(r"\d+")
_ARTICLES = frozenset({"the", "a", "an"})
_LEAST_RATIO = 72
_MOST_WORDS = 60

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    return tuple(map(_plain, _WORD.findall(text)))


@lru_cache(maxsize=4096)
def _plain(word: str) -> str:
    return _MARKS.sub("", normalize("NFKD", lowered(word))).casefold()


def near_matches(text: str, target: str, window: Span, known: Container[str]) -> Iterator[Match]:
    """The best run of words at each place that resembles the target. `known` are real words."""
    from rapidfuzz import fuzz, process

    wanted = words_of(target)
    if len(wanted) > 1 and wanted[0] in _ARTICLES:
        # Translated apart from its sentence, a target gains an article.
        wanted = wanted[1:]
    if not 0 < len(wanted) <= _MOST_WORDS:
        return
    found = list(_WORD.finditer(text, *window))
    words = [_plain(word[0]) for word in found]
    runs = [
        (first, first + size)
        for size in range(max(1, len(wanted) - 2), len(wanted) + 3)
        for first in range(len(words) - size + 1)
    ]
    joined = ["".join(words[first:last]) for first, last in runs]
    taken: set[int] = set()
    for _, _, index in process.extract(
        "".join(wanted), joined, scorer=fuzz.ratio, score_cutoff=_LEAST_RATIO, limit=None
    ):
        first, last = runs[index]
        if taken.isdisjoint(range(first, last)):
            taken.update(range(first, last))
            if trust := _trust(wanted, tuple(words[first:last]), known):
                yield Match(Span(found[first].start(), found[last - 1].end()), "spelling", *trust)


def _trust(wanted: Words, found: Words, known: Container[str]) -> tuple[float, float] | None:
    """The fit and floor of a match, or None where these look like other words."""
    from rapidfuzz.distance import OSA

    one, other = "".join(wanted), "".join(found)
    if one == other:
        return 0.1, ANYWHERE if len(one) >= 5 else NEARBY
    if _DIGITS.findall(one) != _DIGITS.findall(other):
        return None
    if len(wanted) == len(found):
        changed = [pair for pair in zip(wanted, found, strict=True) if pair[0] != pair[1]]
        floors = [_word_floor(*pair, known) for pair in changed]
        if None not in floors:
            # The words that did not change vouch for the ones that did.
            is_vouched = len(one) >= 8 and len(changed) < len(wanted)
            return 0.05, ANYWHERE if is_vouched else max(floor or ANYWHERE for floor in floors)
    return _reworded_trust(wanted, found, OSA.normalized_similarity(one, other))


def _reworded_trust(wanted: Words, found: Words, similarity: float) -> tuple[float, float] | None:
    """A phrase with a word put in, taken out or replaced: its two ends must have survived."""
    if min(len(wanted), len(found)) < 2 or (wanted[0], wanted[-1]) != (found[0], found[-1]):
        return None
    return 0.02, ANYWHERE if similarity >= 0.8 else NEARBY


def _word_floor(one: str, other: str, known: Container[str]) -> float | None:
    from rapidfuzz.distance import OSA

    short, long = sorted((one, other), key=len)
    shared = len(commonprefix([short, long]))
    if len(short) >= 3 and long in (short + "s", short + "es", short[:-1] + "ies"):
        return ANYWHERE
    if one in known and other in known:
        is_inflected = shared >= 5 and shared >= len(short) - 1 and len(long) - shared <= 3
        return NEARBY if is_inflected else None
    if len(short) < 4 or not shared:
        return None
    edits = OSA.distance(one, other)
    is_swap = edits == 1 and sorted(one) == sorted(other)
    if is_swap or _DOUBLED.sub(r"\1", one) == _DOUBLED.sub(r"\1", other):
        return ANYWHERE if len(short) >= 6 else NEARBY
    if edits == 1 and len(long) >= 5:
        return ANYWHERE if len(long) >= 9 else NEARBY if len(long) >= 7 else IN_PLACE
    if shared >= 5 and shared >= len(short) - 1 and len(long) - shared <= 3:
        return NEARBY
    return NEARBY if edits == 2 and len(short) >= 8 else None
