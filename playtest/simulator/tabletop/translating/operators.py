"""Arithmetic and comparisons."""

import ast

from playtest.simulator.tabletop.running.arithmetic import TOO_LARGE
from playtest.simulator.tabletop.running.core import LIST_ROOM
from playtest.simulator.tabletop.running.lists import NO_ROOM
from playtest.simulator.tabletop.translating.kinds import (
    FLAG,
    FRACTION,
    NUMBER,
    UNKNOWN,
    Is,
    ListForm,
    RulesMistake,
    Untranslatable,
    Value,
    joined,
)
from playtest.simulator.tabletop.translating.parts import as_list, as_table, check_comparable
from playtest.simulator.tabletop.translating.scope import Scope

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
_ORDERINGS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_SEQUENCES = (Is.LIST, Is.PILE, Is.ROW, Is.BY_SEAT)
_LARGEST_EXPONENT = 10_000  # Python itself could take hours over a larger one, and cannot be stopped meanwhile


def _on_lists(operator: ast.operator, left: Value, right: Value) -> Value:
    if left.kind.form not in (ListForm.LIST, ListForm.TUPLE):
        raise Untranslatable(f"this operator cannot be compiled for {left.kind}")
    if isinstance(operator, ast.Add) and right.kind.what == Is.LIST and left.kind.form == right.kind.form:
        code = f"lists.extended(core, {as_list(left).code}, {as_list(right).code}, 1)"
        return Value(code, joined(left.kind, right.kind))
    if isinstance(operator, ast.Mult):
        if isinstance(right.constant, int) and right.constant > LIST_ROOM:
            raise RulesMistake(NO_ROOM)
        return Value(f"lists.extended(core, lists.new_list(core, 0), {as_list(left).code}, {right.whole})", left.kind)
    raise Untranslatable(f"this operator cannot be compiled between {left.kind} and {right.kind}")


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
    whats = left.kind.what, right.kind.what
    if whats[0] == Is.LIST:
        return _on_lists(operator, left, right)
    are_fixed = type(left.constant) is int and type(right.constant) is int
    if are_fixed and (folded := _folded(scope, operator, left.constant, right.constant)):
        return folded
    is_fraction = Is.FRACTION in whats or isinstance(operator, ast.Div)
    template = (_ON_FRACTIONS if is_fraction else _ON_WHOLE_NUMBERS).get(type(operator))
    if not template:
        raise Untranslatable("this operator cannot be compiled")
    if is_fraction:
        return Value(template.format(left.fraction, right.fraction), FRACTION)
    is_flag = whats == (Is.FLAG, Is.FLAG) and isinstance(operator, ast.BitAnd | ast.BitOr | ast.BitXor)
    return Value(template.format(left.whole, right.whole), FLAG if is_flag else NUMBER)


def _membership(scope: Scope, value: Value, among: Value) -> str:
    if among.kind.what == Is.PILE:
        return f"piles.holds(core, {among.code}, {value.needs(Is.CARD, Is.NONE).code})"
    table = as_table(among)
    items = as_list(among if table is None else scope.program.fixed(list(table)))
    if items.item != UNKNOWN or items.constant is None:
        for each in items.constant or [None]:
            check_comparable(value, Value("", items.item, each))
    return f"lists.is_among(core, {value.stored}, {items.code})"


def _same_items(left: Value, right: Value) -> str:
    """Return code that tests whether two sequences are equal.

    Dice, a grid, a pile or a field for each seat equals any list or tuple with the same items.
    """
    one, other = as_list(left), as_list(right)
    forms = {each.kind.form for each in (left, right) if each.kind.what == Is.LIST}
    if len(forms) > 1 or ListForm.OTHER in forms:
        raise Untranslatable(f"comparing {left.kind} with {right.kind} cannot be compiled: make both of them lists")
    if UNKNOWN not in (one.item, other.item):
        check_comparable(Value("", one.item), Value("", other.item))
    return f"lists.are_equal(core, {one.code}, {other.code})"


def _equality(left: Value, right: Value) -> str:
    whats = {left.kind.what, right.kind.what}
    if whats <= set(_SEQUENCES) and whats != {Is.PILE}:
        return _same_items(left, right)
    check_comparable(left, right)
    kind = FRACTION if Is.FRACTION in whats else NUMBER
    return f"({left.code_as(kind)} == {right.code_as(kind)})"


def compared(scope: Scope, operator: ast.cmpop, left: Value, right: Value) -> str:
    if type(operator) in _ORDERINGS:
        is_fraction = Is.FRACTION in (left.kind.what, right.kind.what)
        one, other = (each.fraction if is_fraction else each.whole for each in (left, right))
        return f"({one} {_ORDERINGS[type(operator)]} {other})"
    is_flag = left.kind.what == right.kind.what == Is.FLAG
    if isinstance(operator, ast.Is | ast.IsNot) and not (is_flag or right.kind.what == Is.NONE):
        raise Untranslatable("'is' compiles only with None, or between True and False: use ==")
    test = _membership(scope, left, right) if isinstance(operator, ast.In | ast.NotIn) else _equality(left, right)
    return f"(not {test})" if isinstance(operator, ast.NotIn | ast.NotEq | ast.IsNot) else test
