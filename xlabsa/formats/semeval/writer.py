"""Writes SemEval XML as text, which is several times faster than building a tree."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from xlabsa.corpus import Opinion, Review, Sentence
from xlabsa.formats import unprojected
from xlabsa.formats.layout import USUAL, Child, Layout, Parent
from xlabsa.formats.losses import Batch, Loss, Tally
from xlabsa.formats.semeval.markup import (
    checked_layout,
    encode,
    escape_text,
    escape_value,
    extra_attributes,
)
from xlabsa.formats.semeval.opinions import OPINION_ATTRIBUTES, checksum

_STEP = "  "
_UNPLACED_ATTRIBUTES = OPINION_ATTRIBUTES | {"projection", "index"}
# The items of each list element, by the list's tag, without indentation.
Lists = dict[str, list[str]]


def write_2016(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    return _Writer2016(tally).document(batches)


def write_2014(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    return _Writer2014(tally).document(batches)


@lru_cache(maxsize=1024)
def _labels(category: str | None, polarity: str | None) -> str:
    return _attribute("category", category) + _attribute("polarity", polarity)


def _attribute(name: str, value: str | None) -> str:
    return "" if value is None else f' {name}="{escape_value(value)}"'


def _list_element(child: Child, items: list[str], indent: str) -> str:
    for number, (position, markup) in enumerate(child.strays):
        items.insert(position + number, markup)
    if not items:
        return f"{indent}<{child.tag}{child.markup}/>"
    inner = indent + _STEP
    return f"{indent}<{child.tag}{child.markup}>{inner}{inner.join(items)}{indent}</{child.tag}>"


def _children(outline: tuple[Child, ...], lists: Lists, indent: str, text: str = "") -> str:
    """Children in the order that the file had them, then the lists that it did not have."""
    parts = []
    for child in outline:
        if child.tag == "text":
            parts.append(f"{indent}<text{child.markup}>{text}</text>")
        elif not child.tag:
            parts.append(indent + child.markup)
        elif child.tag in lists or child.markup or child.strays:
            items = lists.pop(child.tag, [])
            if items or child.tag != unprojected.KEY:
                parts.append(_list_element(child, items, indent))
    parts += [_list_element(Child(tag), items, indent) for tag, items in lists.items() if items]
    return "".join(parts)


class _Writer2016:
    """Every line but the first starts with its own line break, as part of its `indent`."""

    usual_parents = (Parent("Reviews"),)
    other_root = "sentences"

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.open: tuple[Parent, ...] = ()

    def document(self, batches: Iterable[Batch]) -> Iterator[bytes]:
        yield b'<?xml version="1.0" encoding="UTF-8"?>'
        epilogue: list[str] = []
        for batch in batches:
            parts: list[str] = []
            for review in batch.reviews:
                layout = checked_layout(review.layout)
                parents = self.parents_of(layout)
                if layout.before or parents != self.open:
                    parts += self.enter(parents, layout.before)
                parts.append(self.review(review, layout, "\n" + _STEP * len(self.open)))
                for depth, markup in layout.after:
                    (parts if depth else epilogue).append(self.unknown(depth, markup, self.open))
            encoded, replaced = encode("".join(parts))
            self.tally.losses[Loss.CHARACTERS] += replaced
            yield encoded
        root = self.open[:1] or self.usual_parents
        yield "".join([self.move(root), self.move(()), *epilogue, "\n"]).encode()

    def parents_of(self, layout: Layout) -> tuple[Parent, ...]:
        """The file's own, unless they are the other schema's."""
        parents = layout.parents
        if parents and parents[0].tag == self.other_root and not layout.mixed:
            return (Parent(self.usual_parents[0].tag, parents[0].attributes),)
        return parents or self.usual_parents

    def enter(self, parents: tuple[Parent, ...], before: Iterable[tuple[int, str]]) -> list[str]:
        # Reviews from several files all go under the first one's root.
        parents = (*(self.open or parents)[:1], *parents[1:])
        return [*(self.unknown(*markup, parents) for markup in before), self.move(parents)]

    def unknown(self, depth: int, markup: str, parents: tuple[Parent, ...]) -> str:
        moves = self.move(parents[:depth]) if depth else ""
        return f"{moves}\n{_STEP * depth}{markup}"

    def move(self, parents: tuple[Parent, ...]) -> str:
        """Closes and opens elements until `parents` are the open ones."""
        tags = []
        while self.open != parents[: len(self.open)]:
            tags.append(f"\n{_STEP * (len(self.open) - 1)}</{self.open[-1].tag}>")
            self.open = self.open[:-1]
        for depth, parent in list(enumerate(parents))[len(self.open) :]:
            tags.append(f"\n{_STEP * depth}<{parent.tag}{parent.attributes}>")
        self.open = parents
        return "".join(tags)

    def review(self, review: Review, layout: Layout, indent: str) -> str:
        # Sentences from a 2014 file get the <Review> that 2016 tools expect.
        if layout.bare and layout.parents and layout.parents[0].tag == self.open[0].tag:
            return self.bare_sentences(review, indent)
        inner = indent + _STEP
        deeper = inner + _STEP
        sentences = [self.sentence(sentence, deeper) for sentence in review.sentences]
        review_id = review.id
        if review_id is None and "rid" not in layout.absent and review.sentences:
            review_id = review.sentences[0].id
        attributes = _attribute("rid", review_id)
        if review.rating is not None:
            attributes += f' rating="{review.rating}"'
        if review.extra:
            taken = ("rid",) if review.rating is None else ("rid", "rating")
            attributes += self.extra(review.extra, taken, Loss.REVIEW_EXTRAS)
        if sentences and not (layout.children or review.opinions):
            body = f"{inner}<sentences>{deeper}{deeper.join(sentences)}{inner}</sentences>"
        else:
            lists = {"sentences": sentences, **self.lists(review.opinions, None)}
            body = _children(layout.children or (Child("sentences"),), lists, inner)
        return f"{indent}<Review{attributes}>{body}{indent}</Review>"

    def bare_sentences(self, review: Review, indent: str) -> str:
        if review.rating is not None or review.id is not None or review.opinions or review.extra:
            kinds = (Loss.REVIEWS, Loss.RATINGS, Loss.REVIEW_OPINIONS, Loss.REVIEW_EXTRAS)
            self.tally.lose(Batch([review]), kinds)
        elif len(review.sentences) > 1:
            self.tally.losses[Loss.REVIEWS] += 1
        return "".join([indent + self.sentence(sentence, indent) for sentence in review.sentences])

    def sentence(self, sentence: Sentence, indent: str) -> str:
        attributes = "" if sentence.id is None else f' id="{escape_value(sentence.id)}"'
        if sentence.out_of_scope:
            attributes += ' OutOfScope="TRUE"'
        if sentence.extra:
            taken = ("id", "outofscope") if sentence.out_of_scope else ("id",)
            attributes += self.extra(sentence.extra, taken, Loss.SENTENCE_EXTRAS)
        inner = indent + _STEP
        text = escape_text(sentence.text)
        outline = checked_layout(sentence.layout).children if sentence.layout else ()
        if outline:
            body = _children(outline, self.lists(sentence.opinions, sentence.text), inner, text)
        else:
            body = f"{inner}<text>{text}</text>"
            if sentence.opinions:
                deeper = inner + _STEP
                for tag, items in self.lists(sentence.opinions, sentence.text).items():
                    if items:
                        body += f"{inner}<{tag}>{deeper}{deeper.join(items)}{inner}</{tag}>"
        return f"<sentence{attributes}>{body}{indent}</sentence>"

    def lists(self, opinions: Iterable[Opinion], text: str | None) -> Lists:
        """`text` is None for opinions on a whole review."""
        return {"Opinions": [self.opinion("Opinion", "target", item, text) for item in opinions]}

    def opinion(self, tag: str, name: str | None, opinion: Opinion, text: str | None) -> str:
        """`name` is the target's attribute, or None where a missing target goes unsaid."""
        labels = _labels(opinion.category, opinion.polarity)
        span, target = opinion.span, opinion.target
        if span and target and not (opinion.layout or opinion.extra or opinion.source_target):
            target = target if target.isalnum() else escape_value(target)
            return f'<{tag} {name}="{target}"{labels} from="{span.start}" to="{span.end}"/>'
        layout = checked_layout(opinion.layout) if opinion.layout else USUAL
        if target is not None:
            offsets = f' from="{span.start}" to="{span.end}"' if span else ""
            attributes = f' {name}="{escape_value(target)}"{labels}{offsets}'
        elif name is None or (text is None and not (opinion.unplaced or layout.tag)):
            attributes = labels
        elif layout is USUAL or opinion.unplaced:
            attributes = f' {name}="NULL"{labels} from="0" to="0"'
        else:
            attributes = _null_attributes(name, labels, layout, text or "")
        if opinion.unplaced and target is None:
            attributes += f' projection="{opinion.unplaced}"'
        if opinion.source_target is not None:
            attributes += _attribute("source_target", opinion.source_target)
        if opinion.extra:
            taken = _UNPLACED_ATTRIBUTES if opinion.unplaced else OPINION_ATTRIBUTES
            attributes += self.extra(opinion.extra, taken, Loss.OPINION_EXTRAS)
        if layout.children:
            return f"<{tag}{attributes}>{layout.children[0].markup}</{tag}>"
        return f"<{tag}{attributes}/>"

    def extra(self, extra: Mapping[str, Any], taken: Collection[str], loss: Loss) -> str:
        markup, lost = extra_attributes(extra, taken)
        self.tally.losses[loss] += lost
        return markup


