from pathlib import Path

import pytest

from xlabsa import InputError, Span, audit_file
from xlabsa.pipeline.trace import fresh_trace, read_outcomes

STORED = Path(__file__).parent / "stored"
SHIFTED = ("😍🍕 La pizza è ottima.", ("pizza", 8, 13))


def test_version_1_still_applies(tmp_path, opinions_in):
    out = tmp_path / "out.xml"
    report = audit_file(STORED / "reviews.xml", out, corrections=STORED / "corrections.v1.json")
    pizza, wine, bill = (opinions[0] for opinions in opinions_in(out).values())
    assert (pizza.target, pizza.span, wine.target) == ("pizza", Span(6, 11), "vino rosso")
    assert (bill.unplaced, bill.source_target, bill.polarity) == ("lost", "conto", "negative")
    assert (report.corrected, report.remaining) == (3, 0)


def test_corrections_come_before_repairs(labelled, corrections_for, tmp_path, opinions_in):
    path, out = labelled(SHIFTED, SHIFTED), tmp_path / "out.xml"
    corrections = corrections_for(path, (0, 0, "select", [3, 11], "La pizza"))
    assert audit_file(path, out, corrections=corrections).remaining == 1
    assert opinions_in(out)["s1"][0].span == Span(8, 13)
    assert audit_file(path, out, corrections=corrections, fix=True).remaining == 0
    assert [opinions[0].span for opinions in opinions_in(out).values()] == [
        Span(3, 11),
        Span(6, 11),
    ]


def test_a_correction_replaces_the_confidence_of_the_old_span(
    corrections_for, tmp_path, opinions_in
):
    path, out = tmp_path / "in.csv", tmp_path / "out.csv"
    path.write_text("id,text,target,from,to,confidence\ns,The soup,The,0,3,0.2\n")
    audit_file(path, out, corrections=corrections_for(path, (0, 0, "select", [4, 8], "soup")))
    assert opinions_in(out)["s"][0].confidence == 1


def test_what_was_reviewed_is_not_raised_again(projected, corrections_for, tmp_path):
    corrections = corrections_for(projected, (1, 0, "accept", [3, 6], "The"), (2, 0, "absent"))
    out = tmp_path / "out.xml"
    audit_file(projected, out, corrections=corrections)
    assert not {"low-confidence", "lost"} & set(audit_file(out).causes)
    reviewed = list(read_outcomes(fresh_trace(out)))[1].opinions[0]
    assert (reviewed.confidence, reviewed.flags) == (1.0, ("reviewed",))


@pytest.mark.parametrize(
    ("entries", "stamp", "message"),
    [
        ([], {"sha256": "0" * 64}, "made for another file"),
        ([], {"format_version": 2}, "Upgrade xlabsa"),
        ([], {"format": "other"}, "not a corrections file"),
        ([(0, 0, "move")], {}, "not a corrections file"),
        ([(-1, 0, "absent")], {}, "not a corrections file"),
        ([(0, 0, "select", [8, 13], "pizza")], {}, "does not hold its target"),
        ([(0, 0, "accept")], {}, "does not hold its target"),
        ([(0, 1, "absent")], {}, "has 1 opinions"),
        ([(1, 0, "absent")], {}, "has 1 sentences"),
        ([(0, 0, "absent"), (0, 0, "accept", [6, 11], "pizza")], {}, "twice"),
    ],
)
def test_bad_corrections_write_nothing(
    labelled, corrections_for, tmp_path, entries, stamp, message
):
    path = labelled(SHIFTED)
    with pytest.raises(InputError, match=message):
        audit_file(path, tmp_path / "out.xml", corrections=corrections_for(path, *entries, **stamp))
    assert not (tmp_path / "out.xml").exists()
