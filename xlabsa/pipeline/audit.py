"""Auditing a data file: find, repair, merge corrections, and write the review page."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from msgspec.structs import astuple

from xlabsa.audit.corrections import Corrections, read_corrections
from xlabsa.audit.examination import Examination
from xlabsa.audit.findings import Finding
from xlabsa.audit.report import AuditReport, TraceState
from xlabsa.audit.spool import Spool
from xlabsa.corpus import sentences_of
from xlabsa.errors import InputError
from xlabsa.files import PathLike, atomic_output, check_output, sha256_of
from xlabsa.formats import CorpusFile, open_corpus, output_format, write_corpus
from xlabsa.pipeline.trace import fresh_trace, pair_with_trace, read_outcomes, trace_path


def audit_file(
    path: PathLike,
    output: PathLike | None = None,
    *,
    fix: bool = False,
    corrections: PathLike | None = None,
    page: PathLike | None = None,
    input_format: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> AuditReport:
    """Finds the spans whose offsets do not hold their target, and why.

    `output` gets the file with the clear repairs (`fix`), a person's `corrections`, or both.
    `page` gets the review page: of the input, or of the output once corrections are applied.
    """
    _check_request(bool(output), bool(fix or corrections), bool(format))
    corpus = open_corpus(path, format=input_format, encoding=encoding)
    inputs = [corpus.path, trace_path(path), *([Path(corrections)] if corrections else [])]
    _check_outputs(output, page, inputs)
    if output:
        format = output_format(output, format=format, like=corpus)
    decided = (
        read_corrections(Path(corrections), corpus.path, sha256_of(corpus.path))
        if corrections
        else {}
    )
    report = _examined(corpus)
    if output:
        _rewrite(corpus, report, Path(output), format, fix, decided)
    if page and output and corrections:
        report.page = audit_file(output, page=page, input_format=format).page
    elif page:
        report.page = _write_page(corpus, report, Path(page), input_format)
    return report


def _check_request(has_output: bool, has_changes: bool, has_format: bool) -> None:
    if has_changes and not has_output:
        raise InputError("Say where to write the result, with -o OUT. The input is never changed.")
    if has_output and not has_changes:
        raise InputError("There is nothing to write to -o OUT: add --fix or --apply CORRECTIONS.")
    if has_format and not has_output:
        raise InputError("--format is the format of -o OUT. For the input, use --input-format.")


def _check_outputs(output: PathLike | None, page: PathLike | None, inputs: list[Path]) -> None:
    paths = [Path(output), trace_path(output)] if output else []
    if page and Path(page).resolve() in [each.resolve() for each in paths]:
        raise InputError(f"{page} cannot be both the page and the output. Choose another name.")
    for each in [*paths, Path(page)] if page else paths:
        check_output(each, inputs)


def _examined(corpus: CorpusFile) -> AuditReport:
    trace = trace_path(corpus.path)
    state: TraceState = "none"
    problem = None
    if trace.is_file():
        try:
            if fresh_trace(corpus.path):
                examination = Examination()
                lines = pair_with_trace(sentences_of(corpus), read_outcomes(trace))
                examination.read_traced(map(astuple, lines))
                return _report(corpus, examination, examination.findings(), "fresh")
            # Read to its end now, so that a damaged line cannot stop a later --fix half way.
            for _ in read_outcomes(trace):
                pass
            state, problem = (
                "stale",
                f"{corpus.path.name} has changed since {trace.name} was written",
            )
        except InputError as error:
            # If the data file is at fault, reading it again below says so.
            state, problem = "unreadable", str(error)
    examination = Examination()
    examination.read(sentences_of(corpus))
    stale = [Finding("stale-trace", "note", detail=problem)] if problem else []
    return _report(corpus, examination, chain(stale, examination.findings()), state)


def _report(
    corpus: CorpusFile, examination: Examination, found: Iterator[Finding], trace: TraceState
) -> AuditReport:
    findings = Spool(Finding)
    causes: Counter[str] = Counter()
    errors = repairable = 0
    for finding in found:
        findings.append(finding)
        causes[finding.cause] += 1
        if finding.severity == "error":
            errors += 1
            repairable += finding.repair is not None
    return AuditReport(
        path=corpus.path,
        sentences=examination.sentences,
        opinions=examination.opinions,
        findings=findings,
        causes=causes,
        repairable=repairable,
        remaining=errors,
        trace=trace,
        remarks=corpus.notes,
    )


def _usable_trace(report: AuditReport) -> Path | None:
    return trace_path(report.path) if report.trace in ("fresh", "stale") else None


def _rewrite(
    corpus: CorpusFile,
    report: AuditReport,
    output: Path,
    format: str | None,
    fix: bool,
    corrections: Corrections,
) -> None:
    from xlabsa.pipeline.audit_rewrite import Rewrite

    rewrite = Rewrite(report.findings if fix else (), corrections)
    trace = _usable_trace(report)
    reviews = rewrite.reviews(corpus, trace, report.trace == "fresh")
    written = write_corpus(reviews, output, format=format, like=corpus)
    report.output = output
    report.output_trace = rewrite.write_trace(trace, output) if trace else None
    report.remarks += tuple(written.remarks)
    report.repaired = rewrite.repaired
    report.corrected = sum(map(len, corrections.values()))
    report.remaining = sum(
        finding.severity == "error"
        and not (fix and finding.repair)
        and finding.opinion_index not in corrections.get(finding.sentence_index or 0, ())
        for finding in report.findings
    )


def _write_page(corpus: CorpusFile, report: AuditReport, page: Path, format: str | None) -> Path:
    from xlabsa.audit.page import render_page
    from xlabsa.audit.page.cards import Item
    from xlabsa.pipeline.audit_trace import traced

    items: Iterator[Item] = ((sentence, None, ()) for sentence in sentences_of(corpus))
    if trace := _usable_trace(report):
        lines = traced(sentences_of(corpus), trace, report.trace == "fresh")
        items = ((line.sentence, line.outcome, line.positions) for line in lines if line.sentence)
    options = {"--input-format": format, "--encoding": corpus.encoding}
    reading = [f"{option}={value}" for option, value in options.items() if value]
    html = render_page(report, sha256_of(corpus.path), items, reading)
    with atomic_output(page) as stream:
        stream.write(html.encode())
    return page
