import pickle
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlabsa import Opinion, Sentence, Span
from xlabsa.audit.repair import repair_sentence, survey


def sentence(text, *spans):
    opinions = (Opinion(target, Span(*span) if span else None) for target, *span in spans)
    return Sentence(text, tuple(opinions))


def repairs(text, *spans, pattern=None):
    findings = repair_sentence(sentence(text, *spans), pattern)[1]
    return [finding.repair and tuple(finding.repair) for finding in findings.values()]


@pytest.mark.parametrize(
    ("text", "stated", "cause", "repair"),
    [
        ("😍🍕 La pizza è ottima.", ("pizza", 8, 13), "utf16-units", (6, 11)),
        ("Şu çay ılık.", ("çay", 4, 8), "utf8-bytes", (3, 6)),
        ("Pane & vino ottimi.", ("vino", 11, 15), "escaped-xml", (7, 11)),
        ("L'olio e il vino.", ("vino", 17, 21), "escaped-xml", (12, 16)),
        ("Good fish & chips.", ("fish &amp; chips", 5, 21), "escaped-xml", (5, 17)),
        ("Ok.\nOk.\nThe soup.", ("soup", 14, 18), "crlf", (12, 16)),
        ("Ok.\r\nOk.\r\nThe soup.", ("soup", 12, 16), "crlf", (14, 18)),
        (normalize("NFD", "È più caffè"), ("caffè", 6, 11), "unicode-normalisation", (8, 14)),
        ("Ilık ve kötü servis", ("servis", 15, 21), "unicode-normalisation", (13, 19)),
        ("İSKENDER İYİ ama servis yavaş.", ("servis", 20, 26), "dotted-i", (17, 23)),
        ("İSKENDER iyi.", ("İSKENDER".lower(), 0, 9), "dotted-i", (0, 8)),
        ("Very   good soup.", ("soup", 10, 14), "collapsed-spaces", (12, 16)),
        ("The soup was hot.", ("soup", 4, 7), "inclusive-end", (4, 8)),
        ("The soup was hot.", ("soup", 7, 11), "constant-shift", (4, 8)),
        ("Eten goed, eten duur.", ("eten", 0, 4), "case", (0, 4)),
        ("ÇORBA ILIK", ("ılık", 6, 10), "case", (6, 10)),
        ("Il tiramisù no.", ("tiramisu", 3, 11), "spelling", (3, 11)),
        ("Il cameriere era scortese.", ("camerierre", 3, 13), "spelling", (3, 12)),
        ("We loved the meatballs.", ("the meatbals", 0, 12), "spelling", (9, 22)),
        ("Our waiters were rude.", ("the waiter", 0, 10), "spelling", (4, 11)),
        ("A fine (red) wine list.", ("fine red wine list", 2, 20), "spelling", (2, 22)),
        ("The soup was hot.", ("soup", 9, 16), "misplaced", (4, 8)),
        ("The soup was hot.", ("soup", 90, 94), "out-of-range", (4, 8)),
        ("The soup was hot.", ("soup", -13, -9), "out-of-range", (4, 8)),
        ("The soup was hot.", ("soup",), "no-offsets", (4, 8)),
        ("😎 Pizzası güzeldi.", ("Pizza", 3, 8), "utf16-units", (2, 7)),
        ("这家店的寿司很好", ("寿司", 12, 18), "utf8-bytes", (4, 6)),
    ],
)
def test_names_the_cause_and_repairs(text, stated, cause, repair):
    repaired, findings = repair_sentence(sentence(text, stated))
    assert (findings[0].cause, findings[0].repair) == (cause, Span(*repair))
    assert repaired.opinions[0].span == Span(*repair)
    assert repaired.opinions[0].is_anchored_in(text)


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("The water was cold.", ("waiter", 4, 10)),
        ("The rice was cold.", ("price", 4, 9)),
        ("My wife was cold.", ("wine", 3, 7)),
        ("The break was long.", ("bread", 4, 9)),
        ("The steak was cold.", ("tea", 7, 10)),
        ("A fine barbecue.", ("bar", 3, 6)),
        ("The white wine was flat.", ("red wine", 4, 12)),
        ("Table 12 was dirty.", ("table 13", 0, 8)),
        ("The service was slow.", ("servis", 0, 6)),
        ("The quality is poor.", ("qualità", 3, 10)),
        ("The battery is poor.", ("batteria", 3, 11)),
        ("", ("soup", 0, 4)),
    ],
)
def test_another_word_or_language_is_not_a_match(text, stated):
    original = sentence(text, stated)
    repaired, findings = repair_sentence(original)
    assert (repaired, findings[0].cause, findings[0].repair) == (original, "target-absent", None)


