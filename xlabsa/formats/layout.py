"""How a file laid an object out, beyond its fields: what it takes to write it back as it was.

A `layout` is a `Layout` packed as JSON text, so it can be hashed, sent to another process and kept
in our JSON Lines. The usual form of each object needs none. It never overrides a field.
"""

from functools import lru_cache

import msgspec
from msgspec import Struct

from xlabsa.errors import InputError


class Child(Struct, frozen=True, array_like=True, gc=False):
    """A child element. A known one has its `tag`, and its attributes as `markup`.

    An unknown one is all `markup`. `strays` are unknown elements inside a known one, each with the
    number of known items before it.
    """

    tag: str
    markup: str = ""
    strays: tuple[tuple[int, str], ...] = ()


class Parent(Struct, frozen=True, array_like=True, gc=False):
    """An element around reviews. `number` tells two in a row apart."""

    tag: str
    attributes: str = ""
    number: int = 0


class Layout(Struct, frozen=True, omit_defaults=True, gc=False):
    # XML, any element: the usual attributes that it lacks, and its children where they are unusual.
    absent: tuple[str, ...] = ()
    children: tuple[Child, ...] = ()
    # XML opinion. The offsets of a null target hold only for the text with this checksum.
    tag: str | None = None
    null_target: str = "NULL"
    null_offsets: tuple[str, str, int] | None = None
    # XML review. `bare` is a sentence with no <Review> around it, and `mixed` a file with one
    # schema's opinions under the other's root. Unknown markup around the review comes with the
    # number of elements that it lies within.
    parents: tuple[Parent, ...] = ()
    bare: bool = False
    mixed: bool = False
    before: tuple[tuple[int, str], ...] = ()
    after: tuple[tuple[int, str], ...] = ()
    # JSON record.
    keys: tuple[str, ...] = ()
    numeric_id: bool = False
    # Table row: the file's unknown columns, filled or not.
    columns: tuple[str, ...] = ()

    @property
    def unknown_markup(self) -> int:
        inside = sum(bool(child.markup) + len(child.strays) for child in self.children)
        return inside + len(self.before) + len(self.after)


USUAL = Layout()


def pack(layout: Layout) -> str | None:
    return None if layout == USUAL else msgspec.json.encode(layout).decode()


@lru_cache(maxsize=256)
def unpack(packed: str | None) -> Layout:
    try:
        return msgspec.json.decode(packed, type=Layout) if packed else USUAL
    except msgspec.DecodeError as error:
        raise InputError(f"A record's layout is damaged ({error}). Remove it.") from None
