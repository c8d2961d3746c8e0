"""Compares the extractor's linear head with a BiLSTM-CRF, on validation data only.

    python -m alignments.extraction.heads TRAIN... [--epochs N] [--seed N]

Both heads get the same encoder, split, batches and side tasks, and keep their best epoch.
"""

import time
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence, pad_sequence
from torchcrf import CRF

from alignments.extraction.common import (
    Counts,
    difference,
    f1,
    parser_for,
    print_header,
    print_row,
    span_counts,
)
from xlabsa.corpus import Span
from xlabsa.extraction.decoding import Thresholds, find_terms
from xlabsa.extraction.examples import UNKNOWN, Example
from xlabsa.extraction.fitting import fit, place
from xlabsa.extraction.labels import BEGIN, INSIDE, OUTSIDE, TAG_COLUMNS
from xlabsa.extraction.network import Network
from xlabsa.extraction.passages import Passage
from xlabsa.extraction.settings import TrainingSettings
from xlabsa.extraction.training import prepare
from xlabsa.pipeline.train import read_training_files

_LSTM_WIDTH = 128
_TAGS = 3
_BATCH = 32


class CrfNetwork(Network):
    """Tags with a BiLSTM and a CRF. The other labels stay with the linear head."""

    def __init__(self, plain: Network) -> None:
        super().__init__(plain.encoder, plain.labels)
        self.lstm = nn.LSTM(self.head.in_features, _LSTM_WIDTH, bidirectional=True)
        self.emit = nn.Linear(2 * _LSTM_WIDTH, _TAGS)
        self.crf = CRF(_TAGS)

    def tag_loss(self, examples: Sequence[Example], vectors: Tensor, scores: Tensor) -> Tensor:
        """The CRF needs every tag, so an example with an unknown one is left out."""
        by_example = vectors.split([len(example.tags) for example in examples])
        known = [at for at, example in enumerate(examples) if UNKNOWN not in example.tags]
        if not known:
            return scores.sum() * 0
        emissions, mask = self._emissions([by_example[at] for at in known])
        tags = pad_sequence([torch.as_tensor(examples[at].tags) for at in known])
        loss: Tensor = -self.crf(emissions, tags, mask, reduction="sum")
        return loss

    def terms(self, passages: Sequence[Passage]) -> list[list[tuple[int, int]]]:
        return list(map(_runs, self.crf.decode(*self._emissions(self(passages)))))

    def _emissions(self, sentences: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        packed, _ = self.lstm(pack_sequence(list(sentences), enforce_sorted=False))
        states, lengths = pad_packed_sequence(packed)
        return self.emit(states), torch.arange(len(states))[:, None] < lengths


def _runs(tags: Sequence[int]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for at, (before, tag) in enumerate(pairwise([OUTSIDE, *tags])):
        if tag == BEGIN or (tag, before) == (INSIDE, OUTSIDE):
            runs.append((at, at + 1))
        elif tag == INSIDE:
            runs[-1] = runs[-1][0], at + 1
    return runs


@torch.no_grad()
def _terms(network: Network, passages: Sequence[Passage]) -> list[list[tuple[int, int]]]:
    network.eval()
    if isinstance(network, CrfNetwork):
        return network.terms(passages)
    tag_scores = (reading.scores[:, TAG_COLUMNS] for reading in network.read(passages))
    return [[term[:2] for term in find_terms(scores, Thresholds().term)] for scores in tag_scores]


def count_terms(network: Network, examples: Sequence[Example]) -> Counts:
    pairs = [
        (sentence, passage)
        for example in examples
        for sentence, passage in zip(example.review.sentences, example.passages, strict=True)
        if passage.words
    ]
    pairs.sort(key=lambda pair: pair[1].size)
    rows = []
    for start in range(0, len(pairs), _BATCH):
        sentences, passages = zip(*pairs[start : start + _BATCH], strict=True)
        for sentence, passage, runs in zip(
            sentences, passages, _terms(network, passages), strict=True
        ):
            found = {Span(passage.words[a].start, passage.words[b - 1].end) for a, b in runs}
            rows.append(span_counts(found, sentence))
    return np.array(rows)


def run(path: Path, settings: TrainingSettings, with_crf: bool) -> tuple[Counts, float]:
    """The validation counts of one head, and the CPU minutes that its training took."""
    prepared = prepare(read_training_files([path]), settings)
    network = CrfNetwork(prepared.network) if with_crf else prepared.network
    place(network, settings.device)

    def judge(network: Network) -> tuple[float, str]:
        merit = f1(count_terms(network, prepared.validation))
        return merit, f"term F1 {merit:.3f}"

    started = time.process_time()
    fit(network, prepared.training, judge, settings)
    return count_terms(network, prepared.validation), (time.process_time() - started) / 60


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="TRAIN")
    parser.add_argument("--encoder")
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options = vars(parser.parse_args())
    files = options.pop("files")
    settings = TrainingSettings(**options, validation=0.2, device="cpu")
    print_header("Data", "Sentences", "Linear", "BiLSTM-CRF", "Difference", "CPU minutes")
    for path in files:
        (plain, plain_cost), (crf, crf_cost) = (run(path, settings, one) for one in (False, True))
        figures = f"{f1(plain):.3f}", f"{f1(crf):.3f}", difference([crf], [plain])
        print_row(path.name, len(plain), *figures, f"{plain_cost:.1f} and {crf_cost:.1f}")


if __name__ == "__main__":
    main()
