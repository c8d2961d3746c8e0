"""Ways to spoil right offsets, for the repair benchmark. None of them uses the code under test."""

import re
import unicodedata
from collections.abc import Callable
from random import Random
from typing import NamedTuple
from xml.sax.saxutils import escape

from msgspec.structs import replace

from xlabsa.corpus import Sentence, Span


class Spoilt(NamedTuple):
    """A sentence, and where each of its opinions belongs: None for a target that is gone."""

    sentence: Sentence
    truth: tuple[Span | None, ...]


class Setting(NamedTuple):
    """`amount` is the size of a constant shift, and `before` the length of the review so far."""

    random: Random
    amount: int
    before: int
    words: list[str]
    targets: list[str]


Injection = Callable[[Sentence, Setting], Spoilt]


def _spans(sentence: Sentence) -> list[Span]:
    return [opinion.span for opinion in sentence.opinions if opinion.span]


def _restated(sentence: Sentence, state: Callable[[Span], Span]) -> Spoilt:
    stated = {span: state(span) for span in _spans(sentence)}
    opinions = tuple(
        replace(each, span=stated[each.span]) for each in sentence.opinions if each.span
    )
    return Spoilt(replace(sentence, opinions=opinions), tuple(_spans(sentence)))


def _spliced(sentence: Sentence, old: Span, new: str) -> Sentence:
    """Replaces some of the text, and keeps every span on its words."""
    text = sentence.text[: old.start] + new + sentence.text[old.end :]
    growth = len(text) - len(sentence.text)
    opinions = []
    for opinion, (start, end) in zip(sentence.opinions, _spans(sentence), strict=True):
        moved = Span(start + growth * (start >= old.end), end + growth * (end > old.start))
        opinions.append(opinion.placed_at(moved, text))
    return replace(sentence, text=text, opinions=tuple(opinions))


def _free_words(sentence: Sentence) -> list[Span]:
    """Words, each with the space after it, that no span touches."""
    words = (Span(*word.span()) for word in re.finditer(r"\S+ ", sentence.text))
    return [word for word in words if not any(map(word.overlaps, _spans(sentence)))]


def _sprinkled(sentence: Sentence, pieces: tuple[str, ...], random: Random) -> Sentence:
    for _ in range(random.randint(1, 3)):
        at = random.choice([0, *(word.end for word in _free_words(sentence))])
        sentence = _spliced(sentence, Span(at, at), random.choice(pieces))
    return sentence


def _counted(width: Callable[[str], int], *pieces: str) -> Injection:
    """Offsets by another count. `pieces` go into the text first, so that the count matters."""

    def inject(sentence: Sentence, setting: Setting) -> Spoilt:
        sentence = _sprinkled(sentence, pieces, setting.random) if pieces else sentence
        text = sentence.text
        return _restated(sentence, lambda span: Span(*(width(text[:at]) for at in span)))

    return inject


def _moved(start: Callable[[Setting], int], stretch: int = 0) -> Injection:
    def inject(sentence: Sentence, setting: Setting) -> Spoilt:
        def state(span: Span) -> Span:
            amount = start(setting)
            return Span(span.start + amount, span.end + amount + stretch)

        return _restated(sentence, state)

    return inject


def _under_old_labels(before: Sentence, after: Sentence) -> Spoilt:
    return Spoilt(replace(before, text=after.text), tuple(_spans(after)))


def _decomposed(sentence: Sentence, _: Setting) -> Spoilt:
    text = sentence.text
    truth = tuple(
        Span(*(len(unicodedata.normalize("NFD", text[:at])) for at in span))
        for span in _spans(sentence)
    )
    return Spoilt(replace(sentence, text=unicodedata.normalize("NFD", text)), truth)


