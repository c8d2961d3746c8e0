"""Every published data set reads, and writes back with the same content."""

import json

import pytest
from lxml import etree

from xlabsa.corpus import sentences_of
from xlabsa.formats import open_corpus, write_corpus

XML_FILES = [
    "semeval16-tr/train.xml",
    "semeval16-tr/test.xml",
    "semeval16-tr/train.subtask2.xml",
    "semeval16-en/ABSA16_Laptops_Train_SB1_v2.xml",
    "semeval16-en/ABSA16_Restaurants_Train_SB1_v2.xml",
    "semeval16-en/EN_REST_SB1_TEST.xml.A",
    "semeval16-en/EN_REST_SB1_TEST.xml.gold",
    "semeval16-en/rest_pred.xml",
    "semeval-other/2014_restaurants_test.xml",
    "semeval-other/2015_restaurants_test.xml",
    "semeval-other/2016_fr_test.xml",
    "semeval-other/2016_nl_test.xml",
    "semeval-other/mams_test.xml",
    "gold/reviews.it-en/source.xml",
    "gold/targets.en-ru/gold.xml",
]


def content(path):
    def of(element):
        text = element.text or ""
        text = text if element.tag == "text" else text.strip()
        return element.tag, dict(element.attrib), text, [of(child) for child in element]

    return of(etree.parse(path).getroot())


@pytest.mark.parametrize("name", XML_FILES)
def test_xml_writes_back_the_same(data, tmp_path, name):
    corpus = open_corpus(data / name)
    report = write_corpus(corpus, tmp_path / corpus.path.name)
    assert content(report.path) == content(data / name)
    assert report.losses == {}
    assert report.sentences == len(etree.parse(data / name).findall(".//sentence"))


@pytest.mark.parametrize("name", ["ate_absita_dev.ndjson", "ate_absita_training.ndjson"])
def test_ate_absita_writes_back_the_same(data, tmp_path, name):
    def records(path):
        return [list(json.loads(line).items()) for line in path.read_bytes().splitlines()]

    report = write_corpus(open_corpus(data / "ate-absita" / name), tmp_path / name)
    assert records(report.path) == records(data / "ate-absita" / name)
    assert report.losses == {}


def test_wrong_offsets_are_read_as_stated(data):
    sentences = list(sentences_of(open_corpus(data / "semeval16-tr/test.xml")))
    opinions = [opinion for sentence in sentences for opinion in sentence.opinions]
    assert sum(opinion.is_implicit for opinion in opinions) == 13
    assert [opinion.span.start for opinion in opinions if opinion.span].count(-1) == 1
    assert sum(sentence.out_of_scope for sentence in sentences) == 20
