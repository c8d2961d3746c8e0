import pytest

from xlabsa import InputError, Span
from xlabsa.formats.pharaoh import LinkLine, read_links
from xlabsa.projection.links import project_links, split_tokens
from xlabsa.projection.types import Pair

A, B = Span(0, 1), Span(2, 3)


def placed(translation, links, spans=(A,)):
    pair = Pair("a b", translation, spans)
    tokens = (split_tokens(text, "spaces") for text in (pair.source, translation))
    placements = project_links(pair, *tokens, links).placements
    return [(each.span and each.span.of(translation), *each.flags) for each in placements]


@pytest.mark.parametrize(
    ("translation", "linked", "expected"),
    [
        ("fish and chips", [0, 2], "fish and chips"),
        ("the fried fish and hot chips", [1, 2, 4, 5], "fried fish and hot chips"),
        ("fish was very fresh today", [0, 3, 4], "fresh today"),
        ("fish was very fresh", [0, 3], "fish"),
        ("fish … !", [0, 1, 2], "fish"),
        ("the “fish”, please", [1], "fish"),
        ("salt , pepper", [0, 2], "salt , pepper"),
    ],
)
def test_the_longest_run_with_gaps_of_one_word(translation, linked, expected):
    assert placed(translation, [(0, j) for j in linked]) == [(expected,)]


def test_a_span_linked_to_punctuation_or_to_nothing_is_lost():
    assert placed("fish …", [(0, 1)], (A, B)) == [(None, "unaligned")] * 2


def test_swapped_spans_do_not_collide_and_merged_ones_do():
    assert placed("wine fish", [(0, 1), (1, 0)], (A, B)) == [("fish",), ("wine",)]
    assert placed("wine fish", [(0, 1), (1, 1)], (A, B)) == [("fish", "collision")] * 2


def test_nested_source_spans_may_overlap_in_the_translation():
    spans = A, Span(0, 3)
    assert placed("wine list", [(0, 0), (1, 1)], spans) == [("wine",), ("wine list",)]


def test_possible_links_and_blank_lines_are_read(tmp_path):
    path = tmp_path / "links"
    path.write_bytes(b"\xef\xbb\xbf0-1  2p3\t4-4 \r\n\r\n")
    assert list(read_links(path)) == [LinkLine(((0, 1), (4, 4)), ((2, 3),)), LinkLine()]


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ("0-0\n0:1\n", "line 2: '0:1' is not a link"),
        ("0-0\n-1-2\n", "line 2: '-1-2' is not a link"),
        ("0-0\n", "has 1 line, but .* has 2 sentences"),
        ("0-0\n6-7\n", "line 2: the link 6-7 does not fit .* 7 tokens .*--link-tokens spaces"),
    ],
)
def test_a_bad_links_file_is_refused_by_line(job, links, message):
    job.write_many(2).links.write_text(links)
    with pytest.raises(InputError, match=message):
        job.project()


def test_links_can_count_words_and_the_tokens_can_be_written_out(job):
    sentence = job.labelled("L'antipasto era ottimo,il vino no.", "antipasto", "vino")
    job.write((sentence, "The appetizer was great, the wine wasn't.", "1-1 6-6"))
    tokens = job.folder / "tokens.txt"
    summary = job.project(link_tokens="words", write_tokens=tokens)
    assert job.targets() == [["appetizer", "wine"]]
    assert tokens.read_text() == (
        "L' antipasto era ottimo , il vino no . ||| The appetizer was great , the wine wasn 't .\n"
    )
    assert summary.counts.expected_wrong is None
    assert job.outcomes()[0].opinions[0].confidence is None
