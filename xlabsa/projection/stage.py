"""One encoder with its ranker: a step of the projector's cascade."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from msgspec import Struct

from xlabsa.corpus import Span
from xlabsa.engines.devices import check_device
from xlabsa.engines.store import StoredModel
from xlabsa.engines.word_encoder import WordEncoder, obtain_encoder
from xlabsa.errors import ModelError
from xlabsa.files import sha256_of
from xlabsa.projection.candidates import search
from xlabsa.projection.decisions import Belief, decide
from xlabsa.projection.passages import Passage
from xlabsa.projection.ranker import Ranker
from xlabsa.projection.scenes import Query, Scene, batches
from xlabsa.projection.types import Placement
from xlabsa.projection.views import Encoded, View, view


class StageSpec(Struct, frozen=True):
    name: str
    model: str
    layers: int

    @property
    def ranker_file(self) -> Path:
        return Path(__file__).parent / "rankers" / f"{self.name}.npz"


_LABSE = "sentence-transformers/LaBSE"
_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

CASCADES = {
    "default": (StageSpec("labse-3", _LABSE, 3), StageSpec("labse-8", _LABSE, 8)),
    "minilm": (StageSpec("minilm-6", _MINILM, 6),),
}


class Verdict(Struct, frozen=True):
    placements: dict[Span, Placement]
    match: float


class Stage(Struct, frozen=True):
    encoder: WordEncoder
    ranker: Ranker

    def encode(self, passages: Sequence[Passage]) -> list[tuple[Encoded, Encoded]]:
        sides = (side for passage in passages for side in (passage.source, passage.target))
        return self.encode_words([(side.words, side.language) for side in sides])

    def encode_words(
        self, sides: Sequence[tuple[Sequence[str], str]]
    ) -> list[tuple[Encoded, Encoded]]:
        """`sides` are (words, language): a source, its target, the next source and so on."""
        encoded = map(Encoded, (words for words, _ in sides), self.encoder.encode(sides))
        return list(zip(encoded, encoded, strict=True))

    def judge(
        self, passages: Sequence[Passage], encoded: Sequence[tuple[Encoded, Encoded]]
    ) -> list[Verdict]:
        views = [view(source, target, self.ranker.probe) for source, target in encoded]
        queries = [each for at, seen in enumerate(views) for each in passages[at].queries(seen)]
        beliefs = iter(self._beliefs(queries))
        verdicts = []
        for passage, seen in zip(passages, views, strict=True):
            placements = decide(passage.spans, [next(beliefs) for _ in passage.spans])
            placed = dict(zip(passage.spans, placements, strict=True))
            verdicts.append(Verdict(placed, self._match(seen)))
        return verdicts

    def _beliefs(self, queries: Sequence[Query]) -> list[Belief]:
        beliefs: dict[int, Belief] = {}
        for batch in batches(queries):
            scene = Scene([queries[index] for index in batch])
            candidates, rows = search(scene), scene.rows[:, None]
            starts = scene.target.starts[rows, candidates.first]
            ends = scene.target.ends[rows, candidates.last]
            found = map(Belief, starts, ends, self.ranker.probabilities(candidates))
            beliefs.update(zip(batch, found, strict=True))
        return [beliefs[index] for index in range(len(queries))]

    def _match(self, seen: View) -> float:
        return float(0.5 + 0.5 * np.tanh(seen.signs_of_match() @ self.ranker.match / 2))


def load_cascade(specs: Sequence[StageSpec], device: str) -> tuple[list[Stage], list[StoredModel]]:
    check_device(device)
    try:
        stored = [obtain_encoder(spec.model, spec.layers) for spec in specs]
    except ModelError as error:
        others = " or ".join(name for name, each in CASCADES.items() if each != specs)
        raise ModelError(f"{error} Try again later, or use --aligner {others}.") from error
    with ThreadPoolExecutor(len(specs)) as loaders:
        encoders = loaders.map(lambda model: WordEncoder(model.folder, device), stored)
        rankers = [Ranker.load(spec.ranker_file) for spec in specs]
        models = [stored[0], *map(_ranker_record, specs)]
        return list(map(Stage, encoders, rankers)), models


def _ranker_record(spec: StageSpec) -> StoredModel:
    file = spec.ranker_file
    return StoredModel(file.parent, f"xlabsa/{spec.name}", f"sha256:{sha256_of(file)}")
