"""Opening a file of any format as a stream of reviews."""

from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

from xlabsa.corpus import Review
from xlabsa.files import PathLike
from xlabsa.formats.detect import detect_format
from xlabsa.formats.registry import READERS, Format, format_named
from xlabsa.formats.source import MAX_TEXT_CHARACTERS, Source
from xlabsa.formats.unread import checked_for_unread_labels


class CorpusFile:
    """A data file. Each iteration reads it afresh, and raises InputError at a bad record.

    After a whole pass, `notes` says what the reader could not take as it stood.
    """

    def __init__(self, path: Path, format: Format, encoding: str | None = None) -> None:
        self.path = path
        self.format = format
        self.encoding = encoding
        self.notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"CorpusFile({str(self.path)!r}, format={self.format.value!r})"

    def __iter__(self) -> Iterator[Review]:
        source = Source(self.path, self.encoding)
        read = resolve_name(f"{__package__}.{READERS[self.format]}")
        review = None
        for review in checked_for_unread_labels(read(source), source):
            for sentence in review.sentences:
                if len(sentence.text) > MAX_TEXT_CHARACTERS:
                    cause = (
                        f"the text that starts {sentence.text[:30]!r} has {len(sentence.text):,} "
                        f"characters, over the limit of {MAX_TEXT_CHARACTERS:,}"
                    )
                    raise source.error(None, cause, sentence.id)
            yield review
        if review is None:
            raise source.error(None, f"read as {self.format}, the file holds no sentences")
        self.notes = source.notes


def open_corpus(
    path: PathLike, *, format: str | None = None, encoding: str | None = None
) -> CorpusFile:
    """Without `format`, the content and the extension tell it. Text is UTF-8 by default."""
    source = Source(path, encoding)
    found = format_named(format, READERS) if format else detect_format(source)
    return CorpusFile(source.path, found, encoding)