def _null_attributes(name: str, labels: str, layout: Layout, text: str) -> str:
    start, end, text_checksum = layout.null_offsets or ("0", "0", None)
    if text_checksum is not None and text_checksum != checksum(text):
        start = end = "0"
    target = "" if "target" in layout.absent else _attribute(name, layout.null_target)
    offsets = "" if "from" in layout.absent else _attribute("from", start) + _attribute("to", end)
    return target + labels + offsets


class _Writer2014(_Writer2016):
    usual_parents = (Parent("sentences"),)
    other_root = "Reviews"

    def review(self, review: Review, layout: Layout, indent: str) -> str:
        if layout.mixed:
            return super().review(review, layout, indent)
        if layout.children:
            self.tally.losses[Loss.MARKUP] += Layout(children=layout.children).unknown_markup
        return self.bare_sentences(review, indent)

    def lists(self, opinions: Iterable[Opinion], text: str | None) -> Lists:
        terms: list[str] = []
        aside: list[str] = []
        categories, implied = [], []
        for opinion in opinions:
            is_own_term = opinion.layout and checked_layout(opinion.layout).tag == "aspectTerm"
            if opinion.is_implicit and not is_own_term:
                categories.append(self.opinion("aspectCategory", None, opinion, text))
                continue
            if opinion.category is not None and not is_own_term:
                implied.append(f"<aspectCategory{_labels(opinion.category, opinion.polarity)}/>")
                opinion = replace(opinion, category=None)
            if opinion.unplaced and opinion.target is None:
                index = len(terms) + len(aside)
                element = self.opinion("aspectTerm", None, opinion, text)
                aside.append(element.replace("<aspectTerm", f'<aspectTerm index="{index}"', 1))
            else:
                terms.append(self.opinion("aspectTerm", "term", opinion, text))
        if implied:
            self.tally.losses[Loss.CATEGORY_LINKS] += len(implied)
            stated = set(categories)
            categories += [item for item in dict.fromkeys(implied) if item not in stated]
        return {"aspectTerms": terms, "aspectCategories": categories, unprojected.KEY: aside}
