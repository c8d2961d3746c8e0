import json
import subprocess
import sys
from pathlib import Path

import pytest

from xlabsa import InputError, convert_file
from xlabsa.corpus import Span
from xlabsa.files import sha256_of
from xlabsa.formats import open_corpus, output_format
from xlabsa.outcomes import OpinionOutcome, SentenceOutcome
from xlabsa.pipeline.trace import Hashes, TraceHeader, trace_path, write_trace

XML = """<Reviews><Review rid="1"><sentences><sentence id="1:0">
<text>😍 Tea and bread</text><Opinions>
<Opinion target="Tea" category="DRINKS" polarity="conflict" from="2" to="5"/>
<Opinion target="NULL" category="PLACE" polarity="positive" from="0" to="0"/>
<Opinion target="bread" category="FOOD" polarity="neutral" from="10" to="15"/>
</Opinions></sentence></sentences></Review></Reviews>"""
SHIFTED = XML.replace('"2" to="5"', '"3" to="6"').replace('"10" to="15"', '"11" to="16"')


def test_the_command_counts_what_is_lost(xlabsa_cli, saved, tmp_path):
    done = xlabsa_cli("convert", saved("in.xml", XML), "-o", tmp_path / "out.ndjson")
    assert json.loads((tmp_path / "out.ndjson").read_bytes()) == {
        "sentence": "😍 Tea and bread",
        "id_sentence": "1:0",
        "score": None,
        "polarities": [[1, 1], [0, 0]],
        "aspects_position": [[2, 5], [10, 15]],
        "aspects": ["Tea", "bread"],
    }
    assert done.stdout == ""
    assert "cannot hold implicit opinions: 1" in done.stderr
    assert "cannot hold categories: 2" in done.stderr


def test_the_command_exits_2_on_bad_input(xlabsa_cli, saved, tmp_path):
    done = xlabsa_cli("convert", saved("in.xml", XML[:-9]), "-o", tmp_path / "out.csv", status=2)
    assert "in.xml, line 6: malformed XML" in done.stderr


def test_converting_imports_no_heavy_library(saved, tmp_path):
    program = "import sys, xlabsa; xlabsa.convert_file(*sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", program, saved("in.xml", XML), tmp_path / "out.jsonl"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "regex", "rapidfuzz", "ctranslate2", "torch"} & set(modules)


@pytest.mark.parametrize(
    ("source", "name", "format", "expected"),
    [
        ("<sentences/>", "out.xml", None, "semeval2014"),
        ("<sentences/>", "out.xml", "SemEval-2016", "semeval2016"),
        ("<sentences/>", "out.gold", None, "semeval2014"),
        ('{"sentence": ""}', "out.XML.gold", None, "semeval2016"),
        ("<Reviews/>", "out.ndjson", None, "ate-absita"),
        ('{"sentence": ""}', "out.jsonl", None, "jsonl"),
        ("<Reviews/>", "out.json", None, "label-studio"),
        ("<Reviews/>", "out.jsonl", "SetFit_ABSA", "setfit"),
    ],
)
def test_the_output_format(saved, source, name, format, expected):
    like = open_corpus(saved("in.gold", source))
    assert output_format(name, format=format, like=like) == expected


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("in.xml", None, "also an input"),
        ("out.bin", None, "--format"),
        ("out.xml.gz", None, "not supported"),
        ("out.txt", "tuples", "Cannot write the format 'tuples'. Choose from: semeval2016"),
    ],
)
def test_outputs_that_are_refused(saved, tmp_path, name, format, message):
    with pytest.raises(InputError, match=message):
        convert_file(saved("in.xml", XML), tmp_path / name, format=format)
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == [XML]


def spans_in(path):
    (review,) = open_corpus(path)
    return [(each.target, *each.span) for each in review.sentences[0].opinions if each.span]


