"""A file as people save it gives the clean file's result."""

import json

import pytest

from xlabsa import InputError
from xlabsa.formats import open_corpus, read_lines, write_corpus
from xlabsa.formats.table import rows

TEXT = "Çay ılık, şiş iyi."
EXPECTED = [(TEXT, [("Çay", (0, 3), None, "negative"), ("şiş", (10, 13), None, "positive")])]
XML = f"""<?xml version="1.0" encoding="UTF-8"?>
<Reviews><Review rid="1"><sentences><sentence id="1">
<text>{TEXT}</text>
<Opinions>
<Opinion target="Çay" polarity="negative" from="0" to="3"/>
<Opinion target="şiş" polarity="positive" from="10" to="13"/>
</Opinions></sentence></sentences></Review></Reviews>
"""
RECORD = {
    "sentence": TEXT,
    "id_sentence": "1",
    "score": 4,
    "polarities": [[0, 1], [1, 0]],
    "aspects_position": [[0, 3], [10, 13]],
    "aspects": ["Çay", "şiş"],
}
CSV = (
    f'id,text,target,from,to,polarity\n1,"{TEXT}",Çay,0,3,negative\n1,"{TEXT}",şiş,10,13,positive\n'
)
SPANS = [(0, 3, "negative"), (10, 13, "positive")]
RESULTS = [{"value": {"start": a, "end": b, "labels": [label]}} for a, b, label in SPANS]
OPINIONS = [{"start": a, "end": b, "polarity": label} for a, b, label in SPANS]


def line(record):
    return json.dumps(record, ensure_ascii=False) + "\n"


CLEAN = {
    "in.xml": XML,
    "in.ndjson": line(RECORD),
    "in.jsonl": line({"text": TEXT, "opinions": OPINIONS}),
    "doccano.jsonl": line({"text": TEXT, "label": SPANS}),
    "in.json": line([{"data": {"text": TEXT}, "annotations": [{"result": RESULTS}]}]),
    "in.csv": CSV,
    "in.conll": "Çay B-negative\nılık, O\nşiş B-positive\niyi. O\n",
    "in.txt": f"{TEXT}####[['Çay', 'negative'], ['şiş', 'positive']]\n",
}
SAVED_AS = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank-lines": lambda text: f"\n \n{text}\n\n \n".encode(),
    "no-last-newline": lambda text: text.rstrip().encode(),
    "capitals": lambda text: text.replace("posi", "Posi").replace("negative", "NEGATİVE").encode(),
    "utf-16": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    "utf-16-resaved": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("how", SAVED_AS)
@pytest.mark.parametrize("name", CLEAN)
def test_every_reader_takes_a_file_as_it_is_saved(read, name, how):
    assert read(name, SAVED_AS[how](CLEAN[name])) == EXPECTED


@pytest.mark.parametrize("name", CLEAN)
def test_content_tells_the_format_without_an_extension(read, name):
    assert read("data.gold", CLEAN[name]) == EXPECTED


@pytest.mark.parametrize("name", CLEAN)
def test_another_encoding_is_refused_until_it_is_named(read, name):
    content = CLEAN[name].encode("cp1254")
    with pytest.raises(InputError, match=rf"{name}, line \d: .*--encoding"):
        read(name, content)
    assert read(name, content, encoding="cp1254") == EXPECTED


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.xml", XML.replace("UTF-8", "ISO-8859-9").encode("iso-8859-9")),
        ("in.xml", XML.replace("UTF-8", "UTF-16").encode("utf-16-le")),
        ("in.xml", XML.replace("UTF-8", "utf-16")),
        ("in.xml", XML.replace("Opinion", "opinion").replace("target=", "Target=")),
        ("in.xml", XML.replace("<Reviews>", '<Reviews xmlns="urn:absa">')),
        ("in.xml", XML.replace('"13"', '" 13.0"').replace(TEXT, f"<![CDATA[{TEXT}]]>")),
        ("in.xml", XML.replace("<Opinions>", "").replace("</Opinions>", "")),
        ("in.ndjson", json.dumps([RECORD], indent=2)),
        ("in.ndjson", json.dumps(RECORD, indent=2)),
        ("in.jsonl", line({key.title(): value for key, value in RECORD.items()})),
        ("in.ndjson", line(RECORD | {"aspects_position": [["0", "3"], [10.0, 13.0]]})),
        ("in.ndjson", line(RECORD | {"polarities": [["0", "1"], "Positive"], "score": "4"})),
        ("in.ndjson", line(RECORD | {"score": float("nan")})),
        ("in.jsonl", CLEAN["in.jsonl"].replace("13", '"13"')),
        ("in.csv", "Yorumlar;;\n\n" + CSV.replace(",", ";").replace("ılık;", "ılık,")),
        ("in.csv", "sep=,\n" + CSV.replace("\n1", "\n,,,,,\n1")),
        ("in.csv", CSV.replace(",", ", ").replace(",  ", ", ")),
        ("in.csv", CSV.replace("text,target,from,to", "Sentence,Aspect Term,Start,End")),
        ("in.csv", CSV.replace("target,from,to", "other,start_char,end_char")),
        ("in.csv", CSV.replace("polarity", "polarity,confidence").replace("ive\n", "ive,NA\n")),
        ("in.txt", CSV.replace(",", "\t").replace("ılık\t", "ılık,")),
        ("in.csv", f'text,aspect,label\n"{TEXT}",Çay,NEG\n"{TEXT}",şiş,POS\n'),
        ("in.tsv", "# id = 1\nÇay\tNN\tS-NEG\nılık,\tJJ\tO\nşiş\tNN\tS-POS\niyi.\tJJ\tO\n"),
    ],
    ids=lambda value: value if str(value).startswith("in.") else "",
)
def test_variants_of_one_format(read, name, content):
    assert read(name, content) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.csv", "text,target,from,to,category\nNice,NA,NA,NA,FOOD\n"),
        ("in.jsonl", line({"text": "Nice", "opinions": [{"target": "NULL", "category": "FOOD"}]})),
    ],
)
def test_other_spellings_of_an_implicit_target(read, name, content):
    assert read(name, content) == [("Nice", [(None, None, "FOOD", None)])]


