import signal
import sys
import tracemalloc
from pathlib import Path

import pytest

from xlabsa import InputError
from xlabsa.pipeline import chunks, stages
from xlabsa.pipeline.trace import fresh_trace

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
UNFINISHED = {".out.xml.unfinished"}


@pytest.fixture
def small(job, monkeypatch):
    """Several windows of several chunks each."""
    monkeypatch.setattr(stages, "_CHUNK_CHARACTERS", 300)
    monkeypatch.setattr(chunks, "_WINDOW_SENTENCES", 40)
    return job.write_many(150)


def interrupt(job, after=60, **settings):
    def stop(progress):
        if progress.done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        job.project(stop, **settings)


@pytest.mark.parametrize("tail", [b"", b'[99,[[1,{"id', b"\0\0\0\n[7,[]]\n"])
def test_a_resumed_run_gives_the_same_bytes_even_after_a_torn_write(small, tail, monkeypatch):
    counts = small.project().counts
    assert [sentence.id for sentence in small.sentences()] == list(map(str, range(150)))
    unbroken = small.take_results()
    interrupt(small, after=30)
    assert small.left_behind() == UNFINISHED
    with small.journal.open("ab") as stream:
        stream.write(tail)
    monkeypatch.setenv("XLABSA_THREADS", "5")
    interrupt(small, after=90)
    summary = small.project()
    assert 90 <= summary.resumed < 150
    assert summary.counts == counts
    assert small.take_results() == unbroken
    assert not small.left_behind()


@pytest.mark.parametrize("name", ["source", "translations", "links"])
def test_a_changed_file_starts_afresh(small, name):
    interrupt(small)
    path = getattr(small, name)
    edited = path.read_text().replace("tavolo", "tavola")
    path.write_text(edited.replace("soup", "stew").replace("0-0 ", ""))
    assert small.project().resumed == 0


@pytest.mark.parametrize("changed", [{"on_lost": "drop-opinion"}, {"link_tokens": "words"}])
def test_changed_settings_start_afresh(small, changed):
    interrupt(small)
    assert small.project(**changed).resumed == 0


def test_a_file_that_changes_during_the_run_is_refused(small):
    def edit(progress):
        if progress.stage == "writing":
            small.translations.write_text("Something else.\n" * 150)

    with pytest.raises(InputError, match=r"english\.txt changed"):
        small.project(edit)
    assert not small.output.exists()


def test_a_second_process_is_kept_out_and_harms_nothing(small, xlabsa_cli):
    def intrude(progress):
        if progress.stage == "writing":
            done = xlabsa_cli(*small.arguments("--aligner", small.links), status=2)
            assert "Another process" in done.stderr

    assert small.project(intrude).counts.projected == 150


def test_an_end_between_the_two_renames_leaves_no_output_without_its_trace(small, monkeypatch):
    small.project()
    unbroken = small.take_results()
    rename = Path.replace

    def die_at_the_output(path, target):
        if target == small.output:
            raise KeyboardInterrupt
        return rename(path, target)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(Path, "replace", die_at_the_output)
        small.project()
    assert not small.output.exists()
    assert small.project().resumed == 150
    assert fresh_trace(small.output)
    assert small.take_results() == unbroken


@pytest.fixture(scope="module")
def large(module_job):
    module_job.write_many(8000).project()
    return module_job, module_job.take_results()


def finish(job, unbroken, xlabsa_cli):
    assert job.left_behind() == UNFINISHED
    assert "Resuming" in xlabsa_cli(*job.arguments("--aligner", job.links)).stderr
    assert job.take_results() == unbroken
    assert not job.left_behind()


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_the_same_command_goes_on_after_a_signal(large, name, xlabsa_cli):
    job, unbroken = large
    # A shell that runs the tests in the background has them ignore Ctrl-C.
    process = job.start(
        *job.arguments("--aligner", job.links),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    job.wait_for_a_chunk(process)
    process.send_signal(getattr(signal, name))
    _, said = process.communicate()
    if name == "SIGINT":
        assert process.returncode == 130
        assert "same command" in said and "Traceback" not in said
    finish(job, unbroken, xlabsa_cli)


@posix_only
def test_the_same_command_goes_on_after_a_write_fails(large, xlabsa_cli):
    import resource

    job, unbroken = large
    done = xlabsa_cli(
        *job.arguments("--aligner", job.links),
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000)),
    )
    assert "File too large" in done.stderr and "same command" in done.stderr
    finish(job, unbroken, xlabsa_cli)


def test_memory_does_not_grow_with_the_input(small, monkeypatch):
    monkeypatch.setenv("XLABSA_THREADS", "1")

    def peak(sentences):
        def from_the_second_pass(progress):
            if progress.stage == "loading":
                tracemalloc.start()

        small.write_many(sentences).project(from_the_second_pass)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(6000) < 1.5 * peak(1200)
