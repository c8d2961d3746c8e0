"""Reviews, sentences and opinions from their elements.

Each has a short path for the form that nearly every file uses, and a general one for the rest.
"""

import zlib
from functools import lru_cache

from msgspec.structs import replace

from xlabsa.corpus import Opinion, Review, Sentence, Span, Unplaced
from xlabsa.formats import unprojected
from xlabsa.formats.layout import Child, Layout, pack, unpack
from xlabsa.formats.semeval.markup import (
    LIST_OF,
    LISTS,
    Element,
    attribute_markup,
    escape_text,
    known_tag,
    markup_of,
)
from xlabsa.formats.source import BadRecord
from xlabsa.formats.values import NULL, UNPLACED, is_true, number_of, polarity_of, span_of

OPINION_ATTRIBUTES = frozenset(
    ("target", "term", "category", "polarity", "from", "to", "source_target")
)
_OPINION_KEYS = ["target", "category", "polarity", "from", "to"]
_TERM_KEYS = ["term", "polarity", "from", "to"]
_CATEGORY_KEYS = ["category", "polarity"]
_OPINION_TAGS: dict[object, str] = {
    tag: item for item, tag in LIST_OF.items() if item != "sentence"
}
_NO_TARGET = pack(Layout(absent=("target", "from")))
_EMPTY_OPINIONS = pack(Layout(children=(Child("text"), Child("Opinions"))))
_USUAL_ORDER = ["text", "sentences", "Opinions", "aspectTerms", "aspectCategories", "unprojected"]


class BadElement(BadRecord):
    def __init__(self, element: Element, cause: object) -> None:
        super().__init__(cause)
        self.line = element.sourceline
        ids = (
            holder.get("id") or holder.get("rid") for holder in (element, *element.iterancestors())
        )
        self.record_id = next(filter(None, ids), None)


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def read_review(element: Element, layout: str | None) -> Review:
    if len(element) == 1 and element.keys() == ["rid"]:
        holder = element[0]
        if holder.tag == "sentences" and not holder.keys():
            sentences = [read_sentence(child) for child in holder if child.tag == "sentence"]
            if len(sentences) == len(holder):
                return Review(tuple(sentences), (), element.get("rid"), None, None, layout)
    attributes = _attributes(element, ("rid",))
    review_id = attributes.pop("rid", None)
    rating = _take_rating(attributes)
    items, outline = _contents(element)
    sentences = [read_sentence(item) for tag, item in items if tag == "sentence"]
    opinions = _opinions(items, None)
    if outline or review_id is None:
        absent = ("rid",) if review_id is None else ()
        layout = pack(replace(unpack(layout), children=outline, absent=absent))
    return Review(tuple(sentences), opinions, review_id, rating, attributes or None, layout)


def _take_rating(attributes: dict[str, str]) -> float | None:
    """A rating that would not be written back the same stays an unknown attribute."""
    try:
        rating = number_of(attributes["rating"], "the rating") if "rating" in attributes else None
    except BadRecord:
        return None
    if rating is None or str(rating) != attributes["rating"]:
        return None
    del attributes["rating"]
    return rating


def read_sentence(element: Element) -> Sentence:
    children = element[:]
    if not children or (first := children[0]).tag != "text" or len(first) or first.keys():
        return _unusual_sentence(element)
    text = first.text or ""
    opinions: list[Opinion] = []
    layout = None
    for holder in children[1:]:
        tag = holder.tag
        item_tag = _OPINION_TAGS.get(tag)
        if item_tag is None or holder.keys():
            return _unusual_sentence(element)
        items = holder[:]
        if tag == "Opinions" and not items and len(children) == 2:
            layout = _EMPTY_OPINIONS
        elif not items or (opinions and tag != "aspectCategories"):
            return _unusual_sentence(element)
        for item in items:
            if item.tag != item_tag:
                return _unusual_sentence(element)
            opinions.append(_opinion(item, text))
    if element.keys() == ["id"]:
        return Sentence(text, tuple(opinions), element.values()[0], False, None, layout)
    return _sentence(element, text, tuple(opinions), layout)


def _sentence(
    element: Element, text: str, opinions: tuple[Opinion, ...], layout: str | None
) -> Sentence:
    attributes = _attributes(element, ("id", "OutOfScope"))
    sentence_id = attributes.pop("id", None)
    if out_of_scope := is_true(attributes.get("OutOfScope", "")):
        del attributes["OutOfScope"]
    return Sentence(text, opinions, sentence_id, out_of_scope, attributes or None, layout)


