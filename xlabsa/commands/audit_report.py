"""An audit as JSON for scripts, and as plain text for people."""

import sys
from collections.abc import Iterable
from itertools import islice

import msgspec
import typer
from msgspec.structs import asdict

from xlabsa.audit.findings import ERRORS, EXPLANATIONS, Finding
from xlabsa.audit.report import AuditReport
from xlabsa.commands.terminal import printable
from xlabsa.corpus import Span
from xlabsa.text.wording import counted

_ERRORS_SHOWN = 20
_NOTES_SHOWN = 3
_QUOTED_CHARACTERS = 50


def print_json(report: AuditReport) -> None:
    """A finding a line, so that a million of them never stand in memory together."""
    summary = asdict(report) | {"errors": report.errors, "notes": report.notes}
    del summary["findings"]
    head = msgspec.json.encode(summary, enc_hook=str)
    out = sys.stdout.buffer
    out.write(head.removesuffix(b"}") + b',"findings":[')
    for number, finding in enumerate(report.findings):
        out.write((b",\n" if number else b"\n") + msgspec.json.encode(finding))
    out.write(b"\n]}\n")
    out.flush()


def print_findings(report: AuditReport, show_all: bool) -> None:
    counts = f"{counted(report.errors, 'error')} and {counted(report.notes, 'note')}"
    size = f"{counted(report.sentences, 'sentence')}, {counted(report.opinions, 'opinion')}"
    typer.secho(f"{printable(str(report.path))}: {counts} in {size}", bold=True)
    for cause in filter(report.causes.__contains__, EXPLANATIONS):
        count = report.causes[cause]
        severity, colour = ("error", "red") if cause in ERRORS else ("note", "yellow")
        heading = typer.style(f"{cause}: {counted(count, severity)}", fg=colour, bold=True)
        typer.echo(f"\n{heading} ({EXPLANATIONS[cause]})")
        limit = count if show_all else _ERRORS_SHOWN if cause in ERRORS else _NOTES_SHOWN
        of_cause = (finding for finding in report.findings if finding.cause == cause)
        for finding in islice(of_cause, min(limit, count)):
            typer.echo(f"  {printable(_described(finding))}")
        if count > limit:
            typer.secho(f"  and {count - limit:,} more, which --all lists", dim=True)


def print_summary(report: AuditReport) -> None:
    for line in (*report.remarks, *_outcome(report)):
        typer.echo(printable(line), err=True)


def _outcome(report: AuditReport) -> Iterable[str]:
    if report.output:
        done = f"{counted(report.repaired, 'span')} repaired"
        done += f", {counted(report.corrected, 'correction')} applied" if report.corrected else ""
        trace = " and a fresh trace" if report.output_trace else ""
        yield f"Wrote {report.output}{trace}: {done}, {counted(report.remaining, 'error')} left."
    if report.page:
        yield f"Wrote {report.page}. Open it in a browser."
    if report.remaining and report.repairable and not report.repaired:
        amount = "the clear ones" if report.output else f"{report.repairable:,} of the errors"
        yield f"--fix -o OUT repairs {amount}."
    elif report.remaining and not report.page:
        yield "--html PAGE writes a page for settling the errors by hand."


def _described(finding: Finding) -> str:
    parts = [_quoted(finding.target)] if finding.target is not None else []
    if finding.span:
        parts.append(f"at {_offsets(finding.span)}")
        if finding.severity == "error" and finding.found and finding.repair != finding.span:
            parts[-1] += f" reads {_quoted(finding.found)}"
    if finding.repair:
        parts.append(f"-> {_offsets(finding.repair)}")
        if finding.repaired_target and finding.repaired_target != finding.target:
            parts.append(_quoted(finding.repaired_target))
    elif finding.candidates:
        parts.append(f"-> unclear, perhaps {' or '.join(map(_offsets, finding.candidates))}")
    confidence = None if finding.confidence is None else f"confidence {finding.confidence:.2f}"
    if asides := "; ".join(filter(None, (confidence, finding.detail))):
        parts.append(f"({asides})" if parts else asides)
    return "  ".join(filter(None, (_place(finding), " ".join(parts))))


def _place(finding: Finding) -> str | None:
    if finding.sentence_id is None and finding.sentence_index is not None:
        return f"sentence {finding.sentence_index + 1}"
    return finding.sentence_id


def _offsets(span: Span) -> str:
    return f"{span.start}:{span.end}"


def _quoted(text: str) -> str:
    return f'"{text[:_QUOTED_CHARACTERS]}{"..." * (len(text) > _QUOTED_CHARACTERS)}"'
