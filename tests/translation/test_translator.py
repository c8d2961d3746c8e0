"""The hard cases, on a tiny Marian model that knows their clean forms by heart."""

import pytest

from xlabsa.corpus import Span
from xlabsa.engines.translator import Translation


@pytest.fixture
def sent(load, classic):
    """A fresh translator, and the batches of tokens that reach its engine."""
    translator, batches = load(classic), []
    engine = translator._search._engine

    class Spy:
        def translate_batch(self, batch, **options):
            batches.append(batch)
            return engine.translate_batch(batch, **options)

    translator._search._engine = Spy()
    return translator, batches


@pytest.mark.parametrize(
    ("source", "text", "flags"),
    [
        (
            "Yemekler harikaydı. Servis çok yavaştı.Fiyatlar uygun.",
            "The food was great. The service was very slow. The prices are fair.",
            (),
        ),
        (
            " Su çok soğuk.\r\n\r\nFiyatlar uygun.\n",
            "The water is very cold.\n\nThe prices are fair.",
            (),
        ),
        ("ÇORBA ILIK, GARSON İLGİSİZDİ", "The soup was lukewarm, the waiter did not care", ()),
        ("Bu\xa0“lokanta”  iyi…", 'This "restaurant" is good...', ()),
        ("Su c\u0327ok sog\u0306uk.", "The water is very cold.", ()),
        (
            "Tatlı 😍😍 ama kahve 🤮 soğuktu.",
            "Sweet but the coffee was cold. 😍😍 🤮",
            ("emoji_moved",),
        ),
        (
            "👨‍👩‍👧 Su çok soğuk. 👍🏽 Fiyatlar uygun.🇹🇷",
            "👨‍👩‍👧 The water is very cold. 👍🏽 The prices are fair. 🇹🇷",
            (),
        ),
        ("Fiyâtlar ₺ uygun.", "The prices are fair. ₺", ("unknown_characters",)),
        ("好吃", "好吃", ("untranslated",)),
    ],
)
def test_what_the_model_sees_is_clean(translator, source, text, flags):
    assert translator.translate([source]) == [Translation(text, flags)]


def test_texts_without_words_are_copied_and_never_reach_the_model(sent):
    translator, batches = sent
    wordless = ["", "  ", "-", "!!!", "😍", "10/10", "ℹ️"]
    assert translator.translate(wordless) == [Translation(text) for text in wordless]
    assert batches == []


def test_a_repeated_sentence_is_translated_once_across_calls(sent):
    translator, batches = sent
    translator.translate(["Su çok soğuk.", "Su çok soğuk. Su çok soğuk."])
    translator.translate(["SU ÇOK SOĞUK. 😍"])
    sentence = batches[0][0]
    assert [tokens for batch in batches for tokens in batch].count(sentence) == len(batches) == 1


def test_a_failed_batch_is_not_remembered(sent):
    translator, _ = sent
    engine, translator._search._engine = translator._search._engine, None
    with pytest.raises(AttributeError):
        translator.translate(["Su çok soğuk."])
    translator._search._engine = engine
    assert translator.translate(["Su çok soğuk."]) == [Translation("The water is very cold.")]


def test_a_long_chant_does_not_swallow_what_follows(translator):
    long, short = translator.translate(["çok güzel " * 600 + "ama hesap pahalı", "Fiyatlar uygun."])
    assert long.text == "very nice " * 600 + "but the bill is high"
    assert short.text == "The prices are fair."


@pytest.mark.parametrize("protected", [False, True])
def test_an_endless_sentence_reaches_the_model_whole_in_chunks(translator, protected):
    words = ["servis", "kahve", "hesap", "garson", "lokanta", "uygun", "ama"]
    text = " ".join(words * 150)
    keep_whole = [Span(0, len(text))] * protected
    segments = translator._split(text, keep_whole)
    assert "".join(piece for one in segments for piece in one.pieces) == "▁" + text.replace(
        " ", "▁"
    )
    assert max(len(segment.pieces) for segment in segments) <= (256 if protected else 100)
    assert "chunked" in translator.translate([text], [keep_whole])[0].flags


def test_an_aspect_is_never_cut(translator):
    text = "Su çok soğuk. Fiyatlar uygun."
    assert len(translator._split(text, [])) == 2
    assert len(translator._split(text, [Span(7, 22)])) == 1


def test_a_loop_or_an_empty_output_is_tried_again_and_flagged(translator):
    looped, empty = translator.translate(["Tuz az.", "Et sert."])
    assert "retried" in looped.flags
    assert looped.text.startswith("Salt")
    assert looped.text.count("no") < 10
    assert "retried" in empty.flags
    assert ("empty_translation" in empty.flags) == (not any(map(str.isalnum, empty.text)))


def test_alternatives_change_one_segment_and_need_no_new_search(sent):
    translator, batches = sent
    text = "Su çok soğuk. Fiyatlar uygun."
    (best,) = translator.translate([text])
    searches = len(batches)
    others = [other.text for other in translator.alternatives(text)]
    assert len({best.text, *others}) == len(others) + 1 > 2
    near = translator.alternatives(text, around=Span(14, 22))
    assert near
    assert all(other.text.startswith("The water is very cold. ") for other in near)
    assert len(batches) == searches


def test_greedy_search_works(load, classic):
    translator = load(classic, beam_size=1)
    assert translator.translate(["Su çok soğuk."])[0].text == "The water is very cold."
    assert translator.alternatives("Su çok soğuk.") == []
