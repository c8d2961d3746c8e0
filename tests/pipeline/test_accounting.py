"""Every opinion that goes in is accounted for. Word links stand in for a model."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlabsa import Opinion, Review, Sentence, Span
from xlabsa.formats import open_corpus
from xlabsa.formats.registry import READERS, WRITERS
from xlabsa.pipeline.trace import fresh_trace, pair_with_trace

TEXT = "La pizza era ottima ma il vino no."
ENGLISH = "The pizza was great but the wine was not."
LINKS = "0-0 1-1 2-2 3-3 4-4 5-5 6-6 7-8"
NO_WINE = "0-0 1-1"


@pytest.fixture
def mixed(job):
    return job.write(
        (job.labelled(TEXT, "vino", None, "pizza", "pizza", id="a"), ENGLISH, NO_WINE),
        (job.labelled(TEXT, "vino", id="b"), ENGLISH, LINKS),
        (job.labelled("Torneremo.", id="c"), "We will be back.", ""),
    )


def test_opinions_keep_their_order_and_lost_is_not_implicit(mixed):
    counts = mixed.project().counts
    assert mixed.targets() == [["lost", None, "pizza", "pizza"], ["wine"], []]
    assert (counts.opinions, counts.projected, counts.implicit, counts.lost) == (5, 3, 1, 1)
    assert counts.worth_a_look == 1
    assert 'projection="lost" source_target="vino"' in mixed.output.read_text()
    assert [sentence.id for sentence in mixed.sentences()] == ["a", "b", "c"]
    assert mixed.left_behind() == {"out.xml", "out.xml.trace.jsonl"}


def test_the_trace_gives_each_outcome_in_input_order(mixed):
    mixed.project()
    first = mixed.outcomes()[0]
    assert (first.id, first.source, first.translation) == ("a", TEXT, ENGLISH)
    assert [(o.status, o.source_span, o.span, o.flags) for o in first.opinions] == [
        ("lost", Span(26, 30), None, ("unaligned",)),
        ("implicit", None, None, ()),
        ("projected", Span(3, 8), Span(4, 9), ()),
        ("projected", Span(3, 8), Span(4, 9), ()),
    ]
    assert fresh_trace(mixed.output)


@pytest.mark.parametrize(
    ("on_lost", "targets", "dropped"),
    [
        ("drop-opinion", [[None, "pizza", "pizza"], ["wine"], []], (1, 0)),
        ("drop-sentence", [["wine"], []], (4, 1)),
    ],
)
def test_dropping_is_counted_and_stays_in_the_trace(mixed, on_lost, targets, dropped):
    counts = mixed.project(on_lost=on_lost).counts
    assert mixed.targets() == targets
    assert (counts.dropped_opinions, counts.dropped_sentences) == dropped
    assert [len(outcome.opinions) for outcome in mixed.outcomes()] == [4, 1, 0]
    assert len(list(open_corpus(mixed.output))) == len(targets)


@pytest.mark.parametrize("on_lost", ["keep", "drop-opinion", "drop-sentence"])
@pytest.mark.parametrize("format", [name for name in WRITERS if name in READERS])
def test_any_output_format_pairs_with_its_trace(mixed, format, on_lost):
    mixed.output = mixed.folder / "out.data"
    summary = mixed.project(output_format=format, on_lost=on_lost)
    corpus = open_corpus(mixed.output, format=format)
    sentences = [sentence for review in corpus for sentence in review.sentences]
    paired = list(pair_with_trace(sentences, mixed.outcomes()))
    assert [each.sentence is None for each in paired] == [on_lost == "drop-sentence", False, False]
    for each in filter(lambda each: each.sentence, paired):
        for opinion, outcome in zip(each.sentence.opinions, each.opinion_outcomes, strict=True):
            if opinion.target:
                assert opinion.is_anchored_in(each.sentence.text)
                assert outcome.span.of(ENGLISH) == opinion.target
            elif opinion.unplaced:
                assert (outcome.status, outcome.source_target) == ("lost", "vino")
    held = sum(len(sentence.opinions) for sentence in sentences)
    if held < summary.counts.opinions - summary.counts.dropped_opinions:
        assert any("cannot hold" in note for note in summary.notes)


def test_shifted_offsets_are_relabelled_and_ambiguous_ones_are_not_guessed(job):
    shifted = Opinion("pizza", Span(8, 13), polarity="positive")
    ambiguous = Opinion("vino", None, polarity="negative")
    job.write(
        (Sentence("😍🍕 La pizza è ottima.", (shifted,)), "The pizza is great.", "1-0 2-1"),
        (Sentence("vino rosso e vino bianco", (ambiguous,)), "red wine and white wine", "0-1 3-4"),
    ).project()
    assert job.targets() == [["pizza"], ["lost"]]
    repaired, unsettled = (outcome.opinions[0] for outcome in job.outcomes())
    assert (repaired.source_span, repaired.flags) == (Span(6, 11), ("relabelled",))
    assert (unsettled.source_span, unsettled.flags) == (None, ("unsettled_offsets",))


def test_an_empty_translation_loses_its_spans_and_shifts_nothing(job):
    sentence = job.labelled(TEXT, "pizza")
    job.write((sentence, "", ""), (sentence, ENGLISH, LINKS), (sentence, "", "")).project()
    assert job.targets() == [["lost"], ["pizza"], ["lost"]]
    outcome = job.outcomes()[0]
    assert outcome.flags == outcome.opinions[0].flags == ("empty_translation",)


def test_opinions_that_came_unplaced_stay_so(job):
    earlier = [Opinion(unplaced=how, source_target="şarap") for how in ("lost", "skipped")]
    counts = job.write((job.labelled(TEXT, *earlier), ENGLISH, LINKS)).project().counts
    assert job.targets() == [["lost", "skipped"]]
    assert {opinion.source_target for opinion in job.sentences()[0].opinions} == {"şarap"}
    assert (counts.lost, counts.skipped, counts.implicit) == (1, 1, 0)


def test_a_review_keeps_its_own_opinions_but_no_stale_offsets(job):
    own = Opinion("pizza", Span(3, 8), "FOOD#QUALITY"), Opinion(category="SERVICE#GENERAL")
    review = Review((job.labelled(TEXT),), own, id="r", rating=4, extra={"shop": "Da Gino"})
    job.output = job.folder / "out.jsonl"
    counts = job.write((review, ENGLISH, LINKS)).project().counts
    (written,) = open_corpus(job.output)
    assert [(o.target, o.span, o.unplaced) for o in written.opinions] == [
        (None, None, "lost"),
        (None, None, None),
    ]
    assert (written.id, written.rating, written.extra) == ("r", 4, {"shop": "Da Gino"})
    assert (counts.review_opinions, counts.unplaced_review_opinions) == (2, 1)


def test_characters_that_xml_cannot_hold_shift_no_span(job):
    translation = "\x01😍 The piz\x02za & <wine>\u2028 \x85"
    summary = job.write((job.labelled(TEXT, "pizza"), translation, "1-2")).project()
    assert job.targets() == [["piz\ufffdza"]]
    assert job.outcomes()[0].translation == translation
    assert any("control characters" in note for note in summary.notes)


def test_every_written_span_holds_its_target(job):
    words = st.lists(
        st.text("aİş😍&<'\".,\u0301\x07", min_size=1, max_size=4), min_size=1, max_size=6
    )

    @given(words, words, st.sampled_from(["xml", "ndjson", "jsonl", "csv"]), st.data())
    def check(source, target, extension, data):
        indices = (st.integers(0, len(side) - 1) for side in (source, target))
        links = " ".join(f"{i}-{j}" for i, j in data.draw(st.sets(st.tuples(*indices))))
        targets = data.draw(st.lists(st.sampled_from(source), max_size=4))
        with tempfile.TemporaryDirectory() as folder:
            fresh = type(job)(Path(folder))
            fresh.output = fresh.folder / f"out.{extension}"
            fresh.write((job.labelled(" ".join(source), *targets), " ".join(target), links))
            counts = fresh.project().counts
            (written,) = fresh.targets()
        assert len(written) == len(targets) == counts.projected + counts.lost
        assert written.count("lost") == counts.lost

    check()
