"""The real encoders and the shipped rankers, on sentences that they were not fitted to."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alignments.examples import unmark
from xlabsa import Span
from xlabsa.projection.types import Pair
from xlabsa.text.words import split_words

CASES = [
    ("it", "en", "Il [1 camerierre] era scortese.", "The [1 waiter] was rude."),
    (
        "it",
        "en",
        "L'[1 antipasto] era ottimo,il [2 vino] no.",
        "The [1 appetizer] was excellent, the [2 wine] was not.",
    ),
    (
        "it",
        "en",
        "Dell’“[1 osteria]” salvo solo il [2 tiramisù]…",
        'Of the "[1 tavern]" I only save the [2 tiramisu]...',
    ),
    (
        "it",
        "en",
        "Lo [1 schermo] è nitido. Peccato che lo [2 schermo] si graffi subito.",
        "The [1 screen] is sharp. Too bad that the [2 screen] scratches right away.",
    ),
    ("it", "en", "Ottima la [1 tenuta della colla].", "The [1 hold of the glue] is excellent."),
    ("it", "en", "chiama un taxi [1 per le nove]", "call a taxi [1 for nine]"),
    ("it", "en", "mostra [1 tutti] i [2 miei] viaggi", "show [1 all] [2 my] trips"),
    ("tr", "en", "[1 Pizza]sı güzeldi.", "Its [1 pizza] was good."),
    (
        "tr",
        "en",
        "[1 ÇORBA] ILIK, [2 GARSON] İLGİSİZDİ",
        "The [1 soup] was lukewarm, the [2 waiter] careless",
    ),
    (
        "tr",
        "en",
        "[1 Tatlı] 😍😍 ama [2 kahve] 🤮 soğuktu.",
        "The [1 dessert] 😍😍 but the [2 coffee] 🤮 was cold.",
    ),
    (
        "tr",
        "en",
        "[1 Terasta] oturup [2 kabak çorbası] içtik.",
        "We had [2 pumpkin soup] sitting on the [1 terrace].",
    ),
    (
        "tr",
        "en",
        "[1 sarap] eksiydi, [2 balik] ise bayat",
        "the [1 wine] was sour and the [2 fish] stale",
    ),
    (
        "tr",
        "en",
        "[1 Servis] hızlıydı ama [2 tatlılar] çok şekerliydi.",
        "The [1 service] was fast.",
    ),
    ("en", "tr", "I loved the [1 view] at [2 Mizu].", "[2 Mizu'nun] [1 manzarasına] bayıldım."),
    ("en", "it", "The [1 audio] is poor.", "L'[1 audio] è scadente."),
    # No word list or training pair covers these languages.
    ("pl", "en", "[1 Zupa pomidorowa] była zimna.", "The [1 tomato soup] was cold."),
    ("en", "sv", "We liked the [1 wine list] a lot.", "Vi gillade [1 vinlistan] mycket."),
    ("en", "zh", "The [1 service] is very slow.", "[1 服务]非常慢。"),
]


def spans_of(projection):
    return [placement.span for placement in projection.placements]


@pytest.mark.parametrize(("source", "target", "marked", "expected"), CASES)
def test_spans_land_on_their_words(projector, pair, source, target, marked, expected):
    translation, gold = unmark(expected)
    (projection,) = projector(source, target).project([pair(marked, translation)])
    assert spans_of(projection) == [dict(gold).get(label) for label, _ in unmark(marked)[1]]


def test_the_small_encoder_works_too(projector, pair):
    asked = pair("Le [1 sedie] erano scomode, il [2 pane] ottimo.", "Great bread, hard chairs.")
    (projection,) = projector("it", name="minilm").project([asked])
    assert [span.of(asked.translation) for span in spans_of(projection)] == ["chairs", "bread"]


def test_a_dropped_aspect_is_called_absent(projector, pair):
    asked = pair("[1 Manzara] harika, [2 müzik] ise çok yüksekti.", "The view is wonderful.")
    (projection,) = projector("tr").project([asked])
    view, music = projection.placements
    assert view.absent < 0.1
    assert (music.span, music.flags) == (None, ("absent",))
    assert music.confidence == music.absent > 0.5


def test_the_right_word_in_an_unrelated_sentence_is_not_trusted(projector, pair):
    source = "Annemin doğum günü için gittik, [1 servis] inanılmaz yavaştı ve sipariş karıştı."
    right = (
        "We went for my mother's birthday, the service was very slow and the order got mixed up."
    )
    wrong = "There is a free valet service behind the hotel on weekdays."
    good, bad = projector("tr").project([pair(source, right), pair(source, wrong)])
    assert good.match > 0.9 and good.placements[0].confidence > 0.9
    assert bad.match < 0.1
    assert bad.placements[0].span is None or bad.placements[0].confidence < 0.1


def test_another_noun_in_a_sentence_of_the_same_shape_is_not_trusted(projector, pair):
    asked = pair("La [1 batteria] dura poco.", "The screen is very nice.")
    (placement,) = projector("it").project([asked])[0].placements
    assert placement.span is None or placement.confidence < 0.5


def test_a_span_does_not_depend_on_its_batch(projector, pair):
    short = pair("[1 Çay] soğuktu.", "The tea was cold.")
    long = pair(
        "Her şey çok güzeldi. " * 50 + "[1 Hesap] yüksekti.",
        "It was all very nice. " * 50 + "The bill was high.",
    )
    (alone,), (together, _) = map(projector("tr").project, ([short], [short, long]))
    assert spans_of(alone) == spans_of(together) == [Span(4, 7)]
    assert alone.placements[0].confidence == pytest.approx(
        together.placements[0].confidence, abs=0.01
    )


def test_the_last_aspect_of_a_very_long_pair(projector, pair):
    asked = pair(
        "çok güzel " * 600 + "ama [1 hesap] pahalı",
        "very nice " * 600 + "but the bill is expensive",
    )
    (span,) = spans_of(*projector("tr").project([asked]))
    assert span.of(asked.translation) == "bill"


def test_long_pairs_that_drift_apart_keep_each_mention_in_its_place(projector, pair):
    things = ["mele", "pere", "sedie", "porte", "scarpe", "matite", "tende", "torte"]
    english = ["apples", "pears", "chairs", "doors", "shoes", "pencils", "curtains", "cakes"]
    source = " ".join(
        f"Abbiamo comprato {n + 20} {things[n % 8]} e il [{n} prezzo] era giusto."
        for n in range(40)
    )
    filler = ", as my wife keeps saying to anyone who will listen"
    translation, gold = unmark(
        " ".join(
            f"We bought {n + 20} {english[n % 8]} and the [{n} price] was fair{filler * (n < 12)}."
            for n in range(40)
        )
    )
    assert spans_of(*projector("it").project([pair(source, translation)])) == [s for _, s in gold]


def test_a_translation_far_longer_than_its_source(projector, pair):
    translation = "It rained again that day. " * 400 + "The soup was cold."
    (projection,) = projector("it").project([pair("La [1 zuppa] era fredda.", translation)])
    (placement,) = projection.placements
    assert placement.span is None or placement.span.of(translation) == "soup"


@pytest.mark.parametrize(
    ("marked", "translation", "flag"),
    [
        ("Il [1 vino] no.", " \u200b ", "empty_translation"),
        ("Il[1  ]vino no.", "Not the wine.", "blank_span"),
        (f"[1 {'vino ' * 201}]", "wine", "span_too_long"),
    ],
)
def test_what_cannot_be_placed_says_why(projector, pair, marked, translation, flag):
    (projection,) = projector("it").project([pair(marked, translation)])
    assert [(each.span, each.flags) for each in projection.placements] == [(None, (flag,))]


def test_two_spans_in_one_word_do_not_collapse_in_silence(projector, pair):
    (projection,) = projector("de").project(
        [pair("Die [1 Wein][2 karte] ist gut.", "The menu is good.")]
    )
    placed = [each for each in projection.placements if each.span]
    assert placed
    assert len({each.span for each in placed}) == len(placed) or all(
        "collision" in each.flags for each in placed
    )


WORDS = st.sampled_from(
    ["vino", "l'audio", "İyi", "wine", "😍", "e\u0301", "你好", "3,5", "...", " ", "\n"]
)
TEXTS = st.lists(WORDS | st.text(max_size=4), max_size=14).map(" ".join)


@given(TEXTS.filter(bool), TEXTS, st.data())
def test_any_text_gives_whole_spans_or_reasons(projector, source, translation, data):
    edges = st.lists(st.integers(0, len(source)), min_size=2, max_size=2, unique=True)
    spans = tuple(Span(*sorted(each)) for each in data.draw(st.lists(edges, max_size=3)))
    (projection,) = projector("it").project([Pair(source, translation, spans)])
    assert len(projection.placements) == len(spans)
    for placement in projection.placements:
        assert 0 <= placement.confidence <= 1
        if placement.span:
            assert 0 <= placement.span.start < placement.span.end <= len(translation)
            assert placement.span.of(translation) == placement.span.of(translation).strip()
        else:
            assert placement.flags


def test_a_review_of_hundreds_of_overlapping_spans_keeps_them_all(projector):
    source = " ".join(f"parola{n}" for n in range(40))
    words = split_words(source)
    spans = tuple(Span(a.start, b.end) for a, b in combinations(words, 2))
    (projection,) = projector("it").project([Pair(source, source.replace("parola", "word"), spans)])
    assert len(projection.placements) == 780
    assert all(each.span or each.flags for each in projection.placements)


def test_sentences_that_only_seem_to_pair_up_fall_back_to_the_whole_review(projector, pair):
    source = "La [1 batteria] dura poco. Lo [2 schermo] è molto bello."
    translation, gold = unmark("The [2 screen] is very nice. The [1 battery] is weak.")
    (projection,) = projector("it").project([pair(source, translation)])
    assert spans_of(projection) == [dict(gold)["1"], dict(gold)["2"]]
