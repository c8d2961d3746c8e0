import json
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlabsa
from tests.extraction import toy
from xlabsa import InputError, ModelError, Opinion, PredictionSettings, Review, Sentence, Span
from xlabsa.corpus import sentences_of
from xlabsa.formats import open_corpus, write_corpus
from xlabsa.pipeline import predict


@pytest.fixture(scope="module")
def extractor(stored_model):
    return xlabsa.Extractor(stored_model)


def labels(sentence):
    return [(one.target, one.category, one.polarity) for one in sentence.opinions]


def predicted(source, output, **options):
    xlabsa.predict_file(source, output, PredictionSettings(**options))
    return list(open_corpus(output))


def test_a_version_1_model_still_runs(extractor):
    texts = ["😍 the fish cake is great", "the buffet is awful", "it is poor", " "]
    reviews = extractor.extract(texts)
    assert [labels(review.sentences[0]) for review in reviews] == [
        [("fish cake", "FOOD", "positive")],
        [("buffet", "FOOD", "negative"), ("buffet", "SERVICE", "negative")],
        [(None, "ALL", "negative")],
        [],
    ]
    assert reviews[0].sentences[0].opinions[0].span == Span(6, 15)
    assert [round(review.rating) for review in reviews] == [5, 1, 1, 3]


def test_no_term_of_a_long_review_is_cut_off_or_doubled(extractor):
    (review,) = extractor.extract(["today the fish cake is great " * 300])
    spans = {one.span for one in review.sentences[0].opinions if one.span}
    assert spans == {Span(start + 10, start + 19) for start in range(0, 29 * 300, 29)}


@given(st.lists(st.text(max_size=4) | st.sampled_from([" soup ", " çorba", "İ😍"])).map("".join))
def test_every_span_holds_its_target(extractor, text):
    (sentence,) = extractor.extract([text])[0].sentences
    assert sentence.text == text
    assert all(one.is_implicit or one.is_anchored_in(text) for one in sentence.opinions)


def test_plain_text_is_labelled_without_torch(xlabsa_cli, stored_model, tmp_path):
    (source := tmp_path / "in.txt").write_bytes(b"\xef\xbb\xbfthe soup is poor\r\n\r\nit is great")
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    output = tmp_path / "out.xml"
    done = xlabsa_cli("predict", source, "--model", stored_model, "-o", output, env=environment)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "ctranslate2" in imported
    assert not imported & {"torch", "transformers"}
    assert list(map(labels, sentences_of(open_corpus(output)))) == [
        [("soup", "FOOD", "negative")],
        [(None, "ALL", "positive")],
    ]


def test_the_inputs_labels_never_reach_the_output_and_all_else_does(stored_model, tmp_path):
    wrong = (Opinion("the", Span(0, 3), "GOLD", "neutral"),)
    sentences = (
        Sentence("the soup is great", wrong, "a", extra={"by": "x"}),
        Sentence("the soup is great", wrong, "b", out_of_scope=True),
    )
    write_corpus([Review(sentences, wrong, "r", 2)], source := tmp_path / "in.jsonl")
    (review,) = predicted(source, tmp_path / "out.jsonl", model=stored_model)
    assert (review.id, review.opinions, round(review.rating)) == ("r", (), 5)
    assert [(one.id, one.extra, labels(one)) for one in review.sentences] == [
        ("a", {"by": "x"}, [("soup", "FOOD", "positive")]),
        ("b", None, []),
    ]
    (floor,) = predicted(source, tmp_path / "floor.jsonl", baseline="positive")
    assert floor.rating is None


def test_batches_keep_the_order(stored_model, toy_files, tmp_path, monkeypatch):
    monkeypatch.setattr(predict, "_BATCH_CHARACTERS", 300)
    reviews = predicted(toy_files[1], tmp_path / "out.jsonl", model=stored_model)
    assert [one.id for one in reviews] == [one.id for one in open_corpus(toy_files[1])]
    assert xlabsa.score(reviews, open_corpus(toy_files[1])).f1 > 0.9


def test_polarity_only_keeps_terms_and_categories(stored_model, tmp_path):
    given = (Opinion("soup", Span(5, 9), "UNSEEN", "positive"), Opinion(category="ALL"))
    write_corpus([Review((Sentence("the soup is awful", given),))], source := tmp_path / "in.xml")
    (review,) = predicted(source, tmp_path / "out.xml", model=stored_model, polarity_only=True)
    assert labels(review.sentences[0]) == [
        ("soup", "UNSEEN", "negative"),
        (None, "ALL", "negative"),
    ]
    assert review.sentences[0].opinions[0].span == Span(4, 8)


