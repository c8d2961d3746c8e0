"""A text as the segments that a translation model sees, and their translations as one text."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex
from msgspec import Struct

from xlabsa.corpus import Span
from xlabsa.engines.pieces import Tokens
from xlabsa.engines.recipes import Recipe
from xlabsa.text.normalise import has_letters, plain_punctuation, recase
from xlabsa.text.sentences import split_sentences, split_to_fit

# Models drop clauses from sentences much longer than those that they were trained on.
_COMFORTABLE_PIECES = 100
_EMOJI = regex.compile(
    r"(?:(?=[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]|.\ufe0f?\u20e3)"
    r"(?![©®™](?!\ufe0f))\X)++"
)
_WORD_CHARACTER = regex.compile(r"[\p{L}\p{N}]")
_UNDECOMPOSED = str.maketrans("ıøØłŁđĐ", "ioOlLdD")


class Segment(Struct, frozen=True, gc=False):
    """`pieces` go to the model. `before` and `after` go round it, and are copied as they are."""

    span: Span
    pieces: Tokens = ()
    before: str = ""
    after: str = ""
    flags: tuple[str, ...] = ()


class Segmenter:
    def __init__(self, recipe: Recipe, language: str) -> None:
        self._recipe = recipe
        self._language = language
        self._can_read = lru_cache(maxsize=10_000)(recipe.can_read)
        self._prepare = lru_cache(maxsize=64)(self._prepare_anew)

    def split(self, text: str, keep_whole: Sequence[Span]) -> list[Segment]:
        sentences = split_sentences(text, self._language, keep_whole)
        # The translation needs room in the position table too.
        most = self._recipe.positions // 2 - len(self._recipe.opening)
        comfortable = min(most, _COMFORTABLE_PIECES)
        chunks = split_to_fit(text, sentences, lambda it: self._fits(it, comfortable), keep_whole)
        # Only a protected span that the model cannot take in whole is cut here.
        chunks = split_to_fit(text, chunks, lambda it: self._fits(it, most))
        whole = set(sentences)
        return [self._segment(span, text, is_chunk=span not in whole) for span in chunks]

    def _fits(self, text: str, limit: int) -> bool:
        return len(text) <= 20 * limit and len(self._prepare(text).pieces) <= limit

    def _segment(self, span: Span, text: str, *, is_chunk: bool) -> Segment:
        prepared = self._prepare(span.of(text))
        flags = (*prepared.flags, "chunked") if is_chunk else prepared.flags
        return Segment(span, prepared.pieces, prepared.before, prepared.after, flags)

    def _prepare_anew(self, text: str) -> Segment:
        whole = Span(0, len(text))
        plain = recase(plain_punctuation(_EMOJI.sub(" ", text)), self._language, self._count_pieces)
        if not has_letters(plain):
            return Segment(whole, before=text)
        before, after, flags = _emoji_around(text)
        if unknown := [one for one in set(plain) if not self._can_read(one)]:
            stand_ins = {ord(one): self._stand_in(one) for one in unknown}
            after += [one for one in plain if stand_ins.get(ord(one)) == " " and _is_symbol(one)]
            plain = plain.translate(stand_ins)
            if not has_letters(plain):
                return Segment(whole, before=text, flags=("untranslated",))
        pieces = self._recipe.pieces(" ".join(plain.split()))
        if unknown or not self._recipe.vocabulary.issuperset(pieces):
            flags.append("unknown_characters")
        return Segment(whole, pieces, " ".join(before), " ".join(after), tuple(flags))

    def _count_pieces(self, text: str) -> int:
        return len(self._recipe.pieces(text))

    def _stand_in(self, character: str) -> str:
        """The letter without its accent, if the model can read that, or else a space."""
        decomposed = unicodedata.normalize("NFKD", character.translate(_UNDECOMPOSED))
        bare = "".join(one for one in decomposed if not unicodedata.combining(one))
        return bare if all(map(self._can_read, bare)) else " "


def _is_symbol(character: str) -> bool:
    return unicodedata.category(character)[0] in "SP"


def _emoji_around(text: str) -> tuple[list[str], list[str], list[str]]:
    """Emoji carry sentiment, but models lose them: those that lead stay first, the rest go last."""
    runs = list(_EMOJI.finditer(text))
    if not runs:
        return [], [], []
    words = [found.start() for found in _WORD_CHARACTER.finditer(text)]
    before = [run[0] for run in runs if run.start() <= words[0]]
    after = [run[0] for run in runs if run.start() > words[0]]
    moved = any(words[0] < run.start() < words[-1] for run in runs)
    return before, after, ["emoji_moved"] if moved else []


def join(text: str, segments: Iterable[Segment], translations: Iterable[str]) -> str:
    """The translations in order, with a line break where the source has one, or else a space."""
    parts: list[str] = []
    end = 0
    for segment, translation in zip(segments, translations, strict=True):
        if part := " ".join(filter(None, (segment.before, translation, segment.after))):
            gap = "\n" * text.count("\n", end, segment.span.start) or " "
            parts += [gap, part]
        end = segment.span.end
    return "".join(parts[1:])
