import pytest
from msgspec.structs import astuple, replace

from xlabsa import InputError, Opinion, Review, Sentence, Span, score


@pytest.fixture
def o(build):
    return build.opinion


@pytest.fixture
def run(build):
    def run(predicted, gold, metric="strict", **options):
        sides = [build.sentence(*predicted)], [build.sentence(*gold)]
        return score(*sides, metric, resamples=0, **options)

    return run


def counts(result):
    return result.correct, result.predicted, result.gold


def test_the_worked_examples_of_ate_absita(build):
    text = "Ottima costruzione, riesce a mantenere la temperatura: un buon acquisto."

    def record(*terms):
        opinions = (build.opinion(term, None, polarity, text) for term, polarity in terms)
        return [build.sentence(*opinions, text=text)]

    gold = record(("costruzione", "positive"), ("mantenere la temperatura", "positive"))
    ate = score(record(("costruzione", None), ("temperatura", None)), gold, "ate")
    assert (ate.precision, ate.recall, ate.f1) == (0.75, 0.75, 0.75)
    assert (ate.correct, ate.exact, ate.partial) == (1.5, 1, 1)
    answers = ("temperatura", "negative"), ("costruzione", "positive"), ("acquisto", "positive")
    absa = score(record(*answers), gold, "absa")
    assert (absa.precision, absa.recall, absa.f1) == pytest.approx((1 / 3, 0.5, 0.4))


@pytest.mark.parametrize(
    "change",
    [
        {"target": "Soup"},
        {"category": "DRINKS"},
        {"polarity": "negative"},
        {"span": Span(31, 36)},
        {"span": Span(32, 37)},
        {"span": None, "target": None},
    ],
)
def test_strict_needs_every_field(run, o, change):
    assert run([o("soup")], [o("soup")]).f1 == 1
    assert run([replace(o("soup"), **change)], [o("soup")]).f1 == 0


def test_strict_is_one_to_one_in_any_order(run, o):
    soup, wine = o("soup"), o("wine")
    assert counts(run([soup, soup, soup, wine], [wine, soup, soup, wine])) == (3, 4, 4)
    assert counts(run([soup] * 30 + [wine], [wine] * 2 + [soup] * 20)) == (21, 31, 22)


def test_confidence_and_unknown_attributes_do_not_count(run, o):
    assert run([replace(o("soup"), confidence=0.3, extra={"by": "x"})], [o("soup")]).f1 == 1


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("strict", (2, 5, 5)),
        ("category", (2, 3, 2)),
        ("target", (1, 3, 2)),
        ("category-target", (3, 5, 5)),
        ("polarity", (2, 5, 5)),
        ("ate", (2.5, 4, 3)),
        ("absa", (1.5, 4, 3)),
    ],
)
def test_each_metric_on_one_sentence(run, o, metric, expected):
    gold = [o("fish soup"), o("fish soup", "PRICE"), o("wine list"), o(), o()]
    predicted = [
        o("fish soup"),
        o("fish soup", "PRICE", "negative"),
        o("wine"),
        o("waiter", "SERVICE"),
        o(),
    ]
    assert counts(run(predicted, gold, metric)) == expected


def test_explicit_only_leaves_implicit_out_of_both_sides(run, o):
    result = run([o("soup"), o(None, "A")], [o("soup"), o(), o()], explicit_only=True)
    assert counts(result) == (1, 1, 1)
    assert "implicit:no" in result.signature


def test_accuracy_is_over_the_gold(run, o):
    gold = [o("soup"), o("wine", polarity="negative"), o(), o("waiter")]
    result = run([o("soup"), o("wine"), o(), o("list"), o("fish")], gold, "polarity")
    assert result.accuracy == 0.5


def test_accuracy_cannot_be_won_by_giving_every_polarity(run, o):
    both = [o("soup"), o("soup", polarity="negative")]
    hedged = run(both, [o("soup")], "polarity")
    assert hedged.accuracy == 0
    assert "several polarities" in hedged.notes[0]
    assert run(both, both[::-1], "polarity").accuracy == 1
    assert run([o("soup"), o("soup")], [o("soup")], "polarity").accuracy == 1


def test_exact_matches_come_before_partial_ones(run, o):
    result = run([o("fish"), o("fish soup")], [o("fish soup")], "ate")
    assert (result.exact, result.partial) == (1, 0)


def test_a_wide_span_leaves_a_narrow_one_its_only_partner(run, o):
    predicted, gold = [o("fish soup"), o("the fish")], [o("fish"), o("soup")]
    assert run(predicted, gold, "ate").partial == run(predicted[::-1], gold, "ate").partial == 2


def test_touching_spans_do_not_overlap(run, o):
    assert run([o("fish ")], [o("soup")], "ate").correct == 0


def test_lost_opinions_are_left_out_counted_and_never_implicit(run, o):
    lost = o("wine").left_unplaced("lost")
    result = run([o("soup"), lost, lost], [o("soup"), o(), lost])
    assert counts(result) == (1, 1, 2)
    assert astuple(result.lost) == (2, 1)
    assert counts(run([lost], [o("wine")], "category")) == (0, 0, 1)


def test_skipped_opinions_count_for_category_alone(run, o):
    predicted = [o("wine", "DRINKS").left_unplaced("skipped"), o()]
    gold = [o("wine", "DRINKS"), o()]
    category, strict = run(predicted, gold, "category"), run(predicted, gold)
    assert (counts(category), category.skipped.predicted) == ((2, 2, 2), 0)
    assert (counts(strict), strict.skipped.predicted) == ((1, 1, 2), 1)


