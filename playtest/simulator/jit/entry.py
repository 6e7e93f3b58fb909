"""The door from Python into machine code."""

import dataclasses
import functools
import os
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.jit import back_ends, cache, machine_code
from playtest.simulator.jit.crashes import report_crashes
from playtest.simulator.jit.fingerprint import Fingerprint
from playtest.simulator.jit.interrupts import interruptibly
from playtest.simulator.jit.marks import Argument, Items
from playtest.simulator.jit.native import PYTHON_ENTRIES, array_at, call, record_at

_addresses: dict[str, int] = {}
_loading = threading.RLock()


class CompileError(Exception):
    """A function cannot be compiled. The message is numba's account of why."""


def interpreted() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


def _stored(symbol: str) -> machine_code.MachineCode | None:
    packed = cache.load(symbol)
    return machine_code.MachineCode.unpacked(packed) if packed else None


def stored_address(symbol: str) -> int:
    """Load an entry from the cache and return its address, or 0 if the cache has nothing that this process can run."""
    return machine_code.load(symbol, code) if (code := _stored(symbol)) else 0


class Entry:
    """A function that returns a whole number, compiled for fixed argument types and cached on disk.

    It keeps the code as it stood when first used. Calling it releases the GIL. A record is passed as an array of one
    element. It returns `FAILED` if it raised.
    """

    before_compiling: ClassVar[Callable[[], None]] = staticmethod(lambda: None)
    """This is called before an entry compiles. A front end sets it to explain the wait."""

    def __init__(self, function: Callable[..., Any], *arguments: Argument) -> None:
        self.function = function
        self.arguments: Sequence[Argument] = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return Entry, (self.function, *self.arguments)

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(self.function, self.arguments, machine_code.toolchain(), back_ends.requested())

    @functools.cached_property
    def symbol(self) -> str:
        return f"playtest_{self.fingerprint.digest}"

    @functools.cached_property
    def address(self) -> int:
        """Return the address to give to `native.call`, loading or compiling the code on first use."""
        if interpreted():
            PYTHON_ENTRIES[id(self)] = self._from_words
        return id(self) if interpreted() else interruptibly(self._load)

    def _from_words(self, *words: int) -> int:
        remaining = iter(words)

        def take(argument: Argument) -> Any:
            if isinstance(argument, Items):
                return array_at(next(remaining), argument.dtype, next(remaining))
            return record_at(next(remaining), argument) if isinstance(argument, np.dtype) else next(remaining)

        return int(self.function(*map(take, self.arguments)))

    def _load(self) -> int:
        report_crashes()
        with _loading:
            if self.symbol not in _addresses:
                _addresses[self.symbol] = stored_address(self.symbol) or self._compile_unless_another_does()
            return _addresses[self.symbol]

    def _compile_unless_another_does(self) -> int:
        Entry.before_compiling()
        with cache.making(self.symbol):
            return stored_address(self.symbol) or self._compile(self.symbol, self.fingerprint)

    def _compile(self, symbol: str, fingerprint: Fingerprint) -> int:
        from numba import NumbaWarning

        from playtest.simulator.jit.optimiser import emit, showing_only

        with warnings.catch_warnings(action="ignore", category=NumbaWarning):
            back_end = back_ends.chosen()
            try:
                module = back_end.build(symbol, self.function, self.arguments)
                for late in fingerprint.late_calls:
                    callee = back_end.build(late.symbol, late.function, (late.record, *[int] * late.count))
                    module.link_in(showing_only(late.symbol, callee))
                labelled = module.as_bitcode() if back_end.LABELS and not fingerprint.has_jitted else b""
                code, portable = emit(symbol, module)
            except Exception as error:  # numba reports unsupported code in many ways
                raise CompileError(error) from error
        address = machine_code.load(symbol, code)
        if not address:
            raise CompileError("it calls code that cannot be found")
        packed = dataclasses.replace(code, labelled=labelled).packed()
        if fingerprint.complete and portable and not cache.save(symbol, packed):
            problem = f"Cannot write to {cache.folder()}, so every run compiles. Set PLAYTEST_CACHE to another folder."
            warnings.warn(problem, PlaytestWarning, stacklevel=1)
        return address

    def labelled_code(self) -> bytes:
        """Return the labelled LLVM bitcode that `linking` rewrites, or empty bytes if none is stored."""
        _ = self.address  # compiling stores it
        return code.labelled if (code := _stored(self.symbol)) else b""

    def __call__(self, *values: Any) -> int:
        return interruptibly(lambda: self._run(values))

    def _run(self, values: Sequence[Any], as_python: bool = False) -> int:
        report_crashes()
        words: list[int] = []
        for argument, value in zip(self.arguments, values, strict=True):
            if argument is int:
                words.append(value)
            else:
                words += [value.ctypes.data, len(value)] if isinstance(argument, Items) else [value.ctypes.data]
        return self._from_words(*words) if as_python else call(self.address, tuple(words))

    def in_python(self, *values: Any) -> int:
        """Run the same function uncompiled, so that an exception keeps its traceback."""
        return self._run(values, as_python=True)
