"""The one function that every job runs on a chunk: repair, translate, project, account."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from xlabsa.audit.repair import Finding, repair_sentence
from xlabsa.corpus import Opinion, Sentence, Span
from xlabsa.engines.allocator import release_freed_memory
from xlabsa.outcomes import SUSPECT_BELOW, OpinionOutcome, SentenceOutcome, Status
from xlabsa.pipeline.chunks import Chunk, FinishedChunk, FinishedSentence, Item
from xlabsa.pipeline.plan import Plan
from xlabsa.pipeline.rewording import rewordings
from xlabsa.pipeline.settings import Settings
from xlabsa.pipeline.stages import Stages
from xlabsa.projection.links import project_links
from xlabsa.projection.types import Link, Pair, Placement, Projection

_NO_TRANSLATION = Placement(None, 1.0, ("empty_translation",))
_DECIMALS = 4
_CHUNKS_BETWEEN_RELEASES = 8


def process_chunk(plan: Plan, stages: Stages, chunk: Chunk) -> FinishedChunk:
    repairs = [repair_sentence(item.sentence, plan.pattern) for item in chunk.items]
    sentences = [sentence for sentence, _ in repairs]
    spans = [sentence.anchored_spans() for sentence in sentences]
    translations = _translations(stages, chunk.items, spans)
    pairs = [
        Pair(sentence.text, text, own_spans)
        for sentence, (text, _), own_spans in zip(sentences, translations, spans, strict=True)
    ]
    projections = _projections(plan, stages, chunk.items, pairs)
    if stages.translator and stages.aligner:
        for at, better in rewordings(stages.translator, stages.aligner, pairs, projections).items():
            pairs[at], projections[at] = better.pair, better.projection
            translations[at] = better.pair.translation, better.flags
    links = _links(plan, stages, pairs)
    finished = []
    for at, item in enumerate(chunk.items):
        outcome = _outcome(plan.settings, *repairs[at], pairs[at], projections[at])
        flags = tuple(dict.fromkeys((*translations[at][1], *outcome.flags)))
        finished.append(FinishedSentence(item.position, replace(outcome, flags=flags), links[at]))
    if chunk.number % _CHUNKS_BETWEEN_RELEASES == 0:
        release_freed_memory()
    return FinishedChunk(chunk.number, finished)


def _settled_span(opinion: Opinion, text: str) -> Span | None:
    return opinion.span if opinion.is_anchored_in(text) else None


def _translations(
    stages: Stages, items: Sequence[Item], spans: Sequence[tuple[Span, ...]]
) -> list[tuple[str, tuple[str, ...]]]:
    if stages.translator is None:
        return [(item.translation or "", ()) for item in items]
    texts = [item.sentence.text for item in items]
    return [
        (each.text, each.flags) for each in stages.translator.translate(texts, keep_whole=spans)
    ]


def _projections(
    plan: Plan, stages: Stages, items: Sequence[Item], pairs: Sequence[Pair]
) -> list[Projection | None]:
    if not plan.settings.project_spans:
        return [None] * len(pairs)
    wanted = list(dict.fromkeys(pair for pair in pairs if pair.spans and pair.translation.strip()))
    found: dict[Pair, Projection] = {}
    if wanted and stages.aligner:
        found = dict(zip(wanted, stages.aligner.project(wanted), strict=True))

    def projection_of(item: Item, pair: Pair) -> Projection:
        if not pair.spans or not pair.translation.strip():
            return Projection((_NO_TRANSLATION,) * len(pair.spans))
        if item.links is None:
            return found[pair]
        return project_links(pair, *plan.link_tokens(pair.source, pair.translation), item.links)

    return list(map(projection_of, items, pairs))


def _links(plan: Plan, stages: Stages, pairs: Sequence[Pair]) -> list[tuple[Link, ...]]:
    if not (plan.settings.write_links and stages.aligner):
        return [()] * len(pairs)
    tokens = [plan.link_tokens(pair.source, pair.translation) for pair in pairs]
    wanted = [at for at, both in enumerate(tokens) if all(both)]
    sources, targets = ([tokens[at][side] for at in wanted] for side in (0, 1))
    links = stages.aligner.link([pairs[at] for at in wanted], sources, targets) if wanted else []
    found = dict(zip(wanted, links, strict=True))
    return [tuple((int(i), int(j)) for i, j in found.get(at, ())) for at in range(len(pairs))]


def _outcome(
    settings: Settings,
    sentence: Sentence,
    findings: dict[int, Finding],
    pair: Pair,
    projection: Projection | None,
) -> SentenceOutcome:
    placements = dict(zip(pair.spans, projection.placements, strict=True)) if projection else {}
    opinions = []
    for index, opinion in enumerate(sentence.opinions):
        source_span = _settled_span(opinion, sentence.text)
        if source_span in placements:
            outcome = _projected(opinion, placements[source_span], settings.min_confidence)
        else:
            outcome = _not_projected(opinion, source_span, settings.project_spans)
        if source_span and index in findings and findings[index].severity == "error":
            outcome = replace(outcome, flags=("relabelled", *outcome.flags))
        opinions.append(outcome)
    match = _rounded(projection.match) if projection else None
    outcome_of_sentence = SentenceOutcome(
        sentence.id,
        pair.source,
        pair.translation,
        _flags(pair, match),
        tuple(opinions),
        match=match,
    )
    return _with_lost_dropped(outcome_of_sentence, settings.on_lost)


def _flags(pair: Pair, match: float | None) -> tuple[str, ...]:
    if pair.source.strip() and not pair.translation.strip():
        return ("empty_translation",)
    return ("suspect_translation",) if match is not None and match < SUSPECT_BELOW else ()


def _projected(opinion: Opinion, placement: Placement, min_confidence: float) -> OpinionOutcome:
    span, confidence = placement.span, _rounded(placement.confidence)
    if span is None:
        return _described(opinion, "lost", opinion.span, confidence, placement.flags or ("absent",))
    if confidence is not None and confidence < min_confidence:
        flags = (*placement.flags, "below_min_confidence")
        lost = _described(opinion, "lost", opinion.span, _rounded(placement.absent), flags)
        return replace(lost, rejected_span=span, rejected_confidence=confidence)
    placed = _described(opinion, "projected", opinion.span, confidence, placement.flags)
    return replace(placed, span=span)


def _not_projected(opinion: Opinion, source_span: Span | None, projects: bool) -> OpinionOutcome:
    if opinion.is_implicit:
        return _described(opinion, "implicit", None, 1.0)
    if opinion.unplaced:
        return _described(opinion, opinion.unplaced, None, None, ("unplaced_in_input",))
    flags = () if source_span else ("unsettled_offsets",)
    if projects:
        # The aspect is most likely in the translation: nothing speaks for having no span.
        return _described(opinion, "lost", None, 0.0, flags)
    return _described(opinion, "skipped", source_span, None, flags)


def _described(
    opinion: Opinion,
    status: Status,
    source_span: Span | None,
    confidence: float | None,
    flags: tuple[str, ...] = (),
) -> OpinionOutcome:
    labels = opinion.target or opinion.source_target, opinion.category, opinion.polarity
    return OpinionOutcome(status, source_span, None, confidence, flags, *labels)


def _rounded(probability: float | None) -> float | None:
    if probability is None or math.isnan(probability):
        return None
    return round(float(probability), _DECIMALS)


def _with_lost_dropped(outcome: SentenceOutcome, on_lost: str) -> SentenceOutcome:
    if on_lost == "keep" or all(opinion.status != "lost" for opinion in outcome.opinions):
        return outcome
    keeps_sentence = on_lost == "drop-opinion"
    opinions = tuple(
        replace(opinion, written=keeps_sentence and opinion.status != "lost")
        for opinion in outcome.opinions
    )
    return replace(outcome, opinions=opinions, written=keeps_sentence)
