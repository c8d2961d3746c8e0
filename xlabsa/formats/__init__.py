"""Files to and from the corpus types, streaming. See docs/formats.md."""

from xlabsa.formats.lines import read_lines
from xlabsa.formats.reading import CorpusFile, open_corpus
from xlabsa.formats.registry import Format
from xlabsa.formats.writing import WriteReport, output_format, write_corpus

__all__ = [
    "CorpusFile",
    "Format",
    "WriteReport",
    "open_corpus",
    "output_format",
    "read_lines",
    "write_corpus",
]