def test_wrong_offsets_are_repaired_only_where_they_would_be_lost(saved, tmp_path):
    kept = convert_file(saved("in.xml", SHIFTED), tmp_path / "out.csv")
    assert (kept.bad_spans, kept.repaired_spans) == (2, 0)
    assert spans_in(kept.written.path) == [("Tea", 3, 6), ("bread", 11, 16)]
    mended = convert_file(saved("in.xml", SHIFTED), tmp_path / "out.conll")
    assert (mended.bad_spans, mended.repaired_spans) == (0, 2)
    assert spans_in(mended.written.path) == [("Tea", 2, 5), ("bread", 10, 15)]


def test_a_span_that_cannot_be_repaired_keeps_its_labels_in_doccano(saved, tmp_path):
    source = saved("in.xml", XML.replace('target="Tea"', 'target="soup"'))
    done = convert_file(source, tmp_path / "out.jsonl", format="doccano")
    assert done.bad_spans == 1
    assert json.loads(done.written.path.read_bytes())["unprojected"] == [
        {"index": 0, "target": "soup", "category": "DRINKS", "polarity": "conflict"}
    ]


@pytest.mark.parametrize("name", ["out.json", "out.jsonl", "out.csv"])
def test_confidence_comes_from_a_fresh_trace_only(saved, tmp_path, name):
    def confidences():
        done = convert_file(source, tmp_path / name)
        (review,) = open_corpus(done.written.path)
        return [opinion.confidence for opinion in review.sentences[0].opinions], done.notes

    source = saved("in.xml", XML)
    outcomes = (
        OpinionOutcome("projected", Span(0, 3), Span(2, 5), 0.9),
        OpinionOutcome("lost", Span(4, 5), None, 0.1, written=False),
        OpinionOutcome("implicit", None, None, 1.0),
        OpinionOutcome("projected", Span(7, 12), Span(10, 15), 0.5),
    )
    header = TraceHeader(command="project", hashes=Hashes(input="", output=sha256_of(source)))
    sentence = SentenceOutcome("1:0", "Çay ve ekmek", "😍 Tea and bread", opinions=outcomes)
    write_trace(trace_path(source), header, [sentence])
    assert confidences() == ([0.9, 1.0, 0.5], ())
    saved("in.xml", XML + "\n")
    found, notes = confidences()
    assert found == [None] * 3
    assert "has changed" in notes[0]


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs Linux's memory figures")
@pytest.mark.parametrize(
    ("name", "start", "item", "end"),
    [
        ("in.xml", "<Reviews>", XML[9:-10], "</Reviews>"),
        ("in.xml", "<Reviews><sentences>", XML[36:-31], "</sentences></Reviews>"),
        ("in.json", "[", json.dumps({"sentence": "Pane e vino. " * 30}) + ",", "]"),
    ],
    ids=["reviews", "no-wrapper", "json-array"],
)
def test_memory_stays_flat(saved, tmp_path, name, start, item, end):
    program = (
        "import re, sys, xlabsa\n"
        "for path in sys.argv[2:]:\n"
        "    xlabsa.convert_file(path, sys.argv[1])\n"
        "    print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1])"
    )
    paths = [saved(f"{count}{name}", start + item * count + end) for count in (3_000, 30_000)]
    command = [sys.executable, "-c", program, tmp_path / "out.xml", *paths]
    small, large = map(int, subprocess.check_output(command).split())
    assert large - small < 5_000


@pytest.mark.parametrize(
    ("content", "kept_as"), [("a O\nsoup B-POS\n", "conll"), ("soup####[['soup', 'POS']]", "jsonl")]
)
def test_a_labelled_txt_loses_its_labels_only_when_asked(saved, tmp_path, content, kept_as):
    source, out = saved("in.txt", content), tmp_path / "out.txt"
    with pytest.raises(InputError, match=f"--format {kept_as}"):
        convert_file(source, out)
    assert convert_file(source, out, format=kept_as).written.losses == {}
    assert convert_file(source, out, format="text").written.losses == {"opinions": 1}
