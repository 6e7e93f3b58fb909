"""Labels on the LLVM instructions that `linking` may rewrite. They change nothing in ordinary machine code."""

import hashlib
from collections.abc import Iterable

READ, WRITE, CONSULT = "playtest.read.", "playtest.write.", "playtest.consult"


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_label(layout: Iterable[tuple[str, int]], name: str) -> str:
    """Of one field of the records whose names and offsets are these."""
    return READ + _short(repr((sorted(layout), name)))


def write_label(name: str, offset: int) -> str:
    """Whatever the record, since code may see the same memory as a record that only begins alike."""
    return WRITE + _short(repr((name, offset)))
