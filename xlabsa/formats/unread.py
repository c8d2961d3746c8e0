"""Labels under names that no reader knows would pass for a file with no labels."""

import re
from collections.abc import Iterator

from xlabsa.corpus import Review, Sentence
from xlabsa.formats.layout import unpack
from xlabsa.formats.source import Source

_LABEL_NAME = re.compile(
    r"(aspect[ _]?)?(aspect|term|target|opinion|span|annotation|triplet|quad)s?[ _]?\d*",
    re.IGNORECASE,
)
_TAG = re.compile(r"<(\w+)")
_NAMES_SHOWN = 8


def checked_for_unread_labels(reviews: Iterator[Review], source: Source) -> Iterator[Review]:
    """The reviews, watched until the first opinion. If none comes, the unknown names tell why."""
    names: dict[str, None] = {}
    for review in reviews:
        yield review
        if review.opinions or any(sentence.opinions for sentence in review.sentences):
            yield from reviews
            return
        for sentence in review.sentences:
            if (sentence.extra or sentence.layout) and len(names) < 1000:
                names |= dict.fromkeys(_unknown_names(sentence))
    if labels := list(filter(_LABEL_NAME.fullmatch, names)):
        cause = (
            f"the labels under {labels[:_NAMES_SHOWN]} are in no form that xlabsa reads. Give "
            "them as a CSV with a row an opinion (text, target, from, to, polarity), or remove them"
        )
        raise source.error(None, cause)
    if names:
        source.remark(f"No opinions. These were not read as labels: {list(names)[:_NAMES_SHOWN]}")


def _unknown_names(sentence: Sentence) -> Iterator[str]:
    yield from (name for name, value in (sentence.extra or {}).items() if value)
    for child in unpack(sentence.layout).children:
        for markup in (child.markup, *(markup for _, markup in child.strays)):
            if tag := _TAG.match(markup):
                yield tag[1]
