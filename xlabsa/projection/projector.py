"""The default aligner: a shallow encoder on every pair, and a deep one where that is unsure."""

from collections.abc import Sequence

from msgspec.structs import replace

from xlabsa.corpus import Span
from xlabsa.engines.store import StoredModel
from xlabsa.projection.collisions import flag_collisions
from xlabsa.projection.passages import Passage
from xlabsa.projection.stage import CASCADES, Stage, Verdict, load_cascade
from xlabsa.projection.tokens import tokenise
from xlabsa.projection.types import Link, Pair, Placement, Projection
from xlabsa.projection.word_links import link_words

SURE_FROM = 0.85
LONGEST_SPAN_WORDS = 200

# A shallow encoder finds any two sentences of one shape alike, so even a slight doubt counts.
_SURE_MATCH = 0.95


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
        # Most of a long review has no span. Going sentence by sentence skips that, but where it
        # loses a span or meets a stranger, the sentences may be paired wrongly.
        parts = {at: whole.labelled_sentences() for at, whole in wanted.items()}
        verdicts = self._verdicts({at: parts[at] or [whole] for at, whole in wanted.items()})
        verdicts |= self._verdicts(
            {
                at: [whole]
                for at, whole in wanted.items()
                if parts[at] and not all(map(_is_settled, verdicts[at]))
            }
        )
        return [
            _projection(pair, obstacles[at], verdicts.get(at, ())) for at, pair in enumerate(pairs)
        ]

    def match(self, pairs: Sequence[Pair]) -> list[float | None]:
        """The probability that the texts translate each other, judged by how they begin."""
        wholes = enumerate(map(self._passage, pairs))
        openings = {at: whole.opening() for at, whole in wholes if whole.source and whole.target}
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
        stage = self._stages[-1]
        return [link_words(*both, stage.ranker.probe) for both in stage.encode_words(sides)]

    def _passage(self, pair: Pair) -> Passage:
        source, target = map(tokenise, (pair.source, pair.translation), self._languages)
        return Passage(source, target, pair.spans)

    def _verdicts(self, wanted: dict[int, list[Passage]]) -> dict[int, list[Verdict]]:
        first, *deeper = self._stages
        listed = [(owner, passage) for owner, own in wanted.items() for passage in own]
        owners, passages, encoded = [], [], []
        for (owner, passage), both in zip(
            listed, first.encode([p for _, p in listed]), strict=True
        ):
            for excerpt, excerpt_encoded in passage.excerpts(*both):
                owners.append(owner)
                passages.append(excerpt)
                encoded.append(excerpt_encoded)
        verdicts = first.judge(passages, encoded)
        for stage in deeper:
            unsure = [at for at, each in enumerate(verdicts) if not _is_sure(each)]
            again = [passages[at] for at in unsure]
            for at, verdict in zip(unsure, stage.judge(again, stage.encode(again)), strict=True):
                verdicts[at] = verdict
        grouped: dict[int, list[Verdict]] = {owner: [] for owner in wanted}
        for owner, verdict in zip(owners, verdicts, strict=True):
            grouped[owner].append(verdict)
        return grouped


def _obstacle(whole: Passage, span: Span) -> Placement | None:
    words = len(whole.source.words_under(span))
    if not whole.target:
        return Placement(None, 1.0, ("empty_translation",), 1.0)
    if not 0 < words <= LONGEST_SPAN_WORDS:
        return Placement(None, 0.0, ("span_too_long" if words else "blank_span",))
    return None


def _is_settled(verdict: Verdict) -> bool:
    """A lost label, or a doubt that the texts belong together, always gets a second look."""
    return verdict.match >= _SURE_MATCH and all(each.span for each in verdict.placements.values())


def _is_sure(verdict: Verdict) -> bool:
    confidences = (each.confidence for each in verdict.placements.values())
    return _is_settled(verdict) and min(confidences) >= SURE_FROM


def _projection(
    pair: Pair, obstacles: dict[Span, Placement | None], verdicts: Sequence[Verdict]
) -> Projection:
    match = max((verdict.match for verdict in verdicts), default=None)
    found = {span: each for verdict in verdicts for span, each in verdict.placements.items()}
    if match is not None and match < _SURE_MATCH:
        # The right word in the wrong sentence is still a wrong label.
        share = match / _SURE_MATCH
        placed = ((span, each) for span, each in found.items() if each.span)
        found |= {span: replace(each, confidence=each.confidence * share) for span, each in placed}
    placements = [obstacles[span] or found[span] for span in pair.spans]
    return Projection(flag_collisions(pair.spans, placements), match)
