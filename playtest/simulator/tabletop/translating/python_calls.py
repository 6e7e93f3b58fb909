"""Calls of Python's own functions."""

import ast
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from playtest.simulator.tabletop.translating.kinds import (
    FLAG,
    FRACTION,
    NUMBER,
    UNKNOWN,
    WHOLE,
    Is,
    ListForm,
    Untranslatable,
    Value,
    joined,
    list_of,
)
from playtest.simulator.tabletop.translating.loops import Gathering, comprehension, list_comprehension, range_ends
from playtest.simulator.tabletop.translating.parts import PLAYERS, all_items, as_list
from playtest.simulator.tabletop.translating.scope import Scope, assigning, not_compiled, temporary


def listed(values: Sequence[Value], form: ListForm = ListForm.LIST) -> Value:
    kind = list_of(reduce(joined, (each.kind for each in values), UNKNOWN), form)
    code = f"lists.new_list(core, {len(values)})"
    for each in values:
        code = f"lists.append(core, {code}, {each.stored})"
    return Value(code, kind)


def copied(value: Value, form: ListForm = ListForm.LIST) -> Value:
    items = all_items(value)
    is_new = value.kind.what != Is.LIST or value.kind.is_iterator
    return Value(items.code if is_new else f"lists.sliced(core, {items.code}, 0, 1 << 40)", list_of(items.item, form))


def _each_of(source: ast.expr) -> tuple[ast.expr, Sequence[ast.comprehension]]:
    """Return an item of the source, and the clauses of a comprehension that gives the items one at a time."""
    if isinstance(source, ast.GeneratorExp):
        return source.elt, source.generators
    each = ast.copy_location(ast.Name(temporary("each", source)), source)
    return each, [ast.comprehension(each, source, [], 0)]


def _sum(scope: Scope, source: ast.expr) -> Value:
    element, clauses = _each_of(source)

    def gather(inner: Scope) -> Gathering:
        adding = f"total = checked(total + {inner.value(element).whole})"
        return Gathering(["total = 0"], [adding], ["return total"], NUMBER)

    return comprehension(scope, [element], clauses, gather)


def _any_or_all(sought: bool, scope: Scope, source: ast.expr) -> Value:
    element, clauses = _each_of(source)

    def gather(inner: Scope) -> Gathering:
        testing = f"if {inner.test(element)} == {sought}: return {sought}"
        return Gathering([], [testing], [f"return {not sought}"], FLAG, may_leave=True)

    return comprehension(scope, [element], clauses, gather)


def _keyed(source: ast.expr, key: ast.expr | None) -> tuple[ast.expr, ast.expr, list[ast.comprehension]]:
    """Return an item, the expression by which it is ordered, and the clause that gives the items."""
    name = temporary("each", source)
    each = rank = ast.copy_location(ast.Name(name), source)
    if isinstance(key, ast.Lambda):
        if len(key.args.args) != 1 or ast.unparse(key.args) != key.args.args[0].arg:
            raise Untranslatable("a key compiles only with one plain argument")
        each.id = key.args.args[0].arg
        return each, key.body, [ast.comprehension(each, source, [], 0)]
    call = ast.copy_location(ast.Call(key, [each], []), key) if key else rank
    return each, call, [ast.comprehension(each, source, [], 0)]


def _check_ordered(rank: Value) -> None:
    if rank.kind.what not in WHOLE:
        raise Untranslatable(f"only whole numbers can be put in order, but each of these is {rank.kind}")


def _extreme_of_numbers(function: str, values: Sequence[Value]) -> Value:
    kind = reduce(joined, (NUMBER if each.kind.maybe else each.kind for each in values))
    return Value(f"{function}({', '.join(each.fraction if kind == FRACTION else each.whole for each in values)})", kind)


