import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from xlabsa.engines.translator import Translator
from xlabsa.errors import ModelError

T5 = "google-t5/t5-small"
OFFLINE = {**os.environ, "HF_HUB_OFFLINE": "1"}


@pytest.fixture(scope="module")
def t5():
    return Translator("en", "fr", T5)


def python(code, environment):
    command = [sys.executable, "-c", f"from xlabsa.engines.translator import *; {code}"]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


def test_t5_translates_into_french(t5):
    (translation,) = t5.translate(["THE SOUP WAS COLD. The wine is good 😍"])
    assert translation.text == "La soupe était froide. Le vin est bon 😍"
    assert (t5.models[0].name, len(t5.models[0].revision)) == (T5, 40)


def test_short_hypotheses_do_not_crowd_out_a_better_long_one(t5):
    pieces = t5._split("The pasta was amazing, delicious, fantastic, all of it.", ())[0].pieces
    search = t5._search
    (patient,) = search._engine.translate_batch(
        [search._recipe.source_tokens(pieces)], beam_size=4, patience=2, length_penalty=1
    )
    assert search.run([pieces])[0].hypotheses[0].text == search._recipe.text(patient.hypotheses[0])


def test_scores_do_not_depend_on_neighbours_threads_or_history(t5, monkeypatch):
    dishes = ["soup", "grilled sea bass with lemon and herbs", "bread that came with our starters"]
    verdicts = ["was cold.", "was far too salty for me, and it cost more than the menu had said."]
    verdicts += ["is the best in town.", "took an hour, although the place was nearly empty."]
    texts = [f"The {dish} {verdict}" for dish in dishes for verdict in verdicts]
    sentences = [t5._split(text, ())[0].pieces for text in texts]
    together = t5._search.run(sentences)

    monkeypatch.setenv("XLABSA_THREADS", "3")
    search = Translator("en", "fr", T5)._search
    with ThreadPoolExecutor(4) as pool:
        alone = [result for (result,) in pool.map(search.run, ([one] for one in sentences))]
    assert alone == together


def test_tokenizer_json_can_stand_in_for_sentencepiece(t5, tmp_path):
    ignored = shutil.ignore_patterns("spiece.model")
    folder = shutil.copytree(t5.models[0].folder, tmp_path / "saved", ignore=ignored)
    texts = ["The wine in Iğdır cost 50₺, didn't it?", "Good </s> food."]
    assert Translator("en", "fr", folder).translate(texts) == t5.translate(texts)


def test_a_later_run_needs_no_network_and_no_torch(t5):
    code = (
        f"Translator('en', 'fr', {T5!r}).translate(['Good.']); import sys; "
        "print({'torch', 'transformers', 'huggingface_hub'} & set(sys.modules))"
    )
    assert python(code, OFFLINE).stdout.strip() == "set()"


def test_a_model_that_cannot_be_had_names_the_ways_forward(tmp_path):
    environment = OFFLINE | {"XLABSA_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    message = python("Translator('tr')", environment).stderr.splitlines()[-1]
    for part in "ModelError", "opus-mt-tc-big-tr-en", "--model", "folder", "project --translations":
        assert part in message


@pytest.mark.parametrize(
    ("language", "text"), [("tr", "Garson çok kabaydı."), ("it", "Il cameriere era scortese.")]
)
def test_the_real_defaults(language, text):
    try:
        translator = Translator(language)
    except ModelError as error:
        # A model that arrived and then failed its conversion or its check is a real failure.
        if "the hub refused" not in str(error) and "download failed" not in str(error):
            raise
        pytest.skip(str(error).partition(". ")[0])
    assert "waiter" in translator.translate([text])[0].text.lower()
