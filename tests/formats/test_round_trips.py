"""Any corpus survives each format, up to what the format counts as lost."""

import csv
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from xlabsa.corpus import Opinion, Review, Sentence, Span, sentences_of
from xlabsa.formats import open_corpus, read_lines, write_corpus
from xlabsa.formats.losses import Loss
from xlabsa.formats.values import POLARITIES

PIECES = [
    *"çay İyi ILIK l'olio 😍 👨‍👩‍👧 é 寿司 NULL O $T$ #### ]]> &amp; <b> =1+1 '= - @ 3.5".split(),  # noqa: SIM905
    *" \"',;.&<\\\t\n\r\x85\u2028\u00a0\u200b\ufeff",
    "  ",
    "\r\n",
]
FORBIDDEN_IN_XML = ["\x00", "\x0b", "\x1b", "\uffff"]
NAMES = st.sampled_from(["1", "007", "a:0", "=id", 'q"<&,', "İ 1"])
LABELS = {
    "category": st.sampled_from([None, "FOOD#QUALITY", 'a & "b"']),
    "polarity": st.sampled_from([None, *POLARITIES]),
    "confidence": st.sampled_from([None, 0.25, 1.0]),
    "extra": st.sampled_from([None, None, {"hue": "a<b"}]),
}
IMPLICIT = st.builds(Opinion, **LABELS)
UNPLACED = st.builds(
    Opinion, unplaced=st.sampled_from(["lost", "skipped"]), source_target=NAMES, **LABELS
)


@st.composite
def sentences(draw, pieces):
    text = "".join(draw(st.lists(st.sampled_from(pieces), max_size=8)))
    opinions = draw(st.lists(IMPLICIT | UNPLACED, max_size=4))
    for index, opinion in enumerate(opinions):
        if text and draw(st.booleans()):
            start = draw(st.integers(0, len(text) - 1))
            opinions[index] = opinion.placed_at(
                Span(start, draw(st.integers(start + 1, len(text)))), text
            )
    extra = draw(st.sampled_from([None, {"note": "=x\n"}]))
    return Sentence(text, tuple(opinions), draw(st.none() | NAMES), draw(st.booleans()), extra)


def corpora(pieces):
    def reviews(**sizes):
        return st.builds(
            Review,
            st.lists(sentences(pieces), max_size=2, **sizes).map(tuple),
            opinions=st.lists(IMPLICIT | UNPLACED, max_size=1).map(tuple),
            id=NAMES,
            rating=st.sampled_from([None, 5, 3.5]),
            extra=st.sampled_from([None, {"hotel": "H"}]),
        )

    anchor = Review(
        (Sentence("Çay iyi.", (Opinion("Çay", Span(0, 3), None, "positive"),)),), id="r"
    )
    return st.lists(reviews(), max_size=3).map(lambda drawn: [*drawn, anchor])


XML_SAFE = corpora(PIECES)
ANY = corpora(PIECES + FORBIDDEN_IN_XML)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("trips")


def through(reviews, path, format=None):
    report = write_corpus(reviews, path, format=format)
    corpus = open_corpus(path)
    assert corpus.format == report.format
    return list(corpus), report.losses


def without(reviews, *opinion_fields):
    def opinions(holder):
        blank = dict.fromkeys(("layout", *opinion_fields))
        return tuple(replace(opinion, **blank) for opinion in holder.opinions)

    return [
        replace(
            review,
            sentences=tuple(
                replace(s, opinions=opinions(s), layout=None) for s in review.sentences
            ),
            opinions=opinions(review),
            layout=None,
        )
        for review in reviews
    ]


def opinions_of(reviews):
    return [opinion for sentence in sentences_of(reviews) for opinion in sentence.opinions]


def placings(reviews, keep=lambda opinion: True):
    return [
        (
            sentence.id,
            sentence.text,
            [
                (each.target, each.span, each.polarity, each.unplaced, each.source_target)
                for each in sentence.opinions
                if keep(each)
            ],
        )
        for sentence in sentences_of(reviews)
    ]


def spans_of(reviews):
    return [
        (sentence.text, opinion)
        for sentence in sentences_of(reviews)
        for opinion in sentence.opinions
        if opinion.span
    ]


@given(ANY)
def test_our_json_lines_lose_nothing(folder, reviews):
    assert through(reviews, folder / "out.jsonl") == (reviews, {})


@given(ANY, st.sampled_from(["out.csv", "out.tsv"]))
def test_tables_lose_nothing_and_hold_no_formula(folder, reviews, name):
    back, losses = through(reviews, folder / name)
    assert without(back) == reviews
    assert set(losses) <= {Loss.FORMULAS}
    with (folder / name).open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.reader(stream, delimiter="," if name == "out.csv" else "\t"))
    assert {len(row) for row in rows} == {len(rows[0])}
    assert not [cell for row in rows for cell in row if re.match(r"\s*[=+\-@]|[\t\r]", cell)]


@given(XML_SAFE)
def test_semeval_2016_loses_only_confidence(folder, reviews):
    back, losses = through(reviews, folder / "out.xml")
    assert without(back) == without(reviews, "confidence")
    assert losses == {}


