"""Copies of functions that can never change, for numba to compile.

numba remembers what it made of a function, even after a global or a helper of that function has been replaced. So it
is only ever shown a copy, which has its own copies of all that it names.
"""

import types
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from playtest.simulator.jit.fingerprint import (
    Fingerprint,
    attributes,
    is_followed,
    is_jitted,
    is_library_module,
    jit_settings,
    names_in,
)
from playtest.simulator.jit.intrinsics import call_by_symbol
from playtest.simulator.jit.marks import MARK, LateCall

_FINGERPRINT = "_playtest_fingerprint"


def fingerprint_of(copy: Callable[..., Any]) -> Fingerprint:
    """Return the fingerprint that a copy's original had when it was copied."""
    return getattr(copy, _FINGERPRINT)


class Freezer:
    """A freezer copies functions, with all that they name, for one back end.

    `make_callable` is that back end's way to turn a copy into something that compiled code can call.
    """

    def __init__(self, make_callable: Callable[[Any], Any]) -> None:
        self._make_callable = make_callable
        self._lasting: dict[str, Any] = {}
        """This keeps playtest's own functions by fingerprint, so each compiles once for all entries that reach it."""
        self._copies: dict[object, Any] = {}

    def frozen(self, function: Callable[..., Any]) -> Any:
        self._copies = {}
        return self._copy(getattr(function, "py_func", function), frozenset())

    def _copy(self, value: Any, names: frozenset[str]) -> Any:
        if is_jitted(value) or (isinstance(value, types.FunctionType) and is_followed(value)):
            return self._copies[value] if value in self._copies else self._copy_function(value)
        if isinstance(value, types.ModuleType) and not is_library_module(value):
            return self._copies[value, names] if (value, names) in self._copies else self._copy_module(value, names)
        if isinstance(value, LateCall):
            return call_by_symbol(value.symbol)
        if isinstance(value, tuple):
            items = [self._copy(item, names) for item in value]
            return value._make(items) if hasattr(value, "_make") else tuple(items)
        return value.copy() if isinstance(value, np.ndarray | np.void) else value

    def _copy_module(self, module: types.ModuleType, names: frozenset[str]) -> types.ModuleType:
        copy = self._copies[module, names] = types.ModuleType(module.__name__)
        vars(copy).update({name: self._copy(value, names) for name, value in attributes(module, names).items()})
        return copy

    def _copy_function(self, original: Any) -> Any:
        fingerprint = Fingerprint(original)
        if fingerprint.digest in self._lasting:
            return self._lasting[fingerprint.digest]
        function = getattr(original, "py_func", original)
        code, cells = function.__code__, function.__closure__ or ()
        space = {"__name__": function.__globals__.get("__name__", "")}
        copy = types.FunctionType(code, space, None, function.__defaults__, tuple(types.CellType() for _ in cells))
        copy.__kwdefaults__ = function.__kwdefaults__
        copy.__module__ = __name__  # numba cannot link a function that calls itself unless its module can be imported
        setattr(copy, _FINGERPRINT, fingerprint)
        if hasattr(function, MARK):
            setattr(copy, MARK, getattr(function, MARK))
        options, signatures = jit_settings(original) if is_jitted(original) else (None, [])
        made = numba.jit(**options | {"boundscheck": True})(copy) if options else self._make_callable(copy)
        self._copies[original] = made  # before what it names, which may lead back here
        names = names_in(code)
        space |= {name: self._copy(function.__globals__[name], names) for name in names & function.__globals__.keys()}
        for cell, source in zip(copy.__closure__ or (), cells, strict=True):
            cell.cell_contents = self._copy(source.cell_contents, names)
        for signature in signatures:
            made.compile(signature)
        if signatures:
            made.disable_compile()
        if not fingerprint.users_modules:
            self._lasting[fingerprint.digest] = made
        return made
