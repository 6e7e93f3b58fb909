"""Calls: of the kit's verbs, of the author's own functions and classes, and of methods."""

import ast
import dataclasses
import inspect
import types
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from playtest.simulator.tabletop.translating import classes, library, methods, records
from playtest.simulator.tabletop.translating.comparisons import check_comparable
from playtest.simulator.tabletop.translating.comprehensions import generated
from playtest.simulator.tabletop.translating.faults import method_not_compiled, not_compiled
from playtest.simulator.tabletop.translating.kinds import (
    CONTAINERS,
    NEVER_FILLED,
    Consequence,
    Is,
    RulesMistake,
    Untranslatable,
    Value,
    joined,
)
from playtest.simulator.tabletop.translating.loops import names_in
from playtest.simulator.tabletop.translating.parts import named_attribute
from playtest.simulator.tabletop.translating.python_calls import python_call
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.translating.sequences import all_items, as_list, changed
from playtest.simulator.tabletop.translating.text import text_method
from playtest.simulator.tabletop.translating.verbs import class_of, translated_call
from playtest.simulator.tabletop.writing.objects import lacks, whose
from playtest.simulator.tabletop.writing.roles import called_wrongly
from playtest.simulator.tabletop.writing.verbs import VERBS

_OWN_LUCK = ("random", "_random", "secrets", "numpy.random")
_LUCK_ADVICE = "take all luck from roll, shuffle and random_card, or games will not repeat from their seed"
Keywords = Mapping[str, ast.expr]


def own_signature(function: Any) -> inspect.Signature:
    """Return a function's own signature. A wrapper has its own arguments and defaults, whatever it wraps."""
    signature = inspect.signature(function, follow_wrapped=False)
    if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in signature.parameters.values()):
        raise Untranslatable(
            f"{function.__name__} takes any number of arguments, which cannot be compiled: take a list"
        )
    return signature


def _bound(scope: Scope, function: Any, by_position: Sequence[Value], by_name: Mapping[str, Value]) -> dict[str, Value]:
    """Return a value for each of the function's parameters."""
    signature = own_signature(function)
    try:
        bound = signature.bind(*by_position, **by_name)
    except TypeError as error:
        raise RulesMistake(called_wrongly(function, signature, error)) from None
    parameters = signature.parameters.items()
    return {name: bound.arguments.get(name) or scope.program.fixed(each.default) for name, each in parameters}


def _arguments(
    scope: Scope, node: ast.Call, function: Any, keywords: Keywords, *owner: Value
) -> tuple[list[str], dict[str, Value]]:
    """Return the code that must run first, and a value for each of the function's parameters."""
    first, values = scope.in_turn(node, [*owner, *map(scope.value, (*node.args, *keywords.values()))])
    by_position = len(values) - len(keywords)
    return first, _bound(scope, function, values[:by_position], dict(zip(keywords, values[by_position:], strict=True)))


def _verb(scope: Scope, node: ast.Call, function: Any, keywords: Keywords, *owner: Value) -> Value:
    first, arguments = _arguments(scope, node, VERBS[function].declaration, keywords, *owner)
    return translated_call(scope, VERBS[function], arguments).after(first)


def _own_function(scope: Scope, node: ast.Call, function: Any, keywords: Keywords, *owner: Value) -> Value:
    first, arguments = _arguments(scope, node, function, keywords, *owner)
    return scope.program.call_helper(scope.program, function, list(arguments.values())).after(first)


def _any_of_the_functions(scope: Scope, node: ast.Call, called: Value, keywords: Keywords) -> Value:
    """Translate a call of a function that is known only during play, such as one from a table."""
    first, (called, *values) = scope.in_turn(node, [called, *map(scope.value, (*node.args, *keywords.values()))])
    given = [Value(f"given_{at}", each.kind) for at, each in enumerate(values)]
    calls = {}
    for number, function in enumerate(list(scope.program.constants.functions)):
        if function in called.kind.functions:
            arguments = _bound(
                scope, function, given[: len(node.args)], dict(zip(keywords, given[len(node.args) :], strict=True))
            )
            calls[number] = scope.program.call_helper(scope.program, function, list(arguments.values()))
    gives = reduce(joined, (each.kind for each in calls.values()))
    body = [f"if function == {number}: return {each.code_as(gives)}" for number, each in calls.items()]
    name = scope.program.define(["function", *(each.code for each in given)], [*body, "raise ValueError"])
    return Value(f"{name}({', '.join(['core', called.code, *(each.code for each in values)])})", gives).after(first)


