"""The torch side of an extractor: an encoder, the head, and the loss."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel
from transformers.utils import logging as transformers_logging

from xlabsa.errors import InputError, ModelError
from xlabsa.extraction.decoding import Reading
from xlabsa.extraction.examples import UNKNOWN, Example, Pool
from xlabsa.extraction.labels import RATING_COLUMN, TAG_COLUMNS, Labels
from xlabsa.extraction.passages import Passage

# The architectures that the prediction engine runs.
_FAMILIES = ("bert", "camembert", "distilbert", "roberta", "xlm-roberta")
_OPINION_WEIGHT = 0.5
_RATING_WEIGHT = 1.0


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Dropping layers is deliberate, so the report of unused weights would only alarm."""
    verbosity = transformers_logging.get_verbosity()
    had_bars = transformers_logging.is_progress_bar_enabled()
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)
        if had_bars:
            transformers_logging.enable_progress_bar()


def load_encoder(folder: Path, layers: int | None) -> Any:
    """The first `layers` layers of a pretrained encoder, or all of them."""
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if config.model_type not in _FAMILIES:
        raise ModelError(f"it is a {config.model_type} model, not one of {', '.join(_FAMILIES)}")
    if layers and layers > config.num_hidden_layers:
        raise InputError(f"--layers is {layers}, but the encoder has {config.num_hidden_layers}.")
    config.num_hidden_layers = layers or config.num_hidden_layers
    # On short texts, plain attention has a faster backward pass than the fused kernel.
    return AutoModel.from_pretrained(
        folder, config=config, dtype=torch.float32, attn_implementation="eager"
    )


class Network(nn.Module):
    def __init__(self, encoder: Any, labels: Labels) -> None:
        super().__init__()
        self.encoder = encoder
        self.labels = labels
        # Most of the weights are word embeddings. Training would touch few and cost for all, and
        # would pull the training language's words away from their translations.
        encoder.embeddings.requires_grad_(False)
        self.head = nn.Linear(encoder.config.hidden_size, labels.width)
        with torch.no_grad():
            self.head.weight.normal_(std=0.01)
            self.head.bias.zero_()
            for scope in labels.scopes:
                self.head.bias[labels.presence_columns(scope)] = -np.log(len(labels.categories))
        self.use_bfloat16 = False

    def forward(self, passages: Sequence[Passage]) -> list[Tensor]:
        """A vector for each word of each passage."""
        device = self.head.weight.device
        windows = [torch.tensor(window) for passage in passages for window in passage.windows]
        padding = self.encoder.config.pad_token_id or 0
        ids = nn.utils.rnn.pad_sequence(windows, batch_first=True, padding_value=padding)
        mask = torch.arange(ids.shape[1]) < torch.tensor([[len(window)] for window in windows])
        ids, mask = ids.to(device), mask.to(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=self.use_bfloat16):
            states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        by_passage = states[mask].float().split([passage.size for passage in passages])
        return list(map(Passage.word_vectors, passages, by_passage))

    @torch.no_grad()
    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        self.eval()
        scores = [self.head(vectors).cpu().numpy() for vectors in self(passages)]
        return list(map(Reading, passages, scores))

    def loss(self, examples: Sequence[Example]) -> Tensor:
        """Summed over labels, so that a label counts the same in a batch of any shape."""
        self.train()
        vectors = torch.cat(self([one for example in examples for one in example.passages]))
        scores = self.head(vectors)
        total = self.tag_loss(examples, vectors, scores)
        by_example = scores.split([len(example.tags) for example in examples])
        for example, rows in zip(examples, by_example, strict=True):
            for pool in example.pools:
                total = total + _OPINION_WEIGHT * self._pool_loss(pool, rows)
            if self.labels.rating and example.review.rating is not None:
                wanted = self.labels.rating.standardised(example.review.rating)
                total = total + _RATING_WEIGHT * (rows[:, RATING_COLUMN].mean() - wanted) ** 2
        return total

    def tag_loss(self, examples: Sequence[Example], vectors: Tensor, scores: Tensor) -> Tensor:
        return _choice_loss(scores[:, TAG_COLUMNS], np.concatenate([one.tags for one in examples]))

    def _pool_loss(self, pool: Pool, rows: Tensor) -> Tensor:
        pooled = rows[pool.words.start : pool.words.stop].mean(dim=0)
        presence, by_category, shared = self.labels.read(pool.scope, pooled)
        present = torch.as_tensor(pool.present, device=rows.device)
        known = present != UNKNOWN
        return functional.binary_cross_entropy_with_logits(
            presence[known], present[known], reduction="sum"
        ) + _choice_loss(torch.vstack([by_category, shared]), pool.polarities)


def _choice_loss(scores: Tensor, choices: Any) -> Tensor:
    wanted = torch.as_tensor(choices, device=scores.device)
    return functional.cross_entropy(scores, wanted, ignore_index=UNKNOWN, reduction="sum")
