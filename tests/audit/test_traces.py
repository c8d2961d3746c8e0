import re

import pytest
from msgspec.structs import replace

from xlabsa import Span, audit_file
from xlabsa.files import sha256_of
from xlabsa.formats import open_corpus, write_corpus
from xlabsa.pipeline.trace import fresh_trace, read_header, read_outcomes, trace_path, write_trace

DOUBTS = [
    ("unsure", "low-confidence"),
    ("lost", "lost"),
    ("collides", "duplicate"),
    ("collides", "collision"),
    ("collides", "collision"),
    ("suspect", "suspect-translation"),
]


def causes(path):
    return [(finding.sentence_id, finding.cause) for finding in audit_file(path).findings]


def lines_of(path):
    return {line.id: line for line in read_outcomes(fresh_trace(path))}


def edit(path, old, new):
    path.write_text(re.sub(old, new, path.read_text(), count=1, flags=re.DOTALL))


def test_the_trace_gives_notes(projected):
    assert causes(projected) == DOUBTS
    assert audit_file(projected).remaining == 0


def test_without_a_trace_the_file_still_tells_what_was_lost(projected):
    trace_path(projected).unlink()
    assert causes(projected) == [("lost", "lost"), ("collides", "duplicate")]


def test_a_fix_that_changes_nothing_keeps_every_line(projected, tmp_path):
    audit_file(projected, tmp_path / "out.xml", fix=True)
    assert lines_of(tmp_path / "out.xml") == lines_of(projected)


def test_a_post_edit_makes_the_trace_stale_and_fix_renews_it(projected, tmp_path):
    edit(projected, "The tea was", "Their mint tea was")
    edit(projected, "Nice bill", "Dear bill")
    assert causes(projected)[:2] == [(None, "stale-trace"), ("sure", "constant-shift")]
    out = tmp_path / "out.xml"
    audit_file(projected, out, fix=True)
    line = lines_of(out)["sure"]
    assert (line.source, line.translation) == ("Çay güzeldi.", "Their mint tea was nice.")
    opinion = line.opinions[0]
    assert (opinion.source_span, opinion.span) == (Span(0, 3), Span(11, 14))
    assert (opinion.confidence, opinion.flags) == (0.99, ("repaired",))
    assert causes(out) == DOUBTS[:-1]


def test_edited_spans_and_sentences_do_not_inherit_a_confidence(projected, tmp_path):
    edit(projected, 'target="tea"(.*?)from="4" to="7"', r'target="nice"\1from="12" to="16"')
    edit(projected, '<sentence id="unsure">.*?</sentence>', "")
    edit(projected, 'id="suspect"', 'id="new"')
    audit_file(projected, tmp_path / "out.xml", fix=True)
    lines = lines_of(tmp_path / "out.xml")
    assert lines["sure"].opinions[0].confidence is None
    assert (lines["new"].source, lines["new"].opinions[0].source_span) == ("", None)
    assert [name for name, line in lines.items() if not line.written] == ["unsure", "suspect"]
    assert ("lost", "lost") in causes(tmp_path / "out.xml")


def test_a_stale_trace_without_ids_is_matched_by_text(projected, tmp_path):
    (review,) = open_corpus(projected)
    first, _, *rest = (replace(sentence, id=None) for sentence in review.sentences)
    sentences = (replace(first, text="The tea was so nice."), *rest)
    path = write_corpus([replace(review, sentences=sentences)], tmp_path / "in.jsonl").path
    trace_path(projected).rename(trace_path(path))
    audit_file(path, tmp_path / "out.jsonl", fix=True)
    written = [line.id for line in lines_of(tmp_path / "out.jsonl").values() if line.written]
    assert written == ["sure", "lost", "collides", "suspect"]


def test_a_lost_opinion_that_the_format_cannot_hold_is_still_reported(projected, tmp_path):
    audit_file(projected, tmp_path / "out.conll", fix=True)
    findings = audit_file(tmp_path / "out.conll").findings
    assert [finding.target for finding in findings if finding.cause == "lost"] == ["Garson"]


def test_a_sentence_that_projection_dropped_is_still_reported(projected, tmp_path):
    header = read_header(trace_path(projected))
    lines = [replace(line, written=line.id != "lost") for line in lines_of(projected).values()]
    edit(projected, '<sentence id="lost">.*?</sentence>', "")
    hashes = replace(header.hashes, output=sha256_of(projected))
    write_trace(trace_path(projected), replace(header, hashes=hashes), lines)
    last = audit_file(projected, tmp_path / "out.xml", fix=True).findings[-1]
    assert (last.cause, last.target, last.sentence_index) == ("lost", "Garson", None)
    assert list(lines_of(tmp_path / "out.xml").values()) == lines


@pytest.mark.parametrize(
    ("old", "new", "detail"),
    [
        ('"id":"lost".*', "", "line 4"),
        ('{"id":"lost".*', "", "more sentences"),
        ('"format_version":1', '"format_version":99', "Upgrade"),
    ],
)
def test_a_damaged_trace_does_not_stop_the_audit(projected, tmp_path, old, new, detail):
    edit(trace_path(projected), old, new)
    report = audit_file(projected, tmp_path / "out.xml", fix=True, page=tmp_path / "page.html")
    assert report.findings[0].cause == "stale-trace"
    assert detail in report.findings[0].detail
    assert report.output_trace is None
