"""The formats of neighbouring tools, held against examples of what each tool reads or writes."""

import json
from pathlib import Path

import pytest
from lxml import etree

from xlabsa.corpus import Opinion, Review, Sentence, Span
from xlabsa.formats import open_corpus, write_corpus

WINE = Opinion("wine list", Span(4, 13), "DRINKS", "positive")
LIST = Opinion("list", Span(9, 13), None, "negative")
TEXT = "The wine list is great."


@pytest.fixture
def written(tmp_path):
    def write(format, *opinions, text=TEXT):
        report = write_corpus(
            [Review((Sentence(text, opinions),))], tmp_path / "out", format=format
        )
        return report.path.read_text(encoding="utf-8"), report

    return write


def test_apc(written):
    assert written("pyabsa-apc", WINE)[0] == "The $T$ is great.\nwine list\nPositive\n"


def test_atepc_repeats_the_sentence_for_each_aspect(written):
    great = Opinion("great", Span(17, 22), None, "neutral")
    first, second, end = written("pyabsa-atepc", WINE, great)[0].split("\n\n")
    assert first == (
        "The O -100\nwine B-ASP Positive\nlist I-ASP Positive\n"
        "is O -100\ngreat B-ASP -100\n. O -100"
    )
    assert "wine B-ASP -100\nlist I-ASP -100\nis O -100\ngreat B-ASP Neutral" in second
    assert end == ""


def test_conll_cuts_a_word_at_a_span_and_counts_overlaps(written):
    pizza = Opinion("Pizza", Span(0, 5))
    assert written("conll", pizza, text="Pizzası iyi")[0] == "Pizza B-TARGET\nsı O\niyi O\n\n"
    text, report = written("conll", LIST, WINE, Opinion(category="FOOD"))
    assert text == "The O\nwine B-positive\nlist I-positive\nis O\ngreat O\n. O\n\n"
    assert report.losses == {
        "implicit opinions": 1,
        "opinions that overlap another": 1,
        "categories": 1,
        "original spacing of sentences": 1,
    }


def test_conll_tag_schemes(read):
    tags = ["B-POS", "E-POS", "S-POS", "I-PER", "I-PER", "B-PER", "O", "B"]
    lines = "".join(f"{token} {tag}\n" for token, tag in zip("abcdefgh", tags, strict=True))
    assert read("in.conll", f"-DOCSTART- O\n\n{lines}")[0][1] == [
        ("a b", (0, 3), None, "positive"),
        ("c", (4, 5), None, "positive"),
        ("d e", (6, 9), "PER", None),
        ("f", (10, 11), "PER", None),
        ("h", (14, 15), None, None),
    ]


def test_doccano_counts_utf16_units(written, read):
    text = "😍🍕 La pizza è ottima."
    record, _ = written("doccano", Opinion("pizza", Span(6, 11), None, "positive"), text=text)
    assert json.loads(record) == {"text": text, "label": [[8, 13, "positive"]]}
    entity = {"id": 1, "start_offset": 8, "end_offset": 13, "label": "POS"}
    export = json.dumps({"id": 4, "text": text, "entities": [entity], "Comments": []})
    assert read("all.jsonl", export) == [(text, [("pizza", (6, 11), None, "positive")])]


@pytest.mark.parametrize(("shift", "notes"), [(0, 1), (1, 0)], ids=["characters", "units"])
def test_a_doccano_file_shows_how_it_counts(saved, shift, notes):
    """The first span tells nothing, as it cuts a word by either counting."""
    spans = [("😍 Pizzası iyi", 2, 7), ("😍 La pizza", 5, 10)]
    records = ({"text": text, "label": [[a + shift, b + shift, "pos"]]} for text, a, b in spans)
    corpus = open_corpus(saved("in.jsonl", "\n".join(map(json.dumps, records))))
    assert [review.sentences[0].opinions[0].target for review in corpus] == ["Pizza", "pizza"]
    assert len(corpus.notes) == notes


@pytest.mark.parametrize(
    ("label", "category", "polarity"),
    [
        ("FOOD#QUALITY-positive", "FOOD#QUALITY", "positive"),
        ("FOOD#STYLE_OPTIONS_NEG", "FOOD#STYLE_OPTIONS", "negative"),
        ("ASP-POS", None, "positive"),
        ("FOOD#STYLE_OPTIONS", "FOOD#STYLE_OPTIONS", None),
    ],
)
def test_one_label_may_join_a_category_and_a_polarity(read, label, category, polarity):
    files = {
        "in.conll": f"soup B-{label}\n",
        "in.jsonl": json.dumps({"text": "soup", "label": [[0, 4, label]]}),
        "in.json": annotated(region(0, 4, label), text="soup"),
    }
    for name, content in files.items():
        assert read(name, content) == [("soup", [("soup", (0, 4), category, polarity)])]


def test_conll_comments_and_tokens_that_hold_a_space(read):
    lines = "# text = New York has vitamin B\nNew York\tNNP\tB-POS\n#\tSYM\tO\n"
    assert read("in.conll", lines) == [("New York #", [("New York", (0, 8), None, "positive")])]


