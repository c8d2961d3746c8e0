"""Language codes, and telling the language of a file from its texts."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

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
    entry = _iso_entry(_OLD_CODES.get(head, head))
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
    code = None if given is None else normalise_language(given)
    votes = _votes(texts)
    found = _winner(votes)
    if code is None and found is None:
        raise InputError(f"Cannot tell the language of {name}. Give it with {option}.")
    if code is None:
        assert found is not None
        log.info("Language of %s: %s (%s)", name, language_name(found), found)
        return found
    if found is not None and _contradicts(found, code, votes):
        raise InputError(
            f"{option} is {code} ({language_name(code)}), but {name} is in "
            f"{language_name(found)}. Use {option} {found}, or leave {option} out."
        )
    return code


def identify_language(texts: Iterable[str]) -> str | None:
    """The language of most of the texts, or None where they are too few or too mixed."""
    return _winner(_votes(texts))


def _winner(votes: Counter[str | None]) -> str | None:
    for language, characters in votes.most_common(1):
        enough = language in _USUAL or characters >= _BLOCK_CHARACTERS
        if enough and characters >= 0.6 * votes.total():
            return language
    return None


def _contradicts(found: str, given: str, votes: Counter[str | None]) -> bool:
    entry = None if given in _USUAL else _iso_entry(given)
    # Identifiers take a small language, such as Sicilian, for its large neighbour.
    is_recognisable = entry is None or bool(entry.pt1)
    return (
        found != given
        and is_recognisable
        and votes[found] >= max(_LEAST_TO_CONTRADICT, 0.85 * votes.total())
        and not any({found, given} <= set(kin.split()) for kin in _KIN)
    )


def _votes(texts: Iterable[str]) -> Counter[str | None]:
    """Characters by language. Texts are judged in blocks, because one short text says little."""
    votes: Counter[str | None] = Counter()
    for block in _blocks(_even_sample(texts)):
        votes[known_code(_guess(block))] += len(block)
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


def _guess(text: str) -> str:
    try:
        import pycld2
    except ImportError:  # It has no wheels for some platforms. py3langid is slower to load.
        import py3langid

        return str(py3langid.classify(text)[0])
    return str(pycld2.detect(text, isPlainText=True, bestEffort=True)[2][0][1])
