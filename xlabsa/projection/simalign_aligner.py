"""The simalign package as it is published: multilingual BERT, layer 8, itermax."""

import logging
import math
import threading
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from xlabsa.corpus import Span
from xlabsa.engines import hub
from xlabsa.engines.devices import usable_cores
from xlabsa.engines.store import StoredModel
from xlabsa.errors import InputError, ModelError
from xlabsa.projection.links import project_links
from xlabsa.projection.types import Link, Pair, Projection
from xlabsa.text.words import split_words

MODEL = "google-bert/bert-base-multilingual-cased"
_FILES = (
    "model.safetensors",
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
)

# simalign cuts longer input without a word, so a longer pair is aligned in overlapping windows.
_MOST_SUBWORDS = 510
_WINDOW_STEP = 200
_WINDOW_MARGIN = 0.5
_LONGEST_WORD = 100


class _Side:
    """The words of one text that BERT has subwords for, and where each starts among them."""

    def __init__(self, words: Sequence[str], tokenizer: Any) -> None:
        sizes = {at: len(tokenizer.tokenize(word)) for at, word in enumerate(words)}
        self.indices = [at for at, size in sizes.items() if 0 < size <= _LONGEST_WORD]
        self.words = [words[at] for at in self.indices]
        *self._starts, self.subwords = accumulate((sizes[at] for at in self.indices), initial=0)

    def window(self, number: int, count: int, margin: float = 0) -> slice:
        edges = (number - margin) / count, (number + 1 + margin) / count
        return slice(*(bisect_left(self._starts, edge * self.subwords) for edge in edges))


class SimAligner:
    def __init__(self, source_language: str, target_language: str, *, device: str = "auto") -> None:
        folder = _model_folder()
        self._languages = source_language, target_language
        self._aligner = _load(str(folder), device)
        self._lock = threading.Lock()
        self.models = (StoredModel(folder, MODEL, folder.name),)
        self.device: str = self._aligner.device.type

    def project(self, pairs: Sequence[Pair]) -> list[Projection]:
        sources = [split_words(pair.source, self._languages[0]) for pair in pairs]
        targets = [split_words(pair.translation, self._languages[1]) for pair in pairs]
        links = self.link(pairs, sources, targets)
        return list(map(project_links, pairs, sources, targets, links))

    def link(
        self,
        pairs: Sequence[Pair],
        source_tokens: Sequence[Sequence[Span]],
        target_tokens: Sequence[Sequence[Span]],
    ) -> list[list[Link]]:
        # torch already uses every core, and the tokenizer cannot be shared between threads.
        with self._lock:
            return [
                self._align(self._side(pair.source, source), self._side(pair.translation, target))
                for pair, source, target in zip(pairs, source_tokens, target_tokens, strict=True)
            ]

    def _side(self, text: str, tokens: Sequence[Span]) -> _Side:
        return _Side([token.of(text) for token in tokens], self._aligner.embed_loader.tokenizer)

    def _align(self, source: _Side, target: _Side) -> list[Link]:
        longest = max(source.subwords, target.subwords)
        count = 1 if longest <= _MOST_SUBWORDS else math.ceil(longest / _WINDOW_STEP)
        links: list[Link] = []
        for number in range(count):
            kept = source.window(number, count)
            rows, columns = (
                side.window(number, count, _WINDOW_MARGIN) for side in (source, target)
            )
            if not (source.words[rows] and target.words[columns]):
                continue
            found = self._aligner.get_word_aligns(source.words[rows], target.words[columns])
            links += [
                (source.indices[rows.start + i], target.indices[columns.start + j])
                for i, j in found["itermax"]
                if kept.start <= rows.start + i < kept.stop
            ]
        return links


def _model_folder() -> Path:
    from huggingface_hub import try_to_load_from_cache

    cached = [try_to_load_from_cache(MODEL, name) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        return hub.download(MODEL, None, _FILES)
    except (ModelError, OSError) as error:
        raise ModelError(f"Cannot get the model {MODEL}: {error}") from error


def _load(folder: str, device: str) -> Any:
    import torch
    from simalign import SentenceAligner
    from transformers.utils import logging as transformers_logging

    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("torch finds no CUDA GPU for simalign. Use --device cpu.")
    on_gpu = device != "cpu" and torch.cuda.is_available()
    torch.set_num_threads(min(torch.get_num_threads(), usable_cores()))
    logging.getLogger("simalign.simalign").setLevel(logging.WARNING)
    # Loading reports BERT's unused pretraining head, which is no news to the user.
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()
    try:
        return SentenceAligner(folder, matching_methods="i", device="cuda" if on_gpu else "cpu")
    finally:
        transformers_logging.set_verbosity(verbosity)
