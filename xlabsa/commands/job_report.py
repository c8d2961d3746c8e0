"""What `translate` and `project` print: what is going on, a progress bar, and the summary."""

import os
import shlex
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

from xlabsa.commands.notices import show_log
from xlabsa.commands.terminal import console, tell
from xlabsa.errors import InputError
from xlabsa.pipeline.summary import Counts, Progress, Summary
from xlabsa.text.wording import counted

if TYPE_CHECKING:
    import rich.progress

_INTERRUPTED = 130
_GO_ON = "Run the same command again to go on from the last finished chunk."
# Where there is no terminal to draw a bar on, as in a log file, a line is printed this often.
_SECONDS_BETWEEN_LINES = 30


def reported(verb: str, job: Callable[[Callable[[Progress], None]], Summary]) -> None:
    show_log()
    display = _Display(verb)
    try:
        with display.showing:
            summary = job(display.show)
    except KeyboardInterrupt:
        tell(f"Interrupted.{display.saved() or ' ' + _GO_ON}", "yellow")
        sys.stderr.flush()
        # A normal exit would wait for the chunks that the engines have begun.
        os._exit(_INTERRUPTED)
    except OSError as error:
        if not display.saved():
            raise
        raise InputError(f"{error.strerror or error}.{display.saved()}") from error
    for line, style in summary_lines(summary):
        tell(line, style)


class _Display:
    def __init__(self, verb: str) -> None:
        self._verb = verb
        self._last: Progress | None = None
        self._bar: rich.progress.Progress | None = None
        self._last_line_time = time.monotonic()
        self.showing = ExitStack()

    def saved(self) -> str:
        if not (self._last and self._last.done):
            return ""
        return f" {self._last.done:,} of {self._last.total:,} sentences are saved. {_GO_ON}"

    def show(self, progress: Progress) -> None:
        if progress.stage == "loading":
            return
        if self._last is None:
            self._start(progress)
        self._last = progress
        verb = "Writing" if progress.stage == "writing" else self._verb
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=progress.done, description=verb)
        elif time.monotonic() - self._last_line_time >= _SECONDS_BETWEEN_LINES:
            self._last_line_time = time.monotonic()
            tell(f"{verb}: {progress.done:,} of {progress.total:,} sentences")

    def _start(self, progress: Progress) -> None:
        if progress.resumed:
            tell(f"Resuming: {progress.resumed:,} of {progress.total:,} sentences are done.")
        if console(stderr=True).is_terminal:
            from rich.progress import MofNCompleteColumn
            from rich.progress import Progress as Bar

            columns = (*Bar.get_default_columns(), MofNCompleteColumn())
            bar = Bar(*columns, console=console(stderr=True), transient=True, refresh_per_second=4)
            bar.add_task(self._verb, total=progress.total, completed=progress.done)
            self._bar = self.showing.enter_context(bar)


def summary_lines(summary: Summary) -> Iterator[tuple[str, str | None]]:
    """Each line with its style."""
    counts, languages = summary.counts, summary.languages
    yield f"Wrote {summary.output} and {summary.trace.name}", "bold"
    yield (
        f"{counted(counts.sentences, 'sentence')}, {languages.source} to {languages.target}, "
        f"with {counted(counts.opinions, 'opinion')}",
        None,
    )
    for label, number, remark in _rows(counts):
        yield f"  {label:<13}{number:>{len(f'{counts.opinions:,}')},}  {remark}".rstrip(), None
    for note in (*_notes(counts), *summary.notes):
        yield note, "yellow"
    if counts.worth_a_look:
        yield (
            f"To review them: xlabsa audit {shlex.quote(str(summary.output))} --html page.html",
            None,
        )


def _rows(counts: Counts) -> Iterator[tuple[str, int, str]]:
    if not counts.opinions:
        return
    wrong = counts.expected_wrong
    digits = 0 if (wrong or 0) >= 10 else 1
    estimate = "" if wrong is None else f"about {wrong:,.{digits}f} expected to be wrong"
    yield "projected", counts.projected, estimate
    yield "implicit", counts.implicit, ""
    yield "lost", counts.lost, ""
    if counts.skipped:
        yield "skipped", counts.skipped, "left without spans: --project-spans places them"
    yield "worth a look", counts.worth_a_look, "lost, unsure or flagged"


def _notes(counts: Counts) -> Iterator[str]:
    if counts.opinion_flags:
        yield f"Flagged opinions: {_listed(counts.opinion_flags)}"
    if counts.sentence_flags:
        yield f"Flagged sentences: {_listed(counts.sentence_flags)}"
    if counts.dropped_opinions:
        sentences = counts.dropped_sentences
        also = f" in {counted(sentences, 'dropped sentence')}" if sentences else ""
        yield f"Left out by --on-lost: {counted(counts.dropped_opinions, 'opinion')}{also}"
    if counts.review_opinions:
        unplaced = counts.unplaced_review_opinions
        also = f", of which {unplaced:,} had a target and now have none" if unplaced else ""
        yield f"Opinions on whole reviews: {counts.review_opinions:,}{also}"


def _listed(flags: Counter[str]) -> str:
    return ", ".join(f"{flag} {number:,}" for flag, number in flags.most_common())
