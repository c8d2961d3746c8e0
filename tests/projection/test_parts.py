from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlabsa import Span
from xlabsa.engines.subwords import Speller, load_vocabulary
from xlabsa.engines.word_encoder import obtain_encoder
from xlabsa.projection.collisions import flag_collisions
from xlabsa.projection.decisions import Belief, decide
from xlabsa.projection.ranker import ABSENT
from xlabsa.projection.stage import CASCADES
from xlabsa.projection.types import Placement
from xlabsa.text.words import split_words


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("tr", "Mizu'nun 7:30'da", ["Mizu'nun", "7:30'da"]),
        ("it", "l’audio,un po' 3,5", ["l’", "audio", ",", "un", "po", "'", "3,5"]),
        ("fr", "d'Anna's", ["d'", "Anna", "'s"]),
        ("en", "the chef's 'dish'", ["the", "chef", "'s", "'", "dish", "'"]),
        (None, "ok👩‍👩‍👧\u00a0cafe\u0301 很好", ["ok", "👩‍👩‍👧", "cafe\u0301", "很", "好"]),
    ],
)
def test_words_follow_the_language(language, text, words):
    assert [span.of(text) for span in split_words(text, language)] == words


@given(st.text(), st.sampled_from(["tr", "it", "en"]))
def test_words_are_in_order_and_hold_every_letter(text, language):
    spans = split_words(text, language)
    assert all(left.end <= right.start for left, right in pairwise(spans))
    letters = "".join(span.of(text) for span in spans)
    assert list(filter(str.isalpha, letters)) == list(filter(str.isalpha, text))


def vocabulary_of(spec):
    return load_vocabulary(obtain_encoder(spec.model, spec.layers).folder)


@pytest.mark.parametrize("spec", [cascade[0] for cascade in CASCADES.values()], ids=list(CASCADES))
def test_subwords_and_vectors_are_those_of_transformers(spec):
    import torch
    from transformers import AutoModel, AutoTokenizer

    from xlabsa.engines.encoder import Encoder

    words = ["Kahvaltılıklarından", "insoddisfacente", "невкусный", "4K", "smartwatch"]
    vocabulary = vocabulary_of(spec)
    pieces = [piece for word in words for piece in vocabulary.split(word)]
    ids = [vocabulary.opening, *pieces, vocabulary.closing]
    assert ids == AutoTokenizer.from_pretrained(spec.model)(" ".join(words)).input_ids

    model = AutoModel.from_pretrained(spec.model, num_hidden_layers=spec.layers)
    with torch.no_grad():
        theirs = model(torch.tensor([ids])).last_hidden_state[0]
    ours, _ = Encoder(obtain_encoder(spec.model, spec.layers).folder, "cpu").encode([ids, ids * 2])
    assert torch.cosine_similarity(torch.tensor(ours), theirs).min() > 0.97


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("ILIK DEĞİL", "ılık değil"), ("sarap", "şarap"), ("yemeginin", "yemeğinin"), ("su", "su")],
)
def test_turkish_is_encoded_in_its_usual_spelling(typed, meant):
    vocabulary = vocabulary_of(CASCADES["default"][0])
    assert Speller(vocabulary).ids(typed.split(), "tr") == list(
        map(vocabulary.split, meant.split())
    )


def belief(*chances):
    """Candidate N is the word from 10 N to 10 N + 5."""
    probabilities = np.full(ABSENT + 2, 1e-6)
    probabilities[: len(chances)] = chances
    starts = np.arange(ABSENT) * 10
    return Belief(starts, starts + 5, probabilities)


def test_the_less_sure_span_gives_way():
    first, second = decide([Span(0, 3), Span(5, 9)], [belief(0.6, 0.4), belief(0.95, 0.05)])
    assert (first.span, second.span) == (Span(10, 15), Span(0, 5))
    assert 0.8 < first.confidence < 0.95


def test_spans_that_overlap_in_the_source_do_not_compete():
    placements = decide([Span(0, 6), Span(5, 9)], [belief(0.6, 0.4), belief(0.95, 0.05)])
    assert [each.span for each in placements] == [Span(0, 5), Span(0, 5)]


@pytest.mark.parametrize(
    ("sources", "targets", "collides"),
    [
        ([(0, 3), (5, 9)], [(8, 12), (0, 4)], False),
        ([(0, 3), (5, 9)], [(0, 6), (4, 9)], True),
        ([(0, 9), (5, 9)], [(0, 9), (4, 9)], False),
        ([(0, 9), (5, 9)], [(4, 9), (4, 9)], True),
    ],
)
def test_collisions(sources, targets, collides):
    placements = [Placement(Span(*target), 0.9) for target in targets]
    flagged = flag_collisions([Span(*source) for source in sources], placements)
    assert ["collision" in each.flags for each in flagged] == [collides] * 2
