"""Compiles a function and all that it calls into one optimised module with a plain C entry point.

numba's own dispatcher optimises and emits every function again inside each of its callers. Here the inner functions
stay as unoptimised LLVM code, and the whole program is optimised once.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import callconv, compiler, errors, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

from playtest.simulator.jit.lowering import WORD, make_array, read_only, teach
from playtest.simulator.jit.marks import MARK, Argument, Items, ReadOnly
from playtest.simulator.jit.native import FAILED

_results: dict[Callable[..., Any], dict[tuple[Any, ...], Any]] = {}


class _InnerLibrary(JITCodeLibrary):
    """Holds one function's LLVM code and the list of what it calls. It never becomes machine code by itself."""

    _shared_module: Any

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        # Reached only when numba's own dispatcher compiles a caller, which needs the callees linked in.
        if self._shared_module is None:
            self._shared_module = _linked(self._final_module.clone(), self._linking_libraries)
            for function in _definitions(self._shared_module.functions):
                if function.linkage == llvm.Linkage.external:
                    function.linkage = "linkonce_odr"
        return self._shared_module


class _EntryLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # With one visible symbol LLVM may rewrite every call, and no name can clash with another cached module.
        module = self._final_module
        for symbol in _definitions([*module.functions, *module.global_variables]):
            if symbol.name != self.name and not symbol.name.startswith("llvm."):
                symbol.linkage = "internal"
        # A game's loops run a few times each, so vectorising them only adds code.
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False, slp_vectorize=False)
        passes.run(module, builder)


def _definitions(symbols: Iterable[Any]) -> list[Any]:
    return [symbol for symbol in symbols if not symbol.is_declaration]


def _linked(module: Any, libraries: Sequence[Any]) -> Any:
    """Link each library in after all of its callers: LLVM drops a shared definition that nothing refers to yet."""
    callees_first: dict[Any, None] = {}

    def visit(library: Any) -> None:
        if library not in callees_first:
            for callee in library._linking_libraries if isinstance(library, _InnerLibrary) else ():
                visit(callee)
            callees_first[library] = None

    for library in libraries:
        visit(library)
    for library in reversed(callees_first):
        inner = isinstance(library, _InnerLibrary)
        module.link_in(library._final_module if inner else library._get_module_for_linking(), preserve=True)
    return module


def _flags(trusted: bool) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = flags.boundscheck = not trusted
    flags.error_model = "numpy" if trusted else "python"
    return flags


def _specialise(function: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    known = _results[function]
    if kinds not in known:
        known[kinds] = None
        context = cpu_target.target_context
        library = _InnerLibrary(context.codegen(), function.__qualname__)
        flags = _flags(trusted=hasattr(function, MARK))
        try:
            known[kinds] = compiler.compile_extra(
                cpu_target.typing_context, context, function, kinds, None, flags, {}, library=library
            )
        finally:
            if known[kinds] is None:
                del known[kinds]
    if known[kinds] is None:
        raise errors.TypingError(f"{function.__name__} calls itself")
    return known[kinds]


def _emit_call(context: Any, builder: Any, function: Callable[..., Any], result: Any, args: Any) -> tuple[Any, Any]:
    callee = context.declare_function(builder.module, result.fndesc)
    convention, sig = context.call_conv, result.signature
    # numba's own call zeroes these two on entry to the caller, even if the call is never reached.
    with builder.goto_entry_block():
        value = builder.alloca(convention.get_return_type(sig.return_type).pointee)
        exception = builder.alloca(ir.PointerType(callconv.excinfo_t))
    packed = context.get_arg_packer(sig.args).as_arguments(builder, args)
    code = builder.call(callee, [value, exception, *packed], attrs=getattr(function, MARK, ()))
    status = convention._get_return_status(builder, code, builder.load(exception))
    return status, context.get_returned_value(builder, sig.return_type, builder.load(value))


def _register(function: Callable[..., Any]) -> None:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        result = _specialise(function, sig.args)
        context.add_linking_libs([result.library])
        status, value = _emit_call(context, builder, function, result, args)
        with builder.if_then(status.is_error, likely=False):
            context.call_conv.return_status_propagate(builder, status)
        if isinstance(sig.return_type, types.Optional):
            missing = context.make_optional_none(builder, sig.return_type.type)
            present = context.make_optional_value(builder, sig.return_type.type, value)
            return builder.select(status.is_none, missing, present)
        return value

    if function not in _results:
        _results[function] = {}
        teach(function, lambda *kinds: _specialise(function, kinds).signature.return_type, emit)


def _numba_type(argument: Argument) -> Any:
    if isinstance(argument, Items):
        item = from_dtype(argument.dtype)
        return types.Array(item if argument.writable else read_only(item), 1, "C", readonly=not argument.writable)
    if isinstance(argument, ReadOnly):
        return read_only(from_dtype(argument.dtype))
    return from_dtype(argument) if isinstance(argument, np.dtype) else types.int64


def _unpack(context: Any, builder: Any, kind: Any, words: Any) -> Any:
    if isinstance(kind, types.Array):
        return make_array(context, builder, kind, next(words), next(words))
    if isinstance(kind, types.Record):
        return builder.inttoptr(next(words), context.get_value_type(kind))
    return next(words)


def _wrapper(symbol: str, function: Callable[..., Any], result: Any) -> Any:
    """`int64 symbol(int64...)`: a record is its address, and an array is its address and length."""
    context = cpu_target.target_context
    kinds, returned = result.signature.args, result.signature.return_type
    whole = returned.type if isinstance(returned, types.Optional) else returned
    if not isinstance(whole, types.Integer | types.Boolean | types.IntEnumMember):
        raise errors.TypingError(f"it returns {returned}, not a whole number")
    module = context.create_module(symbol)
    word_count = sum(2 if isinstance(kind, types.Array) else 1 for kind in kinds)
    entry = ir.Function(module, ir.FunctionType(WORD, [WORD] * word_count), symbol)
    builder = ir.IRBuilder(entry.append_basic_block())
    words = iter(entry.args)
    args = [_unpack(context, builder, kind, words) for kind in kinds]
    status, value = _emit_call(context, builder, function, result, args)
    failed = builder.or_(status.is_error, status.is_none)
    builder.ret(builder.select(failed, WORD(FAILED), context.cast(builder, value, whole, types.int64)))
    return module


def build(
    symbol: str, function: Callable[..., Any], arguments: Sequence[Argument], callees: Iterable[Callable[..., Any]]
) -> Any:
    """A finished numba library that exports `symbol`. The caller holds numba's compiler lock."""
    for callee in (function, *callees):
        _register(callee)
    result = _specialise(function, tuple(_numba_type(argument) for argument in arguments))
    library = _EntryLibrary(cpu_target.target_context.codegen(), symbol)
    library.enable_object_caching()
    library.add_ir_module(_wrapper(symbol, function, result))
    _linked(library._final_module, [result.library])
    library.finalize()
    return library
