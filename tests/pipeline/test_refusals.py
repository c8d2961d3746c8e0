"""Bad input is refused before a model loads, and leaves nothing behind."""

import subprocess
import sys

import pytest

from xlabsa import InputError, Settings, project_file, project_sentences, translate_file

NO_MODEL = "no/such/folder"


def refused(job, message, **settings):
    with pytest.raises(InputError, match=message):
        job.project(**settings)
    assert not job.left_behind()


@pytest.mark.parametrize(("lines", "found"), [(19, "19 lines"), (21, "21 lines")])
def test_a_count_that_differs_gives_both_counts(job, lines, found):
    job.write_many(20).translations.write_text("The soup was excellent.\n" * lines)
    refused(job, f"english.txt has {found}, but .*source.jsonl has 20 sentences")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "has 0 lines"),
        (b"Good.\n\n" * 20, "has 39 lines .19 of them blank"),
    ],
)
def test_a_count_that_differs_names_its_likely_cause(job, content, cause):
    job.write_many(20).translations.write_bytes(content)
    refused(job, cause)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
        lambda text: text.removesuffix("\n").encode(),
        lambda text: (text + "\n \n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
    ],
)
def test_translations_as_editors_save_them_give_the_same_output(job, save):
    job.write_many(5).project()
    clean, _ = job.take_results()
    job.translations.write_bytes(save(job.translations.read_text()))
    job.project()
    assert job.output.read_bytes() == clean


@pytest.mark.parametrize("legacy", ["source", "translations"])
def test_the_encoding_is_used_for_whichever_file_is_not_utf8(job, legacy):
    job.write((job.labelled("Il caffè è buono.", "caffè"), "The café’s good.", "1-1"))
    path = getattr(job, legacy)
    path.write_bytes(path.read_text("utf-8").encode("cp1252"))
    refused(job, "--encoding")
    job.project(encoding="cp1252")
    assert job.targets() == [["café’s"]]
    assert job.outcomes()[0].source == "Il caffè è buono."


def test_languages_are_identified_and_contradictions_refused(job):
    job.write_many(30)
    refused(job, "--from is tr .* Italian", source_language="tr")
    refused(job, "--to is fr .* English", target_language="fr")
    languages = job.project(source_language=None, target_language=None).languages
    assert (languages.source, languages.target) == ("it", "en")


def test_a_bad_last_record_is_found_before_the_model_is_sought(job):
    job.write_many(50)
    with job.source.open("a") as stream:
        stream.write("{broken\n")
    with pytest.raises(InputError, match="line 51"):
        translate_file(job.source, job.output, Settings(model=NO_MODEL))
    assert not job.left_behind()


@pytest.mark.parametrize("name", ["source", "translations", "links"])
def test_no_input_is_replaced(job, name):
    job.write_many(2).output = getattr(job, name)
    before = job.output.read_bytes()
    refused(job, "also an input")
    assert job.output.read_bytes() == before


def test_no_side_file_replaces_an_input_or_the_output(job):
    job.write_many(2)
    refused(job, "also an input", write_tokens=job.translations)
    refused(job, "two outputs", write_tokens=job.output)
    job.translations = job.translations.rename(job.folder / "out.xml.trace.jsonl")
    refused(job, "also an input")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"on_lost": "drop"}, "keep, drop-opinion, drop-sentence"),
        ({"aligner": "default", "min_confidence": 80}, "from 0 to 1"),
        ({"aligner": "default", "min_confidence": float("nan")}, "from 0 to 1"),
        ({"min_confidence": 0.5}, "default aligner"),
        ({"aligner": "awesome"}, "default, minilm, simalign, or a Pharaoh file"),
        ({"project_spans": False, "on_lost": "drop-opinion"}, "need --project-spans"),
        ({"beam_size": 0}, "from 1 up"),
        ({"output_format": "docx"}, "Choose from"),
        ({"ray": "ray://127.0.0.1:10001"}, "HOST:PORT|Install"),
    ],
)
def test_bad_settings_name_the_way_forward(job, settings, message):
    refused(job.write_many(2), message, **settings)


def test_a_missing_translations_file_is_named(job):
    job.write_many(2).translations.unlink()
    with pytest.raises(InputError, match=r"english\.txt: no such file"):
        project_file(job.source, job.translations, job.output)


def test_lists_of_unequal_length_are_refused(job):
    with pytest.raises(InputError, match="1 sentences but 2 translations"):
        project_sentences([job.labelled("Ciao")], ["Hello", "Bye"])
    with pytest.raises(InputError, match="Give a list"):
        project_sentences([job.labelled("Ciao")], "H")


def test_a_model_that_cannot_be_had_exits_3_with_the_ways_forward(job, xlabsa_cli):
    job.write_many(20)
    done = xlabsa_cli("translate", job.source, "-o", job.output, "--model", NO_MODEL, status=3)
    assert "Italian (it)" in done.stderr
    assert "project --translations" in done.stderr
    assert not job.left_behind()


def test_a_file_with_no_spans_loads_no_engine(job):
    job.write((job.labelled("Torneremo presto.", None), "We will be back soon.", ""))
    script = (
        "import sys, xlabsa;"
        "xlabsa.project_file(*sys.argv[1:], xlabsa.Settings(source_language='it', "
        "target_language='en'));"
        "assert not {'ctranslate2', 'torch', 'ray'} & set(sys.modules)"
    )
    files = job.source, job.translations, job.output
    subprocess.run([sys.executable, "-c", script, *files], check=True)
    assert job.header().models == ()
