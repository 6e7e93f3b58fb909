"""The way from any expression to its translation, and the expressions that choose between values or list them."""

import ast
import dataclasses
import itertools
from collections import Counter
from collections.abc import Callable
from typing import Any

from playtest.simulator.tabletop.translating import containers, library
from playtest.simulator.tabletop.translating.calls import call
from playtest.simulator.tabletop.translating.comparisons import compared
from playtest.simulator.tabletop.translating.comprehensions import (
    dictionary_comprehension,
    generated,
    list_comprehension,
    set_comprehension,
)
from playtest.simulator.tabletop.translating.faults import not_compiled, with_its_code
from playtest.simulator.tabletop.translating.kinds import (
    FLAG,
    NUMBER,
    UNKNOWN,
    Consequence,
    Is,
    Kind,
    ListForm,
    RulesMistake,
    Untranslatable,
    Value,
    common,
    joined,
    list_of,
    tuple_of,
)
from playtest.simulator.tabletop.translating.loops import function_called, range_ends
from playtest.simulator.tabletop.translating.operators import on_a_copy, operated
from playtest.simulator.tabletop.translating.parts import attribute, subscript
from playtest.simulator.tabletop.translating.questions import wording
from playtest.simulator.tabletop.translating.scope import Scope, assigning
from playtest.simulator.tabletop.translating.sequences import (
    NEW_LIST,
    all_items,
    as_list,
    copied,
    in_any_order,
    listed,
    tupled,
)

_WITHOUT_CODE = (Is.STATE, Is.RULES, Is.BY_SEAT)
"""For these values the kind says all that there is to know, so whatever takes one drops its code."""


