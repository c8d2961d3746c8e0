"""What an XML file had beyond the corpus types is kept, but never against a changed field."""

import pytest
from lxml import etree
from msgspec.structs import replace

from xlabsa.corpus import Opinion, Span, sentences_of
from xlabsa.formats import open_corpus, write_corpus
from xlabsa.formats.semeval import reader

ODD_2016 = """<?xml version="1.0"?>
<!-- licence -->
<Reviews xmlns:x="urn:x" version="2" x:lang="tr">
  <about><title>Lokantalar</title></about>
  <Review rid="1" stars="4" rating="4.50" x:site="a&amp;b">
    <author name="K"/>
    <sentences n="2">
      <sentence id="1:0" xml:lang="tr" OutOfScope="FALSE">
        <before/>
        <text tone="dry">Çay &lt;3 ve simit</text>
        <Opinions by="me">
          <Opinion target="Çay" category="D" polarity="positive" from="0" to="3" hue="a&#10;b"/>
          <!-- unsure -->
          <Opinion target="NULL" category="F" polarity="conflict" from="4" to="6">why <b>so</b></Opinion>
          <Opinion target="" category="F" polarity="neutral" from="0" to="0"/>
          <Opinion target="NULL" category="F"/>
          <Opinion target="simit"/>
        </Opinions>
        <after a="1">kept</after>
      </sentence>
      <gap/>
      <sentence><text/><Opinions/></sentence>
    </sentences>
    <Opinions><Opinion category="R" polarity="positive"/></Opinions>
  </Review>
  <Review rating="5"><sentences/></Review>
  <group name="b"><Review rid="2"><sentences><sentence id="2:0"><text> </text></sentence></sentences></Review></group>
  <sentences><sentence id="3"><text>Bir</text></sentence><end/></sentences>
  <sentences><sentence id="4"><text>İki</text></sentence></sentences>
  <footer/>
</Reviews>
<!-- fin -->
"""  # noqa: E501
ODD_2014 = """<sentences domain="food">
  <sentence id="1" split="dev">
    <text>Pane e vino</text>
    <aspectCategories><aspectCategory category="food" polarity="positive" w="2"/></aspectCategories>
    <aspectTerms>
      <aspectTerm term="Pane" polarity="positive" from="0" to="4" category="bread"/>
      <aspectTerm term="NULL" polarity="neutral" from="0" to="0"/>
      <aspectTerm term="vino" from="7" to="11"/>
    </aspectTerms>
  </sentence>
  <!-- more -->
  <sentence id="2"><text>No</text><aspectTerms/></sentence>
</sentences>"""


def content(path):
    def of(node):
        text = node.text or ""
        text = text if node.tag == "text" else text.strip()
        return node.tag, dict(node.attrib), text, [of(child) for child in node]

    return [of(node) for node in etree.parse(path).xpath("/node()")]


def changed(corpus, path, change):
    reviews = [replace(r, sentences=tuple(filter(None, map(change, r.sentences)))) for r in corpus]
    write_corpus(reviews, path, like=corpus)
    return etree.parse(path)


@pytest.mark.parametrize("chunk_bytes", [1, 50, 1 << 15])
@pytest.mark.parametrize("document", [ODD_2016, ODD_2014], ids=["2016", "2014"])
def test_unknown_markup_is_kept(saved, tmp_path, monkeypatch, document, chunk_bytes):
    monkeypatch.setattr(reader, "_CHUNK_BYTES", chunk_bytes)
    corpus = open_corpus(saved("in.xml", document))
    assert write_corpus(corpus, tmp_path / "out.xml").losses == {}
    assert content(tmp_path / "out.xml") == content(corpus.path)


@pytest.mark.parametrize(
    "document",
    [
        "<sentences><sentence><text>a</text><Opinions><Opinion category='c'/></Opinions></sentence>"
        "</sentences>",
        f"<Reviews><Review rid='1'>{ODD_2014}</Review></Reviews>",
        "<Reviews><sentence id='1'><text>a</text></sentence></Reviews>",
    ],
    ids=["opinions-under-sentences", "terms-under-reviews", "no-lists"],
)
def test_a_structure_between_the_schemas_is_kept(saved, tmp_path, document):
    corpus = open_corpus(saved("in.xml", document))
    assert write_corpus(corpus, tmp_path / "out.xml").losses == {}
    assert content(tmp_path / "out.xml") == content(corpus.path)


def test_2014_to_2016_wraps_each_sentence_in_a_review(saved, tmp_path):
    write_corpus(open_corpus(saved("in.xml", ODD_2014)), tmp_path / "out.xml", format="semeval2016")
    tree = etree.parse(tmp_path / "out.xml")
    assert tree.xpath("/Reviews/Review/@rid") == ["1", "2"]
    targets = tree.xpath("/Reviews/Review/sentences/sentence/Opinions/Opinion/@target")
    assert targets == ["NULL", "Pane", "NULL", "vino"]
    assert not tree.xpath("//aspectTerms | //aspectCategories")


