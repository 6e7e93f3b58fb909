"""Choosing between the two back ends, `private` and `public`."""

import functools
import importlib
import importlib.metadata
import os
from types import ModuleType

import numpy as np

from playtest.simulator.errors import InputError
from playtest.simulator.jit import machine_code
from playtest.simulator.jit.marks import Record, compiled, rarely, record_type
from playtest.simulator.jit.native import FAILED, entry_type

TRIED_RELEASES = ("0.62", "0.68")
"""The private back end has given the stored checksums on these releases of numba."""

_NAMES = ("private", "public")
_PROBE = record_type(items=("i8", 2))


def requested() -> str:
    """Return the name of the back end that PLAYTEST_JIT asks for, or "" if it is not set."""
    name = os.environ.get("PLAYTEST_JIT", "").strip().lower()
    if name and name not in _NAMES:
        raise InputError(f"PLAYTEST_JIT cannot be '{name}': set it to public or private, or leave it unset.")
    return name


def chosen() -> ModuleType:
    """Return the module of the back end to use. This imports numba, so call it only when there is code to compile."""
    release = ".".join(importlib.metadata.version("numba").split(".")[:2])
    return _imported(requested() or ("private" if release in TRIED_RELEASES and _private_works() else "public"))


def _imported(name: str) -> ModuleType:
    return importlib.import_module(f"{__package__}.{name}")


@rarely
def _item(probe: Record, index: int) -> int:
    if index > 1:
        raise IndexError
    return probe.items[index]


@compiled
def _one_more(probe: Record, index: int) -> int:
    return _item(probe, index) + 1


@functools.cache
def _private_works() -> bool:
    """Test whether the private back end can compile a call that is not inlined, a record's field and an exception."""
    from playtest.simulator.jit.optimiser import emit

    symbol, probe = "playtest_self_test", np.array([([20, 30],)], _PROBE)
    try:
        code, _ = emit(symbol, _imported("private").build(symbol, _one_more, (_PROBE, int)))
    except Exception:  # numba's internals may have changed in any way
        return False
    address = machine_code.load(symbol, code)
    run = entry_type(2)(address)
    return bool(address) and [run(probe.ctypes.data, index) for index in range(3)] == [21, 31, FAILED]
