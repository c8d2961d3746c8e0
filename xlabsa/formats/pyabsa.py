"""PyABSA's training files, in which each aspect gets its own copy of the sentence."""

from collections.abc import Callable, Iterable, Iterator

from xlabsa.corpus import Opinion
from xlabsa.formats.lines import on_one_line
from xlabsa.formats.losses import ALL_BUT_TEXT, Batch, Loss, Tally
from xlabsa.formats.tokens import runs_of, span_in, tagged_lines, tokens_of, without_overlaps

_PLACEHOLDER = "$T$"
_NO_POLARITY = "-100"
# From a sentence's text and spans, and one of them with its label: that aspect's example.
Example = Callable[[str, list[Opinion], Opinion, str], str]


def write_apc(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    def example(text: str, aspects: list[Opinion], aspect: Opinion, label: str) -> str:
        span = span_in(aspect)
        text = on_one_line(text, tally)
        context = text[: span.start] + _PLACEHOLDER + text[span.end :]
        if context.find(_PLACEHOLDER) != context.rfind(_PLACEHOLDER):
            tally.losses[Loss.PLACEHOLDER] += 1
            return ""
        return f"{context}\n{span.of(text)}\n{label}\n"

    return _write(batches, tally, example)


def write_atepc(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    return _write(batches, tally, _tagged_example)


def _tagged_example(text: str, aspects: list[Opinion], aspect: Opinion, label: str) -> str:
    clear = [other for other in aspects if not span_in(other).overlaps(span_in(aspect))]
    parts = []
    for tokens, opinion in runs_of(text, without_overlaps([aspect, *clear])):
        polarity = label if opinion is aspect else _NO_POLARITY
        first, other = ("B-ASP", "I-ASP") if opinion else ("O", "O")
        parts.append(tagged_lines(tokens, f"{first} {polarity}", f"{other} {polarity}"))
    return "".join([*parts, "\n"])


def _write(batches: Iterable[Batch], tally: Tally, example: Example) -> Iterator[bytes]:
    for batch in batches:
        tally.lose(batch, ALL_BUT_TEXT)
        written: list[Opinion] = []
        for sentence in batch.sentences:
            aspects = tally.anchored(sentence.opinions, sentence.text)
            before = len(written)
            for aspect in aspects:
                label = "_".join((aspect.polarity or "").split()).capitalize()
                if not label:
                    tally.losses[Loss.NO_POLARITY] += 1
                elif not tokens_of(aspect.target or ""):
                    tally.losses[Loss.WORDLESS] += 1
                elif lines := example(sentence.text, aspects, aspect, label):
                    written.append(aspect)
                    yield lines.encode()
            tally.losses[Loss.SENTENCES] += len(written) == before
        tally.lose_details(written)