@pytest.mark.parametrize("offsets", [(5, 10), (200, 205), (0, 0), ()])
def test_an_unclear_choice_is_left_with_its_candidates(offsets):
    original = sentence("pizza and pizza", ("pizza", *offsets))
    repaired, findings = repair_sentence(original)
    assert repaired == original
    assert sorted(findings[0].candidates) == [Span(0, 5), Span(10, 15)]


def test_the_cause_outweighs_the_nearest_mention():
    assert repairs("😀😀😀😀😀😀 tea, a tea", ("tea", 13, 16)) == [(7, 10)]


def test_a_neighbour_outweighs_the_nearest_mention():
    text = "The soup was hot, tea and tea too."
    assert repairs(text, ("soup", 11, 15), ("tea", 25, 28)) == [(4, 8), (18, 21)]


def test_the_file_outweighs_the_nearest_mention():
    pattern = survey([sentence("The soup was hot.", ("soup", 11, 15))] * 20)
    assert repairs("Hot tea and tea.", ("tea", 11, 14)) == [(12, 15)]
    assert repairs("Hot tea and tea.", ("tea", 11, 14), pattern=pattern) == [(4, 7)]
    assert pickle.loads(pickle.dumps(pattern)) == pattern


def test_two_mentions_shifted_far_keep_their_order():
    assert repairs("Good tea, bad tea.", ("tea", 305, 308), ("tea", 314, 317)) == [(5, 8), (14, 17)]


def test_a_whole_word_outweighs_a_piece_of_one():
    assert repairs("The steak and tea.", ("tea", 9, 12)) == [(14, 17)]


def test_a_doubtful_place_nearby_blocks_a_clear_one_far_away():
    assert repairs("Etin tadı güzeldi ama bize gelen o son Et değil.", ("Et", 2, 4)) == [None]


def test_targets_in_another_language_are_not_matched_to_their_cognates():
    cognate = sentence("The personnel smiled.", ("personel", 0, 8))
    untranslated = [sentence("The waiter was rude.", ("garson", 0, 6))] * 20
    assert repair_sentence(cognate, survey([cognate, *untranslated]))[1][0].repair is None


def test_no_offsets_is_not_taken_for_the_start_of_a_long_text():
    assert repairs("soup " + "and so on " * 10_000 + "soup", ("soup",)) == [None]


@pytest.mark.parametrize("width", [lambda text: len(text.encode()), lambda text: len(text) + 7])
def test_a_long_repetitive_review(width):
    line = "Çay güzeldi ama şu servis çok yavaştı. "
    spans = [(len(line) * n + 19, len(line) * n + 25) for n in range(400)]
    text = line * 400
    stated = [("servis", width(text[:start]), width(text[:end])) for start, end in spans]
    # Where a shift lands on another mention, the span holds its target and is not touched.
    wrong = [span for span, (_, a, b) in zip(spans, stated, strict=True) if text[a:b] != "servis"]
    assert repairs(text, *stated) == wrong


def test_a_long_review_shifted_further_than_the_search_reaches():
    words = [f"dish{number}x" for number in range(1000, 1500)]
    text = " ".join(words)
    stated = [(word, 10 * at + 2500, 10 * at + 2509) for at, word in enumerate(words)]
    assert repairs(text, *stated) == [(10 * at, 10 * at + 9) for at in range(500)]


TEXTS = st.text("ab İıß😀&\r\n\u0301,", max_size=24)


@given(
    TEXTS,
    st.lists(st.tuples(TEXTS, st.integers(-3, 30), st.integers(-3, 30)), max_size=3),
    st.data(),
)
def test_right_spans_stay_and_repairs_hold_their_target(text, spans, data):
    start, end, shift = (data.draw(st.integers(0, len(text))) for _ in range(3))
    piece = text[start:end]
    original = sentence(text, *spans, (piece, start, end), (piece, start + shift, end + shift))
    repaired, findings = repair_sentence(original)
    for index, (before, after) in enumerate(zip(original.opinions, repaired.opinions, strict=True)):
        assert (index in findings) != before.is_anchored_in(text)
        if index in findings and findings[index].repair:
            assert after.is_anchored_in(text)
        else:
            assert after == before


@pytest.mark.parametrize("target", ["wine ", " wine"])
def test_a_stray_space_in_a_target_does_not_move_its_offsets(target):
    mended, findings = repair_sentence(Sentence("The wine list", (Opinion(target, Span(4, 8)),)))
    assert (mended.opinions, findings[0].cause) == ((Opinion("wine", Span(4, 8)),), "spelling")