def test_bad_offsets_stand_and_point_to_audit(run, o):
    shifted = replace(o("soup"), span=Span(-1, 4))
    result = run([shifted, o("wine")], [o("soup"), o("wine")])
    assert (result.correct, astuple(result.bad_offsets)) == (1, (1, 0))
    assert "xlabsa audit" in result.notes[0]
    assert run([shifted], [shifted]).f1 == 1


def test_a_target_at_zero_to_zero_is_not_implicit(run, o):
    assert run([replace(o("soup"), span=Span(0, 0))], [o()], "category-target").f1 == 0


def test_label_case_is_ignored_and_the_gold_spelling_shown(run, o):
    predicted = [o("soup", "food#quality "), o("wine", "şarap#fiyatı")]
    result = run(predicted, [o("soup", "FOOD#QUALITY"), o("wine", "ŞARAP#FİYATI")])
    assert result.f1 == 1
    assert list(result.by_category) == ["FOOD#QUALITY", "ŞARAP#FİYATI"]


def test_another_naming_scheme_is_pointed_out(run, o):
    result = run([o("soup", "food quality")], [o("soup", "FOOD#QUALITY")])
    assert "share no categories" in result.notes[0]


def test_kinds_of_error_and_breakdowns(run, o):
    gold = [o("wine list", "DRINKS"), o("fish soup"), o("waiter", "SERVICE"), o(None, "PRICE")]
    predicted = [o("wine", "DRINKS"), o("fish soup", polarity="negative"), o("long"), o("cold")]
    result = run([*predicted, o(None, "PRICE")], gold)
    assert astuple(result.errors) == (1, 1, 1, 2)
    assert counts(result.by_category["FOOD"]) == (0, 3, 1)
    assert counts(result.by_category["PRICE"]) == (1, 1, 1)
    assert counts(result.by_polarity["negative"]) == (0, 1, 0)


def test_an_empty_prediction_scores_zero_and_says_so(run, o):
    result = run([], [o("soup")])
    assert (result.precision, result.recall, result.f1) == (0, 0, 0)
    assert "no opinion" in result.notes[0]


SOUP = Opinion("soup", Span(32, 36), "FOOD", "positive")
BARE = replace(SOUP, category=None, polarity=None)


@pytest.mark.parametrize(
    ("predicted", "gold", "metric", "cause"),
    [
        (BARE, SOUP, "strict", "category and polarity, which the prediction.*target or ate"),
        (SOUP, replace(SOUP, category=None), "strict", "category, which the gold.*absa"),
        (BARE, SOUP, "category", "category, which the prediction"),
        (BARE, SOUP, "polarity", "which the prediction does not give"),
        (SOUP, BARE, "category", "the gold gives no category"),
        (SOUP, BARE, "polarity", "the gold gives no polarity"),
        (BARE, BARE, "absa", "polarity, which the gold"),
        (BARE, BARE, "category-target", "category, which the gold"),
        (SOUP, Opinion(category="FOOD"), "target", "no explicit targets"),
        (SOUP, SOUP.left_unplaced("skipped"), "strict", "without --project-spans"),
        (replace(SOUP, span=None), SOUP, "ate", "targets in the prediction have none"),
        (SOUP, SOUP, "rating", "no ratings"),
        (SOUP, SOUP, "f1", "Choose from: strict"),
    ],
)
def test_a_metric_that_the_data_cannot_support_is_refused(run, predicted, gold, metric, cause):
    with pytest.raises(InputError, match=cause):
        run([predicted], [gold], metric)


@pytest.mark.parametrize("metric", ["strict", "category-target", "polarity"])
def test_terms_apart_from_categories_do_not_compare_with_joined_ones(run, o, metric):
    apart = [o("soup", None), o()]
    with pytest.raises(InputError, match="the prediction keeps categories apart"):
        run(apart, [o("soup")], metric)
    assert run(apart, apart, metric).f1 == run(apart, [o("soup")], "category").f1 == 1


def test_an_unlabelled_gold_is_refused(run):
    with pytest.raises(InputError, match="prediction comes first"):
        run([SOUP], [])


def test_a_path_is_not_taken_for_a_corpus():
    with pytest.raises(InputError, match="score_files"):
        score("predicted.xml", "gold.xml")


def rated(*ratings):
    return [Review((Sentence(f"t{n}", id=str(n)),), rating=r) for n, r in enumerate(ratings)]


def test_rating_is_the_root_mean_squared_error():
    result = score(rated(5, 1, 3.5, 2, 4)[::-1], rated(4, 4, 3.5, None), "rating")
    assert result.rmse == pytest.approx((10 / 3) ** 0.5)
    assert (result.gold, result.sentences.extra) == (3, 1)
    assert result.interval.low <= result.rmse <= result.interval.high
    assert result.to_dict()["f1"] is None


@pytest.mark.parametrize("predicted", [rated(5), rated(5, None), rated(5, float("nan"))])
def test_rating_cannot_be_improved_by_leaving_reviews_out(predicted):
    with pytest.raises(InputError, match="rating in the prediction for 1 of the gold's 2"):
        score(predicted, rated(5, 1), "rating")


def test_review_level_opinions(build, o):
    def review(on_review, on_sentence=()):
        return [Review((build.sentence(*on_sentence),), tuple(on_review), "r")]

    result = score(review([o(), o(None, "A")]), review([o()]))
    assert (result.level, counts(result)) == ("review", (1, 2, 1))
    both = review([o(), o(None, "A")], [o("soup")])
    by_sentence = score(both, both)
    assert (by_sentence.level, by_sentence.gold) == ("sentence", 1)
    assert "2 opinions at review level" in by_sentence.notes[0]
    assert score(both, both, level="review").gold == 2
