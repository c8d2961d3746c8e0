"""The fitted model that turns candidate spans into probabilities."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from msgspec import Struct

from xlabsa.projection.candidates import CANDIDATES, Candidates
from xlabsa.projection.views import Array

# The two outcomes after the candidates: no counterpart, and one that is not among them.
ABSENT, ELSEWHERE = CANDIDATES, CANDIDATES + 1


class Ranker(Struct, frozen=True):
    """Everything fitted for one encoder. Its file holds plain arrays, and no pickle.

    `probe` reads a word's traits off its vector, `match` weighs the signs that two texts translate
    each other, and the `networks` vote on candidates, softened by `temperature`.
    """

    probe: Array
    match: Array
    temperature: float
    networks: Sequence[Mapping[str, Array]]

    def probabilities(self, candidates: Candidates) -> Array:
        """(B, K + 2): of each candidate, of ABSENT and of ELSEWHERE."""
        inputs = network_inputs(candidates)
        votes = [np.concatenate(logits(network, inputs), 1) for network in self.networks]
        mean: Array = np.mean([softmax(vote / self.temperature) for vote in votes], 0)
        return mean

    def save(self, path: Path) -> None:
        names = self.networks[0]
        arrays: dict[str, Any] = {n: np.stack([each[n] for each in self.networks]) for n in names}
        arrays |= {"probe": self.probe, "match": self.match, "temperature": self.temperature}
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        probe, match, temperature = map(arrays.pop, ("probe", "match", "temperature"))
        members = zip(*arrays.values(), strict=True)
        networks = [dict(zip(arrays, weights, strict=True)) for weights in members]
        return cls(probe, match, float(temperature), networks)


def network_inputs(candidates: Candidates) -> dict[str, Array]:
    index = np.arange(candidates.word_features.shape[1] - 2)
    first, last = candidates.first[..., None], candidates.last[..., None]
    marks = {
        "first": index == first,
        "last": index == last,
        "members": (first <= index) & (index <= last),
        "excluded": ~candidates.real,
    }
    return {name: values.astype(np.float32) for name, values in marks.items()} | {
        "span": candidates.span_features,
        "words": candidates.word_features,
        "runs": candidates.run_features,
    }


def logits(weights: Mapping[str, Any], inputs: Mapping[str, Any]) -> tuple[Any, Any]:
    """Scores of the (B, K) candidates, and of (B, 2) ABSENT and ELSEWHERE.

    Only operations that NumPy and torch share appear here, so that fitting runs this very code.
    """
    words, members = inputs["words"], inputs["members"]
    span = (inputs["span"] @ weights["span"] + weights["span_bias"]).clip(0)
    hidden = (
        words[:, :-2] @ weights["previous"]
        + words[:, 1:-1] @ weights["word"]
        + words[:, 2:] @ weights["next"]
        + (span @ weights["span_to_word"] + weights["word_bias"])[:, None]
    ).clip(0)
    total = members @ hidden
    runs = (
        inputs["first"] @ hidden @ weights["first"]
        + inputs["last"] @ hidden @ weights["last"]
        + total / members.sum(-1)[..., None] @ weights["mean"]
        + inputs["runs"] @ weights["run"]
        + (span @ weights["span_to_run"] + weights["run_bias"])[:, None]
    ).clip(0)
    scores = (runs @ weights["score"] + total @ weights["total"])[..., 0]
    scores = scores.clip(-40, 40) - 100 * inputs["excluded"]
    shares = math.e**scores
    favourite = ((shares / shares.sum(-1)[:, None])[:, None] @ runs)[:, 0]
    verdict = favourite @ weights["favourite"] + span @ weights["span_to_verdict"]
    others = (verdict + weights["verdict_bias"]).clip(0) @ weights["others"]
    return scores, others + weights["others_bias"]


def softmax(scores: Array) -> Array:
    shares = np.exp(scores - scores.max(-1, keepdims=True))
    probabilities: Array = shares / shares.sum(-1, keepdims=True)
    return probabilities