def _edited(sentence: Sentence, setting: Setting) -> Sentence:
    random = setting.random
    for _ in range(random.randint(1, 3)):
        old = random.choice(_free_words(sentence) or [Span(0, 0)])
        new = random.choice(setting.words) + " "
        old, new = random.choice([(old, new), (old, ""), (Span(old.start, old.start), new)])
        sentence = _spliced(sentence, old, new)
    return sentence


def _post_edited(sentence: Sentence, setting: Setting) -> Spoilt:
    return _under_old_labels(sentence, _edited(sentence, setting))


def _lower_cased(sentence: Sentence, setting: Setting) -> Spoilt:
    opinions = tuple(replace(each, target=str(each.target).lower()) for each in sentence.opinions)
    return _post_edited(replace(sentence, opinions=opinions), setting)


def _mistyped(word: str, random: Random) -> str:
    places = [at for at in range(1, len(word) - 1) if word[at - 1 : at + 2].isalpha()]
    if not places:
        return word
    at = random.choice(places)
    head, letter, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    middles = [letter * 2 + following, following, following + letter, "e" + following]
    return head + random.choice(middles) + tail


def _respelt(sentence: Sentence, setting: Setting) -> Spoilt:
    """The labels keep a typo that was then corrected in the text, among other edits."""
    typos = {each.span: _mistyped(str(each.target), setting.random) for each in sentence.opinions}
    opinions = tuple(
        replace(each, target=typos[span], span=Span(span.start, span.start + len(typos[span])))
        for each, span in zip(sentence.opinions, _spans(sentence), strict=True)
    )
    return _under_old_labels(replace(sentence, opinions=opinions), _edited(sentence, setting))


def _replaced(sentence: Sentence, setting: Setting) -> Spoilt:
    """An edit puts another aspect in a target's place, so any repair of that span is wrong."""
    spans = _spans(sentence)
    old, new = setting.random.choice(spans), setting.random.choice(setting.targets)
    old_words, new_words = (
        set(re.findall(r"\w+", t.lower())) for t in (old.of(sentence.text), new)
    )
    if old_words & new_words or any(span != old and span.overlaps(old) for span in spans):
        return Spoilt(sentence, tuple(spans))
    after = _spliced(sentence, old, new)
    truth = tuple(
        None if was == old else now for was, now in zip(spans, _spans(after), strict=True)
    )
    return Spoilt(replace(sentence, text=after.text), truth)


def _normalised(form: str) -> Callable[[str], int]:
    return lambda text: len(unicodedata.normalize(form, text))  # type: ignore[arg-type]


SHIFTS: dict[str, Injection] = {
    "UTF-16 units": _counted(lambda text: len(text.encode("utf-16-le")) // 2, "😍 ", "🍕👍🏽 "),
    "UTF-8 bytes": _counted(lambda text: len(text.encode())),
    "escaped XML": _counted(lambda text: len(escape(text)), "& ", "<3 ", "-> "),
    "escaped XML and quotes": _counted(
        lambda text: len(escape(text, {'"': "&quot;", "'": "&apos;"})), "& ", '"ok" '
    ),
    "CRLF": _counted(lambda text: len(text.replace("\n", "\r\n")), "\n", "\n\n"),
    "offsets into NFD": _counted(_normalised("NFD"), "café "),
    "offsets into NFKC": _counted(_normalised("NFKC"), "… ", "½ "),
    "text decomposed": _decomposed,
    "dotted I lowered": _counted(lambda text: len(text.lower()), "İYİ ", "İşte "),
    "inclusive end": _moved(lambda _: 0, stretch=-1),
    "counted from 1": _moved(lambda _: 1, stretch=-1),
    "constant shift": _moved(lambda setting: setting.amount),
    "offsets into the review": _moved(lambda setting: setting.before),
    "each span by itself": _moved(lambda setting: setting.random.randint(-6, 6)),
    "post-edited text": _post_edited,
    "post-edited, targets lowered": _lower_cased,
}

EDITED_TARGETS: dict[str, Injection] = {"target respelt": _respelt, "target replaced": _replaced}