def _extreme(function: str, scope: Scope, *arguments: ast.expr, key: Any = None, default: Any = None) -> Value:
    """Translate `max` or `min`, which gives the first item whose key is the highest, or the lowest."""
    if arguments[1:] and default:
        raise Untranslatable(f"{function} takes a default only with a single list")
    if arguments[1:] and not key:
        return _extreme_of_numbers(function, [scope.value(each) for each in arguments])
    source = ast.copy_location(ast.Tuple(list(arguments)), arguments[0]) if arguments[1:] else arguments[0]
    (each, rank, clauses), fallback = _keyed(source, key), scope.value(default) if default else None
    actions_before = scope.program.actions

    def gather(inner: Scope) -> Gathering:
        item, ranked, sign = inner.value(each), inner.value(rank), ">" if function == "max" else "<"
        _check_ordered(ranked)
        is_ahead = f"{Value('rank', ranked.kind).whole} {sign} {Value('best', ranked.kind).whole}"
        inside = [f"rank = {ranked.stored}", f"if is_first or {is_ahead}:", f"    found, best = {item.stored}, rank"]
        after = ["return found"] if fallback else ["if is_first: raise ValueError", "return found"]
        kind = joined(item.kind, fallback.kind) if fallback else item.kind
        before = [f"is_first, found, best = True, {fallback.stored if fallback else 0}, 0"]
        return Gathering(before, [*inside, "is_first = False"], after, kind)

    found = comprehension(scope, [rank, default or rank], clauses, gather)
    is_default_fixed = not default or isinstance(default, ast.Constant) or scope.value(default).constant is not None
    if fallback and not is_default_fixed and (fallback.acts or scope.program.actions != actions_before):
        raise Untranslatable("give the default a name first, since working out this list or that changes the game")
    return found


def _sorted(scope: Scope, source: ast.expr, *, key: Any = None, reverse: Any = None) -> Value:
    backwards = scope.value(reverse) if reverse else scope.program.fixed(False)
    first, (items, backwards) = scope.in_turn(source, [scope.value(source), backwards], "sorting")
    name, sign = temporary("ordered", source), temporary("sign", source)
    items = copied(items) if key else all_items(items)  # a key might change the list
    variable = scope.bind(name, items.kind)
    _, rank, clauses = _keyed(ast.copy_location(ast.Name(name), source), key)
    keys = list_comprehension(scope, rank, clauses) if key else Value(variable, items.kind)
    _check_ordered(Value("", keys.item))
    first += [assigning(variable, items.code), assigning(sign, f"1 - 2 * {backwards.truth}")]
    return Value(f"lists.in_order(core, {variable}, {keys.code}, {sign})", list_of(items.item)).after(first)


def _length(value: Value) -> Value:
    if value.kind.what == Is.ROW:
        return Value(str(value.field.shape.width), NUMBER).after([value.code])
    known = {Is.BY_SEAT: PLAYERS, Is.PILE: f"piles.size(core, {value.code})"}
    return Value(known.get(value.kind.what) or f"lists.length(core, {as_list(value).code})", NUMBER)


def _range(*ends: Value) -> Value:
    return Value(f"lists.counting(core, {', '.join(range_ends(ends))})", list_of(NUMBER, ListForm.OTHER))


def _reversed(value: Value) -> Value:
    items = as_list(value)
    return Value(f"lists.backwards(core, {items.code})", list_of(items.item, ListForm.ITERATOR))


def _absolute(value: Value) -> Value:
    return Value(f"abs({value.code})", FRACTION) if value.kind == FRACTION else Value(f"abs({value.whole})", NUMBER)


def _made_whole(function: str, value: Value) -> Value:
    """Translate a call that rounds a fraction to a whole number.

    A number that is already whole is left alone, as numba would take it through a fraction and lose digits.
    """
    return Value(f"{function}(roundable({value.code}))" if value.kind == FRACTION else value.whole, NUMBER)


_OF_EXPRESSIONS: dict[Any, Callable[..., Value]] = {
    sum: _sum,
    any: partial(_any_or_all, True),
    all: partial(_any_or_all, False),
    max: partial(_extreme, "max"),
    min: partial(_extreme, "min"),
    sorted: _sorted,
}
"""These handlers get the scope and the arguments as written, since they decide when each part is worked out."""
_OF_VALUES: dict[Any, Callable[..., Value]] = {
    len: _length,
    range: _range,
    list: lambda value: copied(value),
    tuple: lambda value: copied(value, ListForm.TUPLE),
    reversed: _reversed,
    abs: _absolute,
    bool: lambda value: Value(value.truth, FLAG),
    int: partial(_made_whole, "int"),
    round: partial(_made_whole, "round"),
    math.floor: partial(_made_whole, "math.floor"),
    math.ceil: partial(_made_whole, "math.ceil"),
}


def python_call(scope: Scope, node: ast.Call, function: Any, keywords: Mapping[str, ast.expr]) -> Value:
    handler = _OF_EXPRESSIONS.get(function) or _OF_VALUES.get(function)
    if not handler or not node.args:
        raise Untranslatable(f"{ast.unparse(node.func)}() cannot be compiled")
    arguments = [scope, *node.args] if function in _OF_EXPRESSIONS else [scope.value(each) for each in node.args]
    try:
        inspect.signature(handler).bind(*arguments, **keywords)
    except TypeError:
        raise not_compiled(node) from None
    return handler(*arguments, **keywords)
