"""Bringing machine code to life. Most of it needs only LLVM, which spares a run numba's slow import."""

import functools
import hashlib
import importlib.metadata
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

_SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_OPT")
_alive: list[Any] = []


@dataclass(frozen=True)
class MachineCode:
    needs: list[str]
    """The code expects to find these functions and variables in the process."""
    object_file: bytes
    labelled: bytes = b""
    """This is the LLVM bitcode that the code was made from. It is empty unless `linking` can use it."""

    def packed(self) -> bytes:
        heading = " ".join([str(len(self.object_file)), *self.needs])
        return heading.encode() + b"\n" + self.object_file + self.labelled

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        heading, _, parts = packed.partition(b"\n")
        size, _, needs = heading.decode(errors="replace").partition(" ")
        length = int(size) if size.isdecimal() else 0
        return cls(needs.split(), parts[:length], parts[length:])


def target() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple())


def processor() -> tuple[str, str]:
    """Return the processor name and features to compile for: this computer's, unless numba's settings differ."""
    import llvmlite.binding as llvm

    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    try:
        features = "" if name == "generic" else llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # some platforms do not list them
        features = ""
    if os.environ.get("NUMBA_ENABLE_AVX") == "0":
        features = features.replace("+avx", "-avx")
    return name, os.environ.get("NUMBA_CPU_FEATURES", features)


@functools.cache
def toolchain() -> tuple[object, ...]:
    """Return what else decides the machine code: the compiler, its settings, the processor and this package."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return (
        [importlib.metadata.version(name) for name in ("numba", "llvmlite", "numpy")],
        [os.environ.get(name) for name in _SETTINGS],
        (target().triple, processor()),
        hashlib.sha256(sources).hexdigest(),
    )


@functools.cache
def _start_numba(fully: bool) -> None:
    """Make numba show LLVM the C maths functions and, if `fully` is set, its own helpers too.

    It shows the first once it is given a function, and the second once it compiles one.
    """
    import numba

    allocate = numba.njit(lambda: np.empty(1))
    if fully:
        allocate()


def new_engine(assembly: str = "") -> Any:
    import llvmlite.binding as llvm

    machine = target().create_target_machine(jit=True)
    _alive.append(llvm.create_mcjit_compiler(llvm.parse_assembly(assembly), machine))
    return _alive[-1]


def load(symbol: str, code: MachineCode) -> int:
    """Load machine code and return the symbol's address, or 0 if the code cannot run in this process."""
    import llvmlite.binding as llvm

    if os.name != "posix":
        _start_numba(fully=bool(code.needs))
    engine = new_engine()
    if not all(map(llvm.address_of_symbol, code.needs)):
        _start_numba(fully=True)
    # LLVM would crash on a missing name, or on a file that lacks the symbol because it is not machine code at all.
    if not all(map(llvm.address_of_symbol, code.needs)) or symbol.encode() not in code.object_file:
        return 0
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
    engine.finalize_object()
    return int(engine.get_function_address(symbol))