def test_label_studio_tasks_fit_their_config(written):
    unsure = Opinion("list", Span(9, 13), 'A&"B"', None, confidence=0.4)
    text, report = written("label-studio", WINE, unsure)
    (prediction,) = json.loads(text)[0]["predictions"]
    assert prediction["score"] == 0.4
    config = etree.parse(report.companions[0])
    for result in prediction["result"]:
        (control,) = config.xpath("//*[@name=$n][@toName='text']", n=result["from_name"])
        assert control.tag.lower() == result["type"]
        assert result["value"][result["type"]][0] in control.xpath("*/@value")
    assert len(prediction["result"]) == 4


def region(start, end, label):
    return {"id": "a", "type": "labels", "value": {"start": start, "end": end, "labels": [label]}}


def annotated(*results, text=TEXT):
    return json.dumps([{"data": {"text": text}, "annotations": [{"result": results}]}])


def test_label_studio_controls_of_any_name_and_taxonomies(read):
    taxonomy = {"id": "a", "value": {"start": 4, "end": 13, "taxonomy": [["DRINKS", "STYLE"]]}}
    export = annotated(region(4, 13, "positive") | {"from_name": "category"}, taxonomy)
    assert read("in.json", export)[0][1] == [("wine list", (4, 13), "DRINKS#STYLE", "positive")]


def test_json_min_says_that_it_holds_no_categories_of_spans(saved):
    task = {"text": TEXT, "annotation_id": 2, "label": [region(9, 13, "negative")["value"]]}
    corpus = open_corpus(saved("in.json", json.dumps([task | {"category": "DRINKS"}])))
    assert [review.sentences[0].extra for review in corpus] == [{"category": "DRINKS"}]
    assert "export JSON" in corpus.notes[0]


@pytest.mark.parametrize("key", ["annotations", "completions"])
def test_label_studio_exports_give_the_annotation(read, key):
    task = {
        "id": 1,
        "data": {"review": TEXT},
        "predictions": [{"result": [region(0, 3, "neutral")]}],
        key: [{"result": [region(4, 13, "Positive")]}, {"result": [], "was_cancelled": True}],
    }
    assert read("in.json", json.dumps([task])) == [
        (TEXT, [("wine list", (4, 13), None, "positive")])
    ]
    task[key] = [{"result": []}]
    assert read("in.json", json.dumps([task])) == [(TEXT, [])]


def test_label_studio_json_min(read):
    task = {"text": TEXT, "annotation_id": 2, "label": [region(9, 13, "negative")["value"]]}
    assert read("in.json", json.dumps([task])) == [(TEXT, [("list", (9, 13), None, "negative")])]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "a wine list####[['wine list', 'drinks', 'positive', 'a']]",
            ("wine list", (2, 11), "drinks"),
        ),
        ("a wine list####[([1, 2], [0], 'POS')]", ("wine list", (2, 11), None)),
        ("Nice.####[['NULL', 'food', 'positive']]", (None, None, "food")),
        ("service and ice####[('ice', 'positive')]", ("ice", (12, 15), None)),
        ("service and Ice####[('ice', 'positive')]", ("Ice", (12, 15), None)),
        ("Pizzası iyi####[['Pizza', 'food', 'positive']]", ("Pizza", (0, 5), "food")),
        ("İYİ İSKENDER####[['iskender', 'food', 'positive']]", ("İSKENDER", (4, 12), "food")),
        (
            "Mizu'nun eti####[['Mizu'nun eti', 'food', 'positive']]",
            ("Mizu'nun eti", (0, 12), "food"),
        ),
        ("C##### ok####[[\"C#\", 'x', 'positive']]", ("C#", (0, 2), "x")),
    ],
)
def test_tuple_terms_are_located(read, line, expected):
    assert read("in.txt", line)[0][1] == [(*expected, "positive")]


def test_repeated_and_absent_terms_get_no_offsets_and_are_counted(saved):
    lines = "çay ve çay####[['çay', 'a', 'positive']]\n\nsu####[['ayran', 'a', 'negative']]\n"
    corpus = open_corpus(saved("in.txt", lines))
    opinions = [review.sentences[0].opinions[0] for review in corpus]
    assert [(each.target, each.span) for each in opinions] == [("çay", None), ("ayran", None)]
    assert corpus.notes == (
        "Terms left without offsets, as the text repeats them: 1 (line 1)",
        "Terms left without offsets, as the text lacks them: 1 (line 3)",
    )


def test_instruct_absa_tables(read):
    table = (
        f"raw_text,aspectTerms\n{TEXT},\"[{{'term':'list','polarity':'negative'}}]\"\n"
        "Hi,\"[{'term':'noaspectterm','polarity':'none'}]\"\n"
    )
    assert read("in.csv", table) == [(TEXT, [("list", (9, 13), None, "negative")]), ("Hi", [])]


def test_version_1_of_our_json_lines_still_opens():
    first, second = open_corpus(Path(__file__).parent / "stored" / "version-1.jsonl")
    assert (first.id, first.rating, first.extra) == ("r1", 4, {"town": "İzmir"})
    assert first.opinions == (Opinion(category="PLACE", polarity="neutral"),)
    tea, lost, implicit = first.sentences[0].opinions
    assert tea == Opinion("Tea", Span(0, 3), "DRINKS", "positive", confidence=0.9)
    assert (lost.unplaced, lost.source_target, implicit.is_implicit) == ("lost", "simit", True)
    assert second.sentences[0].out_of_scope
