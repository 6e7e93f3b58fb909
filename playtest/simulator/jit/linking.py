"""Joining compiled entries into one program, with direct calls, and with some fields as constants.

It rewrites the labelled LLVM code that the private back end has stored, so numba is not needed again.
"""

import functools
import hashlib
import re
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from playtest.simulator.jit import labels
from playtest.simulator.jit.entry import Entry
from playtest.simulator.jit.machine_code import MachineCode

CONSULTED = "consulted"
"""A call to the function of this name takes the place of each `consult`, and gets the same words."""

_READ = re.compile(rf"= load (\w+), [^\n]*?!({re.escape(labels.READ)}\w+) [^\n]*")
_WRITE = re.compile(rf"!({re.escape(labels.WRITE)}\w+)")
_CONSULT = re.compile(rf"= call i64 %[^(\n]+\(([^\n]*)\), !{re.escape(labels.CONSULT)} [^\n]*")


@dataclass(frozen=True)
class FixedField:
    """One number of a record, which is to be a constant unless the program writes to it."""

    read: str
    writes: tuple[str, ...]
    """`read` labels a read of the field. `writes` label a write to it, or to a record around it."""
    value: float


@dataclass(frozen=True)
class LinkedPart:
    entry: Entry
    fields: tuple[FixedField, ...]

    @functools.cached_property
    def name(self) -> str:
        return "part_" + hashlib.sha256(repr((self.entry.symbol, self.fields)).encode()).hexdigest()[:32]


def _constant(kind: str, value: float) -> str:
    """Spell a number as an LLVM constant. LLVM spells a float of either width by the bits of a double."""
    return str(int(value)) if kind.startswith("i") else "0x" + struct.pack(">d", value).hex()


def _folded(code: str, fields: Iterable[FixedField], written: set[str]) -> str:
    values = {field.read: field.value for field in fields if written.isdisjoint(field.writes)}

    def replace(load: re.Match[str]) -> str:
        kind, label = load.groups()
        return f"= bitcast {kind} {_constant(kind, values[label])} to {kind}" if label in values else load[0]

    return _READ.sub(replace, code)


def _module_of(code: str, symbol: str, name: str) -> Any:
    """Parse LLVM code into a module that exports only `symbol`, renamed to `name`.

    Two parts may fold the same function in different ways, so each keeps its own private copy.
    """
    import llvmlite.binding as llvm

    from playtest.simulator.jit.optimiser import showing_only

    module = showing_only(symbol, llvm.parse_assembly(code))
    module.get_function(symbol).name = name
    return module


def join(symbol: str, main: LinkedPart, glue: str, others: Sequence[LinkedPart]) -> MachineCode | None:
    """Link the parts into one program and return its machine code, or None if any part's code is not stored.

    `glue` is LLVM code that defines `CONSULTED`, and calls the other parts by name.
    """
    import llvmlite.binding as llvm

    from playtest.simulator.jit.optimiser import emit

    stored = {part.entry.symbol: part.entry.labelled_code() for part in (main, *others)}
    if not all(stored.values()):
        return None
    codes = {name: str(llvm.parse_bitcode(bitcode)) for name, bitcode in stored.items()}
    written = {label for code in codes.values() for label in _WRITE.findall(code)}
    code = _CONSULT.sub(rf"= call i64 @{CONSULTED}(\1)", _folded(codes[main.entry.symbol], main.fields, written))
    module = _module_of(f"{code}\n{glue}", main.entry.symbol, symbol)
    for name, part in {part.name: part for part in others}.items():
        module.link_in(_module_of(_folded(codes[part.entry.symbol], part.fields, written), part.entry.symbol, name))
    return emit(symbol, module)[0]
