"""Streams reviews out of SemEval XML, dropping each from the tree once it is read."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, count

from lxml import etree
from msgspec.structs import replace

from xlabsa.corpus import Review
from xlabsa.errors import InputError
from xlabsa.formats.layout import Layout, Parent, pack, unpack
from xlabsa.formats.semeval.elements import read_review, read_sentence
from xlabsa.formats.semeval.markup import (
    BadElement,
    Element,
    attribute_markup,
    known_tag,
    markup_of,
)
from xlabsa.formats.source import ENCODING_HINT, MAX_RECORD_CHARACTERS, Source

_CHUNK_BYTES = 1 << 15
_USUAL_PLACE = Layout(parents=(Parent("Reviews"),))
Markup = list[tuple[int, str]]


def read_2016(source: Source) -> Iterator[Review]:
    return _read(source, _Walk(other_root="sentences"))


def read_2014(source: Source) -> Iterator[Review]:
    return _read(source, _Walk(other_root="Reviews"))


def _read(source: Source, walk: "_Walk") -> Iterator[Review]:
    pending_bytes = 0
    try:
        for root, finished in _growing_tree(source):
            waiting = len(walk.reviews)
            walk.take_from(root, finished)
            pending_bytes = 0 if len(walk.reviews) > waiting else pending_bytes + _CHUNK_BYTES
            if pending_bytes > MAX_RECORD_CHARACTERS:
                cause = f"no review ends within the limit of {MAX_RECORD_CHARACTERS:,} bytes"
                raise BadElement(root[-1] if len(root) else root, cause)
            # The last review waits, for any unknown markup that follows it.
            yield from walk.reviews if finished else walk.reviews[:-1]
            del walk.reviews[:-1]
    except etree.XMLSyntaxError as error:
        raise _syntax_error(source, error) from None
    except BadElement as error:
        raise source.error(error.line, error, error.record_id) from None


def _chunks(source: Source) -> Iterator[bytes]:
    if source.encoding:
        with source.open(newline="") as text:
            yield from (chunk.encode() for chunk in iter(partial(text.read, _CHUNK_BYTES), ""))
        return
    with source.path.open("rb") as stream:
        yield from iter(partial(stream.read, _CHUNK_BYTES), b"")


def _parser(source: Source, root_tag: str | None = None) -> "etree.XMLPullParser[Element]":
    return etree.XMLPullParser(
        events=("start",),
        tag=root_tag,
        encoding="utf-8" if source.encoding else None,
        resolve_entities="internal",
        no_network=True,
    )


def _growing_tree(source: Source) -> Iterator[tuple[Element, bool]]:
    """The root after each chunk, and whether the file has ended.

    Walking a chunk's finished elements costs far less than an event for each of them.
    """
    chunks = _chunks(source)
    # Blank lines before the declaration, which XML forbids, move behind it.
    first = re.sub(rb"\A(\xef\xbb\xbf)?(\s+)(<\?xml[^>]*>)", rb"\3\2", next(chunks, b""))
    # .NET declares UTF-16 in files that it saves as UTF-8. This pattern cannot match real UTF-16.
    first = re.sub(rb"(?i)\A(<\?xml[^>]*)utf-16", rb"\1utf-8", first)
    probe, start = _parser(source), []
    for chunk in chain([first], chunks):
        start.append(chunk)
        probe.feed(chunk)
        if event := next(probe.read_events(), None):
            break
    else:
        event = ("start", probe.close())
    parser = _parser(source, str(event[1].tag))
    parser.feed(b"".join(start))
    _, root = next(parser.read_events(), event)
    for chunk in chunks:
        yield root, False
        parser.feed(chunk)
        for _ in parser.read_events():
            pass
    yield parser.close(), True


def _syntax_error(source: Source, error: etree.XMLSyntaxError) -> InputError:
    cause = re.sub(r", line \d+, column \d+$", "", error.msg or "").strip().partition("\n")[0]
    if re.search("encoding|UTF-8", cause, re.IGNORECASE):
        cause = f"the file is not in the encoding that it declares, or UTF-8. {ENCODING_HINT}"
    elif re.search(
        "amplification|entity.*(loop|depth)|Excessive depth|limit|too (big|long)", cause
    ):
        cause = f"past the limits on nesting, size and entity expansion: {cause.partition(',')[0]}"
    else:
        cause = f"malformed XML: {cause} (column {error.position[1]})"
        if "EntityRef" in cause or re.search("Entity .* not defined", cause):
            cause += ". Write a literal & as &amp;"
    return source.error(error.lineno, cause)


def _is_review(element: Element) -> bool:
    """A sentence with no <Review> around it is a review of its own."""
    return known_tag(element) in ("Review", "sentence")


def _ends_in_a_review(wrapper: Element) -> bool:
    """Looks only where the parser is, as searching a growing element whole would be quadratic."""
    element = wrapper
    while not _is_review(element):
        if (last := next(reversed(element), None)) is None:
            return False
        element = last
    return element is not wrapper


class _Walk:
    """Turns the finished part of a tree into reviews, noting the elements around them."""

    def __init__(self, other_root: str) -> None:
        self._other_root = other_root
        self.reviews: list[Review] = []
        self._unknown: Markup = []
        self._open: dict[Element, Parent] = {}
        self._numbers = count(1)

    def take_from(self, root: Element, finished: bool) -> None:
        if _is_review(root):
            if finished:
                self._add(root, None)
            return
        if root not in self._open:
            self._open[root] = Parent(etree.QName(root).localname, attribute_markup(root))
            prolog = reversed(list(root.itersiblings(preceding=True)))
            self._unknown += [(0, markup_of(node)) for node in prolog]
        self._take(root, (self._open[root],), finished)
        if finished:
            self._unknown += [(0, markup_of(node)) for node in root.itersiblings()]
            if self._unknown and self.reviews:
                self._attach_unknown("after")

    def _take(self, parent: Element, parents: tuple[Parent, ...], finished: bool) -> None:
        children = parent[:]
        growing = None if finished or not children else children.pop()
        around = Layout(parents=parents, mixed=parents[0].tag == self._other_root)
        wrapped = None if around == _USUAL_PLACE else pack(around)
        bare = pack(replace(around, bare=True))
        reviews = self.reviews
        for child in children:
            if child.tag == "sentence" and not self._unknown:
                reviews.append(Review((read_sentence(child),), (), None, None, None, bare))
            elif (tag := known_tag(child)) in ("Review", "sentence"):
                self._add(child, wrapped if tag == "Review" else bare)
            elif self._holds_reviews(child):
                self._take(child, (*parents, self._parent(child)), True)
                del self._open[child]
            else:
                self._unknown.append((len(parents), markup_of(child)))
        # Elements that Python no longer refers to are freed without being moved first.
        taken, child = len(children), parent
        del children
        del parent[:taken]
        if finished and self._unknown and reviews:
            self._attach_unknown("after")
        if growing is not None and (growing in self._open or _ends_in_a_review(growing)):
            self._take(growing, (*parents, self._parent(growing)), False)

    def _add(self, element: Element, layout: str | None) -> None:
        if known_tag(element) == "Review":
            self.reviews.append(read_review(element, layout))
        else:
            self.reviews.append(Review((read_sentence(element),), layout=layout))
        if self._unknown:
            self._attach_unknown("before")

    def _attach_unknown(self, side: str) -> None:
        review = self.reviews[-1]
        layout = unpack(review.layout)
        layout = replace(layout, **{side: (*getattr(layout, side), *self._unknown)})
        self.reviews[-1] = replace(review, layout=pack(layout))
        self._unknown.clear()

    def _holds_reviews(self, element: Element) -> bool:
        return element in self._open or any(map(_is_review, element.iterdescendants()))

    def _parent(self, element: Element) -> Parent:
        if element not in self._open:
            tag = etree.QName(element).localname
            self._open[element] = Parent(tag, attribute_markup(element), next(self._numbers))
        return self._open[element]
