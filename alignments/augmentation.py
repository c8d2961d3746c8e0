"""More examples from the same labels: sentences joined into reviews, and wrongly paired ones."""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from alignments.examples import Example, Labelled
from xlabsa.corpus import Span

FOLDS = 5

_JOINED_PER_EXAMPLE = 0.12


def fold_of(example: Example) -> int:
    """By the English sentence, which several sets share."""
    return zlib.crc32(_english(example).encode()) % FOLDS


def _english(example: Example) -> str:
    text = example.source if example.languages[0] == "en" else example.target
    return "".join(text.lower().split())


def _groups(examples: Sequence[Example]) -> Iterator[tuple[list[Example], int]]:
    """Examples that may be mixed: of one set, and of one fold."""
    groups = defaultdict(list)
    for example in examples:
        if example.languages[1] == "en" and example.family != "names":
            groups[example.dataset, example.languages, fold_of(example)].append(example)
    return ((group, fold) for (*_, fold), group in groups.items())


def strangers(examples: Sequence[Example]) -> Iterator[tuple[Example, int]]:
    """Short sentences with another's translation, in which their aspects are absent.

    Without these, any noun in the right place of a sentence of the right shape would be trusted.
    """
    for group, fold in _groups(examples):
        short = sorted(group, key=lambda each: (len(each.source.split()), each.target))
        for one, other in pairwise(short[: len(short) // 2]):
            words = [span.of(one.target).lower()[:4] for _, span in one.target_spans]
            if words and not any(word in other.target.lower() for word in words):
                yield replace(one, target=other.target, target_spans=()), fold


def joined(examples: Sequence[Example]) -> Iterator[tuple[Example, int]]:
    """Long reviews, in which aspect words recur, with the one fold that each draws on."""
    chance = random.Random(0)
    for group, fold in _groups([each for each in examples if each.family != "commands"]):
        for _ in range(round(len(group) * _JOINED_PER_EXAMPLE)):
            parts = chance.sample(group, min(chance.randint(3, 6), len(group)))
            if sum(len(part.target) for part in parts) < 600:
                yield _join(parts, chance), fold


def _join(parts: Sequence[Example], chance: random.Random) -> Example:
    """Some have a sentence too many, as an excerpt has, or one left out or moved."""
    sources = [(at, part.source, part.source_spans) for at, part in enumerate(parts)]
    targets = [(at, part.target, part.target_spans) for at, part in enumerate(parts)]
    mishap, at = chance.random(), chance.randrange(len(parts))
    if mishap < 0.2:
        del sources[0]
    elif mishap < 0.4:
        del targets[at]
    elif mishap < 0.5:
        targets[at], targets[at - 1] = targets[at - 1], targets[at]
    (source, source_spans), (target, target_spans) = map(_concatenated, (sources, targets))
    return Example(parts[0].dataset, parts[0].languages, source, target, source_spans, target_spans)


def _concatenated(
    sides: Sequence[tuple[int, str, Sequence[Labelled]]],
) -> tuple[str, tuple[Labelled, ...]]:
    whole = ""
    labelled: list[Labelled] = []
    for number, text, spans in sides:
        shift = len(whole)
        labelled += [(f"{number}:{label}", Span(a + shift, b + shift)) for label, (a, b) in spans]
        whole += f"{text} "
    return whole, tuple(labelled)
