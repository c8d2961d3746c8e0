"""One contextual vector for each word of a text of any length."""

import itertools
import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from xlabsa.engines.encoder import Encoder, Vectors
from xlabsa.engines.store import Conversion, StoredModel, obtain
from xlabsa.engines.subwords import Speller, load_vocabulary, store_vocabulary
from xlabsa.text.words import sentence_edges

_WINDOW_TOKENS = 96

Word = Sequence[int]


def obtain_encoder(model: str, layers: int) -> StoredModel:
    """The first layers of a hub model, converted on first use."""
    files = ("config.json", "*token*.json", "vocab.txt", "*.model")
    return obtain(model, Conversion("words-1", _convert, files, {"layers": layers}))


def _convert(source: Path, output: Path, layers: int) -> None:
    from xlabsa.engines.encoder_conversion import convert_encoder

    convert_encoder(source, output, layers)
    store_vocabulary(source, output)
    # The engine is given ids, and would spend two thirds of its start-up reading their names.
    unknown = json.loads((output / "config.json").read_bytes())["unk_token"]
    (output / "vocabulary.json").write_text(json.dumps([unknown]))


class WordEncoder:
    def __init__(self, folder: Path, device: str = "auto") -> None:
        self._encoder = Encoder(folder, device)
        self._vocabulary = load_vocabulary(folder)
        self._speller = Speller(self._vocabulary)
        self.device = self._encoder.device

    def encode(self, texts: Sequence[tuple[Sequence[str], str]]) -> Iterator[Vectors]:
        """Unit vectors for each (words, language). Every text must have a word."""
        windows = [_windows(words, self._speller.ids(words, language)) for words, language in texts]
        opening, closing = self._vocabulary.opening, self._vocabulary.closing
        sequences = [
            [opening, *itertools.chain.from_iterable(window), closing]
            for window in itertools.chain.from_iterable(windows)
        ]
        states = iter(self._encoder.encode(sequences))
        for text in windows:
            vectors = [_pooled(next(states), window) for window in text]
            yield vectors[0] if len(vectors) == 1 else np.concatenate(vectors)


def _windows(words: Sequence[str], pieces: list[Word]) -> list[list[Word]]:
    """A sentence each, or an even share of a long one.

    In one long window, two mentions of a word would differ mostly by their distance from its start.
    """
    windows = []
    for start, stop in itertools.pairwise(sentence_edges(words)):
        sentence = pieces[start:stop]
        if sum(map(len, sentence)) <= _WINDOW_TOKENS:
            windows.append(sentence)
            continue
        ends = np.cumsum(list(map(len, sentence)))
        shares = (ends - 1) * math.ceil(ends[-1] / _WINDOW_TOKENS) // ends[-1]
        cuts = np.flatnonzero(np.diff(shares, prepend=-1, append=-1))
        windows += [sentence[first:last] for first, last in itertools.pairwise(cuts)]
    return windows


def _pooled(states: Vectors, words: list[Word]) -> Vectors:
    states = states[1:-1]
    if len(states) > len(words):
        states = np.eye(len(words), dtype=np.float32).repeat(list(map(len, words)), 1) @ states
    return unit(states)


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / (np.sqrt(np.vecdot(vectors, vectors))[:, None] + 1e-9)
    return scaled
