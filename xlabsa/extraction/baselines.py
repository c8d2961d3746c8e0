"""Floors for a figure. All but `seen-terms` are the baselines of the ATE_ABSITA task."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, mode
from typing import Literal

from msgspec.structs import replace

from xlabsa.corpus import Opinion, Review, Span, sentences_of
from xlabsa.errors import InputError, ModelError
from xlabsa.extraction.passages import split_term_words

Baseline = Literal["entities", "seen-terms", "positive", "frequent-score", "mean-score"]
Labeller = Callable[[Sequence[Review]], list[Review]]

NEEDS_TRAINING = ("seen-terms", "frequent-score", "mean-score")
_ITALIAN_PIPELINES = ("it_core_news_lg", "it_core_news_md", "it_core_news_sm")


def baseline(name: Baseline, training: Sequence[Review], spacy_model: str | None) -> Labeller:
    match name:
        case "entities":
            return _term_labeller(_entity_finder(spacy_model))
        case "seen-terms":
            return _term_labeller(_SeenTerms(training).find)
        case "positive":
            return lambda reviews: list(map(_all_positive, reviews))
    ratings = sorted(review.rating for review in training if review.rating is not None)
    if not ratings:
        raise InputError(f"The {name} baseline needs training reviews with scores.")
    rating = mode(ratings) if name == "frequent-score" else round(fmean(ratings), 4)
    return lambda reviews: [replace(_with_terms(one, _no_terms), rating=rating) for one in reviews]


Finder = Callable[[str], Iterable[tuple[Span, str | None]]]


def _no_terms(text: str) -> Iterable[tuple[Span, str | None]]:
    return ()


def _term_labeller(find: Finder) -> Labeller:
    return lambda reviews: [_with_terms(review, find) for review in reviews]


def _with_terms(review: Review, find: Finder) -> Review:
    sentences = []
    for sentence in review.sentences:
        text = "" if sentence.out_of_scope else sentence.text
        opinions = (
            Opinion(span.of(text), span, category, "positive") for span, category in find(text)
        )
        sentences.append(replace(sentence, opinions=tuple(opinions)))
    return replace(review, sentences=tuple(sentences), opinions=(), rating=None)


def _all_positive(review: Review) -> Review:
    def positive(opinions: Iterable[Opinion]) -> tuple[Opinion, ...]:
        return tuple(replace(opinion, polarity="positive") for opinion in opinions)

    sentences = tuple(replace(one, opinions=positive(one.opinions)) for one in review.sentences)
    return replace(review, sentences=sentences, opinions=positive(review.opinions), rating=None)


class _SeenTerms:
    """Takes the longest training term at each place, with the category that it most often had."""

    def __init__(self, training: Sequence[Review]) -> None:
        categories: dict[tuple[str, ...], Counter[str | None]] = {}
        for sentence in sentences_of(training):
            for opinion in sentence.opinions:
                if words := _folded(opinion.target or "")[1]:
                    categories.setdefault(words, Counter())[opinion.category] += 1
        if not categories:
            raise InputError("The seen-terms baseline needs training reviews with terms.")
        self._category = {words: seen.most_common(1)[0][0] for words, seen in categories.items()}
        self._lengths = sorted(set(map(len, categories)), reverse=True)

    def find(self, text: str) -> Iterable[tuple[Span, str | None]]:
        spans, words = _folded(text)
        start = 0
        while start < len(words):
            candidates = (words[start : start + length] for length in self._lengths)
            if term := next(filter(self._category.__contains__, candidates), ()):
                yield (
                    Span(spans[start].start, spans[start + len(term) - 1].end),
                    self._category[term],
                )
            start += len(term) or 1


def _folded(text: str) -> tuple[list[Span], tuple[str, ...]]:
    """Without the language, Turkish casing can be undone only by treating all four i's as one."""
    spans = split_term_words(text)
    words = (span.of(text).replace("İ", "i").replace("ı", "i").casefold() for span in spans)
    return spans, tuple(words)


def _entity_finder(spacy_model: str | None) -> Finder:
    try:
        import spacy
    except ImportError:
        raise ModelError("The entities baseline needs spaCy: pip install spacy.") from None
    installed = filter(spacy.util.is_package, _ITALIAN_PIPELINES)
    name = spacy_model or next(installed, _ITALIAN_PIPELINES[-1])
    try:
        pipeline = spacy.load(name)
    except OSError:
        raise ModelError(
            f"spaCy has no pipeline {name}. Get it with `python -m spacy download {name}`, "
            "or name another with --spacy-model."
        ) from None

    def find(text: str) -> Iterable[tuple[Span, str | None]]:
        if len(text) > pipeline.max_length:
            raise InputError(f"spaCy takes texts of up to {pipeline.max_length:,} characters.")
        return [(Span(one.start_char, one.end_char), None) for one in pipeline(text).ents]

    return find
