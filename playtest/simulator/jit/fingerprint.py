"""A hash of what some code is and of every value that it names, so that no cache can serve a stale rule.

numba freezes a function's bytecode and its globals. This follows the same trail, across files, and on through the
objects that only code running as Python can use.
"""

import contextlib
import dataclasses
import dis
import enum
import functools
import hashlib
import pickle
import sys
import types
from typing import Any

import numpy as np

from playtest.simulator.files.user_code import is_library_file
from playtest.simulator.jit.marks import MARK, LateCall, is_playtests, is_trusted

_SCALARS = (bool, int, float, complex, str, bytes, type(None), np.number, np.bool_)
_BUILT_INS_THAT_REACH_OUT = {"print", "open", "eval", "exec", "__import__"}


def is_library_module(module: types.ModuleType) -> bool:
    """Return whether a module belongs to a library, and so is neither playtest's nor the user's."""
    place = vars(module).get("__file__") or next(iter(vars(module).get("__path__", ())), None)
    built_in = module.__name__.partition(".")[0] in sys.stdlib_module_names
    return not is_playtests(module.__name__) and (is_library_file(place) if place else built_in)


def is_followed(function: types.FunctionType) -> bool:
    """Return whether a function is compiled from its bytecode when compiled code calls it."""
    home = function.__globals__.get("__name__", "")
    return hasattr(function, MARK) or not (is_playtests(home) or is_library_file(function.__code__.co_filename))


def _is_numbas(value: Any) -> bool:
    return str(type(value).__module__).startswith("numba.")


def is_jitted(value: Any) -> bool:
    return _is_numbas(value) and hasattr(value, "py_func")


def jit_settings(jitted: Any) -> tuple[dict[str, Any], list[Any]]:
    """Return the options and any signatures that a user gave to `numba.njit`, as far as this numba shows them."""
    options = {"nopython": True, **getattr(jitted, "targetoptions", {}), "locals": dict(getattr(jitted, "locals", {}))}
    return options, [] if getattr(jitted, "_can_compile", True) else jitted.nopython_signatures


def names_in(code: types.CodeType) -> frozenset[str]:
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, types.CodeType))
    return frozenset(code.co_names).union(*inner)


def attributes(module: types.ModuleType, names: frozenset[str]) -> dict[str, Any]:
    """Return the module's value for each of the names that it has, even if it loads them on first use."""
    return {name: getattr(module, name) for name in sorted(names) if hasattr(module, name)}


def _contents(cell: types.CellType) -> Any:
    with contextlib.suppress(ValueError):  # a variable that has no value yet
        return cell.cell_contents


def values_in_cells(function: types.FunctionType) -> tuple[Any, ...]:
    return tuple(map(_contents, function.__closure__ or ()))


