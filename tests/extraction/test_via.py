"""Translate-test, with the real projector."""

from pathlib import Path

import pytest

import xlabsa
from xlabsa import InputError, Opinion, PredictionSettings, Review, Sentence, Span
from xlabsa.corpus import sentences_of
from xlabsa.formats import open_corpus, write_corpus
from xlabsa.outcomes import SentenceOutcome
from xlabsa.pipeline import predict, via

TURKISH = ["😍 Bugün garson çok kötüydü.", "Bence çorba harikaydı.", "Gerçekten harika."]
ENGLISH = ["today the waiter is awful", "we think the soup is great", "honestly it is great"]


def via_english(model, folder, translations, texts=TURKISH, **options):
    (folder / "in.txt").write_text("\n".join(texts), "utf-8")
    (folder / "en.txt").write_text("\n".join(translations), "utf-8")
    settings = PredictionSettings(model=model, via="en", translations=folder / "en.txt", **options)
    xlabsa.predict_file(folder / "in.txt", folder / "out.jsonl", settings)
    return list(open_corpus(folder / "out.jsonl"))


def test_spans_come_back_onto_the_original(stored_model, tmp_path, monkeypatch):
    monkeypatch.setattr(predict, "_BATCH_CHARACTERS", 30)
    reviews = via_english(stored_model, tmp_path, ENGLISH, source_language="tr")
    sentences = [review.sentences[0] for review in reviews]
    assert [sentence.text for sentence in sentences] == TURKISH
    assert [[(o.target, o.span, o.polarity) for o in one.opinions] for one in sentences] == [
        [("garson", Span(8, 14), "negative")],
        [("çorba", Span(6, 11), "positive")],
        [(None, None, "positive")],
    ]
    assert [round(review.rating) for review in reviews] == [1, 5, 5]


def test_translations_must_pair_up_and_be_in_another_language(stored_model, tmp_path):
    with pytest.raises(InputError, match=r"2 lines.*3 sentences"):
        via_english(stored_model, tmp_path, ENGLISH[:2], source_language="tr")
    with pytest.raises(InputError, match="already in the language"):
        via_english(stored_model, tmp_path, ENGLISH, ENGLISH, source_language="en")


def test_translations_that_slip_are_refused(stored_model, tmp_path):
    samples = Path(__file__).parents[2] / "resources"
    turkish = [one.text for one in sentences_of(open_corpus(samples / "reviews.tr.xml"))]
    english = (samples / "reviews.tr.en.txt").read_text("utf-8").splitlines()
    slipped = [*english[:2], *english[3:], "We will come again."]
    with pytest.raises(InputError, match=r"en\.txt, .*do not translate their sentences"):
        via_english(stored_model, tmp_path, slipped, turkish)
    assert not (tmp_path / "out.jsonl").exists()


def test_a_run_of_poor_machine_translations_is_flagged_not_refused(
    stored_model, tmp_path, monkeypatch
):
    def mistranslate(texts, settings):
        wrong = [f"{line} on sunday" for line in ENGLISH[:2] * 2]
        return [
            xlabsa.Translated(Sentence(text), SentenceOutcome(None, "", text)) for text in wrong
        ]

    monkeypatch.setattr(via, "translate_sentences", mistranslate)
    texts = ["Otopark yok.", "Arabayı sokağa bıraktık.", "Metro uzak.", "Taksi bulunmuyor."]
    (tmp_path / "in.txt").write_text("\n".join(texts), "utf-8")
    settings = PredictionSettings(model=stored_model, via="en", source_language="tr")
    summary = xlabsa.predict_file(tmp_path / "in.txt", tmp_path / "out.jsonl", settings)
    assert summary.notes == ["Sentences flagged suspect_translation: 4"]


def test_a_real_translator_makes_the_detour(tmp_path):
    german = Sentence("Der Wein war gut.", (Opinion("Wein", Span(4, 8), "DRINKS"),))
    write_corpus([Review((german,))], tmp_path / "train.xml")
    (tmp_path / "in.txt").write_text("We think that the wine is very good.")
    settings = PredictionSettings(
        baseline="seen-terms",
        train=tmp_path / "train.xml",
        via="de",
        source_language="en",
        translator="google-t5/t5-small",
    )
    xlabsa.predict_file(tmp_path / "in.txt", tmp_path / "out.xml", settings)
    ((opinion,),) = (review.sentences[0].opinions for review in open_corpus(tmp_path / "out.xml"))
    assert (opinion.target, opinion.span, opinion.category) == ("wine", Span(18, 22), "DRINKS")