def test_na_is_a_target_only_where_the_text_has_it(read):
    table = "text,target,category\nHi,NA,NA\nNA beer,NA,NA\n"
    assert read("in.csv", table) == [("Hi", []), ("NA beer", [("NA", (0, 2), "NA", None)])]


def test_a_file_with_no_opinions_names_what_it_has_instead(saved):
    corpus = open_corpus(saved("in.csv", "text;hedef;duygu\nÇay ılık;Çay;olumsuz\n"))
    assert len(list(corpus)) == 1
    assert corpus.notes == ("No opinions. These were not read as labels: ['hedef', 'duygu']",)


def test_utf16_with_no_mark_is_read_once_it_is_named(read):
    content = CSV.encode("utf-16-le")
    with pytest.raises(InputError, match="--encoding"):
        read("in.csv", content)
    assert read("in.csv", content, encoding="UTF-16") == EXPECTED


def test_a_long_json_array_is_read_across_chunks(read):
    assert read("in.json", json.dumps([RECORD] * 3000)) == EXPECTED * 3000


def test_half_an_emoji_keeps_its_place(read):
    record = {"sentence": "\ud83d Çay", "aspects": ["Çay"], "aspects_position": [[2, 5]]}
    assert read("in.ndjson", json.dumps(record)) == [("\ufffd Çay", [("Çay", (2, 5), None, None)])]


def test_records_keep_their_own_keys_and_shape(saved, tmp_path):
    records = [
        {"id_sentence": 7, "shop": {"name": "a", "tags": [1, None]}, "sentence": "Bene"},
        {"sentence": "Pane", "aspects": ["Pane"], "aspects_position": [[0, 4]], "note": None},
    ]
    write_corpus(open_corpus(saved("in.json", json.dumps(records))), tmp_path / "out.json")
    assert json.dumps(json.loads((tmp_path / "out.json").read_text())) == json.dumps(records)


SORTED_BY_POLARITY = """review_number;rating;sentence_number;text;target;polarity;note
2;3,5;3;Pide soğuk;Pide;negative;
1;;2;Çay ve su;su;negative;b
1;;1;Geldik;;;
1;;2;Çay ve su;Çay;positive;a
"""


def test_a_table_may_be_sorted_by_any_column(saved, tmp_path):
    first, second = corpus = open_corpus(saved("in.csv", SORTED_BY_POLARITY))
    assert [sentence.text for sentence in first.sentences] == ["Geldik", "Çay ve su"]
    notes = [(opinion.target, opinion.extra) for opinion in first.sentences[1].opinions]
    assert notes == [("su", {"note": "b"}), ("Çay", {"note": "a"})]
    assert second.rating == 3.5
    write_corpus(corpus, tmp_path / "out.csv")
    assert list(open_corpus(tmp_path / "out.csv")) == [first, second]


def test_a_table_too_large_to_sort_must_be_in_order(saved, monkeypatch):
    monkeypatch.setattr(rows, "_SORTED_UP_TO_ROWS", 2)
    with pytest.raises(InputError, match=r"line 3: .* sorted by sentence_number"):
        list(open_corpus(saved("in.csv", SORTED_BY_POLARITY)))


@pytest.mark.parametrize("how", ["clean", "bom", "crlf", "cr", "no-last-newline", "utf-16"])
def test_translations_are_verbatim_and_only_a_newline_ends_one(saved, how):
    lines = [" One\u2028line\x85still\x0c ", "", "  ", "Last."]
    assert list(read_lines(saved("en.txt", SAVED_AS[how]("\n".join(lines) + "\n")))) == lines


def test_a_stray_carriage_return_does_not_end_a_translation(saved):
    assert list(read_lines(saved("en.txt", "a\rb\nc\n\n"))) == ["a\rb", "c", ""]
