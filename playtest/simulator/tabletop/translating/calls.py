"""Calls: of the kit's verbs, of the author's own functions, and of the methods of lists."""

import ast
import inspect
import types
from collections.abc import Mapping
from typing import Any

from playtest.simulator.files.user_code import is_users
from playtest.simulator.tabletop.translating.kinds import NOTHING, NUMBER, Is, RulesMistake, Untranslatable, Value
from playtest.simulator.tabletop.translating.parts import as_list, check_comparable, widen
from playtest.simulator.tabletop.translating.python_calls import python_call
from playtest.simulator.tabletop.translating.scope import Scope, not_compiled
from playtest.simulator.tabletop.translating.verbs import ONLY_READING, VERBS, class_of
from playtest.simulator.tabletop.writing.objects import lacks, whose
from playtest.simulator.tabletop.writing.verbs import choose_together

_OWN_LUCK = ("random", "_random", "secrets", "numpy.random")
Keywords = Mapping[str, ast.expr]


def own_signature(function: Any) -> inspect.Signature:
    """Return a function's own signature. A wrapper has its own arguments and defaults, whatever it wraps."""
    signature = inspect.signature(function, follow_wrapped=False)
    if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in signature.parameters.values()):
        raise Untranslatable(f"{function.__name__} takes any number of arguments, which cannot be compiled")
    return signature


def _arguments(
    scope: Scope, node: ast.Call, function: Any, keywords: Keywords, *owner: Value
) -> tuple[list[str], dict[str, Value]]:
    """Return the code that must run first, and a value for each of the function's parameters."""
    signature = own_signature(function)
    first, values = scope.in_turn(node, [*owner, *map(scope.value, (*node.args, *keywords.values()))])
    by_position = len(values) - len(keywords)
    try:
        bound = signature.bind(*values[:by_position], **dict(zip(keywords, values[by_position:], strict=True)))
    except TypeError as error:
        expected = ", ".join(name for name in signature.parameters if name != "self")
        raise RulesMistake(f"{function.__name__}({expected}) is called wrongly: {error}") from None
    parameters = signature.parameters.items()
    return first, {name: bound.arguments.get(name) or scope.program.fixed(each.default) for name, each in parameters}


def _verb(scope: Scope, node: ast.Call, function: Any, keywords: Keywords, *owner: Value) -> Value:
    first, arguments = _arguments(scope, node, function, keywords, *owner)
    if "s" in arguments and arguments.pop("s").kind.what not in (Is.STATE, Is.UNKNOWN):
        raise RulesMistake("the first argument must be s, the game's state")
    is_open = function is not choose_together and ("secret" not in arguments or arguments["secret"].constant is False)
    scope.program.traits.asks_secretly |= not is_open
    scope.program.actions += function not in ONLY_READING
    return VERBS[function](scope, *arguments.values()).after(first)


def _list_method(scope: Scope, node: ast.Call, method: ast.Attribute, owner: Value) -> Value:
    if method.attr not in ("count", "index", "append", "remove") or len(node.args) != 1 or node.keywords:
        raise Untranslatable(f".{method.attr}() of {owner.kind} cannot be compiled")
    first, (held, value) = scope.in_turn(node, [owner, scope.value(node.args[0])])
    items = as_list(held)
    if method.attr in ("append", "remove"):
        widen(scope, method.value, owner.needs(Is.LIST), value.kind if method.attr == "append" else owner.item)
        items = held
    if method.attr != "append":
        check_comparable(Value("", items.item), value)
    function = {"count": "count_of", "index": "index_of", "append": "append", "remove": "without"}[method.attr]
    code = f"lists.{function}(core, {items.code}, {value.stored})"
    return Value.of_a_call(code, NUMBER if method.attr in ("count", "index") else NOTHING).after(first)


def _method(scope: Scope, node: ast.Call, method: ast.Attribute, owner: Value, keywords: Keywords) -> Value:
    kind = class_of(owner)
    if kind and (function := getattr(kind, method.attr, None)) in VERBS:
        return _verb(scope, node, function, keywords, owner)
    if kind and not hasattr(kind, method.attr):
        raise RulesMistake(lacks(kind._noun, method.attr, [name for name in dir(kind) if not name.startswith("_")]))
    if owner.kind.what == Is.BY_SEAT and method.attr not in ("count", "index"):
        raise RulesMistake(whose(owner.field))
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
        raise RulesMistake("take all luck from roll, shuffle and random_card, or games will not repeat from their seed")
    if not callable(function):
        raise not_compiled(node)
    if function in VERBS:
        return _verb(scope, node, function, keywords)
    if isinstance(function, types.FunctionType) and is_users(function.__code__.co_filename):
        first, arguments = _arguments(scope, node, function, keywords)
        return scope.program.call_helper(scope.program, function, list(arguments.values())).after(first)
    return python_call(scope, node, function, keywords)