class Fingerprint:
    """A hash of some code, usually a function. `digest` changes with anything that the code is made of."""

    def __init__(self, subject: object, *context: object) -> None:
        self.outside: set[str] = set()
        """These name the library functions and modules that the code uses."""
        self.users_modules: set[str] = set()
        """These name the modules from which the code takes anything of the user's."""
        self.records: set[np.dtype] = set()
        """These are the dtypes that the code names, and those of its arrays."""
        self.names: set[str] = set()
        """These are all the names in the code, and all the strings that it reaches."""
        self.has_jitted = False
        """This is true if the code uses a function that numba optimises by itself, which may lose its labels."""
        self.late_calls: list[LateCall] = []
        self.complete = True
        """This is false if the code uses something that numba compiled earlier, perhaps from other values."""
        self._hash = hashlib.sha256(repr((context, sys.version_info[:2])).encode())
        self._seen: dict[object, tuple[int, object]] = {}
        self._waiting: list[tuple[Any, frozenset[str]]] = [(subject, frozenset())]
        while self._waiting:  # not by recursion, as a user's objects may form a long chain
            self._visit(*self._waiting.pop())
        self.digest = self._hash.hexdigest()[:32]

    def _write(self, *parts: object) -> None:
        self._hash.update(repr(parts).encode())

    def _met_before(self, value: object, names: frozenset[str] = frozenset()) -> bool:
        key = value if isinstance(value, np.dtype) else (id(value), names)
        known = key in self._seen
        self._write("object", self._seen.setdefault(key, (len(self._seen), value))[0])  # held, so its id stays its own
        return known

    def _add(self, value: Any, names: frozenset[str]) -> None:
        """Queue a value to be hashed.

        `names` are the names in the function that led here, and so the attributes that it may take from a module.
        """
        self._waiting.append((value, names))

    def _visit(self, value: Any, names: frozenset[str]) -> None:
        if isinstance(value, _SCALARS):
            self._write(value)
            if isinstance(value, str):
                self.names.add(value)
        elif isinstance(value, tuple):
            self._write(len(value), getattr(value, "_fields", ()))
            for item in value:
                self._add(item, names)
        elif isinstance(value, types.CodeType):
            self._write(value.co_code, value.co_names, value.co_argcount, value.co_exceptiontable)
            self.names.update(value.co_names)
            self._add(value.co_consts, names)
        elif isinstance(value, types.ModuleType):
            self._add_module(value, names)
        elif isinstance(value, np.ndarray | np.void) and not value.dtype.hasobject:
            self.records.add(value.dtype)
            self._write(value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest())
        elif not self._met_before(value):
            self._add_object(value, names)

    def _add_object(self, value: Any, names: frozenset[str]) -> None:
        if isinstance(value, types.FunctionType):
            self._add_function(value, is_followed(value))
        elif isinstance(value, np.dtype):
            self.records.add(value)
            self._write(value)
        elif is_jitted(value):
            self.has_jitted = True
            self._write(jit_settings(value))
            self._add_function(value.py_func, followed=True)
        elif isinstance(value, LateCall):
            self.late_calls.append(value)
            self._add(self._parts(value), names)
        elif isinstance(value, type):
            self._add_class(value, names)
        else:
            self.outside.add(str(getattr(value, "__module__", "")))
            self._add((type(value), self._parts(value)), names)

    def _parts(self, value: Any) -> Any:
        if isinstance(value, list | dict):
            return tuple(value.items() if isinstance(value, dict) else value)
        if isinstance(value, set | frozenset):
            return tuple(sorted(value, key=repr))
        if isinstance(value, functools.partial):
            return value.func, value.args, value.keywords
        if isinstance(value, types.MethodType):
            return value.__func__, value.__self__
        if isinstance(value, types.BuiltinMethodType):
            return value.__name__, value.__self__
        if isinstance(value, property | functools.cached_property):
            return value.fget if isinstance(value, property) else value.func
        if hasattr(value, "__wrapped__"):
            self.complete &= not _is_numbas(value)
            return value.__wrapped__
        if dataclasses.is_dataclass(value):
            return tuple(getattr(value, field.name, None) for field in dataclasses.fields(value))
        if hasattr(value, "__dict__") and self._is_users_class(type(value)):
            return vars(value)
        try:
            return hashlib.sha256(pickle.dumps(value)).digest()
        except Exception:  # an object may refuse in any way
            return repr(value)

    @staticmethod
    def _is_users_class(kind: type) -> bool:
        if not isinstance(kind.__module__, str):  # as with some classes written in C
            return False
        home = sys.modules.get(kind.__module__)  # a user's file is taken out once it has been imported
        return not is_playtests(kind.__module__) and not (home and is_library_module(home))

    def _add_class(self, kind: type, names: frozenset[str]) -> None:
        self._write(kind.__qualname__, kind.__members__ if isinstance(kind, enum.EnumMeta) else None)
        if self._is_users_class(kind):
            self.users_modules.add(kind.__module__)
            own = [(name, part) for name, part in vars(kind).items() if not _is_bookkeeping(name, part)]
            self._add((kind.__bases__, *own), names)
        else:
            self._write(kind.__module__)
            self.outside.add(str(kind.__module__))

    def _add_module(self, module: types.ModuleType, names: frozenset[str]) -> None:
        self._write(module.__name__)
        if self._met_before(module, names):
            return
        if is_library_module(module):
            self._note_library(module.__name__, names)
            named = [vars(module)[name] for name in sorted(names & vars(module).keys())]
            fixed = (*_SCALARS, tuple, np.ndarray, types.ModuleType)
            self._add(tuple(each for each in named if isinstance(each, fixed) or is_jitted(each)), names)
        else:
            if not is_playtests(module.__name__):
                self.users_modules.add(module.__name__)
            self._add(tuple(attributes(module, names).items()), names)

    def _note_library(self, module_name: str, names: frozenset[str]) -> None:
        self.outside.update([module_name], (f"{module_name}.{name}" for name in names))

    def _add_function(self, function: types.FunctionType, followed: bool) -> None:
        self._write(function.__qualname__)
        if not followed:
            self._write(function.__module__)
            self.outside.add(str(function.__module__))
            return
        code, names = function.__code__, names_in(function.__code__)
        if not is_trusted(function):
            if not is_library_file(code.co_filename):
                self.users_modules.add(function.__globals__.get("__name__", ""))
            self.outside.update(names & _BUILT_INS_THAT_REACH_OUT)
            for step in dis.get_instructions(code):
                if step.opname == "IMPORT_NAME":
                    self._note_library(step.argval, names)
        self._write(getattr(function, MARK, None), is_trusted(function))
        cells = values_in_cells(function)
        named = tuple((name, function.__globals__[name]) for name in sorted(names & function.__globals__.keys()))
        self._add((code, function.__defaults__, function.__kwdefaults__, cells, named), names)


def _is_bookkeeping(name: str, part: Any) -> bool:
    """Return whether Python added this attribute to a class, so that it is not a method or value of the user's."""
    descriptor = isinstance(part, types.MemberDescriptorType | types.GetSetDescriptorType)
    return descriptor or name == "_abc_impl" or (name.startswith("__") and not isinstance(part, types.FunctionType))
