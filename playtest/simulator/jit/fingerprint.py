"""A hash of everything that compiled code is made from, so that the disk cache can never run a stale rule.

numba freezes a function's bytecode and every global that it names. This follows the same trail, across files.
"""

import enum
import hashlib
import sys
import sysconfig
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from playtest.simulator.jit import native
from playtest.simulator.jit.marks import MARK

_LIBRARY_FOLDERS = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})


def is_library_file(filename: str | None) -> bool:
    return not filename or filename.startswith((*_LIBRARY_FOLDERS, "<frozen"))


def _names(code: types.CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, types.CodeType))
    return set(code.co_names).union(*inner)


class Fingerprint:
    """`digest` identifies the program; `callees` are its plain functions, which numba must be told about."""

    def __init__(self, function: Callable[..., Any], *context: object) -> None:
        self.callees: list[Callable[..., Any]] = []
        self.outside: set[str] = set()
        """Names of the library functions and modules that it uses."""
        self._hash = hashlib.sha256(repr(context).encode())
        self._seen: dict[object, int] = {}
        self._add(function, set())
        self.digest = self._hash.hexdigest()[:32]

    def _write(self, *parts: object) -> None:
        self._hash.update(repr(parts).encode())

    def _met_before(self, key: object) -> bool:
        known = key in self._seen
        self._write("object", self._seen.setdefault(key, len(self._seen)))
        return known

    def _add(self, value: Any, names: set[str]) -> None:
        if isinstance(value, types.FunctionType):
            self._add_function(value, register=True)
        elif isinstance(getattr(value, "py_func", None), types.FunctionType):
            self._write(value.targetoptions, value.locals, value._can_compile or value.signatures)
            self._add_function(value.py_func, register=False)
        elif isinstance(value, types.CodeType):
            self._write(value.co_code, value.co_names, value.co_argcount, value.co_exceptiontable)
            self._add(value.co_consts, names)
        elif isinstance(value, types.ModuleType):
            self._add_module(value, names)
        elif isinstance(value, enum.EnumMeta):
            self._write(list(value))
        elif isinstance(value, np.ndarray):
            self._write(value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest())
        elif isinstance(value, np.dtype):
            if not self._met_before(value):
                self._write(value)
        elif isinstance(value, tuple):
            self._write(len(value), getattr(value, "_fields", ()))
            for item in value:
                self._add(item, names)
        else:
            self._write(sorted(map(repr, value)) if isinstance(value, frozenset) else value)

    def _add_module(self, module: types.ModuleType, names: set[str]) -> None:
        self._write(module.__name__)
        if is_library_file(getattr(module, "__file__", None)):
            self.outside.add(module.__name__)
            self.outside.update(f"{module.__name__}.{name}" for name in names)
        if not self._met_before((module, frozenset(names))):
            for name in sorted(names & vars(module).keys()):
                self._add(vars(module)[name], names)

    def _add_function(self, function: types.FunctionType, register: bool) -> None:
        self._write(function.__qualname__)
        code = function.__code__
        if function.__module__ == native.__name__ or self._met_before(function):
            return
        if not hasattr(function, MARK):
            if is_library_file(code.co_filename):
                self.outside.add(function.__module__)
                return
            # Its file may also teach numba things, such as an overload, that no global points to.
            source = Path(code.co_filename)
            self._write(source.read_bytes() if source.is_file() else None)
        if register:
            self.callees.append(function)
        names = _names(code)
        self.outside.update(names & {"print"})
        self._write(getattr(function, MARK, None), sys.version_info[:2])
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        named = tuple(function.__globals__[name] for name in sorted(names & function.__globals__.keys()))
        self._add((code, function.__defaults__, cells, named), names)
