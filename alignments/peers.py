"""The scripts that a user would write without xlabsa. Each is built once, then called on texts."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import torch
from ctranslate2.converters import TransformersConverter
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from xlabsa.engines.devices import usable_cores

Translate = Callable[[Sequence[str]], list[str]]

_MOST_TOKENS = 256


class Peers:
    """`prompt` goes before each text, as T5 wants it."""

    def __init__(self, model: str, prompt: str, beam_size: int) -> None:
        self._model, self._prompt, self._beam_size = model, prompt, beam_size
        self._tokenizer: Any = AutoTokenizer.from_pretrained(model)
        self._scratch = tempfile.TemporaryDirectory()
        self._converted = str(Path(self._scratch.name, "model"))
        TransformersConverter(model).convert(self._converted, quantization="int8")

    def transformers(self) -> Translate:
        network: Any = AutoModelForSeq2SeqLM.from_pretrained(self._model, dtype=torch.float32)

        def translate(texts: Sequence[str]) -> list[str]:
            translations = []
            for start in range(0, len(texts), 16):
                batch = [self._prompt + text for text in texts[start : start + 16]]
                inputs = self._tokenizer(batch, padding=True, return_tensors="pt")
                ids = network.generate(**inputs, num_beams=self._beam_size, max_length=_MOST_TOKENS)
                translations += self._tokenizer.batch_decode(ids, skip_special_tokens=True)
            return translations

        return translate

    def plain_ctranslate2(self) -> Translate:
        """CTranslate2's own threading: one worker, on all the cores."""
        return self._ctranslate2({"intra_threads": usable_cores()}, {"max_batch_size": 32})

    def tuned_ctranslate2(self, batch_tokens: int) -> Translate:
        threads = {"inter_threads": usable_cores(), "intra_threads": 1}
        return self._ctranslate2(threads, {"max_batch_size": batch_tokens, "batch_type": "tokens"})

    def _ctranslate2(self, threads: dict[str, int], batching: dict[str, Any]) -> Translate:
        engine = ctranslate2.Translator(self._converted, compute_type="int8", **threads)
        tokenizer = self._tokenizer

        def translate(texts: Sequence[str]) -> list[str]:
            ids = tokenizer([self._prompt + text for text in texts]).input_ids
            pieces = [tokenizer.convert_ids_to_tokens(each) for each in ids]
            results = engine.translate_batch(pieces, beam_size=self._beam_size, **batching)
            return [tokenizer.convert_tokens_to_string(each.hypotheses[0]) for each in results]

        return translate