@given(ANY, st.sampled_from(["semeval2016", "semeval2014"]))
def test_characters_that_xml_forbids_shift_no_offset(folder, reviews, format):
    back, losses = through(reviews, folder / "out.xml", format)
    texts = [sentence.text for sentence in sentences_of(reviews)]
    replaced = [re.sub("[\x00\x0b\x1b\uffff]", "\ufffd", text) for text in texts]
    assert [sentence.text for sentence in sentences_of(back)] == replaced
    assert (Loss.CHARACTERS in losses) == (replaced != texts)
    assert [each.span for _, each in spans_of(back)] == [each.span for _, each in spans_of(reviews)]
    assert all(opinion.is_anchored_in(text) for text, opinion in spans_of(back))


def has_target(opinion):
    return not opinion.is_implicit


@given(XML_SAFE)
def test_semeval_2014_keeps_every_term_and_category(folder, reviews):
    def categories(corpus):
        return [
            {(each.category, each.polarity) for each in sentence.opinions if each.category}
            for sentence in sentences_of(corpus)
        ]

    back, _ = through(reviews, folder / "out.xml", "semeval2014")
    assert placings(back, has_target) == placings(reviews, has_target)
    assert categories(back) == categories(reviews)
    again, losses = through(back, folder / "again.xml", "semeval2014")
    assert (again, losses) == (back, {})


@given(ANY, st.sampled_from([("out.ndjson", None), ("out.jsonl", "doccano")]))
def test_json_records_lose_only_what_they_count(folder, reviews, target):
    reviews = without(reviews, *(["category"] if target[1] else []))
    back, losses = through(reviews, folder / target[0], target[1])
    assert placings(back) == placings(reviews, has_target)
    assert len(opinions_of(reviews)) - len(opinions_of(back)) == losses.get(Loss.IMPLICIT, 0)
    assert [review.rating for review in back] == [r.rating for r in reviews for _ in r.sentences]
    assert [s.extra for s in sentences_of(back)] == [s.extra for s in sentences_of(reviews)]
    dropped = [
        sum(bool(o.category) for o in opinions_of(c) if has_target(o)) for c in (reviews, back)
    ]
    assert dropped[0] - dropped[1] == losses.get(Loss.CATEGORIES, 0)


@given(ANY)
def test_label_studio_keeps_every_opinion_of_a_sentence(folder, reviews):
    back, _ = through(reviews, folder / "out.json")
    expected = list(sentences_of(without(reviews, "extra")))
    assert list(sentences_of(without(back, "extra"))) == expected


def visible(text):
    return re.sub("[\\s\x00\x1b\u200b\u200d\ufeff]", "", text)


@given(ANY)
def test_conll_keeps_the_words_and_counts_each_opinion_it_drops(folder, reviews):
    back, losses = through(reviews, folder / "out.conll")
    texts = [visible(sentence.text) for sentence in sentences_of(reviews)]
    assert [visible(sentence.text) for sentence in sentences_of(back)] == list(filter(None, texts))
    stated = {
        (visible(t[: o.span.start]), visible(o.target), o.polarity) for t, o in spans_of(reviews)
    }
    for text, opinion in spans_of(back):
        assert opinion.is_anchored_in(text)
        place = visible(text[: opinion.span.start]), visible(opinion.target)
        assert (*place, opinion.polarity) in stated
    kinds = (Loss.IMPLICIT, Loss.UNPLACED, Loss.OVERLAPPING, Loss.WORDLESS)
    dropped = sum(losses.get(kind, 0) for kind in kinds)
    assert len(opinions_of(back)) + dropped == len(opinions_of(reviews))


@given(ANY)
def test_setfit_ordinals_find_each_span(folder, reviews):
    write_corpus(reviews, folder / "rows.jsonl", format="setfit")
    found = []
    for row in map(json.loads, (folder / "rows.jsonl").read_bytes().split(b"\n")[:-1]):
        matches = list(re.finditer(f"(?={re.escape(row['span'])})", row["text"]))
        found.append((row["text"], matches[row["ordinal"]].start(), row["span"], row["label"]))
    assert found == [
        (t, o.span.start, o.target, o.polarity) for t, o in spans_of(reviews) if o.polarity
    ]


@given(ANY)
def test_pyabsa_files_have_an_example_for_each_aspect(folder, reviews):
    usable = [(text, o) for text, o in spans_of(reviews) if o.polarity and visible(o.target)]
    expected = [(visible(text), visible(o.target), o.polarity.title()) for text, o in usable]

    write_corpus(reviews, folder / "out.atepc")
    examples = []
    for block in (folder / "out.atepc").read_bytes().decode().split("\n\n")[:-1]:
        words, _, labels = zip(*(line.split(" ") for line in block.splitlines()), strict=True)
        (label,) = set(labels) - {"-100"}
        aspect = [word for word, its in zip(words, labels, strict=True) if its == label]
        examples.append((visible("".join(words)), visible("".join(aspect)), label))
    assert examples == expected

    losses = write_corpus(reviews, folder / "out.apc").losses
    lines = (folder / "out.apc").read_bytes().decode().splitlines()
    assert all(line.strip() for line in lines)
    assert len(lines) == 3 * (len(expected) - losses.get(Loss.PLACEHOLDER, 0))
    for context, aspect, label in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        assert (visible(context.replace("$T$", aspect)), visible(aspect), label) in expected


@given(ANY)
def test_plain_text_has_exactly_a_line_a_sentence(folder, reviews):
    reviews = reviews[::-1]
    write_corpus(reviews, folder / "out.txt")
    texts = [re.sub("[\n\r\x0b\x85\u2028]", " ", s.text) for s in sentences_of(reviews)]
    assert list(read_lines(folder / "out.txt")) == texts
    assert (folder / "out.txt").read_bytes().decode().splitlines() == texts
