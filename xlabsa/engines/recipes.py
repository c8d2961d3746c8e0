"""What each model family needs around a sentence: its pieces, tags or prompt, and end token."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from xlabsa.engines.conversion import ORIGINAL_CONFIG
from xlabsa.engines.pieces import Pieces, Tokens, load_pieces
from xlabsa.errors import InputError, ModelError
from xlabsa.text.languages import Languages, known_code, language_name

END = "</s>"

_MARIAN_TAG = re.compile(r">>(\w+)<<")
_NLLB_TAG = re.compile(r"([a-z]{3})_[A-Z][a-z]{3}")
_M2M100_TAG = re.compile(r"__([a-z]{2,3})__")
_NOT_TEXT = re.compile(
    "|".join(tag.pattern for tag in (_MARIAN_TAG, _NLLB_TAG, _M2M100_TAG))
    + r"|</?s>|<(?:unk|pad|mask|extra_id_\d+)>|madeupword\d+"
)
# Tags name the standard variety of these languages, where users name the whole.
_STANDARD_VARIETY = {
    **{"ar": "arb", "az": "azj", "fa": "pes", "lv": "lvs", "mg": "plt", "mn": "khk", "ms": "zsm"},
    **{"ne": "npi", "no": "nb", "ps": "pbt", "sq": "als", "sw": "swh", "uz": "uzn", "zh": "cmn"},
}


class Recipe(Struct, frozen=True):
    """`opening` and `closing` surround the source's pieces. The output starts with `prefix`."""

    tokenizer: Pieces
    vocabulary: frozenset[str]
    opening: Tokens = ()
    closing: Tokens = (END,)
    prefix: Tokens = ()
    positions: int = 512
    normalise: Callable[[str], str] = str

    def pieces(self, text: str) -> Tokens:
        return self.tokenizer.split(self.normalise(text))

    def source_tokens(self, pieces: Sequence[str]) -> list[str]:
        return [*self.opening, *pieces, *self.closing]

    def text(self, tokens: Iterable[str]) -> str:
        pieces = [token for token in tokens if not _NOT_TEXT.fullmatch(token)]
        return " ".join(self.tokenizer.join(pieces).split())

    def can_read(self, character: str) -> bool:
        return character in self.vocabulary or self.tokenizer.knows(character)


def load_recipe(folder: Path, name: str, languages: Languages) -> Recipe:
    """The recipe for a CTranslate2 folder. Its files and its vocabulary tell the family."""
    tokenizer = load_pieces(folder)
    vocabulary = _vocabulary(folder)
    config = _settings(folder / ORIGINAL_CONFIG)
    if (folder / "source.spm").is_file():
        family = _marian(vocabulary, _settings(folder / "tokenizer_config.json"), name, languages)
    elif "<extra_id_0>" in vocabulary:
        # The first T5 models learnt a lower-case prompt, and FLAN an instruction.
        is_gated = "gated" in config.get("feed_forward_proj", "")
        verb = "Translate" if is_gated or "flan" in Path(name).name.lower() else "translate"
        family = {"opening": tokenizer.split(f"{verb} {languages}:")}
    else:
        family = _multilingual(vocabulary, name, languages)
    return Recipe(
        tokenizer=tokenizer,
        vocabulary=frozenset(vocabulary),
        closing=() if _settings(folder / "config.json").get("add_source_eos") else (END,),
        positions=config.get("max_position_embeddings", 512),
        **family,
    )


def refusal(name: str, languages: Languages, reason: str) -> InputError:
    return InputError(f"{name} does not translate {languages}: {reason}. Choose another --model.")


def check_declared(name: str, languages: Languages, source: str, target: str) -> None:
    """Refuses a model that was made for other languages. A group, such as "roa", says nothing."""
    for declared, wanted, side in (
        (source, languages.source, "reads"),
        (target, languages.target, "writes"),
    ):
        code = known_code(declared) if re.fullmatch("[a-z]{2,3}", declared) else None
        if code and code not in (wanted, _STANDARD_VARIETY.get(wanted)):
            raise refusal(name, languages, f"it {side} {language_name(code)}")


def _marian(
    vocabulary: list[str], declared: dict[str, Any], name: str, languages: Languages
) -> dict[str, Any]:
    source, target = (declared.get(key) or "" for key in ("source_lang", "target_lang"))
    check_declared(name, languages, source, target)
    tags = _tags(vocabulary, _MARIAN_TAG)
    if tag := _tag_for(languages.target, tags):
        return {"opening": (tag,)}
    if tags and known_code(target) != languages.target:
        raise refusal(name, languages, f"it has no tag for {languages.target}")
    return {}


def _multilingual(vocabulary: list[str], name: str, languages: Languages) -> dict[str, Any]:
    nllb_tags = _tags(vocabulary, _NLLB_TAG)
    tags = nllb_tags or _tags(vocabulary, _M2M100_TAG)
    if not tags:
        raise ModelError("it is not an OPUS-MT, NLLB, M2M100 or T5 model")
    source, target = _tag_for(languages.source, tags), _tag_for(languages.target, tags)
    if source is None or target is None:
        unknown = languages.target if source else languages.source
        raise refusal(name, languages, f"it has no tag for {unknown}")
    family: dict[str, Any] = {"opening": (source,), "prefix": (target,)}
    if nllb_tags:
        from sacremoses import MosesPunctNormalizer

        family["normalise"] = MosesPunctNormalizer().normalize
    return family


def _tags(vocabulary: list[str], pattern: re.Pattern[str]) -> dict[str, str]:
    """Tags by language code. Of a language's scripts or regions, the plainest tag stands."""
    found = sorted(filter(None, map(pattern.fullmatch, vocabulary)), key=lambda tag: tag[0])
    return {known_code(tag[1]) or tag[1]: tag[0] for tag in reversed(found)}


def _tag_for(language: str, tags: dict[str, str]) -> str | None:
    return tags.get(language) or tags.get(_STANDARD_VARIETY.get(language, ""))


def _vocabulary(folder: Path) -> list[str]:
    for file in sorted(folder.glob("s*_vocabulary.*")):
        text = file.read_text(encoding="utf-8")
        return list(json.loads(text)) if file.suffix == ".json" else text.split("\n")
    raise ModelError("it has no CTranslate2 vocabulary file")


def _settings(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_bytes())) if file.is_file() else {}
