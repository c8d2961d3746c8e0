"""Turns a transformers translation model into an int8 CTranslate2 one. Runs in a subprocess."""

import json
import shutil
from pathlib import Path
from typing import Any

from xlabsa.engines.pieces import load_pieces
from xlabsa.errors import ModelError

TOKENIZER_FILES = ("*.spm", "*.model", "tokenizer*.json")
# The converter writes a config.json of its own.
ORIGINAL_CONFIG = "transformers_config.json"
_MODEL_TYPES = ("marian", "m2m_100", "t5")


def is_converted(folder: Path) -> bool:
    return (folder / "model.bin").is_file()


def convert_translator(source: Path, output: Path) -> None:
    if is_converted(source):
        shutil.copytree(source, output, copy_function=shutil.copyfile)
        return
    config = json.loads((source / "config.json").read_bytes())
    if config.get("model_type") not in _MODEL_TYPES:
        raise ModelError(
            f"its type is {config.get('model_type')!r}, and not Marian, NLLB, M2M100 or T5"
        )
    if not config.get("share_encoder_decoder_embeddings", True):
        raise ModelError("CTranslate2 cannot convert Marian models with two vocabularies")
    load_pieces(source)  # Without a tokenizer file, transformers would make an empty one up.
    _converter(source).convert(output, quantization="int8")
    shutil.copyfile(source / "config.json", output / ORIGINAL_CONFIG)
    for pattern in TOKENIZER_FILES:
        for file in source.glob(pattern):
            shutil.copyfile(file, output / file.name)


def _converter(source: Path) -> Any:
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):  # type: ignore[misc]
        def load_model(self, model_class: Any, folder: str, **options: Any) -> Any:
            return _load_model(model_class, folder, options["config"])

        def load_tokenizer(self, *arguments: Any, **options: Any) -> Any:
            tokenizer = super().load_tokenizer(*arguments, **options)
            # transformers 5 leaves M2M100's language tags out of the vocabulary that it reports.
            vocabulary = tokenizer.get_vocab() | getattr(tokenizer, "lang_token_to_id", {})
            tokenizer.get_vocab = lambda: vocabulary
            return tokenizer

        def _load(self) -> Any:
            spec = super()._load()
            if (source / "target.spm").is_file():
                _drop_source_only_outputs(spec, source)
            return spec

    return Converter(str(source))


def _load_model(model_class: Any, folder: str, config: Any) -> Any:
    import torch

    model, report = model_class.from_pretrained(
        folder, config=config, dtype=torch.float32, weights_only=True, output_loading_info=True
    )
    # transformers fills a missing weight with random numbers, and only warns.
    if missing := sorted(key for key in report["missing_keys"] if key != "final_logits_bias"):
        raise ModelError(f"its checkpoint lacks {len(missing)} weights, such as {missing[0]}")
    if config.model_type == "marian" and config.tie_word_embeddings:
        # Some tc-big checkpoints carry a wrong output matrix, which transformers 5 would keep.
        model.lm_head.weight = model.model.shared.weight
    return model


def _drop_source_only_outputs(spec: Any, source: Path) -> None:
    """OPUS-MT scores both languages' pieces at every step, but was trained to write only one's.

    Those scores are the largest product in the decoder, and nearly half of them go.
    """
    from sentencepiece import SentencePieceProcessor

    def pieces(name: str) -> set[str]:
        model = SentencePieceProcessor(model_proto=(source / name).read_bytes())
        return set(model.id_to_piece(list(range(len(model)))))

    # Single characters stay: target.spm passes on those that it does not know.
    unused = {piece for piece in pieces("source.spm") - pieces("target.spm") if len(piece) > 1}
    vocabulary = spec._vocabularies["target"][0]
    rows = [row for row, piece in enumerate(vocabulary) if piece not in unused]
    spec._vocabularies["target"][0] = [vocabulary[row] for row in rows]
    embeddings, projection = spec.decoder.embeddings, spec.decoder.projection
    embeddings.weight = embeddings.weight[rows]
    projection.weight = projection.weight[rows]
    if projection.has_bias():
        projection.bias = projection.bias[rows]
