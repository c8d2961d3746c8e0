"""Lays a job's outcomes over its input, which keeps everything that the job did not change."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from xlabsa.corpus import Opinion, Review, Sentence
from xlabsa.outcomes import OpinionOutcome, SentenceOutcome
from xlabsa.pipeline.settings import Settings
from xlabsa.pipeline.summary import Counts


def merged_sentence(sentence: Sentence, outcome: SentenceOutcome) -> Sentence:
    opinions = tuple(
        _merged_opinion(opinion, each, outcome.translation)
        for opinion, each in zip(sentence.opinions, outcome.opinions, strict=True)
        if each.written
    )
    return replace(sentence, text=outcome.translation, opinions=opinions)


def merged_reviews(
    reviews: Iterable[Review],
    outcomes: Iterator[SentenceOutcome],
    settings: Settings,
    counts: Counts,
) -> Iterator[Review]:
    """Adds to `counts` on the way. A review goes only when dropping has left nothing in it."""
    for review in reviews:
        sentences = []
        for sentence in review.sentences:
            outcome = next(outcomes)
            counts.add(outcome)
            if outcome.written:
                sentences.append(merged_sentence(sentence, outcome))
        opinions = tuple(_review_opinion(opinion, settings, counts) for opinion in review.opinions)
        if sentences or opinions or not review.sentences:
            yield replace(review, sentences=tuple(sentences), opinions=opinions)


def _merged_opinion(opinion: Opinion, outcome: OpinionOutcome, translation: str) -> Opinion:
    if outcome.status == "implicit" or opinion.unplaced:
        return opinion
    if outcome.span:
        return replace(opinion.placed_at(outcome.span, translation), confidence=outcome.confidence)
    unplaced = opinion.left_unplaced("skipped" if outcome.status == "skipped" else "lost")
    return replace(unplaced, source_target=outcome.source_target, confidence=None)


def _review_opinion(opinion: Opinion, settings: Settings, counts: Counts) -> Opinion:
    """Offsets point into a sentence, so the target of a whole review has nowhere to go."""
    counts.review_opinions += 1
    if opinion.target is None:
        return opinion
    counts.unplaced_review_opinions += 1
    return opinion.left_unplaced("lost" if settings.project_spans else "skipped")
