"""The span search: the runs of target words worth ranking, and everything the ranker reads."""

import numpy as np
from msgspec import Struct
from rapidfuzz import fuzz, process

from xlabsa.projection.evidence import Evidence
from xlabsa.projection.scenes import Scene, columns, stack
from xlabsa.projection.views import Array

_BEST_RUNS = 16
_BEST_WORDS = 4
CANDIDATES = _BEST_RUNS + _BEST_WORDS
_IMPOSSIBLE = -1e4


class Candidates(Struct, frozen=True):
    """Runs from word `first` to word `last`, (B, K), and the features of each level.

    `word_features` has a blank word at each end. `real` is false for padding and for repeats.
    """

    first: Array
    last: Array
    real: Array
    span_features: Array
    word_features: Array
    run_features: Array


def search(scene: Scene) -> Candidates:
    evidence = Evidence(scene)
    source_traits = stack([query.view.source_traits for query in scene.queries])
    target_traits = stack([query.view.target_traits for query in scene.queries])
    source_minor = np.maximum(source_traits[..., 0], scene.source.symbol)
    target_minor = np.maximum(target_traits[..., 0], scene.target.symbol)
    spelt_alike = _spelt_alike(scene)

    gain = evidence.gain + (spelt_alike > 0.8) * np.float32(0.3)
    first, last, score = _best_runs(scene, gain, source_minor, target_minor)
    index = scene.target.index
    members = ((first[..., None] <= index) & (index <= last[..., None])).astype(np.float32)

    middle = (scene.first + scene.last + 1) / (2 * scene.source.count)
    drift = np.abs(scene.target.position - middle[:, None])
    words = [evidence.of_words(), scene.target.spelling, target_traits]
    words.append(columns([spelt_alike, drift, np.log1p(drift * scene.target.count[:, None])]))
    word_features = np.concatenate(words, -1) * scene.target.present[..., None]

    source_words = np.concatenate([scene.source.spelling, source_traits], -1)
    sizes = [scene.length, scene.source.count, scene.target.count]
    span = [evidence.of_span()]
    span.append(scene.edge_rows(source_words).reshape(len(scene.rows), -1))
    span.append((scene.span_share[:, None] @ scene.span_rows(source_words))[:, 0])
    span.append(columns([*np.log(sizes), scene.length == 1, spelt_alike.max(1)]))

    runs = [evidence.of_candidates(members)]
    runs.append(_shape(scene, first, last, members, (source_minor, target_minor)))
    runs.append(columns([np.maximum(score - score.max(1, keepdims=True), -4)]))
    return Candidates(
        first,
        last,
        score > _IMPOSSIBLE / 2,
        np.concatenate(span, -1),
        np.pad(word_features, ((0, 0), (1, 1), (0, 0))),
        np.concatenate(runs, -1),
    )


def _spelt_alike(scene: Scene) -> Array:
    """(B, T): how nearly each target word is spelt like some word of the span."""
    alike = np.zeros(scene.target.present.shape, np.float32)
    for row, query in zip(alike, scene.queries, strict=True):
        words = query.source.folded[query.words.start : query.words.stop]
        ratios = process.cdist(words, query.target.folded, scorer=fuzz.ratio)
        row[: len(query.target)] = ratios.max(0)
    return alike / 100


def _best_runs(
    scene: Scene, gain: Array, source_minor: Array, target_minor: Array
) -> tuple[Array, Array, Array]:
    """The runs with the most gain, then the best single words, which may lie elsewhere."""
    # A function word rightly aligns with a suffix, so it must not pull a run wider on its own.
    # At an edge it costs something, unless the source span has one at an edge too.
    edges = scene.edge_rows(source_minor[..., None])[:, 1:3, 0].max(1, keepdims=True)
    muted = target_minor * (1 - edges / 2)
    gain = gain * (1 - muted) + gain.clip(-0.15, 0.1) * muted
    edge_cost = 0.4 * target_minor * (1 - edges) + 0.2 * scene.target.symbol
    edge_cost = edge_cost - _IMPOSSIBLE * ~scene.target.present
    total = gain.cumsum(1)
    runs = (total - edge_cost)[:, None, :] - (total - gain + edge_cost)[:, :, None]
    width = runs.shape[1]
    runs[:, np.tri(width, k=-1, dtype=bool)] = _IMPOSSIBLE
    scores = np.pad(runs.reshape(len(runs), -1), ((0, 0), (0, CANDIDATES)), constant_values=-1e9)
    rows = scene.rows[:, None]
    best = np.argpartition(-scores, _BEST_RUNS, 1)[:, :_BEST_RUNS]
    best_scores = scores[rows, best]
    scores[rows, best] = _IMPOSSIBLE
    diagonal = np.r_[np.arange(width) * (width + 1), width * width + np.arange(_BEST_WORDS)]
    single = diagonal[np.argsort(-scores[:, diagonal], 1, kind="stable")[:, :_BEST_WORDS]]
    score = np.concatenate([best_scores, scores[rows, single]], 1)
    first, last = np.divmod(np.concatenate([best, single], 1) * (score > _IMPOSSIBLE / 2), width)
    return first, last, score


def _shape(
    scene: Scene, first: Array, last: Array, members: Array, minor: tuple[Array, Array]
) -> Array:
    """(B, K, features): each run's length and spelling against the source span's."""
    source, target, rows = scene.source, scene.target, scene.rows[:, None]
    source_minor, target_minor = minor
    sought, found = [], []
    for query, starts, ends in zip(scene.queries, first.tolist(), last.tolist(), strict=True):
        sought += ["".join(query.source.folded[query.words.start : query.words.stop])] * len(starts)
        folded = query.target.folded
        found += ["".join(folded[start : end + 1]) for start, end in zip(starts, ends, strict=True)]
    alike = process.cpdist(sought, found, scorer=fuzz.ratio).reshape(first.shape) / 100
    length = last - first + 1
    letters = target.ends[rows, last] - target.starts[rows, first]
    source_letters = source.ends[scene.rows, scene.last] - source.starts[scene.rows, scene.first]
    content = (members * (1 - target_minor[:, None])).sum(2)
    source_content = (scene.inside * (1 - source_minor)).sum(1, keepdims=True)
    ratios = [
        np.log(length / scene.length[:, None]),
        np.log(letters / source_letters[:, None]),
        np.log((content + 0.5) / (source_content + 0.5)),
    ]
    breaks = target.clause[rows, last] - target.clause[rows, first]
    source_breaks = source.clause[scene.rows, scene.last] - source.clause[scene.rows, scene.first]
    return columns(
        [
            alike,
            alike == 1,
            np.log(length),
            length == 1,
            length == scene.length[:, None],
            *ratios,
            *np.abs(ratios),
            np.clip(breaks - source_breaks[:, None], -2, 2),
        ]
    )
