"""Operators, comparisons and written-out lists, and the way from any expression to its translation."""

import ast
import dataclasses
import itertools
from collections.abc import Callable
from typing import Any

from playtest.simulator.tabletop.translating.calls import call, copied, listed
from playtest.simulator.tabletop.translating.kinds import FLAG, NUMBER, Is, Kind, Untranslatable, Value, joined
from playtest.simulator.tabletop.translating.loops import comprehension
from playtest.simulator.tabletop.translating.parts import as_list, attribute, check_comparable, subscript
from playtest.simulator.tabletop.translating.scope import Scope, assigning, not_compiled

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"}
_BITWISE = {ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"}
_ORDERINGS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def operated(operator: ast.operator, left: Value, right: Value) -> Value:
    whats = left.kind.what, right.kind.what
    if whats == (Is.LIST, Is.LIST) and isinstance(operator, ast.Add):
        return Value(
            f"lists.extended(core, {as_list(left).code}, {as_list(right).code}, 1)", joined(left.kind, right.kind)
        )
    if whats[0] == Is.LIST and isinstance(operator, ast.Mult):
        return Value(f"lists.extended(core, lists.new_list(core, 0), {as_list(left).code}, {right.whole})", left.kind)
    if isinstance(operator, ast.LShift | ast.Pow) and Is.FRACTION not in whats:
        return Value(
            f"{'power' if isinstance(operator, ast.Pow) else 'shift_left'}({left.whole}, {right.whole})", NUMBER
        )
    if isinstance(operator, ast.RShift):
        return Value(f"({left.whole} // power(2, {right.whole}))", NUMBER)
    if type(operator) in _BITWISE:
        is_flag = whats == (Is.FLAG, Is.FLAG)
        return Value(f"({left.whole} {_BITWISE[type(operator)]} {right.whole})", FLAG if is_flag else NUMBER)
    if type(operator) not in _ARITHMETIC:
        raise Untranslatable("this operator cannot be compiled")
    kind = Kind(Is.FRACTION) if Is.FRACTION in whats or isinstance(operator, ast.Div) else NUMBER
    return Value(f"(({left.number}) {_ARITHMETIC[type(operator)]} {right.number})", kind)


def _unary(scope: Scope, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return Value(f"(not {scope.test(node.operand)})", FLAG)
    if isinstance(node.op, ast.Invert):
        raise not_compiled(node)
    value, sign = scope.value(node.operand), -1 if isinstance(node.op, ast.USub) else 1
    if isinstance(value.constant, int | float):
        return scope.program.fixed(sign * value.constant)
    return operated(ast.Mult(), scope.program.fixed(sign), value)


def _either(scope: Scope, node: ast.BoolOp) -> Value:
    result = scope.value(node.values[-1])
    for part in reversed(node.values[:-1]):
        first, again = scope.kept(part, scope.value(part), "either")
        test = first.truth if isinstance(node.op, ast.Or) else f"not {first.truth}"
        result = Value(f"({again.code} if {test} else {result.code})", joined(again.kind, result.kind))
    return result


def _membership(scope: Scope, value: Value, among: Value) -> str:
    if among.kind.what == Is.PILE:
        return f"piles.holds(core, {among.code}, {value.needs(Is.CARD, Is.NONE).code})"
    items = as_list(scope.program.fixed(list(among.constant)) if isinstance(among.constant, dict) else among)
    for each in items.constant or [None]:
        check_comparable(value, Value("", items.item, each))
    return f"lists.is_among(core, {value.stored}, {items.code})"


def compared(scope: Scope, operator: ast.cmpop, left: Value, right: Value) -> str:
    if isinstance(operator, ast.In | ast.NotIn):
        return f"({'not ' * isinstance(operator, ast.NotIn)}{_membership(scope, left, right)})"
    if type(operator) in _ORDERINGS:
        return f"({left.number} {_ORDERINGS[type(operator)]} {right.number})"
    is_flag = left.kind.what == right.kind.what == Is.FLAG
    if isinstance(operator, ast.Is | ast.IsNot) and not (is_flag or right.kind.what == Is.NONE):
        raise Untranslatable("'is' compiles only with None, or between True and False: use ==")
    check_comparable(left, right)
    return f"({left.code} {'==' if isinstance(operator, ast.Eq | ast.Is) else '!='} {right.code})"


def _comparison(scope: Scope, node: ast.Compare) -> Value:
    first, *middle, last = (node.left, *node.comparators)
    uses = [scope.value(first), *itertools.chain(*(scope.kept(each, scope.value(each)) for each in middle))]
    uses.append(scope.value(last))
    tests = [compared(scope, *each) for each in zip(node.ops, uses[::2], uses[1::2], strict=True)]
    return Value(f"({' and '.join(tests)})", FLAG)


def _written_list(scope: Scope, node: ast.List | ast.Tuple) -> Value:
    values = [scope.value(each) for each in node.elts]
    if any(each.constant is None for each in values):
        return listed(values)
    fixed = scope.program.fixed([each.constant for each in values])
    return fixed if isinstance(node, ast.Tuple) else dataclasses.replace(copied(fixed), bare=fixed.code)


def _conditional(scope: Scope, node: ast.IfExp) -> Value:
    test, one, other = scope.test(node.test), scope.value(node.body), scope.value(node.orelse)
    return Value(f"({one.code} if {test} else {other.code})", joined(one.kind, other.kind))


def _walrus(scope: Scope, node: ast.NamedExpr) -> Value:
    value = scope.value(node.value)
    scope.borrowed.add(node.target.id)
    return Value(assigning(scope.bind(node.target.id, value.kind), value.code), value.kind)


_HANDLERS: dict[type, Callable[[Scope, Any], Value]] = {
    ast.Constant: lambda scope, node: scope.program.fixed(node.value),
    ast.Name: lambda scope, node: scope.named(node.id),
    ast.BinOp: lambda scope, node: operated(node.op, scope.value(node.left), scope.value(node.right)),
    ast.UnaryOp: _unary,
    ast.BoolOp: _either,
    ast.Compare: _comparison,
    ast.IfExp: _conditional,
    ast.NamedExpr: _walrus,
    ast.List: _written_list,
    ast.Tuple: _written_list,
    ast.ListComp: lambda scope, node: comprehension(scope, node.elt, node.generators),
    ast.GeneratorExp: lambda scope, node: comprehension(scope, node.elt, node.generators),
    ast.Attribute: attribute,
    ast.Subscript: subscript,
    ast.Call: call,
}


def evaluate(scope: Scope, node: ast.expr) -> Value:
    try:
        if type(node) not in _HANDLERS:
            raise not_compiled(node)
        return _HANDLERS[type(node)](scope, node)
    except Untranslatable as problem:
        problem.place = problem.place or scope.place(node)
        raise
    except Exception:  # such as a call that Python would refuse too
        raise not_compiled(node) from None
