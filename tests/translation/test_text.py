import json
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlabsa.corpus import Span
from xlabsa.errors import InputError
from xlabsa.text.languages import identify_language, normalise_language, resolve_language
from xlabsa.text.normalise import lower, plain_punctuation, recase
from xlabsa.text.sentences import split_sentences, split_to_fit

FRAGMENTS = [
    "ottimo",
    "Servis",
    "İYİ",
    ". ",
    ".",
    "!",
    " ",
    "\n",
    '"',
    "(",
    "😍",
    "2",
    "…",
    "\ud800",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=40).map("".join)
TURKISH = ["Yemekler cok guzeldi ama servis biraz yavasti.", "Fiyatlar uygun, tavsiye ederim."]
ITALIAN = ["Il prodotto è arrivato in due giorni.", "La batteria dura poco, non lo consiglio."]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("it", "Prodotto ottimo.|Consigliato a tutti. |arrivato presto!!! |costa 3.50 euro"),
        ("it", "Lo dice il dott. Rossi su amazon.it e su www.prezzi.online ecc. ma non ci credo"),
        ("it", "Pro:\n|- leggero\n|Non si scalda e\nnon fa rumore"),
        ("it", "Sembra nuovo.|E' molto utile.|da usare, dice la dott.ssa Rossi"),
        ("it", "Bello. :) 😍 |Lo ricomprerei"),
        ("it", "Quasi quasi... stirare è un piacere"),
        ("it", "La consegna è stata lenta... |il prodotto invece va bene"),
        ("tr", "Yemekler harikaydı. |servis çok yavaştı.|fiyatlar uygun."),
        ("tr", "2. katta çay vb. içecekler var ama 3. Sınıf bir yer."),
        ("tr", "çok çok çok çok güzel"),
    ],
)
def test_sentences_end_where_readers_would_say(language, marked):
    text = marked.replace("|", "")
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert [span.of(text) for span in split_sentences(text, language)] == expected


@given(TEXTS, st.integers(0, 60), st.integers(1, 20), st.integers(1, 30))
def test_splitting_loses_nothing_and_cuts_no_aspect(text, start, length, limit):
    aspect = Span(start, start + length)
    sentences = split_sentences(text, "tr", [aspect])
    pieces = list(split_to_fit(text, sentences, lambda piece: len(piece) <= limit, [aspect]))
    assert "".join("".join(piece.of(text) for piece in pieces).split()) == "".join(text.split())
    assert all(piece.start < piece.end for piece in pieces)
    assert sum(piece.overlaps(aspect) for piece in pieces) <= 1


def test_a_long_sentence_is_cut_at_a_comma_and_a_long_word_anywhere():
    def chunks(text):
        spans = split_to_fit(text, [Span(0, len(text))], lambda piece: len(piece) <= 25)
        return [span.of(text) for span in spans]

    assert chunks("il vino era ottimo, la pizza non lo era") == [
        "il vino era ottimo,",
        "la pizza non lo era",
    ]
    assert chunks("a" * 100) == ["a" * 25] * 4


@pytest.mark.parametrize(
    ("language", "text", "recased"),
    [
        ("tr", "ÇORBA ILIK, GARSON İLGİSİZDİ", "Çorba ılık, garson ilgisizdi"),
        ("tr", "İSKENDER İYİ ama servis yavaş.", "İskender iyi ama servis yavaş."),
        ("tr", "SERVIS IYI, BALIK TAZE", "Servis iyi, balık taze"),
        ("it", "IL VINO È OTTIMO", "Il vino è ottimo"),
        (
            "it",
            "Cavo USB e HDMI OK? No: PESSIMO con il mio S10",
            "Cavo USB e HDMI OK? No: pessimo con il mio S10",
        ),
    ],
)
def test_shouting_is_recased(language, text, recased):
    assert recase(text, language) == recased


@pytest.mark.parametrize(
    ("text", "recased"),
    [
        ("PIZZA ILIK, GARSON İYİ", "Pizza ılık, garson iyi"),
        ("HARIKA BIR BALIK", "Harika bir balık"),
    ],
)
def test_a_models_pieces_tell_which_capital_i_is_dotted(text, recased):
    known = {"pizza": 1, "ilik": 1, "ılık": 2, "harika": 1, "bir": 1, "bır": 2, "balık": 1}
    assert recase(text, "tr", lambda word: known.get(word, 3)) == recased


@given(TEXTS, st.sampled_from(["tr", "it"]))
def test_case_changes_keep_offsets(text, language):
    assert len(lower(text, language)) == len(recase(text, language)) == len(text)


def test_punctuation_is_made_plain():
    text = "Dell’“osteria”\xa0salvo\tsolo il tira\xadmisu\u0300…"
    assert plain_punctuation(text) == 'Dell\'"osteria" salvo solo il tiramisù...'


@pytest.mark.parametrize("spelling", ["tr", "TR", " tr-TR", "tur", "tur_Latn", "turkish"])
def test_a_language_has_one_code(spelling):
    assert normalise_language(spelling) == "tr"


@pytest.mark.parametrize("spelling", ["", "xx", "mul", "roa", "Turkey", "../en"])
def test_an_unknown_language_is_refused(spelling):
    with pytest.raises(InputError, match="Unknown language"):
        normalise_language(spelling)


def resolve(language, texts):
    return resolve_language(language, iter(texts), name="in.xml", option="--from")


@pytest.mark.parametrize("has_pycld2", [True, False])
def test_the_language_comes_from_the_whole_file(monkeypatch, has_pycld2):
    if not has_pycld2:
        monkeypatch.setitem(sys.modules, "pycld2", None)
    assert resolve(None, ITALIAN * 300 + TURKISH * 3000) == "tr"
    with pytest.raises(InputError, match=r"--from is tr .* in.xml is in Italian. Use --from it"):
        resolve("tr", ITALIAN * 2)
    assert resolve("tr", ["Pizza ok", "Very good!"]) == "tr"


@pytest.mark.parametrize("texts", [[], ["", "!!!", "10/10"], TURKISH * 20 + ITALIAN * 20])
def test_no_language_is_guessed_from_nothing_or_from_a_mixture(texts):
    with pytest.raises(InputError, match=r"Cannot tell the language of in\.xml"):
        resolve(None, texts)
    assert resolve("it", texts) == "it"


def test_a_close_or_small_language_is_not_contradicted():
    assert resolve("az", TURKISH * 9) == "az"
    assert resolve("scn", ITALIAN * 9) == "scn"


@given(st.lists(st.text(st.characters()) | TEXTS, max_size=4))
def test_any_characters_can_be_identified(texts):
    assert identify_language([*texts, *TURKISH * 40]) == "tr"


def test_small_files_of_real_reviews_are_identified_and_raise_no_alarm(data):
    xml = (data / "semeval16-tr" / "train.xml").read_text(encoding="utf-8")
    turkish = re.findall("<text>(.*?)</text>", xml)
    records = (data / "ate-absita" / "ate_absita_dev.ndjson").read_bytes().splitlines()
    bare = str.maketrans("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU")
    for language, texts in (
        ("tr", turkish),
        ("tr", [text.translate(bare) for text in turkish]),
        ("it", [json.loads(record)["sentence"] for record in records]),
    ):
        assert {resolve(language, [text]) for text in texts} == {language}
        files = (texts[start : start + 10] for start in range(0, len(texts) - 10, 10))
        assert set(map(identify_language, files)) == {language}
