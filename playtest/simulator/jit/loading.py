"""Bringing stored machine code back to life. Most of it needs only LLVM, which spares a run numba's slow import."""

import functools
import hashlib
import importlib.metadata
import os
import pickle
from pathlib import Path
from typing import Any

_SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_OPT", "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX")
_alive: list[Any] = []


@functools.cache
def toolchain() -> tuple[object, ...]:
    """What else decides the machine code: the compiler, its settings, the processor and this package."""
    import llvmlite.binding as llvm

    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # some platforms do not list them
        features = ""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return (
        [importlib.metadata.version(name) for name in ("numba", "llvmlite", "numpy")],
        [os.environ.get(name) for name in _SETTINGS],
        (llvm.get_process_triple(), llvm.get_host_cpu_name(), features),
        hashlib.sha256(sources).hexdigest(),
    )


def pack(library: Any) -> bytes | None:
    """None for code that points into this process, or into a library that numba loads on demand."""
    outside = [
        each.name
        for each in (*library._final_module.functions, *library._final_module.global_variables)
        if each.is_declaration
    ]
    if library.has_dynamic_globals or any(name.startswith(("numba_xx", "numba_ez_")) for name in outside):
        return None
    return pickle.dumps((all(name.startswith("llvm.") for name in outside), library.serialize_using_object_code()))


def _load_with_llvm(symbol: str, machine_code: bytes) -> int:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(machine_code))
    engine.finalize_object()
    _alive.append(engine)
    return int(engine.get_function_address(symbol))


def _load_with_numba(symbol: str, serialized: Any, allocates: bool) -> int:
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target
    from numba.core.runtime import rtsys

    with global_compiler_lock:
        if allocates:
            rtsys.initialize(cpu_target.target_context)
        return address_in(cpu_target.target_context.codegen().unserialize_library(serialized), symbol)


def address_in(library: Any, symbol: str) -> int:
    _alive.append(library)
    return int(library.get_pointer_to_function(symbol))


def load(symbol: str, packed: bytes) -> int:
    self_contained, serialized = pickle.loads(packed)
    _, _, (machine_code, _) = serialized
    # Elsewhere it is numba that tells LLVM where the C maths functions are.
    return (
        _load_with_llvm(symbol, machine_code)
        if self_contained and os.name == "posix"
        else _load_with_numba(symbol, serialized, b"NRT_" in machine_code)
    )
