"""What a labelled review teaches, and what it must not."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from tests.extraction import toy
from xlabsa import InputError, Opinion, Review, Sentence, Span
from xlabsa.extraction.decoding import Decoder, Reading, find_terms
from xlabsa.extraction.examples import UNKNOWN, hold_out, make_examples
from xlabsa.extraction.labels import BEGIN, INSIDE, OUTSIDE, Labels
from xlabsa.extraction.passages import PassageReader, split_term_words

SOUP = toy.sentence("soup", "great")


@pytest.fixture(scope="module")
def reader(stored_model):
    return PassageReader(Tokenizer.from_file(str(stored_model / "tokenizer.json")), 16)


def examples(reader, *sentences, also=()):
    reviews = [Review((sentence,)) for sentence in sentences]
    labels = Labels.of(reviews + [Review((sentence,)) for sentence in also])
    return [example for _, example in make_examples(reviews, labels, reader)], labels


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("L'antipasto era ottimo,il vino no.", "L ' antipasto era ottimo , il vino no ."),
        ("Mizu’nun iPhone qualitàIdeale", "Mizu ’ nun iPhone qualità Ideale"),
    ],
)
def test_a_term_can_start_after_an_apostrophe_or_a_glued_title(text, words):
    assert [word.of(text) for word in split_term_words(text)] == words.split()


@given(st.lists(st.sampled_from(["soup", "the", "waiter", "great", "xyz"]), max_size=90))
def test_every_word_of_a_long_text_reads_its_own_tokens(reader, words):
    (passage,) = reader.read([" ".join(words)])
    assert all(len(window) <= 16 for window in passage.windows)
    tokens = [reader.tokenizer.id_to_token(id) for window in passage.windows for id in window]
    assert [tokens[row] for row in passage.first] == ["x" if w == "xyz" else w for w in words]
    assert [tokens[row] for row in passage.last] == ["##z" if w == "xyz" else w for w in words]


@given(st.text(st.characters(exclude_categories=())) | st.just("[SEP] [PAD] \ud83d soup"))
def test_any_text_gives_each_word_a_token(reader, text):
    (passage,) = reader.read([text])
    ids = np.array([id for window in passage.windows for id in window], int)
    assert len(passage.first) == len(passage.last) == len(passage.words)
    markers = [reader.tokenizer.token_to_id(token) for token in ("[CLS]", "[SEP]", "[PAD]")]
    assert not np.isin(ids[np.r_[passage.first, passage.last]], markers).any()


def test_opinions_that_share_a_term_share_its_pool(reader):
    (example, _), labels = examples(reader, toy.sentence("buffet", "poor"), SOUP)
    assert example.tags.tolist() == [OUTSIDE, BEGIN, OUTSIDE, OUTSIDE]
    (pool,) = example.pools
    assert (labels.categories, pool.present.tolist()) == (("FOOD", "SERVICE"), [1, 1])
    assert {labels.polarities[index] for index in pool.polarities} == {"negative"}


def test_a_span_inside_a_word_takes_the_word_and_the_longer_of_two_is_tagged(reader):
    opinions = (Opinion("cak", Span(9, 12)), Opinion("fish cake", Span(4, 13)))
    (example,), _ = examples(reader, Sentence("the fish cake is poor", opinions))
    assert example.tags.tolist() == [OUTSIDE, BEGIN, INSIDE, OUTSIDE, OUTSIDE]
    assert [pool.words for pool in example.pools] == [range(2, 3), range(1, 3)]


@pytest.mark.parametrize(
    "missing",
    [
        Opinion("garson", Span(0, 6), "SERVICE", "negative").left_unplaced("lost"),
        Opinion("cameriere", Span(0, 9), "SERVICE", "negative"),
    ],
)
def test_a_term_with_no_place_teaches_neither_no_term_nor_an_implicit_opinion(reader, missing):
    sentence = Sentence(SOUP.text, (*SOUP.opinions, missing))
    others = toy.sentence(None, "poor"), toy.sentence("waiter", "poor")
    (example, *_), labels = examples(reader, sentence, *others)
    assert example.tags.tolist() == [UNKNOWN, BEGIN, UNKNOWN, UNKNOWN]
    implicit = dict(zip(labels.categories, example.pools[-1].present, strict=True))
    assert implicit == {"ALL": 0, "FOOD": 0, "SERVICE": UNKNOWN}


def test_a_file_teaches_only_the_kinds_of_label_that_it_has(reader):
    (no_terms,), _ = examples(reader, toy.sentence(None, "poor"), also=[SOUP])
    assert set(no_terms.tags) == {UNKNOWN}
    bare = Sentence(SOUP.text, (Opinion("soup", Span(4, 8), polarity="positive"),))
    (no_categories,), labels = examples(reader, bare, also=[SOUP, toy.sentence(None, "poor")])
    (pool,) = no_categories.pools
    assert set(pool.present) == {UNKNOWN}
    assert pool.polarities.tolist() == [UNKNOWN, UNKNOWN, labels.polarities.index("positive")]


def test_a_review_and_its_translation_are_held_out_together(reader):
    reviews = [Review((SOUP, SOUP), id=str(number)) for number in range(30)] * 2
    keyed = list(make_examples(reviews, Labels.of(reviews), reader))
    key_of = {id(example): key for key, example in keyed}

    def keys(seed):
        return [{key_of[id(one)] for one in side} for side in hold_out(keyed, 0.2, seed)]

    training, validation = keys(0)
    assert (len(training), len(validation), training & validation) == (24, 6, set())
    assert keys(0) != keys(1)


def test_a_review_too_long_to_train_on_is_refused_by_name(reader):
    with pytest.raises(InputError, match=r"'long'.*at most 12,000"):
        examples(reader, Sentence(SOUP.text + " soup" * 12_000, SOUP.opinions, "long"))


@given(st.lists(st.lists(st.floats(-9, 9), min_size=3, max_size=3), min_size=1, max_size=12))
def test_terms_never_overlap_and_always_reach_the_threshold(scores):
    end = 0
    for start, stop, probability in find_terms(np.array(scores, np.float32), 0.15):
        assert end <= start < stop <= len(scores)
        assert 0.15 <= probability <= 1
        end = stop


def test_an_emoji_is_never_part_of_a_term(reader):
    text = "soup 🤮 ❤️"
    labels = Labels(("term",))
    scores = np.eye(labels.width, dtype=np.float32)[[BEGIN, INSIDE, BEGIN]] * 9
    reading = Reading(reader.read([text])[0], scores)
    (sentence,) = Decoder(labels).label(Review((Sentence(text),)), [reading]).sentences
    assert [opinion.target for opinion in sentence.opinions] == ["soup"]


def test_neighbouring_terms_stay_apart():
    scores = np.eye(3, dtype=np.float32)[[BEGIN, INSIDE, BEGIN, OUTSIDE, INSIDE, BEGIN]] * 9
    assert [term[:2] for term in find_terms(scores, 0.3)] == [(0, 2), (2, 3), (5, 6)]
