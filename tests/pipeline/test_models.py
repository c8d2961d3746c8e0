"""Whole jobs on the real models: our projector, t5-small and simalign."""

import re

import pytest

from xlabsa import (
    Settings,
    Span,
    project_file,
    project_sentences,
    translate_file,
    translate_sentences,
)
from xlabsa.corpus import sentences_of
from xlabsa.formats import open_corpus
from xlabsa.formats.pharaoh import read_links
from xlabsa.outcomes import SUSPECT_BELOW
from xlabsa.pipeline import stages
from xlabsa.pipeline.settings import OWN_ALIGNERS
from xlabsa.projection.stage import CASCADES
from xlabsa.projection.types import Placement, Projection

T5 = {"model": "google-t5/t5-small", "source_language": "en", "target_language": "fr"}
ITALIAN = Settings(source_language="it", target_language="en")


@pytest.fixture
def english(job):
    return job.write(
        (job.labelled("The wine was good. The service was slow.", "service", "wine", None), "", ""),
        (job.labelled("!!!"), "", ""),
        (job.labelled("I like the music.", "music"), "", ""),
    )


def test_project_prints_the_languages_and_a_summary(job, resources, xlabsa_cli):
    job.source, job.translations = resources / "reviews.tr.xml", resources / "reviews.tr.en.txt"
    done = xlabsa_cli(*job.arguments())
    assert done.stdout == ""
    assert "Turkish (tr)" in done.stderr and "English (en)" in done.stderr
    rows = re.findall(r"^  (projected|implicit|lost|worth a look) +(\d+)", done.stderr, re.M)
    shown = {label: int(number) for label, number in rows}
    targets = [target for sentence in job.targets() for target in sentence]
    opinions = sum(len(sentence.opinions) for sentence in sentences_of(open_corpus(job.source)))
    assert shown["projected"] + shown["implicit"] + shown["lost"] == len(targets) == opinions
    assert (shown["implicit"], shown["lost"]) == (targets.count(None), targets.count("lost"))
    assert shown["lost"] <= shown["worth a look"] < opinions / 2
    assert "expected to be wrong" in done.stderr
    assert targets[0].lower() == "lentil soup"
    assert [each.text for each in job.sentences()] == job.translations.read_text().splitlines()
    assert all(model["revision"] for model in job.header().models)


def test_files_and_sentences_in_memory_give_the_same_outcomes(job, resources):
    source, translations = resources / "reviews.it.ndjson", resources / "reviews.it.en.txt"
    job.output = job.folder / "out.ndjson"
    counts = project_file(source, translations, job.output).counts
    reviews = list(open_corpus(source))
    results = project_sentences(sentences_of(reviews), translations.read_text().splitlines())
    assert [result.outcome for result in results] == job.outcomes()
    assert [[o.target or o.unplaced for o in r.sentence.opinions] for r in results] == job.targets()
    assert [each.rating for each in open_corpus(job.output)] == [each.rating for each in reviews]
    placed = [o for result in results for o in result.outcome.opinions if o.span]
    assert counts.expected_wrong == pytest.approx(sum(1 - each.confidence for each in placed))


def test_every_cascade_can_be_chosen_as_the_aligner():
    assert set(OWN_ALIGNERS) == set(CASCADES)


def test_repeated_calls_in_memory_load_the_models_once(job):
    sentences = [job.labelled("Il vino era ottimo.", "vino")]
    project_sentences(sentences, ["The wine was great."], ITALIAN)
    loads = stages._kept_aligner.cache_info().misses
    (result,) = project_sentences(sentences, ["Great wine."], ITALIAN)
    assert result.sentence.opinions[0].target == "wine"
    assert stages._kept_aligner.cache_info().misses == loads


