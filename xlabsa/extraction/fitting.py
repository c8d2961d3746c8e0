"""The training loop."""

import logging
import random
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import torch
from transformers import get_linear_schedule_with_warmup

from xlabsa.errors import InputError
from xlabsa.extraction.examples import Example
from xlabsa.extraction.network import Network
from xlabsa.extraction.settings import TrainingSettings
from xlabsa.extraction.validation import HeldOut

log = logging.getLogger("xlabsa")

_BATCH_TOKENS = 320
_READING_TOKENS = 1500
# The head starts from nothing, and must learn faster than the encoder.
_HEAD_RATE_FACTOR = 30
_WANTED_STEPS = 400
_FEWEST_EPOCHS, _MOST_EPOCHS = 4, 30
_SECONDS_BETWEEN_REPORTS = 15

# Gives a network's merit on held-out data, where more is better, and a line about it.
Judge = Callable[[Network], tuple[float, str]]


def place(network: Network, device: str) -> None:
    """Moves the network to its device, and multiplies in bfloat16 where hardware does that."""
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("This build of torch finds no CUDA GPU. Use --device cpu.")
    if device != "cpu" and torch.cuda.is_available():
        network.cuda()
        network.use_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        can_tell = hasattr(torch.cpu, "get_capabilities")  # Older torch cannot.
        network.use_bfloat16 = can_tell and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fit(
    network: Network, examples: Sequence[Example], judge: Judge, settings: TrainingSettings
) -> int:
    """Leaves the network as it was after its best epoch, and returns that epoch's number."""
    shuffler = random.Random(settings.seed)
    steps = len(_batches(examples, _BATCH_TOKENS, shuffler))
    usual = min(max(round(_WANTED_STEPS / steps), _FEWEST_EPOCHS), _MOST_EPOCHS)
    epochs = settings.epochs or usual
    step = _stepper(network, epochs * steps, settings.learning_rate)
    trained = [weights for weights in network.parameters() if weights.requires_grad]
    best_merit, best_epoch, best_weights = -float("inf"), 0, []
    for epoch in range(1, epochs + 1):
        for batch in _with_progress(_batches(examples, _BATCH_TOKENS, shuffler), epoch, epochs):
            step(batch)
        merit, figures = judge(network)
        log.info("Epoch %d of %d: %s", epoch, epochs, figures)
        # A tie goes to the later epoch: a small data set scores nothing for the first few.
        if merit >= best_merit:
            best_merit, best_epoch = merit, epoch
            best_weights = [weights.detach().clone() for weights in trained]
        elif epoch - best_epoch >= max(3, epochs // 3) and epochs / 2 < epoch < epochs:
            log.info("Stopping early: no epoch has beaten epoch %d", best_epoch)
            break
    for weights, best in zip(trained, best_weights, strict=True):
        weights.data = best
    return best_epoch


def read_examples(network: Network, examples: Sequence[Example]) -> HeldOut:
    held_out = []
    for batch in _batches(examples, _READING_TOKENS, random.Random(0)):
        readings = iter(network.read([one for example in batch for one in example.passages]))
        held_out += [(one, list(islice(readings, len(one.passages)))) for one in batch]
    return held_out


def _stepper(network: Network, steps: int, rate: float) -> Callable[[Sequence[Example]], None]:
    encoder = [weights for weights in network.encoder.parameters() if weights.requires_grad]
    head = [weights for name, weights in network.named_parameters() if "encoder" not in name]
    groups = [{"params": encoder, "lr": rate}, {"params": head, "lr": _HEAD_RATE_FACTOR * rate}]
    optimizer = torch.optim.AdamW(groups, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)

    def step(batch: Sequence[Example]) -> None:
        (network.loss(batch) / _BATCH_TOKENS).backward()
        if not torch.nn.utils.clip_grad_norm_(encoder + head, 1.0).isfinite():
            raise InputError(f"Training diverged. Give a --learning-rate below {rate:g}.")
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()

    return step


def _batches(
    examples: Sequence[Example], tokens: int, shuffler: random.Random
) -> list[list[Example]]:
    """Examples of about one length, so that little is padding, and never quite the same ones."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda one: one.size * shuffler.uniform(0.9, 1.1)):
        if batches[-1] and (len(batches[-1]) + 1) * example.size > tokens:
            batches.append([])
        batches[-1].append(example)
    shuffler.shuffle(batches)
    return batches


def _with_progress(
    batches: Sequence[list[Example]], epoch: int, epochs: int
) -> Iterator[list[Example]]:
    started = reported = time.monotonic()
    for done, batch in enumerate(batches, start=1):
        yield batch
        if (now := time.monotonic()) - reported >= _SECONDS_BETWEEN_REPORTS:
            reported, share = now, done / len(batches)
            minutes = (now - started) / share * (epochs - epoch + 1 - share) / 60
            log.info(
                "Epoch %d of %d: %d%%, about %.0f min to go", epoch, epochs, 100 * share, minutes
            )
