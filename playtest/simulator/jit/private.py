"""The quicker back end, which reaches into numba's compiler.

numba's own dispatcher optimises and emits every function again inside each of its callers. Here the inner functions
stay as unoptimised LLVM code, so that the whole program is optimised once.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import callconv, compiler, errors, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.registry import cpu_target
from numba.core.typing import signature
from numba.np import arrayobj

from playtest.simulator.jit.arguments import numba_type, unpacked, whole_result
from playtest.simulator.jit.frozen_copies import Freezer
from playtest.simulator.jit.intrinsics import WORD, teach
from playtest.simulator.jit.labels import read_label, write_label
from playtest.simulator.jit.marks import MARK, Argument, is_rare, is_trusted, word_count
from playtest.simulator.jit.native import FAILED

LABELS = True
"""This says whether the back end's code has the labels that `linking` needs."""

_results: dict[tuple[Callable[..., Any], tuple[Any, ...]], Any] = {}
"""This holds what numba compiled, by frozen function and argument types. A value is None while it is compiling."""


class _InnerLibrary(JITCodeLibrary):
    """A library that holds one function's LLVM code and lists what it calls. It never becomes machine code alone."""

    _shared_module: Any

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        # Reached only when numba's own dispatcher compiles a caller, which needs the callees linked in.
        if self._shared_module is None:
            self._shared_module = _linked(self._final_module.clone(), self._linking_libraries)
            for function in self._shared_module.functions:
                if not function.is_declaration and function.linkage == llvm.Linkage.external:
                    function.linkage = "linkonce_odr"
        return self._shared_module


class _RareLibrary(_InnerLibrary):
    """This marks its function cold, so that callers keep their registers and a straight line for the usual path."""

    def add_ir_module(self, module: Any) -> None:
        # Once it is parsed, llvmlite 0.45 would put the attribute on the function's result.
        for function in module.functions:
            if function.blocks and not function.linkage:  # numba's helpers have a linkage
                function.attributes.add("cold")
        super().add_ir_module(module)


def _refuse_wrapping(context: Any, builder: Any, kind: Any, value: Any) -> None:
    """In a user's code, storing a number that is too large for its field raises, as it does in Python.

    numba has already cut the number down by now, so the original is found through the instruction that did it.
    """
    libraries = context._codelib_stack
    is_users = context.enable_nrt and libraries and isinstance(libraries[-1], _InnerLibrary)
    if is_users and isinstance(value, ir.CastInstr) and value.opname == "trunc" and isinstance(kind, types.Integer):
        (original,) = value.operands
        restored = (builder.sext if kind.signed else builder.zext)(value, original.type)
        with builder.if_then(builder.icmp_signed("!=", restored, original), likely=False):
            context.call_conv.return_user_exc(builder, OverflowError)


def _index_from_start_only(operation: Callable[..., Any], stock: Callable[..., Any], *value: Any) -> None:
    """Register an indexing operation for a record's arrays that skips numba's negative-index test in trusted code.

    Trusted code never counts from the end, so it does not need the test.
    """

    @lower_builtin(operation, types.NestedArray, types.Integer, *value)
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        if value and context.enable_nrt and isinstance(sig.args[2], types.Integer):
            item = sig.args[0].dtype
            _refuse_wrapping(context, builder, item, context.cast(builder, args[2], sig.args[2], item))
        if not context.enable_nrt:
            args = [args[0], context.cast(builder, args[1], sig.args[1], types.intp), *args[2:]]
            sig = signature(sig.return_type, sig.args[0], types.uintp, *sig.args[2:])
        return stock(context, builder, sig, args)


_index_from_start_only(operator.getitem, arrayobj.getitem_arraynd_intp)
_index_from_start_only(operator.setitem, arrayobj.setitem_array, types.Any)


def _label_last(builder: Any, kind: Any, label: str) -> None:
    last = next(each for each in reversed(builder.block.instructions) if isinstance(each, kind))
    last.set_metadata(label, builder.module.add_metadata([]))


@lower_getattr_generic(types.Record)
def _read_field(context: Any, builder: Any, kind: Any, record: Any, name: str) -> Any:
    value = arrayobj.record_getattr(context, builder, kind, record, name)
    if isinstance(kind.typeof(name), types.Integer | types.Float | types.Boolean):
        _label_last(builder, ir.LoadInstr, read_label([(each, kind.offset(each)) for each in kind.fields], name))
    return value


@lower_setattr_generic(types.Record)
def _write_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    _refuse_wrapping(context, builder, sig.args[1], args[1])
    arrayobj.record_setattr(context, builder, sig, args, name)
    if not isinstance(sig.args[0].typeof(name), types.NestedArray):
        _label_last(builder, ir.StoreInstr, write_label(name, sig.args[0].offset(name)))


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
    key = function, kinds
    if key not in _results:
        _results[key] = None
        context = cpu_target.target_context
        library = (_RareLibrary if is_rare(function) else _InnerLibrary)(context.codegen(), function.__qualname__)
        flags = _flags(is_trusted(function))
        try:
            _results[key] = compiler.compile_extra(
                cpu_target.typing_context, context, function, kinds, None, flags, {}, library=library
            )
        finally:
            if _results[key] is None:
                del _results[key]
    if _results[key] is None:
        raise errors.TypingError(f"{function.__name__} calls itself")
    return _results[key]


def _emit_call(context: Any, builder: Any, function: Callable[..., Any], result: Any, args: Any) -> tuple[Any, Any]:
    callee = context.declare_function(builder.module, result.fndesc)
    convention, sig = context.call_conv, result.signature
    # numba's own call zeroes these two on entry to the caller, even if the call is never reached.
    with builder.goto_entry_block():
        value = builder.alloca(convention.get_return_type(sig.return_type).pointee)
        exception = builder.alloca(ir.PointerType(callconv.excinfo_t))
    if function.__code__.co_exceptiontable:  # a `try` takes whatever it finds there for an exception
        builder.store(ir.Constant(exception.type.pointee, None), exception)
    packed = context.get_arg_packer(sig.args).as_arguments(builder, args)
    code = builder.call(callee, [value, exception, *packed], attrs=getattr(function, MARK, ()))
    status = convention._get_return_status(builder, code, builder.load(exception))
    return status, context.get_returned_value(builder, sig.return_type, builder.load(value))


def _callable(function: Callable[..., Any]) -> Callable[..., Any]:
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

    teach(function, lambda *kinds: _specialise(function, kinds).signature.return_type, emit)
    return function


_FREEZER = Freezer(_callable)


def _wrapper(symbol: str, function: Callable[..., Any], result: Any, words: int) -> Any:
    context = cpu_target.target_context
    whole = whole_result(result.signature.return_type)
    module = context.create_module(symbol)
    entry = ir.Function(module, ir.FunctionType(WORD, [WORD] * words), symbol)
    builder = ir.IRBuilder(entry.append_basic_block())
    args = unpacked(context, builder, result.signature.args, entry.args)
    status, value = _emit_call(context, builder, function, result, args)
    failed = builder.or_(status.is_error, status.is_none)
    builder.ret(builder.select(failed, WORD(FAILED), context.cast(builder, value, whole, types.int64)))
    return llvm.parse_assembly(str(module))


def build(symbol: str, function: Callable[..., Any], arguments: Sequence[Argument]) -> Any:
    """Compile a function, and return an LLVM module in which `symbol` is its entry."""
    with global_compiler_lock:
        frozen = _FREEZER.frozen(function)
        result = _specialise(frozen, tuple(map(numba_type, arguments)))
        return _linked(_wrapper(symbol, frozen, result, word_count(arguments)), [result.library])
