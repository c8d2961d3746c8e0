import json
import os
import subprocess
import sys
from collections import Counter

import pytest

from xlabsa import InputError, Span, audit_file
from xlabsa.audit.spool import Spool

SHIFTED = ("😍🍕 La pizza è ottima.", ("pizza", 8, 13))
RIGHT = ("The soup was hot.", ("soup", 4, 8))
UNCLEAR = ("pizza and pizza", ("pizza", 5, 10))


def causes(report):
    return [(finding.sentence_id, finding.cause) for finding in report.findings]


def test_json_has_the_promised_keys(labelled, xlabsa_cli):
    done = xlabsa_cli("audit", labelled(RIGHT, SHIFTED, UNCLEAR), "--json", status=1)
    keys = "sentence_id", "severity", "cause", "span", "repair"
    report = json.loads(done.stdout)
    assert [[finding[key] for key in keys] for finding in report["findings"]] == [
        ["s1", "error", "utf16-units", [8, 13], [6, 11]],
        ["s2", "error", "misplaced", [5, 10], None],
    ]
    assert (report["errors"], report["repairable"], report["sentences"]) == (2, 1, 3)


def test_the_report_for_people_shows_control_characters(tmp_path, xlabsa_cli):
    record = {"id_sentence": "a\x1b[2J", "sentence": "Pane & vino.", "aspects": ["vino"]}
    record |= {"aspects_position": [[11, 15]], "polarities": [[1, 0]], "score": 5}
    (tmp_path / "in.ndjson").write_text(json.dumps(record))
    done = xlabsa_cli("audit", tmp_path / "in.ndjson", status=1)
    assert "escaped-xml: 1 error" in done.stdout
    assert 'a\\x1b[2J  "vino" at 11:15 reads "." -> 7:11' in done.stdout
    assert "--fix" in done.stderr


def test_fix_exits_with_what_remains(labelled, xlabsa_cli, tmp_path, opinions_in):
    out = tmp_path / "out.xml"
    xlabsa_cli("audit", labelled(RIGHT, SHIFTED), "--fix", "-o", out)
    xlabsa_cli("audit", labelled(RIGHT, SHIFTED, UNCLEAR), "--fix", "-o", out, status=1)
    spans = [opinions[0].span for opinions in opinions_in(out).values()]
    assert spans == [Span(4, 8), Span(6, 11), Span(5, 10)]
    assert not list(tmp_path.glob("*.trace.jsonl"))


def test_fix_changes_only_the_wrong_offsets(labelled, tmp_path):
    path = labelled(RIGHT, SHIFTED)
    audit_file(path, tmp_path / "out.xml", fix=True)
    expected = path.read_text().replace('from="8" to="13"', 'from="6" to="11"')
    assert (tmp_path / "out.xml").read_text() == expected


def test_notes_are_not_errors(labelled):
    path = labelled(
        ("Pizzası güzeldi.", ("Pizza", 0, 5)),
        ("The soup was hot.", ("soup ", 4, 9)),
        ("The soup was hot.", ("soup", 4, 8), ("soup", 4, 8)),
        ("这家店的寿司很好", ("寿司", 4, 6)),
        ids=["a", "b", "c", "a"],
    )
    report = audit_file(path)
    expected = [("a", "cuts-word"), ("b", "edge-space"), ("c", "duplicate"), ("a", "repeated-id")]
    assert causes(report) == expected
    assert (report.errors, report.notes, report.remaining) == (0, 4, 0)


def test_a_span_shifted_onto_another_mention_is_noted_and_left(labelled, tmp_path, opinions_in):
    shifted = [("The soup was hot enough.", ("soup", 12, 16))] * 20
    path = labelled(*shifted, ("Hot tea and tea.", ("tea", 12, 15)))
    last = audit_file(path, tmp_path / "out.xml", fix=True).findings[-1]
    assert (last.cause, last.severity, last.candidates) == ("coincidence", "note", (Span(4, 7),))
    assert opinions_in(tmp_path / "out.xml")["s20"][0].span == Span(12, 15)


def test_a_file_larger_than_every_buffer(labelled, tmp_path):
    rows = [SHIFTED if number % 5 == 0 else RIGHT for number in range(10_500)]
    path = labelled(*rows, name="in.jsonl", ids=[f"s{n % 10_400}" for n in range(10_500)])
    report = audit_file(path, tmp_path / "out.jsonl", fix=True)
    assert report.causes == {"utf16-units": 2100, "repeated-id": 100}
    assert (report.findings[-1].sentence_id, report.findings[-1].sentence_index) == ("s99", 10_499)
    assert audit_file(tmp_path / "out.jsonl").errors == 0


def test_a_spool_is_a_sequence():
    spool = Spool(int, range(2500))
    assert (len(spool), list(spool), spool[-1]) == (2500, list(range(2500)), 2499)
    assert spool[998:1003] == [998, 999, 1000, 1001, 1002]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fix": True}, "-o OUT"),
        ({"output": "out.xml"}, "--fix or --apply"),
        ({"output": "in.xml", "fix": True}, "also an input"),
        ({"format": "csv"}, "--input-format"),
        ({"page": "in.xml"}, "also an input"),
        ({"output": "out.xml", "page": "out.xml", "fix": True}, "both the page and the output"),
    ],
)
def test_refuses_before_writing(labelled, tmp_path, monkeypatch, options, message):
    before = labelled(SHIFTED).read_bytes()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        audit_file("in.xml", **options)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_loads_nothing_heavy(labelled):
    script = "import sys, xlabsa; xlabsa.audit_file(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, labelled(RIGHT, SHIFTED)]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "torch", "ctranslate2", "rapidfuzz", "xlabsa.audit.page"} & set(loaded)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("semeval16-tr/train.xml", {"utf16-units": 2}),
        ("semeval16-tr/test.xml", {"out-of-range": 1}),
        ("ate-absita/ate_absita_training.ndjson", {"utf16-units": 2, "misplaced": 1}),
        ("semeval-other/2016_nl_test.xml", {"case": 72}),
        ("semeval16-en/ABSA16_Restaurants_Train_SB1_v2.xml", {}),
        ("semeval16-en/EN_REST_SB1_TEST.xml.gold", {}),
        ("semeval-other/2014_restaurants_test.xml", {}),
        ("semeval-other/2015_restaurants_test.xml", {}),
    ],
)
def test_the_real_faults(data, tmp_path, name, expected):
    out = tmp_path / name.split("/")[1]
    report = audit_file(data / name, out, fix=True)
    errors = [finding for finding in report.findings if finding.severity == "error"]
    assert Counter(finding.cause for finding in errors) == expected
    assert audit_file(out).errors == report.remaining == 0
    if name.endswith("tr/test.xml"):
        assert errors[0].repair == Span(0, 32)
    if "case" in expected:
        assert all(finding.repair == finding.span for finding in errors)


def test_a_report_survives_an_output_encoding_that_lacks_its_letters(labelled, xlabsa_cli):
    path = labelled(("Bu şiş iyi", ("şiş", 4, 7)))
    done = xlabsa_cli("audit", path, status=1, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert r'"\u015fi\u015f" at 4:7' in done.stdout
