"""More examples from the same labels: the other direction, and sentences joined into reviews."""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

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


def joined(examples: Sequence[Example]) -> Iterator[tuple[Example, int]]:
    """Long reviews, in which aspect words recur, with the one fold that each draws on."""
    chance = random.Random(0)
    groups = defaultdict(list)
    for example in examples:
        if example.languages[1] == "en" and example.family not in ("names", "commands"):
            groups[example.dataset, example.languages, fold_of(example)].append(example)
    for (*_, fold), group in groups.items():
        for _ in range(round(len(group) * _JOINED_PER_EXAMPLE)):
            parts = chance.sample(group, min(chance.randint(3, 6), len(group)))
            if sum(len(part.target) for part in parts) < 600:
                yield _join(parts, ragged=chance.random() < 0.3), fold


def _join(parts: Sequence[Example], *, ragged: bool) -> Example:
    """A ragged one has a sentence too many on one side, as an excerpt of a long pair has."""
    source, source_spans = _concatenated(
        [(part.source, part.source_spans) for part in parts[ragged:]]
    )
    target, target_spans = _concatenated(
        [(part.target, part.target_spans) for part in parts], -ragged
    )
    first = parts[0]
    return Example(first.dataset, first.languages, source, target, source_spans, target_spans)


def _concatenated(
    sides: Sequence[tuple[str, Sequence[Labelled]]], first_number: int = 0
) -> tuple[str, tuple[Labelled, ...]]:
    whole = ""
    labelled: list[Labelled] = []
    for number, (text, spans) in enumerate(sides, first_number):
        shift = len(whole)
        labelled += [(f"{number}:{label}", Span(a + shift, b + shift)) for label, (a, b) in spans]
        whole += f"{text} "
    return whole, tuple(labelled)
