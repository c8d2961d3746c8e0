"""Words to subword ids, one word at a time, so that each id belongs to a known word."""

import itertools
import shutil
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import marisa_trie
import numpy as np
import regex
from msgspec import Struct

from xlabsa.text.normalise import lower

_SENTENCE_PIECES = "sentencepiece.bpe.model"
_WORD_PIECES = "pieces.marisa"
_WORD_PIECE_IDS = "piece_ids.npy"

_PARTS = regex.compile(r"[\p{L}\p{N}\p{M}]+|[^\s\p{C}]")
# The start of a longer word stands for it; the word itself stays whole in any span.
_MOST_LETTERS = 60
_MOST_PIECES = 12
_PLAIN_MARKS = str.maketrans("’‘`´“”„«»–—…", '\'\'\'\'"""""--.', "\u00ad\ufe0f")
_TURKISH_ACCENTS = dict(zip("cgiosu", "çğıöşü", strict=True))
_MOST_ACCENTS = 5
# Many keyboards and encodings lose these letters while they keep ç, ö and ü.
_ONLY_TURKISH = frozenset("ğışĞİŞ")


class Vocabulary(Struct, frozen=True):
    split: Callable[[str], list[int]]
    opening: int
    closing: int
    unknown: int


def store_vocabulary(source: Path, output: Path) -> None:
    """Keeps a model's vocabulary in a form that opens at once: `tokenizer.json` takes a second."""
    if (source / _SENTENCE_PIECES).exists():
        shutil.copyfile(source / _SENTENCE_PIECES, output / _SENTENCE_PIECES)
        return
    pieces = (source / "vocab.txt").read_text("utf-8").split("\n")
    trie = marisa_trie.Trie(pieces)
    ids = np.zeros(len(trie), np.int32)
    ids[[trie[piece] for piece in pieces]] = range(len(pieces))
    (output / _WORD_PIECES).write_bytes(trie.tobytes())
    np.save(output / _WORD_PIECE_IDS, ids)


def load_vocabulary(folder: Path) -> Vocabulary:
    return (_sentence_pieces if (folder / _SENTENCE_PIECES).exists() else _word_pieces)(folder)


def _word_pieces(folder: Path) -> Vocabulary:
    trie = marisa_trie.Trie().frombytes((folder / _WORD_PIECES).read_bytes())
    ids = np.load(folder / _WORD_PIECE_IDS)
    opening, closing, unknown = (ids.item(trie[name]) for name in ("[CLS]", "[SEP]", "[UNK]"))

    def longest_first(rest: str) -> list[int]:
        found: list[int] = []
        while rest != "##":
            piece = max(trie.prefixes(rest), key=len, default="")
            if len(piece) <= (len("##") if found else 0):
                return [unknown]
            found.append(ids.item(trie[piece]))
            rest = "##" + rest[len(piece) :]
        return found

    def split(word: str) -> list[int]:
        parts = [word] if word.isalnum() else _PARTS.findall(word)
        return [piece for part in parts for piece in longest_first(part)]

    return Vocabulary(split, opening, closing, unknown)


def _sentence_pieces(folder: Path) -> Vocabulary:
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(model_proto=(folder / _SENTENCE_PIECES).read_bytes())
    space = processor.piece_to_id("▁")

    def split(word: str) -> list[int]:
        # XLM-R's vocabulary is SentencePiece's moved up by one, with <unk> at 3.
        return [piece + 1 if piece else 3 for piece in processor.encode(word) if piece != space]

    return Vocabulary(split, opening=0, closing=2, unknown=3)


class Speller:
    """Gives each word the ids of its most familiar spelling: the one with the fewest pieces.

    That undoes capitals and, in Turkish, missing accents, with no word list.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._familiar = lru_cache(maxsize=1 << 17)(self._choose)

    def ids(self, words: Sequence[str], language: str) -> list[Sequence[int]]:
        unaccented = language == "tr" and _ONLY_TURKISH.isdisjoint("".join(words))
        return [self._familiar(word, language, unaccented) for word in words]

    def _choose(self, word: str, language: str, unaccented: bool) -> Sequence[int]:
        word = unicodedata.normalize("NFKC", word[:_MOST_LETTERS].translate(_PLAIN_MARKS))
        small = lower(word, language)
        spellings = list(map(self._pieces, dict.fromkeys((small, word, word[:1] + small[1:]))))
        if unaccented and len(word) > 2:
            bare, *accented = map(self._pieces, _accented(lower(word, "")))
            # A bare form is often another language's word, so a whole Turkish word goes first.
            spellings = [*(ids for ids in accented if len(ids) == 1), bare, *spellings, *accented]
        return min(spellings, key=self._strangeness)

    def _pieces(self, spelling: str) -> list[int]:
        return self._vocabulary.split(spelling)[:_MOST_PIECES] or [self._vocabulary.unknown]

    def _strangeness(self, ids: list[int]) -> int:
        return len(ids) + _MOST_PIECES * (self._vocabulary.unknown in ids)


def _accented(word: str) -> Iterator[str]:
    """The word as it is, then each way to put Turkish accents on its first few open letters."""
    places = [at for at, letter in enumerate(word) if letter in _TURKISH_ACCENTS][:_MOST_ACCENTS]
    options = list(word)
    for at in places:
        options[at] += _TURKISH_ACCENTS[word[at]]
    return map("".join, itertools.product(*options))
