"""Everything that one stage's ranker is fitted on, encoded once so that many fits can share it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from msgspec import Struct
from scipy.optimize import linear_sum_assignment, minimize_scalar
from sklearn.linear_model import LogisticRegression

from alignments.augmentation import fold_of, joined, strangers
from alignments.examples import Example
from alignments.network import Batch, fit_network
from alignments.probe import fit_probe
from xlabsa.engines.word_encoder import WordEncoder, obtain_encoder
from xlabsa.projection.candidates import Candidates, search
from xlabsa.projection.passages import Passage
from xlabsa.projection.ranker import ABSENT, ELSEWHERE, Ranker, logits, network_inputs, softmax
from xlabsa.projection.scenes import Query, Scene, batches
from xlabsa.projection.stage import Stage, StageSpec
from xlabsa.projection.tokens import Tokens, tokenise
from xlabsa.projection.views import Array, Encoded, View, view

NETWORKS = 3

_ROWS_A_STEP = 80
_HELD_OUT_ONE_IN = 7
_MISMATCH_PRIOR = 0.1


class Lesson(Struct, frozen=True):
    example: Example
    fold: int
    weight: float
    is_translation: bool = True


def lessons_from(examples: Sequence[Example]) -> list[Lesson]:
    lessons = []
    for number, example in enumerate(examples):
        is_review = example.dataset.startswith("reviews")
        weight = 2 if is_review else 0.6 if example.family == "targets" else 1
        # Sets that translate the same English teach much the same, so each gives half.
        out_of_english = example.languages[0] == "en" and example.languages[1] != "tr"
        if out_of_english and number % 2:
            example = example.reversed()
        lessons.append(Lesson(example, fold_of(example), weight))
        if example.family != "targets" and example.target_spans:
            lessons.append(Lesson(example.reversed(), fold_of(example), weight / 2))
    lessons = [lesson for lesson in lessons if lesson.example.source_spans]
    lessons += [Lesson(example, fold, 0.4) for example, fold in joined(examples)]
    return lessons + [Lesson(example, fold, 0.3, False) for example, fold in strangers(examples)]


class Material:
    def __init__(self, spec: StageSpec, lessons: Sequence[Lesson]) -> None:
        self._lessons = lessons
        self._encoder = WordEncoder(obtain_encoder(spec.model, spec.layers).folder, "cpu")
        sides = [_sides(lesson.example) for lesson in lessons]
        tokens = {side: tokenise(*side) for both in sides for side in both}
        texts = [(each.words, each.language) for each in tokens.values()]
        vectors = dict(zip(tokens, self._encoder.encode(texts), strict=True))
        encoded = {side: Encoded(tokens[side].words, each) for side, each in vectors.items()}
        self._probe = fit_probe(
            (*text, each) for text, each in zip(texts, vectors.values(), strict=True)
        )
        views = [view(encoded[source], encoded[target], self._probe) for source, target in sides]
        self._matched = np.array([each.signs_of_match() for each in views])
        self._slipped = np.array(
            [
                view(encoded[sides[at][0]], encoded[sides[other][1]], self._probe).signs_of_match()
                for at, other in enumerate(_neighbours(lessons))
            ]
        )
        self._batches = list(self._encoded([(tokens[a], tokens[b]) for a, b in sides], views))

    def fit(self, wanted: Callable[[Lesson], bool] = lambda lesson: True) -> Stage:
        """Each network leaves some lessons out, and the temperature is set on those."""
        used = np.array([wanted(lesson) for lesson in self._lessons])
        part = np.array([_part(lesson.example) for lesson in self._lessons])
        networks, held_out = [], []
        for seed in range(NETWORKS):
            network = fit_network(self._rows(used & (part != seed)), seed)
            networks.append(network)
            held_out += [(network, batch) for batch in self._rows(used & (part == seed))]
        ranker = Ranker(self._probe, self._fit_match(used), _temperature(held_out), networks)
        return Stage(self._encoder, ranker)

    def _rows(self, used: Array) -> list[Batch]:
        kept = ((batch, used[batch["lesson"]]) for batch in self._batches)
        return [{n: each[rows] for n, each in batch.items()} for batch, rows in kept if rows.any()]

    def _fit_match(self, used: Array) -> Array:
        signs = np.concatenate([self._matched[used], self._slipped[used]])
        own = np.array([lesson.is_translation for lesson in self._lessons])[used]
        truth = np.concatenate([own, np.zeros_like(own)])
        weights = np.where(truth, 1, _MISMATCH_PRIOR)
        model = LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky")
        return np.asarray(model.fit(signs, truth, weights).coef_[0])

    def _encoded(
        self, sides: Sequence[tuple[Tokens, Tokens]], views: Sequence[View]
    ) -> Iterator[Batch]:
        queries, answers, owners = [], [], []
        for at, (lesson, seen) in enumerate(zip(self._lessons, views, strict=True)):
            own = Passage(*sides[at], lesson.example.pair.spans).queries(seen)
            queries += own
            answers += _answers(lesson.example, own)
            owners += [at] * len(own)
        for batch in batches(queries):
            for start in range(0, len(batch), _ROWS_A_STEP):
                rows = batch[start : start + _ROWS_A_STEP]
                candidates = search(Scene([queries[row] for row in rows]))
                yield network_inputs(candidates) | {
                    "answer": _columns(candidates, [answers[row] for row in rows]),
                    "lesson": np.array([owners[row] for row in rows]),
                    "weight": np.array([self._lessons[owners[row]].weight for row in rows], "f"),
                }


def _sides(example: Example) -> tuple[tuple[str, str], tuple[str, str]]:
    return (example.source, example.languages[0]), (example.target, example.languages[1])


def _part(example: Example) -> int:
    return (len(example.source) + len(example.target)) % _HELD_OUT_ONE_IN


def _neighbours(lessons: Sequence[Lesson]) -> list[int]:
    """For each lesson, the next one like it: the line that a slipped file would pair it with."""
    kinds = [(each.example.dataset, each.example.languages, each.weight) for each in lessons]
    order = sorted(range(len(lessons)), key=kinds.__getitem__)
    following = dict(zip(order, order[1:] + order[:1], strict=True))
    return [following[at] for at in range(len(lessons))]


def _answers(example: Example, queries: Sequence[Query]) -> list[range | None]:
    """The target words of each span. Where labels repeat, the likeliest pairing is taken."""
    golds = [queries[0].target.words_under(span) for _, span in example.target_spans]
    likeness = np.full((len(queries), len(golds)), -9.0)
    for row, column in np.ndindex(likeness.shape):
        if example.source_spans[row][0] == example.target_spans[column][0] and golds[column]:
            block = queries[row].view.across[np.ix_(queries[row].words, golds[column])]
            likeness[row, column] = block.max(0).mean() + block.max(1).mean()
    pairs = zip(*linear_sum_assignment(likeness, maximize=True), strict=True)
    found = {row: golds[column] for row, column in pairs if likeness[row, column] > -9}
    return [found.get(row) for row in range(len(queries))]


def _columns(candidates: Candidates, answers: Sequence[range | None]) -> Array:
    first, last = np.array([(each[0], each[-1]) if each else (-1, -1) for each in answers]).T
    hits = (candidates.first == first[:, None]) & (candidates.last == last[:, None])
    hits &= candidates.real
    return np.where(first < 0, ABSENT, np.where(hits.any(1), hits.argmax(1), ELSEWHERE))


def _temperature(held_out: Sequence[tuple[Batch, Batch]]) -> float:
    scores = np.concatenate([np.concatenate(logits(*each), 1) for each in held_out])
    answers, weights = (
        np.concatenate([batch[name] for _, batch in held_out]) for name in ("answer", "weight")
    )

    def loss(temperature: float) -> float:
        right = softmax(scores / temperature)[np.arange(len(answers)), answers]
        return float(-np.log(right + 1e-6) @ weights)

    return round(float(minimize_scalar(loss, bounds=(0.5, 3), method="bounded").x), 2)
