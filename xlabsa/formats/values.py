"""Labels and numbers, however a file spells them."""

import math
from functools import lru_cache
from unicodedata import normalize

from xlabsa.corpus import Span
from xlabsa.formats.source import BadRecord
from xlabsa.text.casing import lowered

Keys = tuple[str, ...] | frozenset[str]

NULL = "NULL"
POLARITIES = ("positive", "negative", "neutral", "conflict")
UNPLACED = ("lost", "skipped")
_MAX_OFFSET = 1 << 53
_ABBREVIATIONS = {"pos": "positive", "neg": "negative", "neu": "neutral"}


@lru_cache(maxsize=256)
def polarity_of(label: str) -> str:
    # A Turkish keyboard or locale gives POSİTİVE and posıtıve.
    typed = lowered(normalize("NFKC", label).strip().rstrip("."))
    return typed if typed in POLARITIES else label.strip().lower()


@lru_cache(maxsize=256)
def full_polarity(label: str) -> str:
    """For formats whose files also say POS, NEG and NEU."""
    polarity = polarity_of(label)
    return _ABBREVIATIONS.get(polarity, polarity)


@lru_cache(maxsize=256)
def respelled(keys: tuple[str, ...], known: Keys) -> tuple[str, ...]:
    """The keys, with each that is a known one in another letter case spelled as the format does."""
    missing = {name.lower(): name for name in known if name not in keys}
    return tuple(missing.pop(key.strip().lower(), key) for key in keys)


def is_true(value: str) -> bool:
    return value.strip().lower() in ("true", "1", "1.0", "yes", "y")


def number_of(value: object, what: str) -> float:
    """An int where the value is whole, so that a score of 5 is never written as 5.0."""
    try:
        number = float(value) if type(value) in (str, int, float) else math.nan  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise BadRecord(f"{what} is {shown(value)}, which is not a number")
    return int(number) if number.is_integer() else number


def rating_of(value: object) -> float | None:
    return None if value is None or value == "" else number_of(value, "the rating")


def span_of(start: object, end: object) -> Span:
    if type(start) is str and type(end) is str and len(start + end) < 16:
        if start.isdecimal() and end.isdecimal():
            return Span(int(start), int(end))
    elif type(start) is int and type(end) is int and 0 <= start <= end < _MAX_OFFSET:
        return Span(start, end)
    return Span(_offset_of(start, "the start offset"), _offset_of(end, "the end offset"))


def target_at(span: Span, text: str) -> str:
    """For an opinion that has offsets alone. 0-0 is an implicit one, which gets ""."""
    if span != Span(0, 0) and not 0 <= span.start < span.end <= len(text):
        raise BadRecord(f"the span {list(span)} is empty or lies outside the text")
    return span.of(text)


def is_null(target: str) -> bool:
    return target.strip().upper() in (NULL, "")


def _offset_of(value: object, what: str) -> int:
    if value is None or value == "":
        raise BadRecord(f"{what} is missing")
    number = number_of(value, what)
    # 1.000 may be one or a thousand.
    if not isinstance(number, int) or abs(number) >= _MAX_OFFSET or str(value).endswith(".000"):
        raise BadRecord(f"{what} is {shown(value)}, which is not a position in a text")
    return number


def shown(value: object) -> str:
    """A value as a message quotes it: escaped, and short."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
