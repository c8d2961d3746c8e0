"""Opinions from their elements, in either schema."""

import zlib
from functools import lru_cache

from msgspec.structs import replace

from xlabsa.corpus import Opinion, Span, Unplaced
from xlabsa.formats import unprojected
from xlabsa.formats.layout import USUAL, Child, Layout, pack
from xlabsa.formats.semeval.markup import (
    BadElement,
    Element,
    attributes_of,
    escape_text,
    known_tag,
    markup_of,
)
from xlabsa.formats.source import BadRecord
from xlabsa.formats.values import NULL, UNPLACED, is_null, polarity_of, span_of, target_at

OPINION_ATTRIBUTES = frozenset(
    ("target", "term", "category", "polarity", "from", "to", "source_target")
)
_OPINION_KEYS = ["target", "category", "polarity", "from", "to"]
_TERM_KEYS = ["term", "polarity", "from", "to"]
_CATEGORY_KEYS = ["category", "polarity"]
_NO_TARGET = pack(Layout(absent=("target", "from")))


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def read_opinions(items: list[tuple[str, Element]], text: str | None) -> tuple[Opinion, ...]:
    opinions, aside = [], []
    # An unprojected term's index counts terms alone, and categories may come before them.
    tags = [tag for tag, _ in items if tag != "text"]
    first_term = tags.index("aspectTerm") if "aspectTerm" in tags else 0
    for tag, item in items:
        if tag == unprojected.KEY:
            index = str(item.attrib.pop("index", ""))
            item.set("projection", item.get("projection", "lost"))
            position = first_term + int(index[:9]) if index.isdecimal() else None
            aside.append((position, read_opinion(item, text)))
        elif tag not in ("text", "sentence"):
            opinions.append(read_opinion(item, text))
    unprojected.put_back(opinions, aside)
    return tuple(opinions)


def read_opinion(element: Element, text: str | None) -> Opinion:
    """`text` is None for an opinion on a whole review."""
    keys = element.keys()
    if element.text is None and not len(element):
        try:
            if keys == _OPINION_KEYS and element.tag == "Opinion":
                target, category, polarity, start, end = element.values()
                if end != "0" and target != NULL and target and len(start + end) < 16:
                    span = Span(int(start), int(end))
                    return Opinion(target, span, category, polarity_of(polarity))
                if target == NULL and start == end == "0" and text is not None:
                    return Opinion(None, None, category, polarity_of(polarity))
            elif keys == _TERM_KEYS:
                target, polarity, start, end = element.values()
                if end != "0" and target != NULL and target and len(start + end) < 16:
                    return Opinion(target, Span(int(start), int(end)), None, polarity_of(polarity))
            elif keys == _CATEGORY_KEYS:
                category, polarity = element.values()
                layout = _NO_TARGET if element.tag == "Opinion" and text is not None else None
                return Opinion(category=category, polarity=polarity_of(polarity), layout=layout)
        except ValueError:
            pass
    try:
        return _unusual_opinion(element, text)
    except BadRecord as error:
        raise BadElement(element, error) from None


def _unusual_opinion(element: Element, text: str | None) -> Opinion:
    attributes = attributes_of(element, OPINION_ATTRIBUTES)
    target = attributes.pop("term" if "target" not in attributes else "target", None)
    start, end = attributes.pop("from", None), attributes.pop("to", None)
    category, polarity = attributes.pop("category", None), attributes.pop("polarity", None)
    source_target = attributes.pop("source_target", None)
    mark: Unplaced | None = None
    if attributes and attributes.get("projection", "").lower() in UNPLACED:
        mark = attributes.pop("projection").lower()  # type: ignore[assignment]
    span = span_of(start, end) if start or end else None
    spanned = span.of(text) if span and text else ""
    if target is None and span and text is not None:
        target = target_at(span, text) or None
    layout = _inner_markup(element) if element.text or len(element) else USUAL
    if target and (target == spanned or not is_null(target)):
        mark = None
        if category is not None and (tag := known_tag(element)) == "aspectTerm":
            layout = replace(layout, tag=tag)
    else:
        if mark is None:
            layout = _null_layout(layout, known_tag(element), target, span, text)
        target = span = None
    polarity = polarity and polarity_of(polarity)
    extra, packed = attributes or None, None if layout is USUAL else _pack(layout)
    return Opinion(target, span, category, polarity, mark, source_target, None, extra, packed)


def _null_layout(
    layout: Layout, tag: str, target: str | None, span: Span | None, text: str | None
) -> Layout:
    """How the file says that an opinion has no target."""
    if target is None and span is None and (text is None or tag == "aspectCategory"):
        return layout
    offsets = None
    if span and span != Span(0, 0):
        offsets = (str(span.start), str(span.end), checksum(text or ""))
    return replace(
        layout,
        tag=tag if text is None or tag == "aspectTerm" else None,
        absent=("target",) * (target is None) + ("from",) * (span is None),
        null_target="" if target is not None and not target.strip() else NULL,
        null_offsets=offsets,
    )


_pack = lru_cache(maxsize=256)(pack)


def _inner_markup(element: Element) -> Layout:
    inner = escape_text(element.text or "")
    inner += "".join(markup_of(child) + escape_text(child.tail or "") for child in element)
    return Layout(children=(Child("", inner),)) if inner.strip() else USUAL
