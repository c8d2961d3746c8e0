import gc
import unicodedata

import pytest
from msgspec.structs import replace

from xlabsa import InputError, Review, Sentence, score


def counts(result):
    return result.correct, result.predicted, result.gold


@pytest.mark.parametrize("ids", [(True, True), (True, False), (False, True), (False, False)])
def test_missing_and_extra_sentences(build, ids):
    short, full = build.numbered([1, 3, 4], ids[0]), build.numbered([1, 2, 3, 4, 5], ids[1])
    missing, extra = score(short, full), score(full, short)
    assert (counts(missing), missing.sentences.missing, missing.errors.missed) == ((3, 3, 5), 2, 2)
    assert (counts(extra), extra.sentences.extra, extra.errors.spurious) == ((3, 5, 3), 2, 2)
    assert "2 sentences" in missing.notes[0]
    assert "2 sentences" in extra.notes[0]


def test_the_ids_of_unpaired_sentences_are_reported(build):
    coverage = score(build.numbered([9, 1]), build.numbered([1, 2])).sentences
    assert (coverage.missing_ids, coverage.extra_ids) == (["2"], ["9"])


def test_a_changed_id_is_named_as_the_cause_of_a_lower_score(build):
    gold = build.numbered(range(3))
    result = score([*gold[:2], replace(gold[2], id="02:00")], gold)
    assert (counts(result), result.sentences.renamed) == ((2, 3, 3), 1)
    assert "--ignore-ids" in result.notes[2]
    assert score(build.numbered([9, 1]), build.numbered([1, 2])).sentences.renamed == 0


def test_files_labelled_at_different_levels_are_refused(build):
    on_sentences = [Review((build.sentence(build.opinion()),))]
    on_reviews = [Review((build.sentence(),), (build.opinion(),))]
    with pytest.raises(InputError, match=r"on sentences, and .* on reviews"):
        score(on_reviews, on_sentences)
    with pytest.raises(InputError, match=r"on reviews, and .* on sentences"):
        score(on_sentences, on_reviews)


def test_reviews_may_be_grouped_differently(build):
    sentences = build.numbered(range(4))
    assert score([Review(tuple(sentences))], iter(sentences[::-1])).f1 == 1


def test_repeated_ids_pair_in_order(build):
    first, second, third = (build.sentence(build.opinion(w)) for w in ("soup", "wine", "fish"))
    others = build.numbered([7, 8, 9])
    assert score([first, second, third, *others], [*others, first, second, third]).f1 == 1
    assert score([first, second], [second, first]).f1 == 0


def test_a_gap_among_repeated_ids_shifts_nothing(build):
    gold = [replace(sentence, id="x") for sentence in build.numbered(range(3))]
    assert counts(score(gold[1:], gold)) == (2, 2, 3)


@pytest.mark.parametrize("pairing", ["sentence", "position"])
def test_only_the_gold_decides_what_is_out_of_scope(build, pairing):
    a, b, c = build.numbered(range(3))
    gold = [replace(a, out_of_scope=True), b, replace(c, out_of_scope=True)]
    result = score([a, replace(b, out_of_scope=True)], gold, pairing=pairing)
    assert counts(result) == (1, 1, 1)
    assert (result.sentences.out_of_scope, result.sentences.missing) == (2, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Çorba  güzel .", "only in spacing"),
        ("çorba güzel.", "only in letter case"),
        (unicodedata.normalize("NFD", "Çorba güzel."), "only in Unicode normalisation"),
        ("The soup is good.", "translation"),
    ],
)
@pytest.mark.parametrize("id_", ["a", None])
def test_texts_that_differ_are_an_error_with_a_cause(build, text, cause, id_):
    same = build.numbered([1], id_)
    with pytest.raises(InputError, match=f"(?s)texts differ.*Çorba güzel.*{cause}"):
        score([*same, Sentence(text, id=id_)], [*same, Sentence("Çorba güzel.", id=id_)])


def test_a_long_translation_is_refused_before_its_end():
    predicted = (Sentence("soup", id=str(n)) for n in range(100_000))
    gold = (Sentence("çorba", id=str(n)) for n in range(100_000))
    with pytest.raises(InputError, match="texts differ"):
        score(predicted, gold)
    assert next(gold, None) is not None


@pytest.mark.parametrize(
    ("shift", "cause"), [(1, "under another id"), (10, "share no sentence id")]
)
def test_renumbered_ids_are_an_error_with_a_way_out(build, shift, cause):
    gold = build.numbered(range(3))
    predicted = [replace(sentence, id=str(int(sentence.id) + shift)) for sentence in gold]
    with pytest.raises(InputError, match=f"{cause}.*--ignore-ids"):
        score(predicted, gold)
    assert score(predicted, gold, ignore_ids=True).f1 == 1


def test_unrelated_or_empty_sides_are_an_error(build):
    with pytest.raises(InputError, match="share no text either"):
        score(build.numbered([1]), build.numbered([2]))
    with pytest.raises(InputError, match="the prediction has no sentences"):
        score([], build.numbered([2]))


def test_position_pairs_the_flat_lists(build):
    soup, wine, fish = map(build.opinion, ("soup", "wine", "fish"))

    def by_position(*predicted):
        sides = predicted, ([soup, wine], [fish])
        sentences = [[build.sentence(*o, id=str(n)) for n, o in enumerate(side)] for side in sides]
        return score(*map(iter, sentences), pairing="position")

    assert counts(by_position([soup, wine], [fish, soup])) == (3, 4, 3)
    assert counts(by_position([wine, soup], [fish])) == (1, 3, 3)
    assert counts(by_position([soup], [wine, fish])) == (3, 3, 3)
    shifted = by_position([wine], [fish])
    assert counts(shifted) == (0, 2, 3)
    assert "shifts all that follow" in shifted.notes[0]


def test_position_is_for_strict_alone(build):
    with pytest.raises(InputError, match="for the strict metric"):
        score(build.numbered([1]), build.numbered([1]), "ate", pairing="position")


def test_gaps_hold_back_only_the_unpaired_sentences(build):
    class Watched(str):
        pass

    held = []

    def stream(skip):
        for n in range(6000):
            if n == 5999:
                held.append(sum(type(thing) is Watched for thing in gc.get_objects()))
            if n % 500 != skip:
                yield build.sentence(build.opinion("soup"), id=Watched(n))

    result = score(stream(100), stream(300), level="sentence")
    assert (result.sentences.missing, result.sentences.extra) == (12, 12)
    assert 24 <= max(held) < 40
