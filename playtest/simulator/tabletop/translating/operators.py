"""Arithmetic, and the same operators on lists and sets."""

import ast
import dataclasses
from collections import Counter
from typing import Any

from playtest.simulator.tabletop.running.arithmetic import TOO_LARGE
from playtest.simulator.tabletop.running.core import LIST_ROOM
from playtest.simulator.tabletop.running.lists import NO_ROOM
from playtest.simulator.tabletop.translating import library
from playtest.simulator.tabletop.translating.kinds import (
    FLAG,
    FRACTION,
    KEYS,
    NUMBER,
    Is,
    ListForm,
    RulesMistake,
    Untranslatable,
    Value,
    joined,
    list_of,
)
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.translating.sequences import as_list, in_any_order

_ON_WHOLE_NUMBERS = {
    ast.Add: "checked({} + {})",
    ast.Sub: "checked({} - {})",
    ast.Mult: "product({}, {})",
    ast.FloorDiv: "({} // {})",
    ast.Mod: "({} % {})",
    ast.Pow: "power({}, {})",
    ast.LShift: "shift_left({}, {})",
    ast.RShift: "shift_right({}, {})",
    ast.BitAnd: "checked({} & {})",
    ast.BitOr: "({} | {})",
    ast.BitXor: "checked({} ^ {})",
}
_ON_FRACTIONS = {
    ast.Add: "checked_fraction({} + {})",
    ast.Sub: "checked_fraction({} - {})",
    ast.Mult: "checked_fraction({} * {})",
    ast.Div: "checked_fraction({} / {})",
    ast.FloorDiv: "checked_fraction({} // {})",
    ast.Mod: "checked_fraction({} % {})",
    ast.Pow: "fraction_power({}, {})",
}
_ON_SETS = {
    ast.BitOr: library.FrozenSets.union,
    ast.BitAnd: library.FrozenSets.intersection,
    ast.Sub: library.FrozenSets.difference,
    ast.BitXor: library.FrozenSets.symmetric_difference,
}
ON_COUNTERS = {
    ast.Add: library.CounterOperators.add,
    ast.Sub: library.CounterOperators.take_away,
    ast.BitOr: library.CounterOperators.either,
    ast.BitAnd: library.CounterOperators.both,
}
_LARGEST_EXPONENT = 10_000  # Python itself could take hours over a larger one, and cannot be stopped meanwhile


def _on_lists(operator: ast.operator, left: Value, right: Value) -> Value:
    if left.kind.form not in (ListForm.LIST, ListForm.TUPLE):
        raise Untranslatable(f"this operator cannot be compiled for {left.kind}")
    if isinstance(operator, ast.Add) and right.kind.what == Is.LIST and left.kind.form == right.kind.form:
        code = f"lists.extended(core, {as_list(left).code}, {as_list(right).code}, 1)"
        return Value(code, list_of(joined(left.item, right.item), left.kind.form))
    if isinstance(operator, ast.Mult):
        if isinstance(right.constant, int) and right.constant > LIST_ROOM:
            raise RulesMistake(NO_ROOM)
        code = f"lists.extended(core, lists.new_list(core, 0), {as_list(left).code}, {right.whole})"
        return Value(code, list_of(left.item, left.kind.form))
    raise Untranslatable(
        f"this operator cannot be compiled between {left.kind} and {right.kind}: put list(...) round both"
    )


def on_a_copy(scope: Scope, change: Any, counts: Value, *others: Value) -> Value:
    """Return a new Counter, which is a copy of one that the library's function has then changed."""
    copy = scope.call_library(library.counter_from, counts.present)
    with scope.program.unnoticed():
        return scope.call_library(change, copy, *(each.present for each in others))


def _folded(scope: Scope, operator: ast.operator, left: int, right: int) -> Value | None:
    """Return the result for two fixed whole numbers, or None if Python would raise."""
    if isinstance(operator, ast.Pow | ast.LShift) and right > _LARGEST_EXPONENT and abs(left) > 1:
        raise RulesMistake(TOO_LARGE)
    written = ast.Expression(ast.BinOp(ast.Constant(left), operator, ast.Constant(right)))
    try:
        return scope.program.fixed(eval(compile(ast.fix_missing_locations(written), "<constant>", "eval")))
    except (ArithmeticError, ValueError, TypeError):
        return None


def operated(scope: Scope, operator: ast.operator, left: Value, right: Value) -> Value:
    if type(operator) in _ON_SETS and KEYS in (left.kind.cls, right.kind.cls):
        left, right = (scope.call_library(library.as_set, in_any_order(each)) for each in (left, right))
    whats = left.kind.what, right.kind.what
    if Is.SET in whats and whats != (Is.SET, Is.SET):
        raise Untranslatable("this operator compiles only between two sets: put set(...) round each")
    if Is.WORD in whats:
        raise Untranslatable("words cannot be joined in compiled rules: use a tuple, or an f-string for a question")
    if left.kind.cls is right.kind.cls is Counter and type(operator) in ON_COUNTERS:
        if right.acts:
            raise Untranslatable("give the second Counter a name first, since working it out changes the game")
        return on_a_copy(scope, ON_COUNTERS[type(operator)], left, right)
    if Is.DICT in whats:
        raise Untranslatable("+, -, & and | compile between two Counters: put Counter(...) round each, or use update")
    if Is.PILE in whats:
        raise Untranslatable("this operator cannot be used on a pile: put list(...) or len(...) round it")
    if whats[0] == Is.LIST:
        return _on_lists(operator, left, right)
    if whats == (Is.SET, Is.SET) and type(operator) in _ON_SETS:
        made = scope.call_library(_ON_SETS[type(operator)], left, right)
        return Value(made.code, dataclasses.replace(made.kind, cls=left.kind.cls))
    are_fixed = type(left.constant) is int and type(right.constant) is int
    if are_fixed and (folded := _folded(scope, operator, left.constant, right.constant)):
        return folded
    is_fraction = Is.FRACTION in whats or isinstance(operator, ast.Div)
    template = (_ON_FRACTIONS if is_fraction else _ON_WHOLE_NUMBERS).get(type(operator))
    if not template:
        raise Untranslatable("this operator cannot be compiled")
    if is_fraction:
        return Value(template.format(left.fraction, right.fraction), FRACTION)
    if isinstance(operator, ast.FloorDiv | ast.Mod) and type(right.constant) is int:
        right = Value(f"({right.constant})", NUMBER)  # a divisor that LLVM can see is many times quicker
    is_flag = whats == (Is.FLAG, Is.FLAG) and isinstance(operator, ast.BitAnd | ast.BitOr | ast.BitXor)
    return Value(template.format(left.whole, right.whole), FLAG if is_flag else NUMBER)
