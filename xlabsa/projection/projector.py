"""The default aligner: a shallow encoder on every pair, and a deep one where that is unsure."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from xlabsa.corpus import Span
from xlabsa.engines.store import StoredModel
from xlabsa.projection.collisions import flag_collisions
from xlabsa.projection.excerpts import excerpts
from xlabsa.projection.stage import CASCADES, Passage, Stage, Verdict, load_cascade
from xlabsa.projection.tokens import tokenise
from xlabsa.projection.types import Link, Pair, Placement, Projection
from xlabsa.projection.views import Array
from xlabsa.projection.word_links import link_words

SURE_FROM = 0.85
LONGEST_SPAN_WORDS = 200

_DOUBTFUL_MATCH = 0.5


class Projector:
    """Thread-safe. `stages` replaces the cascade's own, for measuring other fits."""

    def __init__(
        self,
        source_language: str,
        target_language: str,
        *,
        device: str = "auto",
        cascade: str = "default",
        stages: Sequence[Stage] = (),
    ) -> None:
        self._languages = source_language, target_language
        self.models: Sequence[StoredModel] = ()
        if not stages:
            stages, self.models = load_cascade(CASCADES[cascade], device)
        self._stages = stages
        self.device = stages[0].encoder.device

    def project(self, pairs: Sequence[Pair]) -> list[Projection]:
        wholes = [self._passage(pair) for pair in pairs]
        obstacles = [{span: _obstacle(whole, span) for span in whole.spans} for whole in wholes]
        wanted = {
            at: replace(whole, spans=spans)
            for at, whole in enumerate(wholes)
            if (spans := [span for span, obstacle in obstacles[at].items() if obstacle is None])
        }
        placed = [{span: lost for span, lost in each.items() if lost} for each in obstacles]
        matches: dict[int, float] = {}
        for at, passage, verdict in self._verdicts(wanted):
            placed[at].update(zip(passage.spans, _discounted(verdict), strict=True))
            matches[at] = max(verdict.match, matches.get(at, 0))
        return [
            Projection(
                flag_collisions(pair.spans, [placed[at][span] for span in pair.spans]),
                matches.get(at),
            )
            for at, pair in enumerate(pairs)
        ]

    def match(self, pairs: Sequence[Pair]) -> list[float | None]:
        """The probability that the texts translate each other, judged by how they begin."""
        wholes = enumerate(map(self._passage, pairs))
        openings = {at: _opening(whole) for at, whole in wholes if whole.source and whole.target}
        stage, passages = self._stages[-1], list(openings.values())
        verdicts = dict(zip(openings, stage.judge(passages, stage.encode(passages)), strict=True))
        return [verdicts[at].match if at in verdicts else None for at in range(len(pairs))]

    def link(
        self,
        pairs: Sequence[Pair],
        source_tokens: Sequence[Sequence[Span]],
        target_tokens: Sequence[Sequence[Span]],
    ) -> list[list[Link]]:
        """Links between the given tokens. Each side of each pair must have one."""
        sides = [
            ([token.of(text) for token in tokens], language)
            for pair, *both in zip(pairs, source_tokens, target_tokens, strict=True)
            for text, tokens, language in zip(
                (pair.source, pair.translation), both, self._languages, strict=True
            )
        ]
        vectors = self._stages[-1].encoder.encode(sides)
        return list(map(link_words, vectors, vectors))

    def _passage(self, pair: Pair) -> Passage:
        source, target = map(tokenise, (pair.source, pair.translation), self._languages)
        return Passage(source, target, pair.spans)

    def _verdicts(self, wholes: dict[int, Passage]) -> Iterator[tuple[int, Passage, Verdict]]:
        first, *deeper = self._stages
        owners, passages, vectors = [], [], []
        encoded = first.encode(list(wholes.values()))
        for (at, whole), both in zip(wholes.items(), encoded, strict=True):
            for passage, passage_vectors in _cut(whole, *both):
                owners.append(at)
                passages.append(passage)
                vectors.append(passage_vectors)
        verdicts = first.judge(passages, vectors)
        for stage in deeper:
            unsure = [at for at, verdict in enumerate(verdicts) if not _is_sure(verdict)]
            again = [passages[at] for at in unsure]
            for at, verdict in zip(unsure, stage.judge(again, stage.encode(again)), strict=True):
                verdicts[at] = verdict
        return zip(owners, passages, verdicts, strict=True)


def _obstacle(whole: Passage, span: Span) -> Placement | None:
    words = len(whole.source.words_under(span))
    if not whole.target:
        return Placement(None, 1.0, ("empty_translation",), 1.0)
    if not 0 < words <= LONGEST_SPAN_WORDS:
        return Placement(None, 0.0, ("span_too_long" if words else "blank_span",))
    return None


def _cut(
    whole: Passage, source: Array, target: Array
) -> Iterator[tuple[Passage, tuple[Array, Array]]]:
    for excerpt in excerpts(source, target, list(map(whole.source.words_under, whole.spans))):
        spans = [whole.spans[index] for index in excerpt.spans]
        ours, theirs = excerpt.source, excerpt.target
        vectors = source[ours.start : ours.stop], target[theirs.start : theirs.stop]
        yield Passage(whole.source[ours], whole.target[theirs], spans), vectors


def _opening(whole: Passage) -> Passage:
    share = min(100 / max(len(whole.source), len(whole.target)), 1)
    sides = whole.source, whole.target
    return Passage(*(side[range(max(round(len(side) * share), 1))] for side in sides))


def _is_sure(verdict: Verdict) -> bool:
    """Losing a label is never left to the shallow stage."""
    return verdict.match >= _DOUBTFUL_MATCH and all(
        each.span and each.confidence >= SURE_FROM for each in verdict.placements
    )


def _discounted(verdict: Verdict) -> Sequence[Placement]:
    """The right word in the wrong sentence is still a wrong label."""
    if verdict.match >= _DOUBTFUL_MATCH:
        return verdict.placements
    share = verdict.match / _DOUBTFUL_MATCH
    return [replace(each, confidence=each.confidence * share) for each in verdict.placements]
