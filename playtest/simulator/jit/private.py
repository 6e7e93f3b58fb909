"""The quicker back end, which reaches into numba's compiler.

numba's own dispatcher optimises and emits every function again inside each of its callers. Here the inner functions
stay as unoptimised LLVM code, so that the whole program is optimised once.
"""

import inspect
import operator
from collections.abc import Callable, Sequence
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import typeof
from numba.core import callconv, compiler, errors, types
from numba.core.cgutils import get_or_insert_function
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.registry import cpu_target
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.np import arrayobj

from playtest.simulator.jit import pieces
from playtest.simulator.jit.arguments import numba_type, unpacked, whole_result
from playtest.simulator.jit.frozen_copies import Freezer, fingerprint_of
from playtest.simulator.jit.intrinsics import WORD, widened
from playtest.simulator.jit.labels import read_label, write_label
from playtest.simulator.jit.marks import MARK, Argument, is_rare, is_trusted, word_count
from playtest.simulator.jit.native import FAILED
from playtest.simulator.jit.pieces import Piece, PieceLibrary, RareLibrary

LABELS = True
"""This says whether the back end's code has the labels that `linking` needs."""

_pieces: dict[tuple[Callable[..., Any], tuple[Any, ...]], Piece | None] = {}
"""This holds the pieces by frozen function and argument types. A value is None while it is compiling."""


def _refuse_wrapping(context: Any, builder: Any, kind: Any, value: Any) -> None:
    """In a user's code, storing a number that is too large for its field raises, as it does in Python.

    numba has already cut the number down by now, so the original is found through the instruction that did it.
    """
    libraries = context._codelib_stack
    is_users = context.enable_nrt and libraries and isinstance(libraries[-1], PieceLibrary)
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


def _flags(trusted: bool) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = flags.boundscheck = not trusted
    flags.error_model = "numpy" if trusted else "python"
    return flags


def _compiled(function: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    context = cpu_target.target_context
    library = (RareLibrary if is_rare(function) else PieceLibrary)(context.codegen(), function.__qualname__)
    flags = _flags(is_trusted(function))
    return compiler.compile_extra(cpu_target.typing_context, context, function, kinds, None, flags, {}, library=library)


def _specialise(function: Callable[..., Any], kinds: tuple[Any, ...]) -> Piece:
    known_as = function, kinds
    if known_as not in _pieces:
        _pieces[known_as], key = None, pieces.key_of(function.__name__, fingerprint_of(function), kinds)
        try:
            _pieces[known_as] = (key and pieces.stored(key)) or pieces.from_numba(_compiled(function, kinds), key)
        finally:
            if _pieces[known_as] is None:
                del _pieces[known_as]
    if not (piece := _pieces[known_as]):
        raise errors.TypingError(f"{function.__name__} calls itself")
    return piece


def _emit_call(
    context: Any, builder: Any, function: Callable[..., Any], kinds: tuple[Any, ...], args: Any
) -> tuple[Any, Any]:
    piece, convention = _specialise(function, kinds), context.call_conv
    sig = signature(piece.returns, *kinds)
    callee = get_or_insert_function(builder.module, convention.get_function_type(piece.returns, kinds), piece.name)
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


def _teach_signature(function: Callable[..., Any]) -> None:
    """Tell numba how to type a call of the function, which may use keywords and leave out defaults."""
    declared = inspect.signature(function)
    # numba puts keywords in their places and supplies the defaults, but it misplaces keyword-only parameters.
    plain = inspect.Signature(
        [
            inspect.Parameter(
                name, each.POSITIONAL_OR_KEYWORD, default=None if each.default is each.empty else each.default
            )
            for name, each in declared.parameters.items()
        ]
    )

    class Typing(AbstractTemplate):
        key = function

        def generic(self, by_position: Any, by_name: Any) -> Any:
            given = declared.bind(*by_position, **by_name).arguments
            kinds = tuple(
                widened(given[name] if name in given else typeof(each.default))
                for name, each in declared.parameters.items()
            )
            return signature(_specialise(function, kinds).returns, *kinds).replace(pysig=plain)

    infer_global(function, types.Function(Typing))


def _callable(function: Callable[..., Any]) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        context.add_linking_libs([_specialise(function, sig.args).library])
        status, value = _emit_call(context, builder, function, sig.args, args)
        with builder.if_then(status.is_error, likely=False):
            context.call_conv.return_status_propagate(builder, status)
        if isinstance(sig.return_type, types.Optional):
            missing = context.make_optional_none(builder, sig.return_type.type)
            present = context.make_optional_value(builder, sig.return_type.type, value)
            return builder.select(status.is_none, missing, present)
        return value

    _teach_signature(function)
    lower_builtin(function, types.VarArg(types.Any))(emit)
    return function


_FREEZER = Freezer(_callable)


def _wrapper(symbol: str, function: Callable[..., Any], kinds: tuple[Any, ...], words: int) -> Any:
    context, whole = cpu_target.target_context, whole_result(_specialise(function, kinds).returns)
    context.refresh()  # which numba has yet to do, if every piece came from the cache
    module = context.create_module(symbol)
    entry = ir.Function(module, ir.FunctionType(WORD, [WORD] * words), symbol)
    builder = ir.IRBuilder(entry.append_basic_block())
    status, value = _emit_call(context, builder, function, kinds, unpacked(context, builder, kinds, entry.args))
    failed = builder.or_(status.is_error, status.is_none)
    builder.ret(builder.select(failed, WORD(FAILED), context.cast(builder, value, whole, types.int64)))
    return llvm.parse_assembly(str(module))


def build(symbol: str, function: Callable[..., Any], arguments: Sequence[Argument]) -> Any:
    """Compile a function, and return an LLVM module in which `symbol` is its entry."""
    with global_compiler_lock:
        frozen, kinds = _FREEZER.frozen(function), tuple(map(numba_type, arguments))
        wrapper = _wrapper(symbol, frozen, kinds, word_count(arguments))
        return pieces.linked(wrapper, [_specialise(frozen, kinds).library])
