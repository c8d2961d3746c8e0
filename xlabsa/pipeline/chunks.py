"""The unit of work. Its edges follow from the input and the settings, never from the machine."""

from collections.abc import Iterable, Iterator
from itertools import count, groupby

from msgspec import Struct

from xlabsa.corpus import Sentence
from xlabsa.outcomes import SentenceOutcome
from xlabsa.projection.types import Link

# Sentences are sorted by length within a window, so that even small chunks make even batches.
_WINDOW_SENTENCES = 8192
_WINDOW_CHARACTERS = 1_000_000


class Item(Struct, frozen=True, gc=False):
    """A sentence, its place in the input, and what the user supplied for it."""

    position: int
    sentence: Sentence
    translation: str | None = None
    links: tuple[Link, ...] | None = None


class Chunk(Struct, frozen=True, gc=False):
    number: int
    items: list[Item]


class FinishedSentence(Struct, frozen=True, gc=False, array_like=True):
    position: int
    outcome: SentenceOutcome
    links: tuple[Link, ...] = ()


class FinishedChunk(Struct, frozen=True, gc=False, array_like=True):
    number: int
    sentences: list[FinishedSentence]


def chunked(items: Iterable[Item], characters: int) -> Iterator[Chunk]:
    """Chunks of about so many characters. The copies of a text in a window share a chunk."""
    numbers = count()
    for window in _windows(items):
        window.sort(key=lambda item: (-len(item.sentence.text), item.sentence.text))
        for members in _cut(window, characters):
            yield Chunk(next(numbers), members)


def in_order(chunks: Iterable[FinishedChunk]) -> Iterator[FinishedSentence]:
    """Chunks finish nearly in the input's order, so few sentences wait here."""
    waiting: dict[int, FinishedSentence] = {}
    position = 0
    for chunk in chunks:
        waiting.update((each.position, each) for each in chunk.sentences)
        while position in waiting:
            yield waiting.pop(position)
            position += 1


def _windows(items: Iterable[Item]) -> Iterator[list[Item]]:
    window: list[Item] = []
    size = 0
    for item in items:
        window.append(item)
        size += len(item.sentence.text) + len(item.translation or "")
        if len(window) == _WINDOW_SENTENCES or size >= _WINDOW_CHARACTERS:
            yield window
            window, size = [], 0
    yield window


def _cut(window: list[Item], characters: int) -> Iterator[list[Item]]:
    members: list[Item] = []
    size = 0
    for (text, translation), copies in groupby(window, _texts):
        members += copies
        size += max(len(text), len(translation or ""))
        if size >= characters:
            yield members
            members, size = [], 0
    if members:
        yield members


def _texts(item: Item) -> tuple[str, str | None]:
    return item.sentence.text, item.translation
