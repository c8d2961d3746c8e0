"""Where commands print: results to standard output, everything else to standard error."""

import sys
from functools import cache
from io import TextIOWrapper
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


@cache
def console(*, stderr: bool) -> "Console":
    """Markup and emoji codes are off, so that users' text is printed as it is."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def printable(text: str) -> str:
    """Shows control characters from users' files, so that the terminal does not obey them."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def tolerate_any_text() -> None:
    """Redirected output has a legacy encoding on Windows, which lacks letters such as `ş`."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def tell(message: str, style: str | None = None) -> None:
    console(stderr=True).print("\n".join(map(printable, message.split("\n"))), style=style)
