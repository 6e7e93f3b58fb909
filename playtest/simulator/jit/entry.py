"""The door from Python into machine code."""

import ctypes
import functools
import hashlib
import os
import pickle
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.jit import cache
from playtest.simulator.jit.fingerprint import Fingerprint
from playtest.simulator.jit.marks import Argument, Items
from playtest.simulator.jit.plain import plain

_libraries: dict[str, Any] = {}


def interpreted() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


@functools.cache
def _toolchain() -> tuple[object, ...]:
    """What else decides the machine code: the compiler, its settings, the processor and this package."""
    import numba
    from numba.core.registry import cpu_target

    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    settings = (numba.config.BOUNDSCHECK, int(numba.config.OPT), numba.config.LOOP_VECTORIZE)
    machine = cpu_target.target_context.codegen().magic_tuple()
    return numba.__version__, np.__version__, settings, machine, hashlib.sha256(sources).hexdigest()


class Entry:
    """A function that returns a whole number, compiled for fixed argument types on first use and cached on disk.

    Calling it releases the GIL. A record is passed as an array of one element. It returns `FAILED` if it raised.
    """

    before_compiling: ClassVar[Callable[[], None]] = staticmethod(lambda: None)
    """Set by a front end that wants to explain the wait."""

    def __init__(self, function: Callable[..., Any], *arguments: Argument) -> None:
        self.function = function
        self.arguments: Sequence[Argument] = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return Entry, (self.function, *self.arguments)

    @functools.cached_property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(self.function, self.arguments, _toolchain())

    @functools.cached_property
    def address(self) -> int:
        from numba.core.compiler_lock import global_compiler_lock

        with global_compiler_lock:
            symbol = f"playtest_{self.fingerprint.digest}"
            if symbol not in _libraries:
                _libraries[symbol] = self._load(symbol) or self._compile(symbol)
            return int(_libraries[symbol].get_pointer_to_function(symbol))

    def _load(self, symbol: str) -> Any:
        from numba.core.registry import cpu_target
        from numba.core.runtime import rtsys

        stored = cache.load(symbol)
        if stored is None:
            return None
        if b"NRT_" in stored:
            rtsys.initialize(cpu_target.target_context)
        return cpu_target.target_context.codegen().unserialize_library(pickle.loads(stored))

    def _compile(self, symbol: str) -> Any:
        Entry.before_compiling()
        from playtest.simulator.jit.compiler import build

        library = build(symbol, self.function, self.arguments, self.fingerprint.callees)
        stored = pickle.dumps(library.serialize_using_object_code())
        # Code that points into this process, or into a library that numba loads on demand, cannot be reused.
        reusable = not library.has_dynamic_globals and b"numba_xx" not in stored and b"numba_ez_" not in stored
        if reusable and not cache.save(symbol, stored):
            problem = f"Cannot write to {cache.folder()}, so every run compiles. Set PLAYTEST_CACHE to another folder."
            warnings.warn(problem, PlaytestWarning, stacklevel=1)
        return library

    @functools.cached_property
    def _native(self) -> Callable[..., int]:
        words = sum(2 if isinstance(argument, Items) else 1 for argument in self.arguments)
        return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * words)(self.address)

    def __call__(self, *values: Any) -> int:
        if interpreted():
            return self.in_python(*values)
        words: list[int] = []
        for argument, value in zip(self.arguments, values, strict=True):
            if argument is int:
                words.append(value)
            else:
                words += [value.ctypes.data, len(value)] if isinstance(argument, Items) else [value.ctypes.data]
        return self._native(*words)

    def in_python(self, *values: Any) -> int:
        """Run the same function uncompiled, so that an exception keeps its traceback."""
        unpacked = [
            value if argument is int else plain(value if isinstance(argument, Items) else value[0])
            for argument, value in zip(self.arguments, values, strict=True)
        ]
        return int(self.function(*unpacked))
