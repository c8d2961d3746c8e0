import json
from pathlib import Path

import pytest

from xlabsa import InputError, Opinion, Sentence, Span
from xlabsa.files import sha256_of
from xlabsa.outcomes import OpinionOutcome, SentenceOutcome
from xlabsa.pipeline.trace import (
    fresh_trace,
    pair_with_trace,
    read_header,
    read_outcomes,
    trace_path,
)

VERSION_1 = Path(__file__).with_name("version1.trace.jsonl")


def test_the_keys_that_scripts_rely_on(job):
    job.write_many(1).project()
    header, line = map(json.loads, trace_path(job.output).read_text().splitlines())
    assert header["format_version"] == 1
    assert {"versions", "models", "settings"} <= set(header)
    files = {
        "input": "source",
        "output": "output",
        "translations": "translations",
        "links": "links",
    }
    assert header["hashes"] == {key: sha256_of(getattr(job, name)) for key, name in files.items()}
    assert {"id", "source", "translation", "flags", "opinions"} <= set(line)
    (opinion,) = line["opinions"]
    wanted = {"source_span": [15, 20], "span": [15, 20], "confidence": None, "flags": []}
    assert {key: opinion[key] for key in wanted} == wanted


def test_a_trace_goes_stale_when_its_file_changes(job):
    job.write_many(1).project()
    assert fresh_trace(job.output) == trace_path(job.output)
    job.output.write_text(job.output.read_text().replace("positive", "negative"))
    assert fresh_trace(job.output) is None
    assert fresh_trace(job.source) is None


def test_a_stored_version_1_trace_still_opens():
    assert read_header(VERSION_1).settings["from"] == "it"
    (outcome,) = read_outcomes(VERSION_1)
    assert [opinion.status for opinion in outcome.opinions] == ["projected", "lost"]
    assert outcome.opinions[0].span.of(outcome.translation) == "soup"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version":1', '"format_version":2', "version 2.*Upgrade"),
        ('{"format_version"', '"format_version"', "line 1"),
        ('"source":', '"text":', "line 2"),
    ],
)
def test_a_newer_or_damaged_trace_is_refused(tmp_path, old, new, message):
    path = tmp_path / "trace"
    path.write_text(VERSION_1.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        list(read_outcomes(path))


def test_pairing_survives_reordered_unwritten_and_unlabelled_opinions():
    lost = OpinionOutcome("lost", Span(0, 1), None, 0.9, source_target="x", polarity="positive")
    hidden = OpinionOutcome("lost", Span(0, 1), None, 0.9, source_target="x", written=False)
    good, bad = (
        OpinionOutcome("projected", Span(2, 3), Span(0, 4), 0.9, category="A", polarity=polarity)
        for polarity in ("positive", "negative")
    )
    in_file = (
        Opinion("soup", Span(0, 4), polarity="negative"),
        Opinion("soup", Span(0, 4), polarity="positive"),
        Opinion(unplaced="lost", source_target="x", polarity="positive"),
        Opinion(category="A"),
    )
    outcomes = [
        SentenceOutcome(None, "-", ""),
        SentenceOutcome(None, "x y", "soup", opinions=(hidden, lost, good, bad)),
    ]
    blank, paired = pair_with_trace([Sentence("soup", in_file)], outcomes)
    assert blank.sentence is None
    assert paired.positions == (3, 2, 1, None)
