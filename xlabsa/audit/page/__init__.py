"""The review page: one HTML file that needs no server and no network."""

import hashlib
import shlex
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template

import msgspec

from xlabsa.audit.corrections import FORMAT, FORMAT_VERSION
from xlabsa.audit.findings import ERRORS, EXPLANATIONS
from xlabsa.audit.page.cards import Item, worst_cards
from xlabsa.audit.report import AuditReport
from xlabsa.outcomes import REVIEW_BELOW

MOST_SENTENCES = 50_000

_SCRIPTS = ("text.js", "decisions.js", "cards.js", "charts.js", "review.js", "controls.js")


def render_page(report: AuditReport, sha256: str, items: Iterable[Item], reading: list[str]) -> str:
    """`reading` are the options that the command line needs to read the file."""
    name = report.path.name
    corrections_name = f"{name}.corrections.json"
    content = {
        "stamp": {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "file": name,
            "sha256": sha256,
        },
        "correctionsName": corrections_name,
        "command": _apply_command(report, corrections_name, reading),
        "sentences": report.sentences,
        "opinions": report.opinions,
        "trace": report.trace,
        "reviewBelow": REVIEW_BELOW,
        "causes": {
            cause: {"count": report.causes[cause], "isError": cause in ERRORS, "meaning": meaning}
            for cause, meaning in EXPLANATIONS.items()
            if report.causes[cause]
        },
        "cards": worst_cards(items, report.findings, MOST_SENTENCES),
    }
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        name=escape(name),
        style=_asset("page.css"),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no "<" left, no text can close the element that holds it.
        content=msgspec.json.encode(content).decode().replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _apply_command(report: AuditReport, corrections_name: str, reading: list[str]) -> str:
    path = report.path
    names = path.name, corrections_name, f"{path.stem}.reviewed{path.suffix}"
    data, corrections, output = (f"./{name}" if name[0] == "-" else name for name in names)
    fix = ["--fix"] if report.repairable else []
    return shlex.join(
        ["xlabsa", "audit", data, *reading, "--apply", corrections, *fix, "-o", output]
    )
