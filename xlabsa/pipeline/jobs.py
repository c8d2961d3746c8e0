"""`translate` and `project` on files, in three passes: check, run into a journal, merge."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from xlabsa.corpus import sentences_of
from xlabsa.errors import InputError
from xlabsa.files import PathLike, atomic_output, check_output, sha256_of
from xlabsa.formats import output_format, write_corpus
from xlabsa.formats.pharaoh import links_line, tokens_line
from xlabsa.outcomes import SentenceOutcome
from xlabsa.pipeline.chunks import FinishedChunk, chunked, in_order
from xlabsa.pipeline.journal import Journal, Workspace
from xlabsa.pipeline.merging import merged_reviews
from xlabsa.pipeline.plan import Plan, Stock
from xlabsa.pipeline.runners import Runner, ThreadRunner
from xlabsa.pipeline.settings import Settings
from xlabsa.pipeline.slip_check import refuse_slips
from xlabsa.pipeline.stages import Loaded, load_stages
from xlabsa.pipeline.summary import Counts, Progress, Summary
from xlabsa.pipeline.supplied import Inputs
from xlabsa.pipeline.trace import Hashes, TraceHeader, trace_path, write_trace

OnProgress = Callable[[Progress], object]


def translate_file(
    source: PathLike,
    output: PathLike,
    settings: Settings | None = None,
    *,
    on_progress: OnProgress | None = None,
) -> Summary:
    """Translates a data file and projects its spans. Writes `output` and its trace.

    After an interruption, the same call goes on from the last finished chunk.
    """
    return _Job(Path(source), None, Path(output), settings or Settings()).run(on_progress)


def project_file(
    source: PathLike,
    translations: PathLike,
    output: PathLike,
    settings: Settings | None = None,
    *,
    on_progress: OnProgress | None = None,
) -> Summary:
    """Projects a data file's spans onto `translations`, a text file with a line a sentence.

    Writes `output` and its trace. After an interruption, the same call goes on from the last
    finished chunk.
    """
    job = _Job(Path(source), Path(translations), Path(output), settings or Settings())
    return job.run(on_progress)


class _Job:
    def __init__(
        self, source: Path, translations: Path | None, output: Path, settings: Settings
    ) -> None:
        self.inputs = inputs = Inputs(source, translations, settings)
        self.output = output
        self.workspace = Workspace(output)
        self.protected = list(inputs.paths.values())
        _check_outputs(output, settings, self.protected)
        self.format = output_format(output, format=settings.output_format, like=inputs.corpus)
        if settings.ray is not None:
            from xlabsa.pipeline.ray_cluster import check_ray

            check_ray(settings.ray)
        stock = Stock(sentences_of(inputs.corpus), settings, str(source))
        inputs.check_counts(stock.sentences)
        if lines := inputs.translations():
            self.plan = stock.plan_projection(lines, str(translations))
        else:
            self.plan = stock.plan_translation()
        inputs.check_links(self.plan)
        self.hashes = inputs.hashes()

    def run(self, on_progress: OnProgress | None) -> Summary:
        report = on_progress or (lambda _: None)
        progress = Progress("loading", self.plan.sentences)
        with self.workspace.held():
            report(progress)
            with _runner(self.plan) as runner:
                header = self._header(runner.loaded)
                with self.workspace.journal((header, runner.loaded)) as journal:
                    progress = replace(progress, stage="running", resumed=journal.sentences)
                    self._fill(journal, runner, lambda done: report(replace(progress, done=done)))
                    report(replace(progress, stage="writing", done=journal.sentences))
                    summary = self._write(journal, header)
        return replace(summary, resumed=progress.resumed)

    def _header(self, loaded: Loaded) -> TraceHeader:
        """All but the output's hash, which is not known until the end."""
        formats = {"input_format": self.inputs.corpus.format, "output_format": self.format}
        return TraceHeader(
            command=self.plan.command,
            versions=loaded.versions,
            models=loaded.models,
            settings=self.plan.recorded_settings() | loaded.settings | formats,
            hashes=Hashes(output="", **self.hashes),
        )

    def _fill(self, journal: Journal, runner: Runner, report: Callable[[int], object]) -> None:
        """Runs the chunks that the journal lacks, and stops as soon as translations slip."""
        with closing(self._run_missing(journal, runner, report)) as fresh:
            outcomes = (each.outcome for each in in_order(chain(journal.replay(), fresh)))
            refuse_slips(outcomes, self.plan, runner.aligner, self.inputs.paths.get("translations"))
            deque(fresh, maxlen=0)

    def _run_missing(
        self, journal: Journal, runner: Runner, report: Callable[[int], object]
    ) -> Generator[FinishedChunk, None, None]:
        report(journal.sentences)
        chunks = chunked(self.inputs.items(), runner.loaded.chunk_characters)
        missing = (chunk for chunk in chunks if chunk.number not in journal.chunks)
        with closing(runner.run(missing)) as finished:
            for chunk in finished:
                self.inputs.check_unchanged()
                journal.append(chunk)
                report(journal.sentences)
                yield chunk

    def _write(self, journal: Journal, header: TraceHeader) -> Summary:
        def outcomes() -> Iterator[SentenceOutcome]:
            return (finished.outcome for finished in journal)

        corpus, counts = self.inputs.corpus, Counts()
        draft = self.workspace.draft_of(self.output)
        reviews = merged_reviews(corpus, outcomes(), self.plan.settings, counts)
        try:
            written = write_corpus(reviews, draft, format=self.format, like=corpus)
        finally:
            self.inputs.check_unchanged()
        header = replace(header, hashes=replace(header.hashes, output=sha256_of(draft)))
        write_trace(trace_path(draft), header, outcomes())
        self._write_links(journal)
        self.workspace.publish(self.protected)
        companions = tuple(self.output.with_name(each.name) for each in written.companions)
        written = replace(written, path=self.output, companions=companions)
        notes = (*corpus.notes, *written.remarks)
        return Summary(self.output, trace_path(self.output), self.plan.languages, counts, notes)

    def _write_links(self, journal: Journal) -> None:
        settings = self.plan.settings
        if settings.write_links:
            _write_lines(settings.write_links, (links_line(each.links) for each in journal))
        if settings.write_tokens:
            _write_lines(settings.write_tokens, (self._tokens(each.outcome) for each in journal))

    def _tokens(self, outcome: SentenceOutcome) -> str:
        source, target = self.plan.link_tokens(outcome.source, outcome.translation)
        return tokens_line(
            (token.of(outcome.source) for token in source),
            (token.of(outcome.translation) for token in target),
        )


def _check_outputs(output: Path, settings: Settings, inputs: list[Path]) -> None:
    check_output(output, inputs)
    extras = (Path(path) for path in (settings.write_links, settings.write_tokens) if path)
    taken = {output.resolve()}
    for path in (trace_path(output), *extras):
        check_output(path, inputs)
        if path.resolve() in taken:
            raise InputError(f"{path} is named for two outputs. Give each its own name.")
        taken.add(path.resolve())


@contextmanager
def _runner(plan: Plan) -> Iterator[Runner]:
    if plan.settings.ray is None:
        with closing(load_stages(plan)) as stages:
            yield ThreadRunner(plan, stages)
        return
    from xlabsa.pipeline.ray_cluster import connected

    with connected(plan.settings.ray):
        from xlabsa.pipeline.ray_runner import RayRunner

        yield RayRunner(plan)


def _write_lines(path: PathLike, lines: Iterable[str]) -> None:
    with atomic_output(Path(path)) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)