def _method_of_a_container(
    scope: Scope, node: ast.Call, method: ast.Attribute, owner: Value, keywords: Keywords
) -> Value:
    name, kind = method.attr, owner.kind
    if name == "sort" and kind.what == Is.LIST and not node.args:
        return methods.sort_in_place(scope, method.value, **keywords)
    if name == "items" and kind.what == Is.DICT and not node.args:
        return generated(scope, node)
    if (handler := methods.own_method(kind, name)) and not keywords:
        first, values = scope.in_turn(node, [owner, *map(scope.value, node.args)])
        return handler(scope, *values).after(first)
    if name.startswith("_") or not (function := methods.library_method(kind, name, len(node.args))):
        raise method_not_compiled(name, kind)
    if function in library.CHANGING:
        changed(scope, owner)
    first, arguments = _arguments(scope, node, function, keywords, owner)
    held, *others = arguments.values()
    if name == "count":
        held = as_list(held)
        check_comparable(Value("", held.item), others[0])
    if function in library.CHANGING and ast.unparse(method.value) in names_in(*node.args):
        others = [each.lasting for each in others]  # a generator would read the container as it changed
    others = [all_items(each) if each.kind.is_iterator else each for each in others]
    made = scope.call_library(function, held.present, *others)
    if kind.what == made.kind.what == Is.SET:  # the library's is a set, though Python's may be a frozenset
        made = Value(made.code, dataclasses.replace(made.kind, cls=kind.cls))
    if name == "copy" and kind.what == Is.DICT:  # the library's is plain, though Python's may be a defaultdict
        made = Value(made.code, dataclasses.replace(made.kind, cls=kind.cls, functions=kind.functions))
    return made.after(first)


def _changed_copy(scope: Scope, node: ast.Call, original: Value, keywords: Keywords) -> Value:
    """Translate `replace`, which copies a dataclass or a named tuple with some of its fields changed."""
    cls = original.kind.cls
    if not (classes.is_dataclass(cls) or classes.is_named_tuple(cls)):
        raise Untranslatable(f"replace() needs a dataclass, but this is {original.kind}")
    if unknown := keywords.keys() - set(classes.field_names(cls)):
        raise RulesMistake(lacks(f"a {cls.__name__}", min(unknown), classes.field_names(cls)))
    once, original = scope.kept(node, original.present, "original")
    first, values = scope.in_turn(node, list(map(scope.value, keywords.values())))
    fields = {name: records.attribute_of(scope, original, name) for name in classes.field_names(cls)}
    return records.constructed(scope, node, cls, fields | dict(zip(keywords, values, strict=True))).after(
        [once.code, *first]
    )


def _method(scope: Scope, node: ast.Call, method: ast.Attribute, owner: Value, keywords: Keywords) -> Value | None:
    """Translate a call of a method. Return None if the attribute is rather a function that is to be called."""
    if isinstance(owner.constant, types.ModuleType | type):
        return None
    kind, name = class_of(owner), method.attr
    if kind and (function := getattr(kind, name, None)) in VERBS:
        return _verb(scope, node, function, keywords, owner.present)
    if kind and not hasattr(kind, name):
        raise RulesMistake(lacks(kind._noun, name, [each for each in dir(kind) if not each.startswith("_")]))
    if owner.kind.what == Is.BY_SEAT and name not in ("count", "index"):
        raise RulesMistake(whose(owner.field))
    if name == "_replace" and classes.is_named_tuple(owner.kind.cls) and not node.args:
        return _changed_copy(scope, node, owner, keywords)
    if records.is_authors_class(owner.kind.cls):
        if classes.is_authors(function := inspect.getattr_static(owner.kind.cls, name, None)):
            return _own_function(scope, node, function, keywords, owner.present)
        if owner.kind.what == Is.RECORD or name in getattr(owner.kind.cls, "_fields", ()):
            return None
    if owner.kind.what == Is.WORD and not keywords:
        return text_method(scope, owner, name, [scope.value(each) for each in node.args])
    if owner.kind.what in (*CONTAINERS, Is.PILE, Is.ROW, Is.BY_SEAT):
        return _method_of_a_container(scope, node, method, owner, keywords)
    if type(owner.constant).__module__ in _OWN_LUCK:
        raise RulesMistake(_LUCK_ADVICE)
    if owner.kind.what == Is.UNKNOWN:
        raise Consequence(NEVER_FILLED)
    raise method_not_compiled(name, owner.kind)


def _new_value(scope: Scope, node: ast.Call, cls: Any, keywords: Keywords) -> Value:
    if classes.is_enum(cls):
        (argument,) = node.args
        return records.member_with(scope, cls, scope.value(argument))
    first, arguments = _arguments(scope, node, cls, keywords)
    return records.constructed(scope, node, cls, arguments).after(first)


def call(scope: Scope, node: ast.Call) -> Value:
    keywords = {each.arg: each.value for each in node.keywords if each.arg}
    if len(keywords) < len(node.keywords):
        raise not_compiled(node)
    method = node.func
    if isinstance(method, ast.Attribute) and (
        found := _method(scope, node, method, scope.value(method.value), keywords)
    ):
        return found
    called = scope.value(node.func)
    function = called.constant
    home = getattr(function, "__module__", None) or type(getattr(function, "__self__", None)).__module__
    if any(f"{home}.".startswith(f"{name}.") for name in _OWN_LUCK):
        raise RulesMistake(_LUCK_ADVICE)
    if function is None and called.kind.what == Is.FUNCTION:
        return _any_of_the_functions(scope, node, called, keywords)
    if not callable(function):
        raise not_compiled(node)
    if function is dataclasses.replace and len(node.args) == 1:
        return _changed_copy(scope, node, scope.value(node.args[0]), keywords)
    if function is getattr and len(node.args) == 2:
        return named_attribute(scope, node)
    if function in VERBS:
        return _verb(scope, node, function, keywords)
    if classes.is_authors(function) or home == library.__name__:
        return _own_function(scope, node, function, keywords)
    if records.is_authors_class(function):
        return _new_value(scope, node, function, keywords)
    return python_call(scope, node, function, keywords)
