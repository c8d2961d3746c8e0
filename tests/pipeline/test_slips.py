"""Supplied translations that keep the count but not their places."""

import re

import pytest

from xlabsa import InputError, Sentence, Settings, project_sentences
from xlabsa.corpus import sentences_of
from xlabsa.formats import open_corpus
from xlabsa.outcomes import SentenceOutcome
from xlabsa.projection.slips import first_slip

TURKISH = Settings(source_language="tr", target_language="en")


@pytest.fixture
def sample(resources):
    sentences = list(sentences_of(open_corpus(resources / "reviews.tr.xml")))
    return sentences, (resources / "reviews.tr.en.txt").read_text("utf-8").splitlines()


def halves(line):
    words = line.split()
    return [" ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])]


def merged_then_split(lines, first, last):
    """Line numbers count from 1."""
    merged = " ".join(lines[first - 1 : first + 1])
    return [
        *lines[: first - 1],
        merged,
        *lines[first + 1 : last],
        *halves(lines[last]),
        *lines[last + 1 :],
    ]


def test_a_merged_and_a_split_line_are_refused(job, resources, sample, xlabsa_cli):
    job.source = resources / "reviews.tr.xml"
    job.translations.write_text("\n".join(merged_then_split(sample[1], 10, 16)), "utf-8")
    message = xlabsa_cli(*job.arguments(), status=2).stderr
    assert re.search(r"english.txt, line 1[01]: .* may be two merged", message)
    assert "line 10" in message
    assert job.left_behind() == set()


def test_two_swapped_lines_are_refused(sample):
    sentences, lines = sample
    lines[4], lines[5] = lines[5], lines[4]
    with pytest.raises(InputError, match="line 5:"):
        project_sentences(sentences, lines, TURKISH)


def test_a_slip_is_found_where_no_sentence_has_a_span(sample):
    sentences, lines = sample
    with pytest.raises(InputError, match=r"line [34]:"):
        project_sentences(
            [Sentence(each.text) for each in sentences], merged_then_split(lines, 3, 30), TURKISH
        )


def test_one_poor_line_is_only_flagged_and_blank_lines_pass(sample):
    sentences, lines = sample
    lines[0] = "Parliament will vote on the budget next spring."
    lines[5:10] = [""] * 5
    flags = [each.outcome.flags for each in project_sentences(sentences, lines, TURKISH)]
    assert flags[0] == ("suspect_translation",)
    assert flags[5:10] == [("empty_translation",)] * 5


@pytest.mark.parametrize("first", [1, 4095, 4096, 4097, 9000])
def test_a_run_is_found_wherever_it_lies(first):
    def outcome(line):
        slipped = first <= line < first + 3
        return SentenceOutcome(None, str(line), str(line + slipped), match=float(not slipped))

    def matcher(pairs):
        return [float(pair.source == pair.translation) for pair in pairs]

    slip = first_slip(map(outcome, range(1, 9100)), matcher)
    assert (slip.line, slip.shift) == (first, 1)


def test_real_machine_translations_pass(data, tmp_path, xlabsa_cli):
    folder = data / "semeval16-tr"
    translations = folder / "train.opus-mt.en.txt"
    output = tmp_path / "out.xml"
    xlabsa_cli("project", folder / "train.xml", "--translations", translations, "-o", output)
    sources, results = (
        list(sentences_of(open_corpus(each))) for each in (folder / "train.xml", output)
    )
    assert [len(each.opinions) for each in results] == [len(each.opinions) for each in sources]
    explicit = [(o, each.text) for each in results for o in each.opinions if not o.is_implicit]
    placed = [opinion.is_anchored_in(text) for opinion, text in explicit if not opinion.unplaced]
    assert all(placed) and len(placed) > 0.8 * len(explicit)
