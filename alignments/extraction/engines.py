"""Runs one extractor on CTranslate2 int8 and on torch, and compares throughput and F1.

    python -m alignments.extraction.engines MODEL_DIR GOLD [--metric target]

The model must have been trained with --keep-weights. Both sides tokenise, batch by length and
decode with the same code. Start-up is left out, and the two take turns.
"""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file

import xlabsa
from alignments.extraction.common import parser_for, print_header, print_row
from xlabsa.corpus import sentences_of
from xlabsa.engines.devices import usable_cores
from xlabsa.extraction.decoding import Reading
from xlabsa.extraction.folder import HEAD, WEIGHTS
from xlabsa.extraction.network import Network, load_encoder, quiet_transformers
from xlabsa.extraction.passages import Passage
from xlabsa.formats import open_corpus

_BATCH = 32


class TorchExtractor(xlabsa.Extractor):
    def __init__(self, model: Path, *, bfloat16: bool) -> None:
        super().__init__(model, device="cpu")
        with quiet_transformers():
            encoder = load_encoder(model / WEIGHTS, None)
        encoder.set_attn_implementation("sdpa")
        self._network = Network(encoder, self.manifest.labels)
        self._network.head.load_state_dict(load_file(model / HEAD))
        self._network.use_bfloat16 = bfloat16

    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        order = sorted(range(len(passages)), key=lambda at: -passages[at].size)
        readings: dict[int, Reading] = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            batch_readings = self._network.read([passages[at] for at in batch])
            readings.update(zip(batch, batch_readings, strict=True))
        return [readings[at] for at in range(len(passages))]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--metric", default="target")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    options = parser.parse_args()
    clock: Callable[[], float] = time.process_time if options.cpu_time else time.perf_counter
    torch.set_num_threads(usable_cores())
    gold = list(open_corpus(options.gold))
    extractors = {
        "CTranslate2 int8": xlabsa.Extractor(options.model, device="cpu"),
        "torch float32": TorchExtractor(options.model, bfloat16=False),
        "torch bfloat16": TorchExtractor(options.model, bfloat16=True),
    }
    seconds, outputs = dict.fromkeys(extractors, float("inf")), {}
    for _ in range(options.rounds):
        for name, extractor in extractors.items():
            extractor.label(gold[:2])
            started = clock()
            outputs[name] = extractor.label(gold)
            seconds[name] = min(seconds[name], clock() - started)
    sentences = sum(1 for _ in sentences_of(gold))
    print_header("Engine", "Sentences a second", "Relative", f"`{options.metric}`", "`strict`")
    for name, output in outputs.items():
        f1s = (f"{xlabsa.score(output, gold, one).f1:.4f}" for one in (options.metric, "strict"))
        relative = seconds["torch float32"] / seconds[name]
        print_row(name, f"{sentences / seconds[name]:.0f}", f"{relative:.1f}x", *f1s)


if __name__ == "__main__":
    main()
