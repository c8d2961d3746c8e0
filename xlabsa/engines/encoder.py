"""A transformer encoder on CTranslate2: token ids in, one vector a token out."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from xlabsa.engines.devices import load_on, usable_cores
from xlabsa.errors import ModelError

Vectors = NDArray[np.float32]

# On a CPU, larger batches are slower: their activations fall out of the cache.
_BATCH_TOKENS = {"cpu": 384, "cuda": 16384}


class Encoder:
    """Thread-safe. Batches depend on the input alone, so results do not vary with the threads."""

    def __init__(self, folder: Path | str, device: str = "auto") -> None:
        load = partial(ctranslate2.Encoder, str(folder))
        try:
            self._engine = load_on(device, load, lambda engine: engine.forward_batch([[0]]))
        except (RuntimeError, ValueError) as error:
            raise ModelError(f"Cannot load the encoder in {folder}: {error}") from error
        self.device: str = self._engine.device
        self._threads = ThreadPoolExecutor(usable_cores(), "xlabsa-encoder")

    def encode(self, sequences: Sequence[Sequence[int]]) -> list[Vectors]:
        """The last layer for each unpadded sequence, which must hold its special tokens."""
        batches = list(self._batches(sequences))
        inputs = ([sequences[index] for index in batch] for batch in batches)
        encoded: dict[int, Vectors] = {}
        for batch, states in zip(batches, self._threads.map(self._forward, inputs), strict=True):
            for index, row in zip(batch, states, strict=True):
                encoded[index] = row[: len(sequences[index])]
        return [encoded[index] for index in range(len(sequences))]

    def _batches(self, sequences: Sequence[Sequence[int]]) -> Iterator[list[int]]:
        batch: list[int] = []
        for index in sorted(range(len(sequences)), key=lambda index: -len(sequences[index])):
            batch.append(index)
            if len(batch) * len(sequences[batch[0]]) >= _BATCH_TOKENS[self.device]:
                yield batch
                batch = []
        if batch:
            yield batch

    def _forward(self, batch: list[Sequence[int]]) -> Vectors:
        states = self._engine.forward_batch(batch).last_hidden_state
        if self.device != "cpu":
            states = states.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
        return np.asarray(states)
