"""The schemas' names, and XML text that is safe whatever it holds."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

import msgspec
from lxml import etree

from xlabsa.errors import InputError
from xlabsa.formats.layout import Layout, unpack
from xlabsa.formats.source import BadRecord
from xlabsa.formats.values import Keys, respelled

Element = etree._Element

# Each item's tag, and the tag of the list that holds it.
LIST_OF = {
    "sentence": "sentences",
    "Opinion": "Opinions",
    "aspectTerm": "aspectTerms",
    "aspectCategory": "aspectCategories",
}
LISTS = frozenset((*LIST_OF.values(), "unprojected"))
_TAGS = {tag.lower(): tag for tag in (*LIST_OF, *LISTS, "Reviews", "Review", "text")}

_TEXT_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_VALUE_ESCAPES = _TEXT_ESCAPES | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_NEEDS_ESCAPE = re.compile('[&<>"\t\n\r]').search
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"


class BadElement(BadRecord):
    def __init__(self, element: Element, cause: object) -> None:
        super().__init__(cause)
        self.line = element.sourceline
        ids = (
            holder.get("id") or holder.get("rid") for holder in (element, *element.iterancestors())
        )
        self.record_id = next(filter(None, ids), None)


def known_tag(element: Element) -> str:
    """The schema's spelling of an element's tag, or "" for an unknown element or a comment."""
    tag = element.tag
    return _schema_spelling(tag) if isinstance(tag, str) else ""


@lru_cache(maxsize=256)
def _schema_spelling(tag: str) -> str:
    return _TAGS.get(tag.rpartition("}")[2].lower(), "")


def markup_of(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", with_tail=False)


def attribute_markup(element: Element) -> str:
    """An element's attributes as they stand in a start tag; a root's with its namespaces."""
    namespaces = element.nsmap if element.getparent() is None or element.attrib else None
    if not (element.attrib or namespaces):
        return ""
    return markup_of(etree.Element("e", dict(element.attrib), namespaces))[2:-2]


def attributes_of(element: Element, known: Keys) -> dict[str, str]:
    """An element's attributes, the known ones in the schema's spelling."""
    return dict(zip(respelled(tuple(element.keys()), known), element.values(), strict=True))


def escape_text(text: str) -> str:
    if "&" in text or "<" in text or ">" in text or "\r" in text:
        return text.translate(_TEXT_ESCAPES)
    return text


def escape_value(value: str) -> str:
    return value.translate(_VALUE_ESCAPES) if _NEEDS_ESCAPE(value) else value


def extra_attributes(extra: Mapping[str, Any], taken: Collection[str]) -> tuple[str, int]:
    """The markup, and the number of keys that are `taken` or that no attribute can be named."""
    written = []
    for number, (key, value) in enumerate(extra.items()):
        if key.lower() not in taken and (name := _attribute_name(key, number)):
            text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
            written.append(f' {name}="{escape_value(text)}"')
    return "".join(written), len(extra) - len(written)


@lru_cache(maxsize=256)
def _attribute_name(key: str, number: int) -> str | None:
    try:
        name = etree.QName(key)
    except ValueError:
        return None
    if not name.namespace:
        return None if name.localname == "xmlns" else name.localname
    if name.namespace == _XML_NAMESPACE:
        return f"xml:{name.localname}"
    return f'xmlns:n{number}="{escape_value(name.namespace)}" n{number}:{name.localname}'


def encode(markup: str) -> tuple[bytes, int]:
    """UTF-8, and the number of characters that XML forbids. One U+FFFD each keeps the offsets."""
    encoded = markup.encode(errors="surrogatepass")
    suspect = "\ufffe" in markup or "\uffff" in markup or b"\xed" in encoded
    if suspect or len(encoded.translate(None, _CONTROL_BYTES)) < len(encoded):
        markup, replaced = _FORBIDDEN.subn("\ufffd", markup)
        return markup.encode(), replaced
    return encoded, 0


@lru_cache(maxsize=256)
def checked_layout(packed: str | None) -> Layout:
    """A layout may come from JSON Lines that someone edited, so its markup must prove itself."""
    layout = unpack(packed)
    pieces = [f"<{parent.tag}{parent.attributes}/>" for parent in layout.parents]
    pieces += [markup for _, markup in (*layout.before, *layout.after)]
    for child in layout.children:
        pieces.append(f"<{child.tag}{child.markup}/>" if child.tag else child.markup)
        pieces += [markup for _, markup in child.strays]
    try:
        for piece in pieces:
            etree.fromstring(f"<e>{piece}</e>")
    except etree.XMLSyntaxError as error:
        raise InputError(f"A record's layout is damaged ({error.msg}). Remove it.") from None
    return layout
