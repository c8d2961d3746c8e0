"""Plain text, a line a sentence: reviews with no labels, and translations."""

import re
from collections.abc import Iterable, Iterator

from xlabsa.corpus import Review, Sentence
from xlabsa.files import PathLike
from xlabsa.formats.losses import ALL_BUT_TEXT, Batch, Loss, Tally
from xlabsa.formats.source import ENCODING_HINT, MAX_TEXT_CHARACTERS, Source

# Everything that some tool takes for the end of a line.
_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def read_lines(path: PathLike, *, encoding: str | None = None) -> Iterator[str]:
    """Each line verbatim, without its LF or CRLF. Nothing else ends a line.

    An empty line is an empty string, also at the end of the file: only a caller that knows how many
    lines to expect can tell a last empty translation from a stray blank line.
    """
    return _lines_of(Source(path, encoding))


def _lines_of(source: Source) -> Iterator[str]:
    head = source.head()
    if "\0" in head[:2] or head.count("\0") > len(head) // 4:
        raise source.error(None, f"this is not UTF-8 text. {ENCODING_HINT}")
    # Some Mac programs end every line with a lone CR.
    for number, line in source.lines(newline=None if "\r" in head and "\n" not in head else "\n"):
        if len(line) > MAX_TEXT_CHARACTERS + len("\r\n"):
            raise source.error(number, f"over the limit of {MAX_TEXT_CHARACTERS:,} characters")
        yield line.removesuffix("\n").removesuffix("\r")


def read(source: Source) -> Iterator[Review]:
    return (Review((Sentence(line),)) for line in _lines_of(source) if line.strip())


def write(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    for batch in batches:
        tally.lose(batch, (*ALL_BUT_TEXT, Loss.OPINIONS))
        lines = [on_one_line(sentence.text, tally) for sentence in batch.sentences]
        yield "\n".join([*lines, ""]).encode()


def on_one_line(text: str, tally: Tally) -> str:
    """The text with a space for each line break, so offsets still hold."""
    if text.isprintable():
        return text
    line, breaks = _LINE_BREAK.subn(" ", text)
    tally.losses[Loss.LINE_BREAKS] += breaks
    return line
