"""Cuts a text into sentences, and a long sentence into chunks, never inside a protected span.

sentencex knows each language's abbreviations and quotes. The rules here add what reviews need:
missing spaces after a full stop, lower-case starts, and line breaks as punctuation.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import regex
import sentencex

from xlabsa.corpus import Span
from xlabsa.text.normalise import has_letters

_MORE_ENDS = regex.compile(
    r"""
      (?<=\p{L}\p{L}\ ?) [!?]++ (?=\s*+\p{L})          # bello!!! costa poco
    | (?<=\p{L}{3}\ ?) \.++ (?=\p{Lu}[\p{Ll}'’\ ])     # ottimo.Consigliato
    | (?<=\p{L}{4}\ ?) \. (?=\p{L}(?!\.))              # yavaştı.fiyatlar
    | (?<=\p{Ll}{5}) \. (?=\ \p{Lu}\p{Ll})             # after a quote that was never closed
    | (?<=(?:\S\ \S{0,20}){3}[\w\ ]) (?:\.{2,}+|…)     # an ellipsis with four words each side
      (?=\ ?\p{L}(?:\S{0,20}+\ ){3}\w)
    | (?=\n\ {0,8}[^\s\p{Ll}])                         # a line break, unless the line was wrapped
    """,
    regex.VERBOSE,
)
# Dots inside one word: addresses, file names, and the Italian "dott.ssa".
_ADDRESS = regex.compile(
    r"(?:https?://|www\.)\S+|(?<=\w)@[\w.-]+"
    r"|(?<=\w)\.(?:com?|net|org|info|gov|edu|it|tr|de|fr|es|nl|ru|uk|eu)\b"
    r"|(?<=\w)\.(?:html?|pdf|exe|jpe?g|png|docx?|txt|zip|mp[34]|ssa)\b",
)
# An ordinal or an abbreviation, and the sentence goes on: "2. katta", "çay vb. içecekler".
_FALSE_END = regex.compile(
    r"(?<=\b(?:\d{1,2}|(?i:vb|vs|vd|örn|dk|ecc|etc|es|ca|approx))\.)\s*+\p{Ll}"
)
_AFTER_ORDINAL = regex.compile(r"(?<=\b\d{1,2}\.)")
# What trails a sentence belongs to it: "Harika! 😍", "Bello. :)".
_TRAILER = regex.compile(r"(?:[^\S\n]*+[^\p{L}\p{N}\s]++(?!\S))*+")
# A phrase eight times running. A model that is given such a run loops, and loses what follows.
_CHANT = regex.compile(r"(?<!\S)((?:\S{1,40}+\s){1,6}?)\1{7,}+")
# Where to cut a long sentence, best first.
_CUTS = tuple(
    regex.compile(pattern)
    for pattern in (r"[.!?;…]\s|[。！？；]", r"[,:)]\s|[，、]|\s-\s", r"\s", r"\p{P}", r"\X")
)


def split_sentences(text: str, language: str, keep_whole: Iterable[Span] = ()) -> list[Span]:
    """The sentences of `text` in order, without the white space around them."""
    addresses = [Span(found.start() - 1, found.end()) for found in _ADDRESS.finditer(text)]
    protected = _interior(text, [*keep_whole, *addresses])
    cuts = [0]
    for end in sorted(_possible_ends(text, language)):
        if end <= cuts[-1] or _FALSE_END.match(text, end):
            continue
        if language in ("tr", "de") and _AFTER_ORDINAL.match(text, end):
            continue
        cut = _TRAILER.match(text, end).end()
        if cut < len(text) and not protected[cut]:
            cuts.append(cut)
    pieces = (_trimmed(text, Span(*ends)) for ends in pairwise([*cuts, len(text)]))
    return [piece for piece in pieces if piece.start < piece.end]


def _possible_ends(text: str, language: str) -> set[int]:
    readable = text.encode(errors="replace").decode()  # Rust refuses lone surrogates.
    ends, end = set(), 0
    # sentencex's own offsets take quadratic time.
    for sentence in filter(None, map(str.strip, sentencex.segment(language, readable))):
        end = readable.index(sentence, end) + len(sentence)
        if has_letters(sentence):
            ends.add(end)
    for chant in filter(lambda found: has_letters(found[1]), _CHANT.finditer(text)):
        ends.update(range(chant.start() + len(chant[1]) - 1, chant.end(), len(chant[1])))
    return ends | {found.end() for found in _MORE_ENDS.finditer(text)}


def split_to_fit(
    text: str, pieces: Iterable[Span], fits: Callable[[str], bool], keep_whole: Iterable[Span] = ()
) -> Iterator[Span]:
    """Halves each piece at its best break until it fits, or until only a protected span is left."""
    protected = _interior(text, keep_whole)

    def halve(piece: Span) -> Iterator[Span]:
        cut = None if fits(piece.of(text)) else _best_cut(text, piece, protected)
        if cut is None:
            yield piece
        else:
            yield from halve(_trimmed(text, Span(piece.start, cut)))
            yield from halve(_trimmed(text, Span(cut, piece.end)))

    for piece in pieces:
        yield from halve(piece)


def _best_cut(text: str, piece: Span, protected: bytearray) -> int | None:
    start, end = piece
    middle, margin = (start + end) // 2, (end - start) // 5
    searches = [(pattern, margin) for pattern in _CUTS[:3]] + [(_CUTS[2], 0)]
    for pattern, edge in searches + [(pattern, margin) for pattern in _CUTS[3:]]:
        ends = (found.end() for found in pattern.finditer(text, start + edge, end - edge))
        if cuts := [cut for cut in ends if cut < end and not protected[cut]]:
            return int(min(cuts, key=lambda cut: abs(cut - middle)))
    return None


def _interior(text: str, spans: Iterable[Span]) -> bytearray:
    """For each offset, whether a cut there would divide one of the spans."""
    inside = bytearray(len(text) + 1)
    for span in spans:
        first, end = max(span.start, 0) + 1, min(span.end, len(text))
        if first < end:
            inside[first:end] = b"\1" * (end - first)
    return inside


def _trimmed(text: str, piece: Span) -> Span:
    content = piece.of(text)
    start = piece.end - len(content.lstrip())
    return Span(start, start + len(content.strip()))
