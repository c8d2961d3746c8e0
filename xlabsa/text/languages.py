"""Language codes, and telling the language of a file from its texts."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

from xlabsa.errors import InputError
from xlabsa.text.normalise import plain_punctuation, recase

if TYPE_CHECKING:
    from iso639 import Lang

log = logging.getLogger("xlabsa")

# The languages of published aspect data. They need no look-up, and a guess from a few words is
# believed only if it names one of them.
_USUAL = {
    "ar": "Arabic",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fr": "French",
    "it": "Italian",
    "nl": "Dutch",
    "pt": "Portuguese",
    "ru": "Russian",
    "tr": "Turkish",
    "zh": "Chinese",
}
_OLD_CODES = {"iw": "he", "jw": "jv", "in": "id"}
# Identifiers mistake these for each other, so one is no evidence against another.
_KIN = ("tr az", "it sc", "es gl", "pt gl", "nl af", "bs hr sr", "id ms", "cs sk", "da nb nn no")
_SAMPLE_TEXTS = 300
_BLOCK_CHARACTERS = 200
_LEAST_TO_CONTRADICT = 60


class Languages(Struct, frozen=True):
    source: str
    target: str

    def __str__(self) -> str:
        return f"{language_name(self.source)} to {language_name(self.target)}"


def normalise_language(language: str) -> str:
    """The shortest ISO 639 code: "tr" for "TR", "tr-TR", "tur", "tur_Latn" and "Turkish"."""
    if code := known_code(language):
        return code
    raise InputError(f"Unknown language {language!r}. Give an ISO 639 code, such as tr, it or en.")


def known_code(language: str) -> str | None:
    """As `normalise_language`, but None for anything other than one language."""
    head = language.strip().replace("_", "-").partition("-")[0].lower()
    if head in _USUAL:
        return head
    entry = _iso_entry(_OLD_CODES.get(head, head)) if head else None
    return (entry.pt1 or entry.pt3 or None) if entry and entry.scope() != "Special" else None


def language_name(code: str) -> str:
    entry = None if code in _USUAL else _iso_entry(code)
    return (
        entry.name.partition(" (")[0].removeprefix("Modern ") if entry else _USUAL.get(code, code)
    )


@cache
def _iso_entry(code_or_name: str) -> "Lang | None":
    from iso639 import Lang, is_language

    spelling = code_or_name if len(code_or_name) <= 3 else code_or_name.title()
    return Lang(spelling) if is_language(spelling) else None


def resolve_language(given: str | None, texts: Iterable[str], *, name: str, option: str) -> str:
    """The language of `texts`: the given one unless they plainly contradict it, or else their own.

    `name` and `option` are for messages: the file's name, and "--from" or "--to".
    """
    if given is None:
        if (found := identify_language(texts)) is None:
            raise InputError(f"Cannot tell the language of {name}. Give it with {option}.")
        log.info("Language of %s: %s (%s)", name, language_name(found), found)
        return found
    code = normalise_language(given)
    if other := contradicting_language(code, texts):
        raise InputError(
            f"{option} is {code} ({language_name(code)}), but {name} is in "
            f"{language_name(other)}. Use {option} {other}, or leave {option} out."
        )
    return code


def identify_language(texts: Iterable[str]) -> str | None:
    """The language of most of the texts, or None where they are too few or too mixed."""
    return _winner(_votes(texts, sure=False), share=0.6, characters=1)


def contradicting_language(code: str, texts: Iterable[str]) -> str | None:
    """The language that the texts are plainly in, where that is not `code`."""
    entry = None if code in _USUAL else _iso_entry(code)
    if entry and not entry.pt1:
        return None  # Identifiers take a small language, such as Sicilian, for its neighbour.
    votes = _votes(texts, sure=True)
    # Short reviews in any language borrow English words and names.
    least = _LEAST_TO_CONTRADICT * (2 if votes["en"] else 1)
    found = _winner(votes, share=0.85, characters=least)
    is_kin = any({found, code} <= set(kin.split()) for kin in _KIN)
    return None if found == code or is_kin else found


def _winner(votes: Counter[str | None], share: float, characters: int) -> str | None:
    for language, count in votes.most_common(1):
        least = characters if language in _USUAL else _BLOCK_CHARACTERS
        if count >= max(least, share * votes.total()):
            return language
    return None


def _votes(texts: Iterable[str], *, sure: bool) -> Counter[str | None]:
    """Characters by language. Texts are judged in blocks, because one short text says little."""
    votes: Counter[str | None] = Counter()
    for block in _blocks(_even_sample(texts)):
        votes[known_code(_guess(block, sure))] += len(block)
    return votes


def _even_sample(texts: Iterable[str]) -> list[str]:
    """Texts from all over the stream, in bounded memory."""
    sample: list[str] = []
    stride = 1
    for index, text in enumerate(filter(str.strip, texts)):
        if index % stride == 0:
            sample.append(text[:1000])
            if len(sample) > _SAMPLE_TEXTS:
                sample, stride = sample[::2], stride * 2
    return sample


def _blocks(sample: list[str]) -> Iterator[str]:
    blocks = [""]
    for text in sample:
        if len(blocks[-1]) >= _BLOCK_CHARACTERS:
            blocks.append("")
        blocks[-1] += recase(plain_punctuation(text), "") + " "
    if len(blocks) > 1 and len(blocks[-1]) < _BLOCK_CHARACTERS:
        blocks[-2:] = ["".join(blocks[-2:])]
    return filter(None, blocks)


def _guess(text: str, sure: bool) -> str:
    try:
        import pycld2
    except ImportError:  # It has no wheels for some platforms. py3langid is slower to load.
        import py3langid

        too_short = sure and len(text) < _BLOCK_CHARACTERS // 2
        return "" if too_short else str(py3langid.classify(text)[0])
    is_reliable, _, ranked = pycld2.detect(text, isPlainText=True, bestEffort=not sure)
    return str(ranked[0][1]) if is_reliable or not sure else ""
