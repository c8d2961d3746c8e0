"""Each family's recipe and conversion, held against transformers."""

import json
import shutil

import pytest
import transformers

from tests.translation import tiny_models
from tests.translation.tiny_models import PAIRS, generate
from xlabsa.engines.conversion import _load_model
from xlabsa.engines.recipes import load_recipe
from xlabsa.errors import InputError, ModelError
from xlabsa.text.languages import Languages

DEFAULT_NAME = "opus-mt-tc-big-tr-en"


def texts(translator, sources=PAIRS):
    return [translation.text for translation in translator.translate(list(sources))]


@pytest.fixture(scope="module")
def tc_big(tmp_path_factory):
    return tiny_models.marian(tmp_path_factory.mktemp("big") / "clean", big=True)


@pytest.fixture
def converted(translator, tmp_path):
    """A CTranslate2 folder that a test may change."""
    return shutil.copytree(translator.models[0].folder, tmp_path / "converted")


def edit(file, change):
    content = json.loads(file.read_bytes())
    file.write_text(json.dumps(change(content)))


def test_a_classic_marian_gives_what_transformers_gives(translator, classic):
    assert not (classic / "model.safetensors").exists()
    assert texts(translator) == generate(classic, PAIRS) == list(PAIRS.values())


def test_a_wrong_output_matrix_translates_as_the_clean_one(load, tc_big, tmp_path):
    faulty = tiny_models.with_weights(
        tc_big, tmp_path / DEFAULT_NAME, lambda weights: weights["lm_head.weight"].normal_()
    )
    assert not set(generate(faulty, PAIRS)) & set(PAIRS.values())
    assert texts(load(faulty)) == generate(tc_big, PAIRS) == list(PAIRS.values())


def test_the_embeddings_may_be_saved_under_any_one_of_their_names(tc_big, tmp_path):
    model_class, config = (
        transformers.MarianMTModel,
        transformers.AutoConfig.from_pretrained(tc_big),
    )
    right = model_class.from_pretrained(tc_big).lm_head.weight.float()
    names = [
        f"model.{n}.weight" for n in ("shared", "encoder.embed_tokens", "decoder.embed_tokens")
    ]
    for kept in names:

        def change(weights, kept=kept):
            weights["lm_head.weight"].normal_()
            for name in set(names) - {kept}:
                del weights[name]

        folder = tiny_models.with_weights(tc_big, tmp_path / kept, change)
        weights = _load_model(model_class, folder, config).state_dict()
        assert all(weights[name].equal(right) for name in [*names, "lm_head.weight"]), kept


def test_a_fine_tuned_marian_keeps_its_start_vector_and_every_piece(load, tc_big, tmp_path):
    sources = list(PAIRS)[:5]
    folder = tiny_models.fine_tuned(tc_big, tmp_path / "tuned", sources)
    assert texts(load(folder), sources) == generate(folder, sources) == sources


@pytest.mark.parametrize("name", [DEFAULT_NAME, "opus-mt-tr-en"])
def test_an_opus_mt_model_that_talks_nonsense_is_not_kept(tc_big, tmp_path, monkeypatch, name):
    from xlabsa.engines.translator import Translator

    monkeypatch.setenv("XLABSA_CACHE", str(tmp_path / "cache"))
    broken = tiny_models.with_weights(
        tc_big,
        tmp_path / name,
        lambda weights: weights["model.decoder.layers.0.fc2.weight"].normal_(std=10),
    )
    with pytest.raises(ModelError, match=r"translates 'Su çok soğuk.' as .* not kept"):
        Translator("tr", "en", broken)
    assert not list((tmp_path / "cache").rglob("model.bin"))


def test_missing_weights_are_not_made_up(load, tc_big, tmp_path):
    name = "model.encoder.layers.0.fc1.weight"
    partial = tiny_models.with_weights(tc_big, tmp_path / "part", lambda weights: weights.pop(name))
    with pytest.raises(ModelError, match=name):
        load(partial)


@pytest.mark.parametrize(("family", "tag"), [("nllb", "eng_Latn"), ("m2m100", "__en__")])
def test_a_multilingual_model_gets_its_tags_and_one_end(load, tmp_path, family, tag):
    folder = tiny_models.multilingual(tmp_path / family, family)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    translator = load(folder)
    converted = translator.models[0].folder
    recipe = load_recipe(converted, family, Languages("tr", "en"))
    for source in PAIRS:
        theirs = tokenizer.convert_ids_to_tokens(tokenizer(source).input_ids)
        assert recipe.source_tokens(recipe.pieces(source)) == theirs
    forced = tokenizer.convert_tokens_to_ids(tag)
    theirs = [
        text.removeprefix(tag).strip()
        for text in generate(folder, PAIRS, forced_bos_token_id=forced)
    ]
    assert texts(translator) == theirs == list(PAIRS.values())

    if family == "nllb":
        saved = shutil.copytree(converted, tmp_path / "saved")
        (saved / "sentencepiece.bpe.model").unlink()
        assert texts(load(saved)) == theirs

    for language, tags in ("ar", {"arb_Arab", "__ar__"}), ("zh", {"zho_Hans", "__zh__"}):
        assert load_recipe(converted, family, Languages("tr", language)).prefix[0] in tags
    with pytest.raises(InputError, match="no tag for la"):
        load(folder, target="la")


def test_a_ctranslate2_folder_is_used_where_it_is(load, converted):
    translator = load(converted)
    assert translator.models[0].folder == converted
    assert texts(translator) == list(PAIRS.values())


def test_no_second_end_token_where_the_engine_adds_one(load, converted):
    edit(converted / "config.json", lambda config: config | {"add_source_eos": True})
    assert "</s>" not in load_recipe(converted, "", Languages("tr", "en")).source_tokens(["a"])
    assert texts(load(converted)) == list(PAIRS.values())


def test_a_multi_target_model_gets_one_leading_tag(converted):
    edit(converted / "tokenizer_config.json", lambda config: config | {"target_lang": "roa"})
    edit(converted / "shared_vocabulary.json", lambda pieces: [*pieces, ">>ita<<", ">>fra<<"])
    recipe = load_recipe(converted, "", Languages("tr", "it"))
    assert recipe.source_tokens(["▁Su"]) == [">>ita<<", "▁Su", "</s>"]
    with pytest.raises(InputError, match="no tag for de"):
        load_recipe(converted, "", Languages("tr", "de"))


def test_a_folder_that_cannot_be_loaded_says_why(load, converted):
    (converted / "model.bin").write_bytes((converted / "model.bin").read_bytes()[:999])
    with pytest.raises(ModelError, match="Cannot load the model"):
        load(converted)
    (converted / "source.spm").unlink()
    with pytest.raises(ModelError, match=r"Copy source\.spm"):
        load(converted)


def test_a_model_of_another_kind_is_refused(load, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(ModelError, match=r"type is 'bert'.*project --translations"):
        load(tmp_path)


@pytest.mark.parametrize(
    ("model", "source", "cause"),
    [
        ("Helsinki-NLP/opus-mt-it-en@main", "tr", "it reads Italian"),
        ("google-t5/t5-small", "tr", "English to French"),
        (None, "en", "nothing to translate"),
        (None, "klingonish", "Unknown language"),
    ],
)
def test_a_pair_that_is_not_served_fails_before_any_download(load, model, source, cause):
    with pytest.raises(InputError, match=cause):
        load(model, source)


def test_a_folder_is_held_to_the_pair_that_it_declares(load, classic):
    with pytest.raises(InputError, match="it writes English"):
        load(classic, target="de")
