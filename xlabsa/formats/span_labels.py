"""Formats with one label a span: it is the polarity, or else the category, or else TARGET."""

import re
from functools import lru_cache

from xlabsa.corpus import Opinion
from xlabsa.formats.losses import Loss, Tally
from xlabsa.formats.values import POLARITIES, full_polarity

NO_LABEL = "TARGET"
READ_AS_CATEGORY = "Labels that are no polarity, read as categories"
_BOTH = re.compile(r"(.+?)[-_:#|/ ]+([^\W_]+)")
_ONE_WORD = re.compile(r"[^\s-]+")


def label_of(opinion: Opinion, tally: Tally) -> str:
    polarity, category = opinion.polarity, opinion.category
    if polarity in POLARITIES:
        label = polarity
    else:
        tally.losses[Loss.POLARITIES] += bool(polarity)
        if category and _ONE_WORD.fullmatch(category) and labels_in(category)[0] == category:
            return category
        label = NO_LABEL
    if category is not None:
        tally.losses[Loss.CATEGORIES] += 1
    return label


@lru_cache(maxsize=1024)
def labels_in(label: str) -> tuple[str | None, str | None]:
    """The category and the polarity: either, or both as in `FOOD#QUALITY-positive`."""
    if (polarity := full_polarity(label)) in POLARITIES:
        return None, polarity
    if (both := _BOTH.fullmatch(label)) and (polarity := full_polarity(both[2])) in POLARITIES:
        return _category(both[1]), polarity
    return _category(label), None


def _category(name: str) -> str | None:
    return None if name.strip().lower() in ("", "target", "asp", "aspect", "term") else name
