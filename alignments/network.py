"""Fits the weights of `xlabsa.projection.ranker.logits`, deterministically."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor

from xlabsa.projection.ranker import logits
from xlabsa.projection.views import Array

Batch = Mapping[str, Array]

WIDTH = 48
EPOCHS = 10
LEARNING_RATE = 6e-3
WEIGHT_DECAY = 0.2
DROPOUT = 0.1

# For each input, the matrices that read it and the bias that follows them.
_READERS = {
    "span": (("span",), "span_bias"),
    "words": (("previous", "word", "next"), "word_bias"),
    "runs": (("run",), "run_bias"),
}


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums then run in one order, so that a fit gives the same bytes every time."""
    torch.set_num_threads(1)
    with threadpool_limits(1):
        yield


def fit_network(batches: Sequence[Batch], seed: int) -> dict[str, Array]:
    """Each batch holds the network's inputs, the `answer` column of each row and its `weight`."""
    generator = torch.Generator().manual_seed(seed)
    scales = {name: _scale([batch[name] for batch in batches]) for name in _READERS}
    weights = _initial({name: len(mean) for name, (mean, _) in scales.items()}, generator)
    steps = EPOCHS * len(batches)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.15, cycle_momentum=False
    )
    tensors = [_standardised(batch, scales) for batch in batches]
    for _ in range(EPOCHS):
        for index in torch.randperm(len(batches), generator=generator).tolist():
            batch = tensors[index]
            scores = torch.cat(logits(weights, _thinned(batch, generator)), 1)
            losses = torch.nn.functional.cross_entropy(scores, batch["answer"], reduction="none")
            optimiser.zero_grad()
            (losses @ batch["weight"] / 64).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
            optimiser.step()
            schedule.step()
    return _for_raw_inputs({name: value.detach() for name, value in weights.items()}, scales)


def _scale(arrays: Sequence[Array]) -> tuple[Tensor, Tensor]:
    rows = np.concatenate([array[::4].reshape(-1, array.shape[-1]) for array in arrays])
    return torch.from_numpy(rows.mean(0)), torch.from_numpy(rows.std(0).clip(0.1))


def _standardised(batch: Batch, scales: Mapping[str, tuple[Tensor, Tensor]]) -> dict[str, Tensor]:
    tensors = {name: torch.from_numpy(array) for name, array in batch.items()}
    return tensors | {name: (tensors[name] - mean) / std for name, (mean, std) in scales.items()}


def _thinned(batch: dict[str, Tensor], generator: torch.Generator) -> dict[str, Tensor]:
    """Dropout of whole features, for all the words or runs of a row at once."""
    thinned = dict(batch)
    for name in _READERS:
        values = batch[name]
        shape = (len(values), *[1] * (values.dim() - 2), values.shape[-1])
        thinned[name] = values * (
            (torch.rand(shape, generator=generator) > DROPOUT) / (1 - DROPOUT)
        )
    return thinned


def _initial(sizes: Mapping[str, int], generator: torch.Generator) -> dict[str, Tensor]:
    shapes = {matrix: (sizes[name], WIDTH) for name in sizes for matrix in _READERS[name][0]}
    inner = "span_to_word", "span_to_run", "span_to_verdict", "first", "last", "mean", "favourite"
    shapes |= dict.fromkeys(inner, (WIDTH, WIDTH))
    shapes |= {"score": (WIDTH, 1), "total": (WIDTH, 1), "others": (WIDTH, 2)}
    weights = {
        name: torch.randn(shape, generator=generator) * 0.4 / math.sqrt(shape[0])
        for name, shape in shapes.items()
    }
    weights |= {f"{name}_bias": torch.zeros(WIDTH) for name in ("span", "word", "run", "verdict")}
    weights["others_bias"] = torch.zeros(2)
    return {name: value.requires_grad_() for name, value in weights.items()}


def _for_raw_inputs(
    weights: dict[str, Tensor], scales: Mapping[str, tuple[Tensor, Tensor]]
) -> dict[str, Array]:
    """Folds standardisation into the first layers, so that projection need not do it."""
    for name, (matrices, bias) in _READERS.items():
        mean, std = scales[name]
        for matrix in matrices:
            weights[matrix] = weights[matrix] / std[:, None]
            weights[bias] = weights[bias] - mean @ weights[matrix]
    return {name: value.numpy() for name, value in weights.items()}
