"""What an audit can find, and the words for it."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from xlabsa.corpus import Span

Severity = Literal["error", "note"]

ERRORS = {
    "utf16-units": "offsets count UTF-16 units, as JavaScript and Java do",
    "utf8-bytes": "offsets count UTF-8 bytes",
    "escaped-xml": "offsets point into escaped XML, where & is &amp;",
    "crlf": "offsets were taken with other line ends (CRLF or LF)",
    "dotted-i": "offsets point into a lower-cased copy, where İ is two code points",
    "unicode-normalisation": "offsets or target are in another Unicode normal form",
    "collapsed-spaces": "offsets point into a copy without the extra spaces",
    "inclusive-end": "the end offset is the last character, not the one after it",
    "constant-shift": "both offsets are off by the same amount",
    "case": "the target differs from the text in case only",
    "spelling": "the target is spelt otherwise in the text",
    "misplaced": "the target is in the text, but not at these offsets",
    "out-of-range": "the offsets lie outside the text",
    "target-absent": "the target is not in the text",
}

NOTES = {
    "no-offsets": "the target has no offsets",
    "coincidence": "the offsets hold the target, but a shift seen nearby points to another mention",
    "cuts-word": "the span starts or ends inside a word",
    "edge-space": "the span starts or ends with a space",
    "duplicate": "the sentence has this opinion twice",
    "repeated-id": "an earlier sentence has the same id",
    "lost": "projection found no span for this opinion",
    "low-confidence": "projection is unsure of this span",
    "collision": "different source spans were projected onto the same words",
    "source-relabelled": "the source span was repaired before it was projected",
    "suspect-translation": "the translation was flagged",
    "stale-trace": "the trace does not match this file, so its notes are left out",
}

EXPLANATIONS = ERRORS | NOTES


class Finding(Struct, frozen=True, gc=False):
    """One thing wrong or doubtful.

    `span` is what the file states and `repair` what it should state, where that is clear. Where it
    is not, `candidates` are the likeliest places. `sentence_index` counts through the file and
    `opinion_index` through the sentence, both from 0. `found` is the text at `span`.
    """

    cause: str
    severity: Severity
    sentence_id: str | None = None
    span: Span | None = None
    repair: Span | None = None
    target: str | None = None
    found: str | None = None
    repaired_target: str | None = None
    candidates: tuple[Span, ...] = ()
    sentence_index: int | None = None
    opinion_index: int | None = None
    confidence: float | None = None
    detail: str | None = None


class FindingQueue:
    """Hands out findings, which come in the order of their file, a sentence at a time."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._rest = (finding for finding in findings if finding.sentence_index is not None)
        self._next = next(self._rest, None)

    def take(self, sentence_index: int) -> list[Finding]:
        taken = []
        while self._next and self._next.sentence_index == sentence_index:
            taken.append(self._next)
            self._next = next(self._rest, None)
        return taken
