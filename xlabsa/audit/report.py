"""What an audit found, and what was done about it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from xlabsa.audit.findings import ERRORS, Finding

TraceState = Literal["none", "fresh", "stale", "unreadable"]


class AuditReport(Struct, kw_only=True):
    """`findings` describe the input, in its order. Past a thousand, they are kept on disk.

    `repairable` counts the errors with a repair, and `remaining` those still in the output, or in
    the input where there is no output. `remarks` are the reader's and the writer's.
    """

    path: Path
    sentences: int
    opinions: int
    findings: Sequence[Finding]
    causes: Counter[str]
    repairable: int
    remaining: int
    trace: TraceState = "none"
    repaired: int = 0
    corrected: int = 0
    output: Path | None = None
    output_trace: Path | None = None
    page: Path | None = None
    remarks: tuple[str, ...] = ()

    @property
    def errors(self) -> int:
        return sum(count for cause, count in self.causes.items() if cause in ERRORS)

    @property
    def notes(self) -> int:
        return len(self.findings) - self.errors
