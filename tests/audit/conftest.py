import json

import pytest

from xlabsa import Opinion, Review, Sentence, Span
from xlabsa.corpus import sentences_of
from xlabsa.files import sha256_of
from xlabsa.formats import open_corpus, write_corpus
from xlabsa.outcomes import OpinionOutcome, SentenceOutcome
from xlabsa.pipeline.trace import Hashes, TraceHeader, trace_path, write_trace

# Id, source, translation, flags, and for each opinion: source words, their projection, confidence.
PROJECTED = [
    ("sure", "Çay güzeldi.", "The tea was nice.", (), [("Çay", "tea", 0.99)]),
    (
        "unsure",
        "😍🍕 Mercimek çorbası harikaydı.",
        "😍🍕 The lentil soup was great.",
        (),
        [("Mercimek çorbası", "The", 0.3)],
    ),
    ("lost", "Garson kabaydı.", "The waiter was rude.", (), [("Garson", None, 0.6)]),
    (
        "collides",
        "Pide ve lahmacun soğuktu.",
        "The flatbread was cold.",
        (),
        [("Pide", "flatbread", 0.9), ("lahmacun", "flatbread", 0.85)],
    ),
    ("suspect", "Hesap pahalı.", "Nice bill.", ("suspect_translation",), [("Hesap", "bill", 0.9)]),
]


def span_of(words, text):
    return words and Span(text.index(words), text.index(words) + len(words))


@pytest.fixture
def labelled(tmp_path):
    """Writes a data file from rows of (text, (target, start, end), ...), with ids s0, s1..."""

    def write(*rows, name="in.xml", ids=None):
        reviews = []
        for number, (text, *spans) in enumerate(rows):
            opinions = tuple(
                Opinion(target, Span(start, end), "FOOD#QUALITY", "positive")
                for target, start, end in spans
            )
            sentence = Sentence(text, opinions, ids[number] if ids else f"s{number}")
            reviews.append(Review((sentence,), id=f"r{number}"))
        return write_corpus(reviews, tmp_path / name).path

    return write


@pytest.fixture
def projected(tmp_path):
    """A projected file with its trace, holding one of each doubt."""
    sentences, lines = [], []
    for name, source, text, flags, rows in PROJECTED:
        opinions, outcomes = [], []
        for source_words, words, confidence in rows:
            labels = "FOOD#QUALITY", "positive"
            opinion = Opinion(words or source_words, span_of(words, text), *labels)
            opinions.append(opinion if words else opinion.left_unplaced("lost"))
            spans = span_of(source_words, source), opinion.span
            status = "projected" if words else "lost"
            outcomes.append(OpinionOutcome(status, *spans, confidence, (), source_words, *labels))
        sentences.append(Sentence(text, tuple(opinions), name))
        lines.append(SentenceOutcome(name, source, text, flags, tuple(outcomes)))
    path = write_corpus([Review(tuple(sentences), id="r")], tmp_path / "projected.xml").path
    header = TraceHeader(command="project", hashes=Hashes(input="0", output=sha256_of(path)))
    write_trace(trace_path(path), header, lines)
    return path


@pytest.fixture
def opinions_in():
    return lambda path: {s.id: s.opinions for s in sentences_of(open_corpus(path))}


@pytest.fixture
def corrections_for(tmp_path):
    def write(path, *entries, **stamp):
        fields = "sentence_index", "opinion_index", "action", "span", "target"
        content = {
            "format": "xlabsa-corrections",
            "format_version": 1,
            "sha256": sha256_of(path),
            "corrections": [dict(zip(fields, entry, strict=False)) for entry in entries],
        }
        (tmp_path / "corrections.json").write_text(json.dumps(content | stamp))
        return tmp_path / "corrections.json"

    return write
