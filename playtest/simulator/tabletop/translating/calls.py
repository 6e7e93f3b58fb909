"""Calls: of the kit's verbs, of the author's own functions, and of those of Python's that compile."""

import ast
import inspect
import math
import types
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from playtest.simulator.files.user_code import is_users
from playtest.simulator.tabletop.translating.kinds import (
    FLAG,
    NOTHING,
    NUMBER,
    WHOLE,
    Is,
    Mistake,
    Untranslatable,
    Value,
    joined,
    list_of,
)
from playtest.simulator.tabletop.translating.loops import comprehension, mapped
from playtest.simulator.tabletop.translating.parts import PLAYERS, as_list, check_comparable, widen
from playtest.simulator.tabletop.translating.scope import Scope, assigning, not_compiled
from playtest.simulator.tabletop.translating.verbs import VERBS, class_of
from playtest.simulator.tabletop.writing.objects import lacks, whose
from playtest.simulator.tabletop.writing.verbs import choose_together

_OWN_LUCK = ("random", "_random", "secrets", "numpy.random")
Keywords = Mapping[str, ast.expr]


def _keys(scope: Scope, node: ast.Call, items: Value, key: ast.expr | None) -> tuple[str, str]:
    """The code for a list, and then for the keys by which it is ordered."""
    name = f"ordered{node.lineno}_{node.col_offset}"
    variable = scope.bind(name, items.kind)
    if key is None:
        keys = Value(variable, items.kind)
    else:
        is_lambda = isinstance(key, ast.Lambda) and len(key.args.args) == 1
        each = ast.copy_location(ast.Name(key.args.args[0].arg if is_lambda else "each"), key)  # type: ignore[attr-defined]
        body = key.body if is_lambda else ast.copy_location(ast.Call(key, [each], []), key)  # type: ignore[attr-defined]
        keys = comprehension(scope, body, [ast.comprehension(each, ast.copy_location(ast.Name(name), key), [], 0)])
    if keys.item.what not in WHOLE:
        raise Untranslatable(f"only whole numbers can be put in order, but each of these is {keys.item}")
    return assigning(variable, items.code), keys.code


def _extreme(sign: int) -> Callable[..., Value]:
    def find(scope: Scope, node: ast.Call, values: Sequence[Value], key: Any = None, default: Any = None) -> Value:
        if values[1:] and not key:
            code = f"{'max' if sign > 0 else 'min'}({', '.join(each.number for each in values)})"
            return Value(code, reduce(joined, (each.kind if not each.kind.maybe else NUMBER for each in values)))
        items = listed(values) if values[1:] else as_list(values[0])
        (source, keys), otherwise = _keys(scope, node, items, key), default and scope.value(default)
        fallback = f"True, {otherwise.stored}" if otherwise else "False, 0"
        kind = joined(items.item, otherwise.kind) if otherwise else items.item
        return Value(f"lists.foremost(core, {source}, {keys}, {sign}, {fallback})", kind)

    return find


def _sorted(scope: Scope, node: ast.Call, values: Sequence[Value], key: Any = None, reverse: Any = None) -> Value:
    (items,) = map(as_list, values)
    (source, keys), sign = _keys(scope, node, items, key), f"1 - 2 * {scope.value(reverse).truth}" if reverse else "1"
    return Value(f"lists.in_order(core, {source}, {keys}, {sign})", items.kind)


def listed(values: Sequence[Value]) -> Value:
    code, kind = f"lists.new_list(core, {len(values)})", list_of(reduce(joined, (each.kind for each in values)))
    return Value(reduce(lambda made, each: f"lists.append(core, {made}, {each.stored})", values, code), kind)


def copied(value: Value) -> Value:
    items = as_list(value)
    return Value(f"lists.sliced(core, {items.code}, 0, 1 << 40)", items.kind)


def _length(value: Value) -> Value:
    known = {Is.BY_SEAT: PLAYERS, Is.PILE: f"piles.size(core, {value.code})"}
    if value.kind.what == Is.ROW:
        return Value(str(value.field.shape.width), NUMBER)
    return Value(known.get(value.kind.what) or f"lists.length(core, {as_list(value).code})", NUMBER)


def _total(value: Value) -> Value:
    Value("", as_list(value).item).needs(*WHOLE)
    return Value(f"lists.total(core, {as_list(value).code})", NUMBER)


def _range(*ends: Value) -> Value:
    start, stop, step = (*["0"] * (len(ends) == 1), *(each.whole for each in ends), "1")[:3]
    return Value(f"lists.counting(core, {start}, {stop}, {step})", list_of(NUMBER))


_WITH_KEYS: dict[Any, Callable[..., Value]] = {max: _extreme(1), min: _extreme(-1), sorted: _sorted}
_PLAIN: dict[Any, Callable[..., Value]] = {
    len: _length,
    sum: _total,
    range: _range,
    list: copied,
    tuple: copied,
    reversed: lambda value: Value(f"lists.backwards(core, {as_list(value).code})", as_list(value).kind),
    abs: lambda value: Value(f"abs({value.number})", value.kind if value.kind.what == Is.FRACTION else NUMBER),
    bool: lambda value: Value(value.truth, FLAG),
    int: lambda value: Value(f"int({value.number})", NUMBER),
    round: lambda value: Value(f"round({value.number})", NUMBER),
    math.floor: lambda value: Value(f"math.floor({value.number})", NUMBER),
    math.ceil: lambda value: Value(f"math.ceil({value.number})", NUMBER),
}


