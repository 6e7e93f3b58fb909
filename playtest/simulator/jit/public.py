"""The back end that keeps to numba's public API. It compiles more slowly, but should suit any release."""

from collections.abc import Callable, Sequence
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload, register_jitable

from playtest.simulator.jit.arguments import numba_type, unpacked, whole_result
from playtest.simulator.jit.frozen_copies import Freezer
from playtest.simulator.jit.intrinsics import WORD, widened
from playtest.simulator.jit.marks import Argument, is_trusted, word_count
from playtest.simulator.jit.native import FAILED

LABELS = False

# numba has no way to loop over arguments of different types, so these two are written out for each count.
_CALL = """
def call({names}):
    return function({widened})
"""
_ENTRY = """
def entry({names}):
    try:
        arguments = unpack(({names}))
        return as_word(function({arguments}))
    except Exception:
        return FAILED
"""


def _listed(pattern: str, count: int) -> str:
    return "".join(f"{pattern.format(index)}, " for index in range(count))


@intrinsic
def _as_int64(context: Any, kind: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, sig, args: args[0]


def _widen(value: Any) -> Any:
    return value


@overload(_widen, strict=False)
def _widen_by_type(value: Any) -> Callable[..., Any]:
    return (lambda value: _as_int64(value)) if widened(value) == types.int64 else (lambda value: value)


def _as_word(result: Any) -> int:
    return FAILED if result is None else int(result)


@overload(_as_word, strict=False)
def _as_word_by_type(result: Any) -> Callable[..., int]:
    whole_result(result)
    return lambda result: FAILED if result is None else _as_int64(result)


def _callable(function: Callable[..., Any]) -> Any:
    trusted, count = is_trusted(function), function.__code__.co_argcount
    register_jitable(boundscheck=not trusted, error_model="numpy" if trusted else "python")(function)
    space = {"function": function, "widen": _widen}
    exec(_CALL.format(names=_listed("a{}", count), widened=_listed("widen(a{})", count)), space)
    return numba.njit(inline="always")(space["call"])


_FREEZER = Freezer(_callable)


def _unpacker(kinds: Sequence[Any]) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        words = [builder.extract_value(args[0], index) for index in range(len(sig.args[0]))]
        return context.make_tuple(builder, sig.return_type, unpacked(context, builder, kinds, words))

    return intrinsic(lambda context, words: (types.Tuple(kinds)(words), emit))


def _forwarding(symbol: str, target: str, words: int) -> Any:
    """Return a module in which `symbol` calls `target`.

    Renaming the target would not do. A function that calls itself has already declared that name, so LLVM would
    pick another.
    """
    module, kind = ir.Module(), ir.FunctionType(WORD, [WORD] * words)
    entry = ir.Function(module, kind, symbol)
    builder = ir.IRBuilder(entry.append_basic_block())
    builder.ret(builder.call(ir.Function(module, kind, target), entry.args))
    module.triple = llvm.get_process_triple()
    return llvm.parse_assembly(str(module))


def build(symbol: str, function: Callable[..., Any], arguments: Sequence[Argument]) -> Any:
    """Compile a function, and return an LLVM module in which `symbol` is its entry."""
    words, unpack = word_count(arguments), _unpacker([numba_type(argument) for argument in arguments])
    space = {"function": _FREEZER.frozen(function), "unpack": unpack, "as_word": _as_word, "FAILED": FAILED}
    exec(_ENTRY.format(names=_listed("w{}", words), arguments=_listed("arguments[{}]", len(arguments))), space)
    entry = numba.cfunc(types.int64(*[types.int64] * words))(space["entry"])
    module = llvm.parse_assembly(entry.inspect_llvm())
    module.link_in(_forwarding(symbol, entry.native_name, words))
    return module
