"""Pairs with known answers: folders of gold sets, and the pairs written for this project."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from xlabsa.corpus import Sentence, Span, sentences_of
from xlabsa.formats import open_corpus
from xlabsa.projection.types import Pair

WRITTEN = Path(__file__).parent / "written"

Labelled = tuple[str | None, Span]


class Example(Struct, frozen=True):
    """A source span's answer is among the target spans that have its label."""

    dataset: str
    languages: tuple[str, str]
    source: str
    target: str
    source_spans: tuple[Labelled, ...]
    target_spans: tuple[Labelled, ...]

    @property
    def pair(self) -> Pair:
        return Pair(self.source, self.target, tuple(span for _, span in self.source_spans))

    @property
    def family(self) -> str:
        """Sets that share their sentences or their domain and languages belong together."""
        name = self.dataset.removeprefix("written/")
        return name if name.startswith("reviews") else name.partition(".")[0]

    def reversed(self) -> "Example":
        source, target = self.languages
        sides = self.target, self.source, self.target_spans, self.source_spans
        return Example(self.dataset, (target, source), *sides)


def languages_of(name: str) -> tuple[str, str]:
    source, target = name.rpartition(".")[2].split("-")
    return source, target


def gold_folders(folder: Path) -> list[Path]:
    """The NAME.FROM-TO folders, each with source.xml, translations.txt and gold.xml."""
    folders = sorted(path.parent for path in folder.glob("*.*-*/gold.xml"))
    if not folders:
        raise SystemExit(f"{folder} holds no folder named NAME.FROM-TO with a gold.xml in it.")
    return folders


def read_examples(gold: Path) -> list[Example]:
    sets = [*map(read_gold, gold_folders(gold)), *map(read_written, sorted(WRITTEN.glob("*.tsv")))]
    return [example for examples in sets for example in examples]


def read_gold(folder: Path) -> Iterator[Example]:
    sides = (sentences_of(open_corpus(folder / name)) for name in ("source.xml", "gold.xml"))
    for source, gold in zip(*sides, strict=True):
        if spans := _labelled(source):
            languages = languages_of(folder.name)
            yield Example(folder.name, languages, source.text, gold.text, spans, _labelled(gold))


def read_written(path: Path) -> Iterator[Example]:
    for line in path.read_text("utf-8").splitlines():
        (source, source_spans), (target, target_spans) = map(unmark, line.split("\t"))
        name, languages = f"written/{path.stem}", languages_of(path.stem)
        yield Example(name, languages, source, target, source_spans, target_spans)


def unmark(marked: str) -> tuple[str, tuple[Labelled, ...]]:
    """`The [1 soup] was cold` as its text and its labelled spans."""
    text, *parts = re.split(r"\[(\d+) ([^\]]*)\]", marked)
    spans = []
    for label, words, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        spans.append((label, Span(len(text), len(text) + len(words))))
        text += words + after
    return text, tuple(spans)


def _labelled(sentence: Sentence) -> tuple[Labelled, ...]:
    explicit = (opinion for opinion in sentence.opinions if opinion.is_anchored_in(sentence.text))
    return tuple(dict.fromkeys((each.category, each.span) for each in explicit if each.span))