@pytest.mark.parametrize(
    "part", ["extractor.json", "head.safetensors", "tokenizer.json", "encoder/model.bin"]
)
def test_a_damaged_model_is_refused(stored_model, tmp_path, part):
    file = shutil.copytree(stored_model, tmp_path / "model") / part
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(ModelError, match="model"):
        xlabsa.Extractor(tmp_path / "model")


def test_a_newer_model_is_refused(xlabsa_cli, toy_files, tmp_path):
    (tmp_path / "extractor.json").write_text(json.dumps({"format_version": 2}))
    output = tmp_path / "out.xml"
    done = xlabsa_cli("predict", toy_files[1], "--model", tmp_path, "-o", output, status=3)
    assert "format version 2" in done.stderr
    assert not output.exists()


def test_a_bad_record_is_found_before_the_model_is_looked_for(toy_files, tmp_path):
    (source := tmp_path / "in.jsonl").write_bytes(toy_files[1].read_bytes() + b"{broken\n")
    with pytest.raises(InputError, match="line"):
        predicted(source, tmp_path / "out.xml", model=tmp_path / "absent")


def test_an_output_that_holds_no_labels_is_refused(stored_model, toy_files, tmp_path):
    with pytest.raises(InputError, match="holds no labels"):
        predicted(toy_files[1], tmp_path / "out.txt", model=stored_model)


def test_no_file_that_is_read_is_replaced(stored_model, toy_files, tmp_path):
    train, test = (shutil.copy(path, tmp_path) for path in toy_files)
    model = shutil.copytree(stored_model, tmp_path / "model")
    for output, options in [
        (test, {"model": model}),
        (model / "extractor.json", {"model": model}),
        (train, {"baseline": "mean-score", "train": train}),
    ]:
        with pytest.raises(InputError, match="also an input"):
            predicted(test, output, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either --model or --baseline"),
        ({"baseline": "best"}, "Choose a baseline"),
        ({"baseline": "seen-terms"}, "needs --train"),
        ({"model": "m", "train": "t"}, "--train is for"),
        ({"model": "m", "translations": "t"}, "need --via"),
        ({"model": "m", "via": "en", "polarity_only": True}, "cannot keep"),
    ],
)
def test_options_that_do_not_go_together(options, message):
    with pytest.raises(InputError, match=message):
        PredictionSettings(**options)


def test_seen_terms_takes_the_longest_whole_words_in_any_case(tmp_path):
    seen = [("ıspanak", "FOOD"), ("ıspanak böreği", "PASTRY"), ("iskender", "FOOD")]
    train = [Review((Sentence(t, (Opinion(t, Span(0, len(t)), c, "negative"),)),)) for t, c in seen]
    write_corpus(train, path := tmp_path / "train.xml")
    (source := tmp_path / "in.txt").write_text("İSKENDER ve ISPANAK BÖREĞİ, ıspanaklı", "utf-8")
    (review,) = predicted(source, tmp_path / "out.xml", baseline="seen-terms", train=path)
    assert [(one.span, one.category, one.polarity) for one in review.sentences[0].opinions] == [
        (Span(0, 8), "FOOD", "positive"),
        (Span(12, 26), "PASTRY", "positive"),
    ]


@pytest.mark.parametrize(("baseline", "rating"), [("frequent-score", 5), ("mean-score", 3.25)])
def test_score_baselines(baseline, rating, tmp_path):
    reviews = [Review((toy.sentence("soup", "poor"),), rating=score) for score in (1, 5, 2, 5)]
    write_corpus(reviews, path := tmp_path / "train.ndjson")
    output = predicted(path, tmp_path / "out.ndjson", baseline=baseline, train=path)
    assert {(one.rating, one.sentences[0].opinions) for one in output} == {(rating, ())}


def test_entities_become_positive_terms(tmp_path):
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank("it")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Moka Rossa"}])
    pipeline.to_disk(tmp_path / "names")
    (source := tmp_path / "in.txt").write_text("😍 La Moka Rossa perde acqua.", "utf-8")
    output = tmp_path / "out.ndjson"
    (review,) = predicted(source, output, baseline="entities", spacy_model=str(tmp_path / "names"))
    assert labels(review.sentences[0]) == [("Moka Rossa", None, "positive")]
    with pytest.raises(ModelError, match="spacy download"):
        predicted(source, output, baseline="entities", spacy_model="it_no_such_pipeline")