def test_a_span_below_min_confidence_is_lost_and_stays_visible(job, resources):
    job.source, job.translations = resources / "reviews.tr.xml", resources / "reviews.tr.en.txt"

    def opinions(min_confidence):
        job.project(aligner="default", source_language="tr", min_confidence=min_confidence)
        return [opinion for outcome in job.outcomes() for opinion in outcome.opinions]

    before = opinions(0)
    confidences = sorted(opinion.confidence for opinion in before if opinion.span)
    threshold = confidences[len(confidences) // 2]
    after = opinions(threshold)
    assert any(opinion.rejected_span for opinion in after)
    for old, new in zip(before, after, strict=True):
        if old.span and old.confidence < threshold:
            assert (new.status, new.span, new.flags[-1]) == ("lost", None, "below_min_confidence")
            assert (new.rejected_span, new.rejected_confidence) == (old.span, old.confidence)
            assert new.confidence <= 1.001 - old.confidence
        else:
            assert new == old


def test_each_distinct_span_is_sent_once_and_a_poor_match_is_flagged(job, monkeypatch):
    seen = []

    class Doubter:
        models = ()
        device = "cpu"

        def project(self, pairs):
            seen.extend(pairs)
            return [Projection((Placement(Span(0, 2), 0.95),), SUSPECT_BELOW / 2)]

        def match(self, pairs):
            return [1.0] * len(pairs)

    monkeypatch.setattr(stages, "load_aligner", lambda *_: Doubter())
    job.write(
        (job.labelled("Il vino era ottimo.", "vino", "vino"), "It rained all day.", ""),
        (job.labelled("Torneremo.", None), "We will be back.", ""),
    )
    assert job.project(aligner="default").counts.worth_a_look == 2
    assert [pair.spans for pair in seen] == [(Span(3, 7),)]
    assert [(each.flags, each.match) for each in job.outcomes()] == [
        (("suspect_translation",), 0.05),
        ((), None),
    ]


def test_our_own_links_read_back_as_an_aligner(job):
    job.write_many(18).project(aligner="default", write_links=job.folder / "ours.txt")
    ours = job.targets()
    assert all((4, 4) in line.sure for line in read_links(job.folder / "ours.txt"))
    job.project(aligner=job.folder / "ours.txt")
    assert job.targets() == ours
    assert ours[3] == ["soup"]


def test_translate_projects_spans_into_the_joined_translation(english, xlabsa_cli):
    options = "--from", "en", "--to", "fr", "--model", T5["model"], "--project-spans"
    xlabsa_cli("translate", english.source, "-o", english.output, *options)
    assert english.targets() == [["service", "vin", None], [], ["musique"]]
    assert english.sentences()[1].text == "!!!"
    header = english.header()
    assert (header.models[0]["role"], header.models[0]["name"]) == ("translator", T5["model"])
    assert header.settings["beam_size"] == 4
    in_memory = translate_sentences(sentences_of(open_corpus(english.source)), Settings(**T5))
    assert [result.outcome for result in in_memory] == english.outcomes()


def test_without_projection_opinions_keep_their_labels_and_no_offsets(english):
    summary = translate_file(english.source, english.output, Settings(project_spans=False, **T5))
    assert english.targets() == [["skipped", "skipped", None], [], ["skipped"]]
    opinion = english.sentences()[0].opinions[0]
    assert (opinion.span, opinion.polarity, opinion.source_target) == (None, "positive", "service")
    assert (summary.counts.skipped, summary.counts.lost, summary.counts.worth_a_look) == (3, 0, 0)
    assert [model["role"] for model in english.header().models] == ["translator"]


def test_plain_text_translates_and_resumes_to_the_same_bytes(job, monkeypatch):
    monkeypatch.setattr(stages, "_CHUNK_CHARACTERS", 60)
    job.source, job.output = job.folder / "reviews.txt", job.folder / "out.txt"
    job.source.write_text("".join(f"We drank {n} glasses of wine.\n" for n in range(2, 20)))
    translate_file(job.source, job.output, Settings(**T5))
    lines = job.output.read_text().splitlines()
    assert len(lines) == 18 and all("vin" in line for line in lines) and "19" in lines[-1]
    unbroken = job.take_results()

    def stop(progress):
        if progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        translate_file(job.source, job.output, Settings(**T5), on_progress=stop)
    monkeypatch.setenv("XLABSA_THREADS", "1")
    assert translate_file(job.source, job.output, Settings(**T5)).resumed
    assert job.take_results() == unbroken


def test_simalign_finds_an_aspect_past_the_end_of_its_model(job):
    long = job.labelled("Tutto era molto buono. " * 105 + "Il vino era caro.", "vino")
    job.write(
        (job.labelled("La zuppa \u200b era fredda.", "zuppa"), "The soup was cold.", ""),
        (long, "Everything was very good. " * 105 + "The wine was expensive.", ""),
    ).project(aligner="simalign")
    assert job.targets() == [["soup"], ["wine"]]
    assert job.header().versions["simalign"]


def test_the_example_in_the_docs_runs(resources):
    page = (resources.parent / "docs" / "translate.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.S)
    assert "assert" in example
    exec(example, {})
