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

    return Converter(str(source))


def _load_model(model_class: Any, folder: str, config: Any) -> Any:
    import torch

    model, report = model_class.from_pretrained(
        folder, config=config, dtype=torch.float32, weights_only=True, output_loading_info=True
    )
    # transformers fills a missing weight with random numbers, and only warns.
    if missing := sorted(key for key in report["missing_keys"] if key != "final_logits_bias"):
        raise ModelError(f"its checkpoint lacks {len(missing)} weights, such as {missing[0]}")
    if config.model_type == "marian":
        if config.tie_word_embeddings:
            _tie_to_embeddings(model)
        _keep_start_vector(model.model.decoder, config.decoder_start_token_id)
    return model


def _tie_to_embeddings(model: Any) -> None:
    """Some tc-big checkpoints carry a wrong output matrix, which transformers 5 would keep.

    It also fills in with that matrix whichever copies of the embeddings the checkpoint left out.
    """
    inner = model.model
    tables = [inner.shared, inner.encoder.embed_tokens, inner.decoder.embed_tokens, model.lm_head]
    output = model.lm_head.weight
    right = next((table.weight for table in tables if table.weight is not output), output)
    for table in tables:
        table.weight = right


def _keep_start_vector(decoder: Any, start_id: int) -> None:
    """CTranslate2 starts Marian's decoder from zeros, but fine-tuning moves that embedding.

    Added to the first position's vector, it reaches the decoder as it does in transformers.
    """
    start = decoder.embed_tokens.weight.data[start_id] * decoder.embed_scale
    decoder.embed_positions.weight.data[0] += start
