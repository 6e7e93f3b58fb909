"""Turns plain Python functions over numpy records into cached machine code.

Rules and bots are ordinary functions, marked `@compiled`. They run as they stand when called from Python. An `Entry`
compiles one of them, with everything that it calls, and is the only way into machine code.

`fingerprint` names the program, and `frozen_copies` copies it for a back end, `private` or `public`, to turn into LLVM
code. `optimiser` makes machine code of that, `cache` stores it, and `machine_code` brings it to life.
"""

from playtest.simulator.jit.entry import CompileError, Entry, interpreted
from playtest.simulator.jit.marks import Items, ReadOnly, Record, compiled, inlined, rarely, record_type

__all__ = [
    "CompileError",
    "Entry",
    "Items",
    "ReadOnly",
    "Record",
    "compiled",
    "inlined",
    "interpreted",
    "rarely",
    "record_type",
]
