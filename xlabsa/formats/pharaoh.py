"""Word links, a line for each sentence pair: `0-1 2p3` is a sure link and a possible one."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from xlabsa.errors import InputError
from xlabsa.formats.lines import read_lines

_LINK = re.compile(r"([0-9]{1,9})([-pP?])([0-9]{1,9})")


class LinkLine(Struct, frozen=True, gc=False):
    """Pairs of a source token's index and a target token's, counted from zero."""

    sure: tuple[tuple[int, int], ...] = ()
    possible: tuple[tuple[int, int], ...] = ()


def read_links(path: Path) -> Iterator[LinkLine]:
    for number, line in enumerate(read_lines(path), start=1):
        sure: list[tuple[int, int]] = []
        possible: list[tuple[int, int]] = []
        for field in line.split():
            if not (link := _LINK.fullmatch(field)):
                raise InputError(
                    f"{path}, line {number}: {field[:40]!r} is not a link. "
                    "A Pharaoh line looks like 0-0 1-2 2p1."
                )
            (sure if link[2] == "-" else possible).append((int(link[1]), int(link[3])))
        yield LinkLine(tuple(sure), tuple(possible))


def links_line(links: Iterable[tuple[int, int]]) -> str:
    return " ".join(f"{source}-{target}" for source, target in sorted(links))


def tokens_line(source: Iterable[str], target: Iterable[str]) -> str:
    """A sentence pair as fast_align and awesome-align take it."""
    return f"{' '.join(source)} ||| {' '.join(target)}"