@pytest.mark.parametrize("document", [ODD_2016, ODD_2014], ids=["2016", "2014"])
def test_unknown_markup_survives_our_json_lines(saved, tmp_path, document):
    corpus = open_corpus(saved("in.xml", document))
    write_corpus(corpus, tmp_path / "mid.jsonl")
    write_corpus(open_corpus(tmp_path / "mid.jsonl"), tmp_path / "out.xml", format=corpus.format)
    assert content(tmp_path / "out.xml") == content(corpus.path)


def test_other_formats_count_the_markup_that_they_lose(saved, tmp_path):
    report = write_corpus(open_corpus(saved("in.xml", ODD_2016)), tmp_path / "out.csv")
    assert report.losses == {
        "unknown XML elements and comments": 14,
        "the attributes of the XML root": 1,
    }


def test_a_new_text_gets_no_stale_offsets(saved, tmp_path):
    def translate(sentence):
        opinions = [o if o.is_implicit else o.left_unplaced("skipped") for o in sentence.opinions]
        return replace(sentence, text="Tea and a bagel", opinions=tuple(opinions))

    tree = changed(open_corpus(saved("in.xml", ODD_2016)), tmp_path / "out.xml", translate)
    assert set(tree.xpath("//@from | //@to")) == {"0"}
    assert set(tree.xpath("//@target")) == {"NULL", ""}
    assert tree.xpath("//Opinion[@projection='skipped']/@source_target") == ["Çay", "simit"]
    assert tree.xpath("//Opinion/@hue") == ["a\nb"]


@pytest.mark.parametrize("document", [ODD_2016, ODD_2014], ids=["2016", "2014"])
def test_new_opinions_replace_the_old(saved, tmp_path, document):
    def predict(sentence):
        return replace(sentence, text="Tea", opinions=(Opinion("Tea", Span(0, 3)),))

    changed(open_corpus(saved("in.xml", document)), tmp_path / "out.xml", predict)
    found = {sentence.opinions for sentence in sentences_of(open_corpus(tmp_path / "out.xml"))}
    assert found == {(Opinion("Tea", Span(0, 3)),)}


def test_a_review_may_be_left_empty(saved, tmp_path):
    tree = changed(open_corpus(saved("in.xml", ODD_2016)), tmp_path / "out.xml", lambda _: None)
    assert tree.xpath("//Review/@rid") == ["1", "2"]
    assert tree.xpath("//sentence") == []


@pytest.mark.parametrize(
    ("format", "mark"),
    [
        ("semeval2016", 'target="NULL" polarity="negative" from="0" to="0" projection="lost"'),
        ("semeval2014", "<unprojected>"),
        ("ate-absita", '"unprojected":[{"index":0,"projection":"lost","source_target":"Pane"'),
    ],
)
def test_a_lost_opinion_is_marked_until_it_is_placed(saved, tmp_path, format, mark):
    record = (
        '{"sentence":"Pane","aspects":["Pane"],"aspects_position":[[0,4]],"polarities":[[0,1]]}'
    )
    (review,) = open_corpus(saved("in.ndjson", record))

    def rewritten(review, change):
        sentence = review.sentences[0]
        sentence = replace(sentence, text="Bread", opinions=(change(sentence.opinions[0]),))
        write_corpus([replace(review, sentences=(sentence,))], tmp_path / "out", format=format)
        return next(iter(open_corpus(tmp_path / "out"))), (tmp_path / "out").read_text()

    lost, text = rewritten(review, lambda opinion: opinion.left_unplaced("lost"))
    assert mark in text
    assert lost.sentences[0].opinions == (
        Opinion(polarity="negative", unplaced="lost", source_target="Pane"),
    )
    placed, text = rewritten(lost, lambda opinion: opinion.placed_at(Span(0, 5), "Bread"))
    assert placed.sentences[0].opinions == (Opinion("Bread", Span(0, 5), None, "negative"),)
    assert "project" not in text
    assert "Pane" not in text


def test_2016_to_2014_states_each_category_once(saved, tmp_path):
    opinion = '<Opinion target="{}" category="FOOD" polarity="positive" from="{}" to="{}"/>'
    opinions = opinion.format("Pane", 0, 4) + opinion.format("vino", 7, 11)
    sentence = f"<sentence><text>Pane e vino</text><Opinions>{opinions}</Opinions></sentence>"
    corpus = open_corpus(saved("in.xml", f"<Reviews><sentences>{sentence}</sentences></Reviews>"))
    report = write_corpus(corpus, tmp_path / "out.xml", format="semeval2014")
    tree = etree.parse(report.path)
    assert tree.xpath("/sentences/sentence/aspectTerms/aspectTerm/@term") == ["Pane", "vino"]
    assert tree.xpath("//@category") == ["FOOD"]
    assert report.losses == {"links between a term and its category": 2}
