"""Labels on the LLVM instructions that `linking` may rewrite. They change nothing in ordinary machine code."""

import hashlib
from collections.abc import Iterable

READ, WRITE, CONSULT = "playtest.read.", "playtest.write.", "playtest.consult"


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_label(layout: Iterable[tuple[str, int]], name: str) -> str:
    """Return the label for reading the field `name` of any record whose field names and offsets are `layout`."""
    return READ + _short(repr((sorted(layout), name)))


def write_label(name: str, offset: int) -> str:
    """Return the label for writing to a field with this name and offset, in any record.

    The label ignores the record's type, since code may see the same memory as another record that only begins alike.
    """
    return WRITE + _short(repr((name, offset)))
