import os
import subprocess
import sys
import time
from itertools import islice, product
from pathlib import Path

import pytest

from xlabsa import Opinion, Review, Sentence, Settings, Span, project_file
from xlabsa.corpus import sentences_of
from xlabsa.formats import open_corpus, write_corpus
from xlabsa.pipeline.trace import read_header, read_outcomes, trace_path

ROOT = Path(__file__).parents[2]

THINGS = [
    ("pizza", "pizza"),
    ("zuppa", "soup"),
    ("birra", "beer"),
    ("musica", "music"),
    ("torta", "cake"),
    ("carne", "meat"),
]
VERDICTS = [("ottima", "excellent"), ("terribile", "terrible"), ("perfetta", "perfect")]


class Job:
    """Files for a job in a folder of their own, and ways to run it and read what it left."""

    def __init__(self, folder):
        self.folder = folder
        self.source = folder / "source.jsonl"
        self.translations = folder / "english.txt"
        self.links = folder / "links.txt"
        self.output = folder / "out.xml"
        self.journal = folder / ".out.xml.unfinished" / "journal"

    @staticmethod
    def labelled(text, *targets, id=None):
        """A target is a word of the text, None for an implicit opinion, or a whole Opinion."""

        def opinion(target):
            if isinstance(target, Opinion):
                return target
            span = target and Span(text.index(target), text.index(target) + len(target))
            return Opinion(target, span, "FOOD#QUALITY", "positive")

        return Sentence(text, tuple(map(opinion, targets)), id)

    def write(self, *rows):
        """Each row is a sentence or a review, its translation and its links."""
        sources, translations, links = zip(*rows, strict=True)
        reviews = [each if isinstance(each, Review) else Review((each,)) for each in sources]
        write_corpus(reviews, self.source)
        self.translations.write_text("".join(f"{line}\n" for line in translations), "utf-8")
        self.links.write_text("".join(f"{line}\n" for line in links))
        return self

    def write_many(self, count):
        rows = [
            (
                self.labelled(
                    f"Al tavolo {n} la {thing[0]} era {verdict[0]}.", thing[0], id=str(at)
                ),
                f"At table {n} the {thing[1]} was {verdict[1]}.",
                "0-0 1-1 2-2 3-3 4-4 5-5 6-6",
            )
            for at, (n, thing, verdict) in enumerate(
                islice(product(range(2, count + 2), THINGS, VERDICTS), count)
            )
        ]
        return self.write(*rows)

    def project(self, on_progress=None, **settings):
        """With the links as its aligner, unless told otherwise, so that no model loads."""
        usual = {"aligner": self.links, "source_language": "it", "target_language": "en"}
        files = self.source, self.translations, self.output
        return project_file(*files, Settings(**usual | settings), on_progress=on_progress)

    def arguments(self, *more):
        return [
            "project",
            self.source,
            "--translations",
            self.translations,
            "-o",
            self.output,
            *more,
        ]

    def start(self, *arguments, wrapper=(), **options):
        command = [*wrapper, sys.executable, ROOT / "cli.py", *arguments]
        return subprocess.Popen(
            list(map(os.fspath, command)), stderr=subprocess.PIPE, encoding="utf-8", **options
        )

    def wait_for_a_chunk(self, process):
        deadline = time.monotonic() + 600
        while not (self.journal.exists() and self.journal.read_bytes().count(b"\n") >= 2):
            assert process.poll() is None, process.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.005)

    def sentences(self):
        return list(sentences_of(open_corpus(self.output)))

    def targets(self):
        sentences = self.sentences()
        placed = [(o, s.text) for s in sentences for o in s.opinions if o.target is not None]
        assert all(opinion.is_anchored_in(text) for opinion, text in placed)
        return [[o.target or o.unplaced for o in sentence.opinions] for sentence in sentences]

    def header(self):
        return read_header(trace_path(self.output))

    def outcomes(self):
        return list(read_outcomes(trace_path(self.output)))

    def take_results(self):
        """The bytes of the output and its trace, which are then removed."""
        paths = self.output, trace_path(self.output)
        results = [path.read_bytes() for path in paths]
        for path in paths:
            path.unlink()
        return results

    def left_behind(self):
        inputs = self.source, self.translations, self.links
        return {path.name for path in self.folder.iterdir() if path not in inputs}


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


@pytest.fixture(scope="module")
def module_job(tmp_path_factory):
    return Job(tmp_path_factory.mktemp("job"))


@pytest.fixture(scope="session")
def resources():
    return ROOT / "resources"
