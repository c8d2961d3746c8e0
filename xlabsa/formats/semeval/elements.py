"""Reviews and sentences from their elements.

Each has a short path for the form that nearly every file uses, and a general one for the rest.
"""

from msgspec.structs import replace

from xlabsa.corpus import Opinion, Review, Sentence
from xlabsa.formats import unprojected
from xlabsa.formats.layout import Child, Layout, pack, unpack
from xlabsa.formats.semeval.markup import (
    LIST_OF,
    LISTS,
    BadElement,
    Element,
    attribute_markup,
    attributes_of,
    known_tag,
    markup_of,
)
from xlabsa.formats.semeval.opinions import read_opinion, read_opinions
from xlabsa.formats.source import BadRecord
from xlabsa.formats.values import is_true, number_of

_OPINION_TAGS: dict[object, str] = {
    tag: item for item, tag in LIST_OF.items() if item != "sentence"
}
_EMPTY_OPINIONS = pack(Layout(children=(Child("text"), Child("Opinions"))))
_USUAL_ORDER = ["text", "sentences", "Opinions", "aspectTerms", "aspectCategories", "unprojected"]


def read_review(element: Element, layout: str | None) -> Review:
    if len(element) == 1 and element.keys() == ["rid"]:
        holder = element[0]
        if holder.tag == "sentences" and not holder.keys():
            sentences = [read_sentence(child) for child in holder if child.tag == "sentence"]
            if len(sentences) == len(holder):
                return Review(tuple(sentences), (), element.get("rid"), None, None, layout)
    attributes = attributes_of(element, ("rid",))
    review_id = attributes.pop("rid", None)
    rating = _take_rating(attributes)
    items, outline = _contents(element)
    sentences = [read_sentence(item) for tag, item in items if tag == "sentence"]
    opinions = read_opinions(items, None)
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
            opinions.append(read_opinion(item, text))
    if element.keys() == ["id"]:
        return Sentence(text, tuple(opinions), element.values()[0], False, None, layout)
    return _sentence(element, text, tuple(opinions), layout)


def _sentence(
    element: Element, text: str, opinions: tuple[Opinion, ...], layout: str | None
) -> Sentence:
    attributes = attributes_of(element, ("id", "OutOfScope"))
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
    return _sentence(element, text, read_opinions(items, text), pack(Layout(children=outline)))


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