def _unary(scope: Scope, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return Value(f"(not {scope.test(node.operand)})", FLAG)
    if isinstance(node.op, ast.Invert):
        raise not_compiled(node)
    value, sign = scope.value(node.operand), -1 if isinstance(node.op, ast.USub) else 1
    if isinstance(value.constant, int | float):
        return scope.program.fixed(sign * value.constant)
    if value.kind.cls is Counter and sign > 0:
        return on_a_copy(scope, library.CounterOperators.keep_positive, value)
    if value.kind.cls is Counter:
        return scope.call_library(library.negated, value.present)
    if value.kind.what == Is.FRACTION:
        return Value(f"({sign} * {value.code})", value.kind)
    return Value(f"({sign} * {value.whole})", NUMBER)


def _one_of(test: str, one: Value, other: Value) -> Value:
    kind = joined(one.kind, other.kind)
    return Value(f"({one.code_as(kind)} if {test} else {other.code_as(kind)})", kind)


def _either(scope: Scope, node: ast.BoolOp) -> Value:
    result = scope.value(node.values[-1])
    for part in reversed(node.values[:-1]):
        first, again = scope.kept(part, scope.value(part), "either")
        if common([again.present.kind, result.kind]).what == Is.MIXED:
            raise Untranslatable(f"this gives either {again.kind} or {result.kind}: put bool(...) round each side")
        if isinstance(node.op, ast.Or):  # what is true is not None
            result = _one_of(first.truth, Value(again.code, again.present.kind), result)
        else:
            result = _one_of(f"not {first.truth}", again, result)
    return result


def _in_a_range(scope: Scope, node: ast.Compare) -> Value | None:
    """Translate `n in range(...)`, which makes no list. Return None for any other comparison."""
    (operator, *others), among = node.ops, node.comparators[0]
    if others or not isinstance(operator, ast.In | ast.NotIn) or function_called(scope, among) is not range:
        return None
    assert isinstance(among, ast.Call)
    sought = scope.value(node.left)
    if sought.kind.what != Is.NUMBER or sought.kind.maybe or among.keywords:
        return None
    before, (sought, *ends) = scope.in_turn(node, [sought, *map(scope.value, among.args)])
    test = f"is_in_range({sought.whole}, {', '.join(range_ends(ends))})"
    return Value(test if isinstance(operator, ast.In) else f"(not {test})", FLAG).after(before)


def _comparison(scope: Scope, node: ast.Compare) -> Value:
    if in_a_range := _in_a_range(scope, node):
        return in_a_range
    first, *middle, last = (node.left, *node.comparators)
    uses = [scope.value(first), *itertools.chain(*(scope.kept(each, scope.value(each)) for each in middle))]
    uses.append(scope.value(last))
    tests = []
    for at, (operator, left, right) in enumerate(zip(node.ops, uses[::2], uses[1::2], strict=True)):
        if at < len(middle):  # the next test reads this one's right side, which must be worked out in any case
            right = dataclasses.replace(right, acts=True)
        before, sides = scope.in_turn(node, [left, right], f"side{at}_")
        tests.append(Value(compared(scope, operator, *sides), FLAG).after(before).code)
    return Value(f"({' and '.join(tests)})", FLAG)


def _with_stars(scope: Scope, node: ast.List | ast.Tuple | ast.Set) -> Value:
    """Return a new list of the items of a display such as `[*hand, card]`."""
    code, item = NEW_LIST, UNKNOWN
    read = in_any_order if isinstance(node, ast.Set) else all_items
    for each in node.elts:
        if isinstance(each, ast.Starred):
            more = read(scope.value(each.value))
            code, item = f"lists.extend(core, {code}, {more.code})", joined(item, more.item)
        else:
            value = scope.value(each)
            code, item = f"lists.append(core, {code}, {value.stored})", joined(item, value.kind)
    return Value(code, list_of(item, ListForm.TUPLE if isinstance(node, ast.Tuple) else ListForm.LIST))


def _tuple_with_stars(scope: Scope, node: ast.Tuple) -> Value:
    """Translate a tuple such as `(card, *pair)`, in which the kind of every part is known."""
    code, parts = NEW_LIST, list[Kind]()
    for each in node.elts:
        if isinstance(each, ast.Starred):
            more = scope.value(each.value).present
            code, parts = f"lists.extend(core, {code}, {more.code})", [*parts, *(more.kind.parts or ())]
        else:
            value = scope.value(each)
            code, parts = f"lists.append(core, {code}, {value.stored})", [*parts, value.kind]
    return Value(code, tuple_of(parts))


def _written_list(scope: Scope, node: ast.List | ast.Tuple | ast.Set) -> Value:
    stars = [scope.value(each.value) for each in node.elts if isinstance(each, ast.Starred)]
    if stars and isinstance(node, ast.Tuple) and all(each.kind.parts is not None for each in stars):
        return _tuple_with_stars(scope, node)
    if stars:
        return _with_stars(scope, node)
    values, is_tuple = [scope.value(each) for each in node.elts], isinstance(node, ast.Tuple)
    if any(each.constant is None for each in values):
        return tupled(values) if is_tuple else listed(values)
    if is_tuple:
        return scope.program.fixed(tuple(each.constant for each in values))
    fixed = scope.program.fixed([each.constant for each in values])
    return dataclasses.replace(copied(fixed), bare=fixed.code)


def _written_set(scope: Scope, node: ast.Set) -> Value:
    return scope.call_library(library.as_set, as_list(_written_list(scope, node)))


def _written_dictionary(scope: Scope, node: ast.Dict) -> Value:
    if not node.keys:
        return containers.new_dictionary()
    if not all(node.keys):
        raise Untranslatable("** cannot be compiled: copy the dictionary with dict(...), and then update it")
    entries = zip(filter(None, node.keys), node.values, strict=True)
    pairs = [tupled([scope.value(key), scope.value(value)]) for key, value in entries]
    return scope.call_library(library.as_dictionary, listed(pairs))


def _walrus(scope: Scope, node: ast.NamedExpr) -> Value:
    scope.program.actions += 1
    value = scope.value(node.value)
    code = assigning(*scope.setting(node.target.id, value))
    is_widened = scope.variables[node.target.id].what == Is.FRACTION
    return Value(code, scope.variables[node.target.id] if is_widened else value.kind)


_HANDLERS: dict[type, Callable[[Scope, Any], Value]] = {
    ast.Constant: lambda scope, node: scope.program.fixed(node.value),
    ast.Name: lambda scope, node: scope.named(node.id),
    ast.BinOp: lambda scope, node: operated(scope, node.op, scope.value(node.left), scope.value(node.right)),
    ast.UnaryOp: _unary,
    ast.BoolOp: _either,
    ast.Compare: _comparison,
    ast.IfExp: lambda scope, node: _one_of(scope.test(node.test), scope.value(node.body), scope.value(node.orelse)),
    ast.NamedExpr: _walrus,
    ast.List: _written_list,
    ast.Tuple: _written_list,
    ast.ListComp: lambda scope, node: list_comprehension(scope, node.elt, node.generators),
    ast.JoinedStr: wording,
    ast.Set: _written_set,
    ast.Dict: _written_dictionary,
    ast.SetComp: lambda scope, node: set_comprehension(scope, node.elt, node.generators),
    ast.DictComp: dictionary_comprehension,
    ast.GeneratorExp: generated,
    ast.Attribute: attribute,
    ast.Subscript: subscript,
    ast.Call: call,
}


def evaluate(scope: Scope, node: ast.expr) -> Value:
    try:
        if type(node) not in _HANDLERS:
            raise not_compiled(node)
        actions_before = scope.program.actions
        value = scope.with_a_site(node, _HANDLERS[type(node)](scope, node))
        acts = scope.program.actions != actions_before
        if acts and value.kind.what in _WITHOUT_CODE:
            raise Untranslatable(f"a call that both changes the game and gives {value.kind} cannot be compiled")
        return dataclasses.replace(value, acts=acts)
    except Untranslatable as problem:
        if not (problem.place or scope.is_in_library or isinstance(problem, RulesMistake | Consequence)):
            problem.args = (with_its_code(str(problem), node),)
        problem.place = problem.place or scope.place(node)
        raise
    except Exception:  # such as a call that Python would refuse too
        raise not_compiled(node) from None
