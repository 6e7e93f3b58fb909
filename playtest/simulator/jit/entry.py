"""The door from Python into machine code."""

import ctypes
import functools
import os
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.jit import cache, loading
from playtest.simulator.jit.fingerprint import Fingerprint
from playtest.simulator.jit.marks import Argument, Items
from playtest.simulator.jit.plain import plain

_addresses: dict[str, int] = {}
_loading = threading.RLock()


def interpreted() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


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
        return Fingerprint(self.function, self.arguments, loading.toolchain())

    @functools.cached_property
    def address(self) -> int:
        with _loading:
            symbol = f"playtest_{self.fingerprint.digest}"
            if symbol not in _addresses:
                stored = cache.load(symbol)
                _addresses[symbol] = loading.load(symbol, stored) if stored else self._compile(symbol)
            return _addresses[symbol]

    def _compile(self, symbol: str) -> int:
        Entry.before_compiling()
        from numba.core.compiler_lock import global_compiler_lock
        from numba.core.errors import NumbaWarning

        from playtest.simulator.jit.private import build

        with global_compiler_lock, warnings.catch_warnings(action="ignore", category=NumbaWarning):
            library = build(symbol, self.function, self.arguments, self.fingerprint.callees)
            packed, address = loading.pack(library), loading.address_in(library, symbol)
        if packed and not cache.save(symbol, packed):
            problem = f"Cannot write to {cache.folder()}, so every run compiles. Set PLAYTEST_CACHE to another folder."
            warnings.warn(problem, PlaytestWarning, stacklevel=1)
        return address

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
