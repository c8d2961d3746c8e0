"""Bad input gets one message with the file, the line or id, and the cause."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlabsa import InputError, convert_file
from xlabsa.formats import json_records, open_corpus, read_lines
from xlabsa.formats.registry import WRITERS
from xlabsa.formats.semeval import reader


def xml(sentence, doctype=""):
    return f'{doctype}<Reviews><sentences>\n<sentence id="s1">{sentence}</sentence></sentences></Reviews>'  # noqa: E501


def opinion(attributes):
    return xml(f"<text>Pane</text><Opinions><Opinion {attributes}/></Opinions>")


def record(**changes):
    good = {"sentence": "Pane", "id_sentence": "r2", "score": 1, "polarities": [[1, 0]]}
    good |= {"aspects_position": [[0, 4]], "aspects": ["Pane"]}
    return f"{json.dumps(good)}\n{json.dumps(good | changes)}\n"


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
CASES = {
    "empty": ("in.xml", " \n", "the file is empty"),
    "not-xml": ("in.xml", "hello", "line 1: malformed XML"),
    "unclosed": ("in.xml", xml("<text>a"), "line 2: malformed XML: .*mismatch"),
    "cut-short": ("in.xml", xml("<text>a</text>")[:-12], "line 2: malformed XML"),
    "ampersand": ("in.xml", xml("<text>a & b</text>"), "line 2: malformed XML.*& as &amp;"),
    "html-entity": ("in.xml", xml("<text>a&nbsp;b</text>"), "line 2: .*'nbsp' not defined"),
    "other-xml": ("in.xml", "<html><p>a</p></html>", "holds no sentences"),
    "no-text": ("in.xml", xml(""), r"line 2 \(id 's1'\): a sentence needs one <text>"),
    "tag-in-text": ("in.xml", xml("<text>a<br/>b</text>"), "<text> holds an element"),
    "offset": ("in.xml", opinion('target="P" from="x" to="1"'), r"2 \(id 's1'\): .*'x'.*number"),
    "half-offset": ("in.xml", opinion('target="P" from="0"'), "end offset is missing"),
    "deep-xml": ("in.xml", xml("<a>" * 300 + "</a>" * 300), "limits on nesting"),
    "expansion": (
        "in.xml",
        xml("<text>&e9;</text>", f'<!DOCTYPE Reviews [<!ENTITY e0 "pane">{ENTITIES}]>'),
        "entity expansion",
    ),
    "long-text": ("in.xml", xml(f"<text>{'a' * 1_000_001}</text>"), "'s1'.*limit of 1,000,000"),
    "json": ("in.ndjson", record() + '{"sentence": "a"\n' + record(), "line 3: malformed JSON"),
    "json-cut": ("in.ndjson", record()[:-30], "line 2: malformed JSON"),
    "array-cut": ("in.json", '[{"sentence": "a"},\n', "line 2: .*ends before the array"),
    "not-a-record": ("in.ndjson", record() + "[1]\n", "line 3: .*expected an object"),
    "lists": ("in.ndjson", record(aspects=[]), r"2 \(id 'r2'\): .*polarities has 1.*aspects has 0"),
    "position": ("in.ndjson", record(aspects_position=[["a", 4]]), "line 2 .*'a'.*not a number"),
    "fraction": ("in.ndjson", record(aspects_position=[[0.5, 4]]), "0.5.*not a position"),
    "three": ("in.ndjson", record(aspects_position=[[0, 4, 5]]), "line 2 .*length 2"),
    "pair": ("in.ndjson", record(polarities=[[2, 0]]), r"line 2 .*polarity is \[2, 0\]"),
    "score": ("in.ndjson", record(score="good"), "score is 'good'"),
    "no-sentence": ("in.ndjson", record(sentence=None), "line 2 .*sentence"),
    "deep-json": ("in.ndjson", record(a=1).replace("1}", "[" * 101 + "]" * 101 + "}"), "deeper"),
    "deeper-json": ("in.ndjson", record() + '{"a":' + "[" * 100_000, "line 3: .*deeper"),
    "other-json": ("in.jsonl", '{"title": "a"}', "no known format has the keys"),
    "newer": ("in.jsonl", '{"format_version": 2, "text": []}', "version 2.*Upgrade"),
    "no-header": ("in.csv", "a,b\n1,2\n", "no header row"),
    "unquoted": ("in.csv", "id,text\n1,a\n2,b, c\n", "line 3: 3 cells under 2 columns"),
    "open-quote": ("in.csv", 'id,text\n1,"a\n2,b\n', "line 2: malformed table"),
    "merged": ("in.csv", "id,text,target\n1,a b,a\n1,,b\n", "line 3: the row has no text"),
    "thousand": ("in.csv", "text;from;to\nab;0;1.000\n", "line 2: .*not a position"),
    "tag": ("in.conll", "a O\nb maybe\n", "line 2: expected a token and a tag"),
    "code": ("in.txt", "a####[]\nb####[print('x')]\n", "line 2: the labels are not a list"),
    "tuple-order": ("in.txt", "a####[['a', 'positive', 'food']]", "line 1: expected the polarity"),
    "outside": ("in.jsonl", '{"text": "a", "label": [[0, 9, "pos"]]}', "line 1: .*outside"),
    # With no target to go by, such offsets must not pass for an implicit opinion.
    "outside-xml": ("in.xml", opinion('from="7" to="9"'), "line 2 .*outside"),
    "outside-ours": ("in.jsonl", '{"text": "a", "opinions": [{"start": 7, "end": 9}]}', "outside"),
    "outside-csv": ("in.csv", "text,from,to\nab,1,9\n", "line 2: .*outside"),
    "outside-ate": ("in.ndjson", record(aspects=None, aspects_position=[[1, 9]]), "outside"),
    "unread-key": ("in.jsonl", '{"text": "a", "spans": [{"start": 0}]}', "labels under .'spans'"),
    "unread-rows": ("in.jsonl", '{"sentence": "a", "term": "a"}', "labels under .'term'"),
    "unread-column": ("in.csv", "text,aspect_1\na,\nb,b\n", "labels under .'aspect_1'"),
    "unread-element": ("in.xml", xml("<text>a</text><aspects/>"), "labels under .'aspects'"),
    "tagged-tokens": ("in.txt", "A soup####A=O soup=T-POS\n", "line 1: expected .*tuples"),
    "apc": ("in.txt", "A $T$\nsoup\nPositive\n", "PyABSA files can be written, but not read"),
    "quotation": ("in.tsv", 'text\tterm\n"A b\tb\nC d"\td\n', "line 2: .*closes on line 3"),
    "half-edited": (
        "in.csv",
        "sentence_number,text,target\n1,a b,a\n1,a bb,bb\n",
        "line 3: the rows of sentence_number 1 differ",
    ),
    "workbook": ("in.xlsx", b"PK\x03\x04\x00", "binary file"),
    "unknown": ("in.dat", "hello\n", "--input-format"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_message_names_the_file_and_the_cause(saved, tmp_path, case):
    name, content, message = CASES[case]
    saved("out.jsonl", "earlier")
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        convert_file(saved(name, content), tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {name, "out.jsonl"}


@pytest.mark.parametrize("opener", [open_corpus, read_lines])
def test_a_folder_a_missing_file_and_an_unknown_encoding(saved, tmp_path, opener):
    with pytest.raises(InputError, match="is a folder"):
        opener(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        opener(tmp_path / "missing.xml")
    with pytest.raises(InputError, match="Unknown encoding"):
        opener(saved("in.txt", "a"), encoding="turkish-ish")


def test_translations_in_another_encoding_name_the_line(saved):
    with pytest.raises(InputError, match=r"line 2: .*--encoding"):
        list(read_lines(saved("en.txt", "Tea\nCafé\n".encode("cp1252"))))


def test_an_external_entity_is_not_loaded(saved):
    doctype = f'<!DOCTYPE Reviews [<!ENTITY e SYSTEM "{saved("other.txt", "kept out").as_uri()}">]>'
    with pytest.raises(InputError, match="'e' not defined"):
        list(open_corpus(saved("in.xml", xml("<text>&e;</text>", doctype))))


def test_a_record_that_never_ends_is_refused(saved, monkeypatch):
    monkeypatch.setattr(reader, "MAX_RECORD_CHARACTERS", 100_000)
    monkeypatch.setattr(json_records, "MAX_RECORD_CHARACTERS", 100_000)
    with pytest.raises(InputError, match="no review ends within the limit"):
        list(open_corpus(saved("in.xml", "<Reviews><Review>" + "<a/>" * 100_000)))
    with pytest.raises(InputError, match="over the limit"):
        list(open_corpus(saved("in.json", '[{"sentence": "' + "a" * 1_000_000)))


def test_an_edited_layout_cannot_break_the_xml(saved, tmp_path):
    row = {"text": "a", "opinions": [], "layout": json.dumps({"children": [["", "</sentence>"]]})}
    with pytest.raises(InputError, match="layout is damaged"):
        convert_file(saved("in.jsonl", json.dumps(row)), tmp_path / "out.xml")


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    stored = Path(__file__).parent / "stored" / "version-1.jsonl"
    names = ("a.xml", "a.ndjson", "a.jsonl", "a.csv", "a.conll", "a.json")
    return [convert_file(stored, folder / name).written.path for name in names]


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_file_converts_or_is_refused_but_never_crashes(samples, data):
    sample = data.draw(st.sampled_from(samples))
    content = sample.read_bytes()
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.integers(0, 6))
    patch = data.draw(st.sampled_from([b"", b"null", b"-1", b"[]", b'"', b",", b"\n", b"\xff"]))
    damaged = sample.with_stem("damaged")
    damaged.write_bytes(content[:start] + patch + content[end:])
    format = data.draw(st.sampled_from(list(WRITERS)))
    try:
        assert convert_file(damaged, sample.with_name("out"), format=format).written.reviews
    except InputError as error:
        assert damaged.name in str(error) or "layout" in str(error)
