"""Which translation model to use, what is known about it by name, and getting it."""

import logging
import re
from pathlib import Path

from xlabsa.engines import store
from xlabsa.engines.conversion import convert_translator, is_converted
from xlabsa.engines.recipes import check_declared, load_recipe, refusal
from xlabsa.engines.search import Search
from xlabsa.errors import ModelError
from xlabsa.text.languages import Languages

log = logging.getLogger("xlabsa")

_FILES = ("*.json", "*.model", "*.spm", "*_vocabulary.txt")
_TC_BIG_PAIRS = {("tr", "en"), ("en", "tr"), ("en", "it")}
_OPUS_MT_NAME = re.compile(r"opus-mt-(?:tc-big-|tc-base-)?([a-z]{2,3})-([a-z]{2,3})")
_FIRST_T5_NAME = re.compile(r"t5-(?:small|base|large|3b|11b)")
# One sentence in each language, and words of which any sound translation has one.
_KNOWN_SENTENCE = {
    "de": ("Das Wasser ist sehr kalt.", "wasser kalt"),
    "en": ("The water is very cold.", "water cold"),
    "es": ("El agua está muy fría.", "agua frí"),
    "fr": ("L'eau est très froide.", "eau froid"),
    "it": ("L'acqua è molto fredda.", "acqua fredd"),
    "nl": ("Het water is erg koud.", "water koud"),
    "ru": ("Вода очень холодная.", "вод холодн"),
    "tr": ("Su çok soğuk.", "soğuk"),
}
_IN_ANY_LANGUAGE = ("Amsterdam, 1984.", "amsterdam 1984")


def default_model(languages: Languages) -> str:
    pair = languages.source, languages.target
    return f"Helsinki-NLP/opus-mt-{'tc-big-' if pair in _TC_BIG_PAIRS else ''}{'-'.join(pair)}"


def obtain_model(model: str, languages: Languages) -> store.StoredModel:
    _check_name(model, languages)
    folder = store.local_folder(model)
    if folder and is_converted(folder):
        return store.StoredModel(folder, str(folder), store.content_revision(folder, _FILES))

    def check(draft: Path) -> None:
        name = _short_name(model)
        is_default = name == _short_name(default_model(languages))
        # Several OPUS-MT repositories were uploaded broken, and only an output shows which.
        if is_default or (name.startswith("opus-") and _has_sentence(languages)):
            _check_known_sentence(draft, model, languages)

    return store.obtain(model, store.Conversion("int8-3", convert_translator, _FILES, check=check))


def _short_name(model: str) -> str:
    return Path(model).name.partition("@")[0].lower()


def _check_name(model: str, languages: Languages) -> None:
    """Refuses a pair that the name rules out, before anything is downloaded."""
    name = _short_name(model)
    if pair := _OPUS_MT_NAME.fullmatch(name):
        check_declared(model, languages, pair[1], pair[2])
    elif _FIRST_T5_NAME.fullmatch(name):
        if languages.source != "en" or languages.target not in ("de", "fr", "ro"):
            raise refusal(model, languages, "it knows English to French, German and Romanian")
    elif name.startswith("flan-t5"):
        log.warning("%s is no translation model. Use its output for trials only.", model)


def _has_sentence(languages: Languages) -> bool:
    return {languages.source, languages.target} <= _KNOWN_SENTENCE.keys()


def _check_known_sentence(folder: Path, model: str, languages: Languages) -> None:
    recipe = load_recipe(folder, model, languages)
    sentence, words = _IN_ANY_LANGUAGE
    if _has_sentence(languages):
        sentence, words = _KNOWN_SENTENCE[languages.source][0], _KNOWN_SENTENCE[languages.target][1]
    with Search(folder, recipe, beam_size=4, device="cpu") as search:
        (result,) = search.run([recipe.pieces(sentence)])
    translation = result.hypotheses[0].text
    if result.flags or not any(word in translation.lower() for word in words.split()):
        raise ModelError(
            f"it translates {sentence!r} as {translation[:80]!r}, so its conversion was not kept"
        )
