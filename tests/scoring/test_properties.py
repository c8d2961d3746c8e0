import math
import random
from collections import Counter
from itertools import islice

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec.structs import astuple, replace

from xlabsa import Opinion, Sentence, Span, score
from xlabsa.scoring.bootstrap import resampled_sums
from xlabsa.scoring.matching import match_near, match_overlapping
from xlabsa.scoring.settings import RULES

TEXT = "abcdefghijklmnop"

spans = st.builds(lambda start, n: Span(start, start + n), st.integers(0, 10), st.integers(1, 5))
opinions = st.builds(
    lambda span, *labels: Opinion(span and span.of(TEXT), span, *labels),
    st.none() | spans,
    st.sampled_from("AB"),
    st.sampled_from(["positive", "negative"]),
)
ANCHOR = Sentence(TEXT, (Opinion("a", Span(0, 1), "A", "positive"),), "anchor")
corpora = st.dictionaries(st.sampled_from("1234"), st.lists(opinions, max_size=5)).map(
    lambda by_id: [ANCHOR, *(Sentence(TEXT, tuple(o), id_) for id_, o in by_id.items())]
)


def most_pairs(predicted, gold):
    """By trying every assignment."""
    if not predicted:
        return 0
    first, *rest = predicted
    taken = (
        1 + most_pairs(rest, gold[:at] + gold[at + 1 :])
        for at, span in enumerate(gold)
        if span.overlaps(first)
    )
    return max([most_pairs(rest, gold), *taken])


@given(st.lists(spans, max_size=6), st.lists(spans, max_size=6))
def test_partial_matching_finds_the_most_pairs(predicted, gold):
    sides = [[(*span, "", "", "") for span in side] for side in (predicted, gold)]
    matched, spare, missed = match_overlapping(*sides)
    assert len(matched) == most_pairs(predicted, gold) == len(predicted) - len(spare)
    assert sorted(matched + missed) == sorted(sides[1])


items = st.builds(
    lambda span, label: (*span, "", label, ""), st.just((0, 0)) | spans, st.sampled_from("AB")
)


@given(items, items)
def test_an_unrelated_opinion_changes_no_kind_of_error(ours, theirs):
    assume(ours != theirs)
    far_away = (90, 99, "", "A", "")
    assert match_near([ours], [theirs]) == match_near([ours, far_away], [theirs])


@given(corpora, corpora, st.integers(0, 99))
def test_order_changes_nothing_and_every_opinion_is_accounted_for(predicted, gold, seed):
    rng = random.Random(seed)

    def shuffled(things):
        return rng.sample(things, len(things))

    def mixed(corpus):
        return shuffled([replace(s, opinions=tuple(shuffled(s.opinions))) for s in corpus])

    for metric in RULES:
        result = score(predicted, gold, metric, resamples=100)
        other = score(mixed(predicted), mixed(gold), metric, resamples=100)
        assert replace(other, sentences=result.sentences, notes=result.notes) == result
        assert min(astuple(result.errors)) >= 0
        for table in filter(None, (result.by_category, result.by_polarity)):
            assert sum(row.correct for row in table.values()) == result.correct
            assert sum(row.gold for row in table.values()) == result.gold
        assert score(mixed(gold), gold, metric, resamples=0).f1 == 1


def half_right(sentences, opinions_each):
    def corpus(polarity_of):
        return [
            Sentence(TEXT, (Opinion(polarity=polarity_of(n)),) * opinions_each, str(n))
            for n in range(sentences)
        ]

    return corpus(lambda n: "positive" if n % 2 else "negative"), corpus(lambda n: "positive")


@pytest.mark.parametrize("metric", ["strict", "polarity"])
def test_the_interval_resamples_sentences_not_opinions(metric):
    # 400 independent sentences, half right: 0.5 ± 1.96 * sqrt(0.25 / 400), however many opinions.
    interval = score(*half_right(400, 9), metric, resamples=4000).interval
    assert (interval.low, interval.high) == pytest.approx((0.451, 0.549), abs=0.004)


def test_the_interval_follows_the_seed():
    sides = half_right(4000, 1)
    assert score(*sides).interval == score(*sides).interval != score(*sides, seed=1).interval
    assert score(*sides, resamples=0).interval is None


def test_resamples_are_exactly_multinomial():
    sums = list(islice(resampled_sums({(1, 1): 2, (0, 1): 4}, random.Random(0)), 20_000))
    assert {total.imag for total in sums} == {6}
    seen = Counter(total.real for total in sums)
    binomial = [math.comb(6, k) * 2**k * 4 ** (6 - k) / 6**6 for k in range(7)]
    assert [seen[k] / len(sums) for k in range(7)] == pytest.approx(binomial, abs=0.01)