def _unusual_sentence(element: Element) -> Sentence:
    items, outline = _contents(element)
    texts = [item for tag, item in items if tag == "text"]
    if len(texts) != 1:
        raise BadElement(element, f"a sentence needs one <text>, and this has {len(texts)}")
    if any(tag == "sentence" for tag, _ in items):
        raise BadElement(element, "a sentence holds another sentence")
    if any(isinstance(inner.tag, str) for inner in texts[0]):
        raise BadElement(texts[0], "<text> holds an element. Write a literal < as &lt;")
    text = (texts[0].text or "") + "".join(comment.tail or "" for comment in texts[0])
    return _sentence(element, text, _opinions(items, text), pack(Layout(children=outline)))


def _contents(element: Element) -> tuple[list[tuple[str, Element]], tuple[Child, ...]]:
    """The known items below an element, and its children's outline unless that is the usual one."""
    items: list[tuple[str, Element]] = []
    outline = []
    has_empty_list = False
    for child in element:
        tag = known_tag(child)
        if tag in LISTS:
            first, strays = len(items), []
            for item in child:
                if (item_tag := known_tag(item)) in LIST_OF:
                    items.append((tag if tag == unprojected.KEY else item_tag, item))
                else:
                    strays.append((len(items) - first, markup_of(item)))
            has_empty_list |= len(items) == first
            outline.append(Child(tag, attribute_markup(child), tuple(strays)))
        elif tag in LIST_OF:
            items.append((tag, child))
        elif tag == "text" and known_tag(element) == "sentence":
            items.append((tag, child))
            outline.append(Child(tag, attribute_markup(child)))
        elif tag in ("text", "Review"):
            raise BadElement(child, f"<{tag}> is out of place. Texts belong in <sentence> elements")
        else:
            outline.append(Child("", markup_of(child)))
    usual = [Child(tag) for tag in _USUAL_ORDER if Child(tag) in outline]
    return items, () if outline == usual and not has_empty_list else tuple(outline)


def _opinions(items: list[tuple[str, Element]], text: str | None) -> tuple[Opinion, ...]:
    opinions, aside = [], []
    # An unprojected term's index counts terms alone, and categories may come before them.
    tags = [tag for tag, _ in items if tag != "text"]
    first_term = tags.index("aspectTerm") if "aspectTerm" in tags else 0
    for tag, item in items:
        if tag == unprojected.KEY:
            index = str(item.attrib.pop("index", ""))
            item.set("projection", item.get("projection", "lost"))
            position = first_term + int(index[:9]) if index.isdecimal() else None
            aside.append((position, _opinion(item, text)))
        elif tag not in ("text", "sentence"):
            opinions.append(_opinion(item, text))
    unprojected.put_back(opinions, aside)
    return tuple(opinions)


def _opinion(element: Element, text: str | None) -> Opinion:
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
    tag = known_tag(element)
    attributes = _attributes(element, OPINION_ATTRIBUTES)
    target = attributes.pop("term" if "target" not in attributes else "target", None)
    start, end = attributes.pop("from", None), attributes.pop("to", None)
    category, polarity = attributes.pop("category", None), attributes.pop("polarity", None)
    source_target = attributes.pop("source_target", None)
    mark: Unplaced | None = None
    if attributes.get("projection", "").lower() in UNPLACED:
        mark = attributes.pop("projection").lower()  # type: ignore[assignment]
    span = span_of(start, end) if start or end else None
    spanned = span.of(text) if span and text else ""
    if target is None and spanned:
        target = spanned
    layout = Layout(children=_inner_markup(element))
    if target and (target == spanned or target.strip().upper() not in (NULL, "")):
        mark = None
        if tag == "aspectTerm" and category is not None:
            layout = replace(layout, tag=tag)
    else:
        if mark is None:
            layout = _null_layout(layout, tag, target, span, text)
        target = span = None
    polarity = polarity and polarity_of(polarity)
    extra = attributes or None
    return Opinion(
        target, span, category, polarity, mark, source_target, None, extra, _pack(layout)
    )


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


def _inner_markup(element: Element) -> tuple[Child, ...]:
    inner = escape_text(element.text or "")
    inner += "".join(markup_of(child) + escape_text(child.tail or "") for child in element)
    return (Child("", inner),) if inner.strip() else ()


def _attributes(element: Element, known: tuple[str, ...] | frozenset[str]) -> dict[str, str]:
    """An element's attributes, the known ones in the schema's spelling."""
    attributes = dict(element.items())
    for key, usual in _respellings(tuple(attributes), known):
        attributes[usual] = attributes.pop(key)
    return attributes


@lru_cache(maxsize=256)
def _respellings(
    keys: tuple[str, ...], known: tuple[str, ...] | frozenset[str]
) -> list[tuple[str, str]]:
    missing = {name.lower(): name for name in known if name not in keys}
    return [(key, missing[key.lower()]) for key in keys if key.lower() in missing]
