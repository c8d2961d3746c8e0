"""The files that a job reads: a corpus, and for `project` a line for each of its sentences."""

from collections.abc import Iterable, Iterator
from itertools import count, repeat
from pathlib import Path

from xlabsa.corpus import sentences_of
from xlabsa.errors import InputError
from xlabsa.files import sha256_of
from xlabsa.formats import open_corpus, read_lines
from xlabsa.formats.pharaoh import read_links
from xlabsa.formats.source import encoding_if_needed
from xlabsa.pipeline.chunks import Item
from xlabsa.pipeline.plan import Plan
from xlabsa.pipeline.settings import NAMED_ALIGNERS, Settings


class Inputs:
    def __init__(self, source: Path, translations: Path | None, settings: Settings) -> None:
        self._translations = translations
        self._links = settings.links_file
        if self._links and not self._links.exists():
            raise InputError(
                f"--aligner is {str(self._links)!r}. Give {', '.join(NAMED_ALIGNERS)}, "
                "or a Pharaoh file of word links."
            )
        if self._links and not translations:
            raise InputError("Word links belong to given translations: use them with `project`.")
        encoding = self._translations_encoding = settings.encoding
        if translations:
            self._translations_encoding = encoding_if_needed(translations, encoding)
            encoding = encoding_if_needed(source, encoding)
        self.corpus = open_corpus(source, format=settings.input_format, encoding=encoding)
        named = {"input": source, "translations": translations, "links": self._links}
        self.paths = {name: path for name, path in named.items() if path}
        self.translations()  # Refuses a missing file, a folder or a pipe.
        self._first_stamps = self._stamps()

    def _stamps(self) -> dict[Path, tuple[int, int]]:
        stats = {path: path.stat() for path in self.paths.values()}
        return {path: (stat.st_size, stat.st_mtime_ns) for path, stat in stats.items()}

    def check_unchanged(self) -> None:
        """Each pass reads the files afresh, and must find what the first one found."""
        for path, stamp in self._stamps().items():
            if stamp != self._first_stamps[path]:
                raise InputError(f"{path} changed while the job was running. Run it again.")

    def hashes(self) -> dict[str, str]:
        return {name: sha256_of(path) for name, path in self.paths.items()}

    def translations(self) -> Iterator[str] | None:
        path = self._translations
        return read_lines(path, encoding=self._translations_encoding) if path else None

    def items(self) -> Iterator[Item]:
        translations: Iterable[str | None] = self.translations() or repeat(None)
        path = self._links
        links = (line.sure + line.possible for line in read_links(path)) if path else repeat(None)
        return map(Item, count(), sentences_of(self.corpus), translations, links)

    def check_counts(self, sentences: int) -> None:
        if translations := self.translations():
            self._check_count(self.paths["translations"], translations, sentences)
        if self._links:
            self._check_count(self._links, read_lines(self._links), sentences)

    def _check_count(self, path: Path, lines: Iterable[str], sentences: int) -> None:
        """Blank lines at the end count only as far as there are sentences left for them."""
        total = last_filled = filled = 0
        for total, line in enumerate(lines, start=1):
            if line.strip():
                last_filled, filled = total, filled + 1
        if last_filled <= sentences <= total:
            return
        found = last_filled if total > sentences else total
        size = "1 line" if found == 1 else f"{found} lines"
        if found > filled:
            size += f" ({found - filled} of them blank)"
        raise InputError(
            f"{path} has {size}, but {self.corpus.path} has {sentences} sentences. Give one line "
            "for each sentence or record, in order, out-of-scope and empty ones included. "
            "`xlabsa convert IN -o IN.txt` writes the source in that form."
        )

    def check_links(self, plan: Plan) -> None:
        """An index past the last token shows that the links were made over other tokens."""
        for item in self.items() if self._links else ():
            source, target = map(len, plan.link_tokens(item.sentence.text, item.translation or ""))
            for i, j in item.links or ():
                if i >= source or j >= target:
                    raise InputError(
                        f"{self._links}, line {item.position + 1}: the link {i}-{j} does not fit "
                        f"a source of {source} tokens and a translation of {target} (--link-tokens "
                        f"{plan.settings.link_tokens}). Links count from 0, source first. "
                        "--write-tokens writes the tokens to align."
                    )
