import json
import logging
import shutil

import pytest
import torch
from msgspec.structs import replace

import xlabsa
from tests.extraction import toy
from xlabsa import InputError, ModelError, Opinion, Review, Sentence, Span, TrainingSettings
from xlabsa.extraction import training
from xlabsa.extraction.decoding import Decoder
from xlabsa.extraction.fitting import fit, read_examples
from xlabsa.extraction.folder import atomic_folder
from xlabsa.extraction.validation import validate
from xlabsa.formats import open_corpus, write_corpus
from xlabsa.pipeline.train import read_training_files


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("XLABSA_THREADS", "1")


@pytest.fixture
def settings(toy_encoder):
    return TrainingSettings(encoder=str(toy_encoder), learning_rate=2e-3, epochs=14, device="cpu")


def test_train_predict_and_score_from_the_command_line(
    xlabsa_cli, toy_files, toy_encoder, tmp_path
):
    train, test = toy_files
    model, output = tmp_path / "model", tmp_path / "predicted.jsonl"
    options = "--encoder", toy_encoder, "--learning-rate", 0.002, "--epochs", 14
    done = xlabsa_cli("train", train, "-o", model, *options)
    assert "Epoch 2 of 14: term F1" in done.stderr
    assert done.stdout == ""
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    files = {path.relative_to(model).as_posix() for path in model.rglob("*.*")}
    assert files == {"extractor.json", "head.safetensors", "tokenizer.json"} | {
        f"encoder/{name}" for name in ("config.json", "model.bin", "vocabulary.json")
    }
    xlabsa_cli("predict", test, "--model", model, "-o", output)
    assert json.loads(xlabsa_cli("score", output, test, "--json").stdout)["f1"] > 0.9
    assert xlabsa.score_files(output, test, "rating").rmse < 0.6


def test_a_real_encoder_gives_the_same_scores_on_both_engines(toy_files, tmp_path):
    encoder = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    settings = TrainingSettings(
        encoder=encoder, layers=1, epochs=3, learning_rate=3e-4, keep_weights=True
    )
    xlabsa.train_extractor(toy_files[0], tmp_path / "model", settings)
    from alignments.extraction.engines import TorchExtractor

    gold = list(open_corpus(toy_files[1]))
    ours = xlabsa.Extractor(tmp_path / "model").label(gold)
    theirs = TorchExtractor(tmp_path / "model", bfloat16=False).label(gold)
    assert xlabsa.score(ours, gold, "target").f1 > 0.95
    assert xlabsa.score(ours, theirs).f1 > 0.95
    assert xlabsa.score(ours, theirs, "rating").rmse < 0.1
    shutil.rmtree(tmp_path / "model")


def fitted(reviews, settings, merits=None):
    prepared = training.prepare([reviews], settings)
    heads = []

    def judge(network):
        heads.append(network.head.weight.detach().clone())
        return merits[len(heads) - 1] if merits else 0.0, ""

    best_epoch = fit(prepared.network, prepared.training, judge, settings)
    return prepared, heads, best_epoch


def test_the_seed_decides_the_weights(settings):
    first, again, other = (
        fitted(toy.reviews(40), replace(settings, epochs=1, seed=seed))[1][0] for seed in (1, 1, 2)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_training_stops_early_and_keeps_the_best_epoch(settings):
    merits = [0.1, 0.5, 0.4, 0.3, 0.4, 0.9]
    prepared, heads, best_epoch = fitted(toy.reviews(40), replace(settings, epochs=6), merits)
    assert (len(heads), best_epoch) == (5, 2)
    assert torch.equal(prepared.network.head.weight, heads[1])


def test_opinions_on_whole_reviews_are_learnt_without_terms(settings):
    reviews = [
        Review(
            (Sentence("honestly"), Sentence(""), Sentence(one.sentences[0].text)),
            tuple(Opinion(None, None, o.category, o.polarity) for o in one.sentences[0].opinions),
        )
        for one in toy.reviews(300)
    ]
    reviews = [replace(review, id=str(number)) for number, review in enumerate(reviews)]
    prepared = fitted(reviews, settings)[0]
    labels = prepared.network.labels
    figures = validate(read_examples(prepared.network, prepared.validation), Decoder(labels))
    assert (labels.scopes, figures.term_f1, figures.rating_rmse) == (("review",), None, None)
    assert figures.opinion_f1 > 0.8


def test_offsets_are_repaired_and_out_of_scope_sentences_skipped(tmp_path, caplog):
    shifted = Sentence("😍😍 the soup is great", (Opinion("soup", Span(9, 13)),))
    absent = Sentence("the soup is great", (Opinion("waiter", Span(4, 10)),))
    path = tmp_path / "train.xml"
    write_corpus([Review((shifted, absent, Sentence("we walked", out_of_scope=True)))], path)
    with caplog.at_level(logging.WARNING):
        ((review,),) = read_training_files([path])
    assert [sentence.opinions[0].span for sentence in review.sentences] == [
        Span(7, 11),
        Span(4, 10),
    ]
    for note in ("out of scope, skipped: 1", "onto their terms: 1", "lists them): 1"):
        assert note in caplog.text


def test_bad_input_is_refused_and_leaves_nothing(settings, toy_files, tmp_path):
    (text := tmp_path / "reviews.txt").write_text("the soup is great\n")
    write_corpus(toy.reviews(1), single := tmp_path / "single.jsonl")
    (empty := tmp_path / "empty").mkdir()
    refusals = [
        ([toy_files[0], text], settings, InputError, "reviews.txt has no labels"),
        (single, settings, InputError, "at least two reviews"),
        (toy_files[0], replace(settings, layers=2), InputError, "the encoder has 1"),
        (toy_files[0], replace(settings, encoder=str(empty)), ModelError, "holds no weights"),
        (toy_files[0], replace(settings, learning_rate=1e30), InputError, "diverged"),
    ]
    for inputs, chosen, error, message in refusals:
        with pytest.raises(error, match=message):
            xlabsa.train_extractor(inputs, tmp_path / "model", chosen)
    assert set(tmp_path.iterdir()) == {text, single, empty}


@pytest.mark.parametrize(
    "wrong", [{"epochs": 0}, {"validation": 1}, {"learning_rate": float("nan")}, {"seed": -1}]
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(InputError, match="--" + next(iter(wrong)).replace("_", "-")):
        TrainingSettings(**wrong)


def test_a_folder_of_other_files_is_never_replaced(settings, toy_files, tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(InputError, match="not a model's"):
        xlabsa.train_extractor(toy_files[0], tmp_path, settings)
    assert (tmp_path / "thesis.tex").read_text() == "mine"


def test_an_earlier_model_goes_only_when_the_new_one_is_whole(stored_model, tmp_path):
    model = shutil.copytree(stored_model, tmp_path / "model")
    with pytest.raises(KeyboardInterrupt), atomic_folder(model) as draft:
        (draft / "extractor.json").write_text("half")
        raise KeyboardInterrupt
    assert xlabsa.Extractor(model).manifest.format_version == 1
    with atomic_folder(model) as draft:
        (draft / "extractor.json").write_text("whole")
        (model / "notes.txt").write_text("written meanwhile")
    assert {path.name for path in tmp_path.rglob("*")} == {"model", "extractor.json", "notes.txt"}
