"""Copies of a text that models read better. `lower` and `recase` keep every offset."""

import unicodedata
from collections.abc import Callable

import regex

_DOTLESS_I_LANGUAGES = ("tr", "az")
_CAPITAL_WORD = r"\p{Lu}[\p{Lu}\p{M}]*+(?![\p{L}\p{N}])"
_CAPITALS = regex.compile(rf"(?<![\p{{L}}\p{{M}}\p{{N}}]){_CAPITAL_WORD}(?:\W++{_CAPITAL_WORD})*+")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_LETTER = regex.compile(r"\p{L}")
_FRONT_VOWEL_WORD = regex.compile(r"[EÖÜ]|^IYI")
_INVISIBLE = regex.compile(r"[\xad\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_BLANKS = regex.compile(r"[\s\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\u200b]+")
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛‹›´`ʼ′", "'"),
        **dict.fromkeys("“”„‟«»″", '"'),
        **dict.fromkeys("‐‑‒–−", "-"),
        **dict.fromkeys("—―", " - "),
        "…": "...",
    }
)


def has_letters(text: str) -> bool:
    return _LETTER.search(text) is not None


def lower(text: str, language: str) -> str:
    """Lower case of the same length. "İ" gives "i", and in Turkish "I" gives "ı"."""
    if language in _DOTLESS_I_LANGUAGES:
        text = text.replace("I\u0307", "i\u0307").replace("I", "ı")
    return text.replace("İ", "i").lower()


def recase(text: str, language: str, count_pieces: Callable[[str], int] = len) -> str:
    """Lowers what is shouted in capitals, but for the text's first letter. Acronyms stay.

    A model's `count_pieces` tells which Turkish I is a dotted one: it knows "pizza", not "pızza".
    """
    first = _LETTER.search(text)
    if first is None or text[first.end() :].islower():
        return text
    all_capitals = text.isupper()
    dots_its_capitals = "İ" in text
    # Whoever has Turkish letters to hand seldom types I for İ, so it takes more evidence.
    least_saving = 1 if text.isascii() else 2

    def lower_word(word: regex.Match[str]) -> str:
        dotted, plain = lower(word[0], ""), lower(word[0], language)
        # Where no capital has a dot, I may stand for İ, and vowel harmony tells which.
        if dotted == plain or (not dots_its_capitals and _FRONT_VOWEL_WORD.search(word[0])):
            return dotted
        return dotted if count_pieces(plain) - count_pieces(dotted) >= least_saving else plain

    def lower_run(run: regex.Match[str]) -> str:
        lengths = [len(word) for word in _WORD.findall(run[0])]
        is_shouted = max(lengths) >= 5 or sum(lengths) >= (4 if all_capitals else 8)
        return str(_WORD.sub(lower_word, run[0]) if is_shouted else run[0])

    lowered: str = _CAPITALS.sub(lower_run, text)
    return text[: first.end()] + lowered[first.end() :]


def plain_punctuation(text: str) -> str:
    """Straight quotes, plain dashes and dots, composed accents, single spaces. Offsets change."""
    visible = _INVISIBLE.sub("", text.translate(_PLAIN))
    return unicodedata.normalize("NFC", _BLANKS.sub(" ", visible).strip())
