import pytest

from alignments.augmentation import fold_of, joined
from alignments.crossvalidate import by_family, by_sentence
from alignments.examples import WRITTEN, read_examples, read_gold, read_written
from alignments.link_errors import link_figures
from alignments.material import Material, lessons_from
from alignments.measures import strict_f1
from alignments.network import one_thread
from xlabsa.projection.projector import Projector
from xlabsa.projection.ranker import Ranker
from xlabsa.projection.stage import CASCADES, Stage


def f1_of(projector, examples):
    projections = projector.project([each.pair for each in examples])
    return strict_f1(list(zip(examples, projections, strict=True)))


def test_a_small_fit_is_repeatable_survives_its_file_and_learns(tmp_path):
    examples = list(read_written(WRITTEN / "reviews.tr-en.tsv"))
    with one_thread():
        material = Material(CASCADES["default"][0], lessons_from(examples[:150]))
        stage, again = material.fit(), material.fit()
    stage.ranker.save(tmp_path / "a.npz")
    again.ranker.save(tmp_path / "b.npz")
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    loaded = Stage(stage.encoder, Ranker.load(tmp_path / "a.npz"))
    assert f1_of(Projector("tr", "en", stages=[loaded]), examples[150:250]) > 80


def test_joined_reviews_keep_their_spans_paired():
    examples = list(read_written(WRITTEN / "reviews.it-en.tsv"))
    pairs = {
        (span.of(each.source), twin.of(each.target))
        for each in examples
        for label, span in each.source_spans
        for other, twin in each.target_spans
        if label == other
    }
    reviews = list(joined(examples))
    assert len(reviews) > 20
    for review, fold in reviews:
        assert {fold_of(each) for each in examples if each.source in review.source} == {fold}
        twins = dict(review.target_spans)
        for label, span in review.source_spans:
            assert (
                label not in twins
                or (span.of(review.source), twins[label].of(review.target)) in pairs
            )


@pytest.mark.parametrize("splitting", [by_sentence, by_family])
def test_no_tested_sentence_is_fitted_to(data, splitting):
    examples = read_examples(data / "gold")
    lessons, single = lessons_from(examples), set(examples)
    for wanted, tests in splitting(examples):
        seen = {(each.example.source, each.example.target) for each in filter(wanted, lessons)}
        english = {text for both in seen for text in both if len(text) > 40}
        for _, each in tests:
            assert (each.source, each.target) not in seen and (each.target, each.source) not in seen
            if each in single and each.languages[0] == "en":
                assert each.source not in english


@pytest.mark.parametrize("name", ["reviews.tr-en", "reviews.it-en"])
def test_the_shipped_rankers_still_fit_the_features(data, projector, name):
    """These sets were fitted to: a low figure means that the code has moved away from the files."""
    examples = list(read_gold(data / "gold" / name))
    assert f1_of(projector(*examples[0].languages), examples) > 97


def test_word_links_agree_with_gold_links(data, projector):
    assert link_figures(projector("en", "it"), data / "xl-wa" / "en-it.dev.tsv")["AER"] < 0.2