def _any_or_all(scope: Scope, items: Value, sought: bool) -> Value:
    truths = mapped(scope, as_list(items), lambda each: Value(each.truth, FLAG))
    return Value(f"(lists.is_among(core, {int(sought)}, {truths.code}) == {sought})", FLAG)


def _python_call(scope: Scope, node: ast.Call, function: Any, keywords: Keywords) -> Value:
    if function in (any, all, sum) and len(node.args) == 1 and not keywords:
        if isinstance(source := node.args[0], ast.GeneratorExp):
            return comprehension(scope, source.elt, source.generators, function)
        if function is not sum:
            return _any_or_all(scope, scope.value(source), function is any)
    handler = _WITH_KEYS.get(function) or _PLAIN.get(function)
    if not handler or not node.args:
        raise Untranslatable(f"{ast.unparse(node.func)}() cannot be compiled")
    values = [scope.value(each) for each in node.args]
    arguments = (scope, node, values) if function in _WITH_KEYS else values
    try:
        inspect.signature(handler).bind(*arguments, **keywords)
    except TypeError:
        raise not_compiled(node) from None
    return handler(*arguments, **keywords)


def _arguments(scope: Scope, node: ast.Call, function: Any, keywords: Keywords, *first: Value) -> dict[str, Value]:
    signature = inspect.signature(function)
    if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in signature.parameters.values()):
        raise Untranslatable(f"{function.__name__} takes any number of arguments, which cannot be compiled")
    calling = [name for name, each in keywords.items() if any(isinstance(part, ast.Call) for part in ast.walk(each))]
    if calling and list(keywords) != [name for name in signature.parameters if name in keywords]:
        raise Untranslatable(f"give these arguments in the order in which {function.__name__} takes them")
    values, named = map(scope.value, node.args), {name: scope.value(each) for name, each in keywords.items()}
    try:
        given = signature.bind(*first, *values, **named).arguments
    except TypeError as error:
        expected = ", ".join(name for name in signature.parameters if name != "self")
        raise Mistake(f"{function.__name__}({expected}) is called wrongly: {error}") from None
    return {name: given.get(name) or scope.program.fixed(each.default) for name, each in signature.parameters.items()}


def _verb(scope: Scope, arguments: dict[str, Value], function: Any) -> Value:
    if "s" in arguments and arguments.pop("s").kind.what not in (Is.STATE, Is.UNKNOWN):
        raise Mistake("the first argument must be s, the game's state")
    is_open = function is not choose_together and ("secret" not in arguments or arguments["secret"].constant is False)
    scope.program.traits.asks_secretly |= not is_open
    return VERBS[function](scope, *arguments.values())


def _list_method(scope: Scope, node: ast.Call, method: ast.Attribute, owner: Value) -> Value:
    if method.attr not in ("count", "index", "append", "remove") or len(node.args) != 1 or node.keywords:
        raise Untranslatable(f".{method.attr}() of {owner.kind} cannot be compiled")
    value, items = scope.value(node.args[0]), as_list(owner)
    if method.attr in ("append", "remove"):
        widen(scope, method.value, owner.needs(Is.LIST), value.kind if method.attr == "append" else owner.item)
    if method.attr != "append":
        check_comparable(Value("", items.item), value)
    function = {"count": "count_of", "index": "index_of", "append": "append", "remove": "without"}[method.attr]
    code = f"lists.{function}(core, {items.code}, {value.stored})"
    return Value.of_a_call(code, NUMBER if method.attr in ("count", "index") else NOTHING)


def _method(scope: Scope, node: ast.Call, method: ast.Attribute, owner: Value, keywords: Keywords) -> Value:
    kind = class_of(owner)
    if kind and (function := getattr(kind, method.attr, None)) in VERBS:
        return _verb(scope, _arguments(scope, node, function, keywords, owner), function)
    if kind and not hasattr(kind, method.attr):
        raise Mistake(lacks(kind._noun, method.attr, [name for name in dir(kind) if not name.startswith("_")]))
    if owner.kind.what == Is.BY_SEAT and method.attr not in ("count", "index"):
        raise Mistake(whose(owner.field))
    return _list_method(scope, node, method, owner)


def call(scope: Scope, node: ast.Call) -> Value:
    keywords = {each.arg: each.value for each in node.keywords if each.arg}
    if len(keywords) < len(node.keywords):
        raise not_compiled(node)
    if isinstance(node.func, ast.Attribute):
        owner = scope.value(node.func.value)
        if not isinstance(owner.constant, types.ModuleType):
            return _method(scope, node, node.func, owner, keywords)
    function = scope.value(node.func).constant
    home = getattr(function, "__module__", None) or type(getattr(function, "__self__", None)).__module__
    if any(f"{home}.".startswith(f"{name}.") for name in _OWN_LUCK):
        raise Mistake("take all luck from roll, shuffle and random_card, or games will not repeat from their seed")
    if not callable(function):
        raise not_compiled(node)
    if function in VERBS:
        return _verb(scope, _arguments(scope, node, function, keywords), function)
    if isinstance(function, types.FunctionType) and is_users(function.__code__.co_filename):
        arguments = list(_arguments(scope, node, function, keywords).values())
        return scope.program.call_helper(scope.program, function, arguments)
    return _python_call(scope, node, function, keywords)
