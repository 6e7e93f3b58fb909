"""Calls of Python's own functions."""

import ast
import inspect
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from playtest.simulator.tabletop.translating import containers, library, runs
from playtest.simulator.tabletop.translating.comparisons import compared
from playtest.simulator.tabletop.translating.comprehensions import (
    Gathering,
    comprehension,
    counter_comprehension,
    each_of,
    generated,
    list_comprehension,
    set_comprehension,
)
from playtest.simulator.tabletop.translating.faults import function_not_compiled, not_compiled
from playtest.simulator.tabletop.translating.kinds import (
    FLAG,
    FRACTION,
    NUMBER,
    WHOLE,
    Is,
    ListForm,
    Untranslatable,
    Value,
    generator_of,
    joined,
    list_of,
)
from playtest.simulator.tabletop.translating.loops import range_ends
from playtest.simulator.tabletop.translating.scope import Scope, assigning, temporary
from playtest.simulator.tabletop.translating.sequences import (
    NEW_LIST,
    NO_ORDER,
    PLAYERS,
    all_items,
    as_list,
    copied,
    in_any_order,
    listed,
)
from playtest.simulator.tabletop.translating.text import asked
from playtest.simulator.tabletop.writing import vocabulary
from playtest.simulator.tabletop.writing.vocabulary import Query

_NAME_THE_DEFAULT = "give the default a name first, since working out this list or that changes the game"


def _sum(scope: Scope, source: ast.expr) -> Value:
    element, clauses = each_of(source)

    def gather(inner: Scope) -> Gathering:
        value = inner.value(element)
        if value.kind == FRACTION:
            if inner.goes_through_a_set:  # since rounding makes the order matter
                raise Untranslatable(NO_ORDER)
            adding = f"total, lost = add_fraction(total, lost, {value.code})"
            return Gathering(["total = lost = 0.0"], [adding], ["return checked_fraction(total + lost)"], FRACTION)
        adding = f"total = checked(total + {value.whole})"
        adding_all = [f"total = checked(total + product({value.whole}, copies))"]
        for_a_run = adding_all if runs.is_alike(inner, element) else None
        return Gathering(["total = 0"], [adding], ["return total"], NUMBER, for_a_run=for_a_run)

    return comprehension(scope, [element], clauses, gather, takes_any_order=True)


def _any_or_all(sought: bool, scope: Scope, source: ast.expr) -> Value:
    element, clauses = each_of(source)

    def gather(inner: Scope) -> Gathering:
        testing = f"if {inner.test(element)} == {sought}: return {sought}"
        for_a_run = [testing] if runs.is_alike(inner, element) else None
        return Gathering([], [testing], [f"return {not sought}"], FLAG, may_leave=True, for_a_run=for_a_run)

    return comprehension(scope, [element], clauses, gather, takes_any_order=True)


def _keyed(source: ast.expr, key: ast.expr | None) -> tuple[ast.expr, ast.expr, list[ast.comprehension]]:
    """Return an item, the expression by which it is ordered, and the clause that gives the items."""
    name = temporary("each", source)
    each = rank = ast.copy_location(ast.Name(name), source)
    if isinstance(key, ast.Lambda):
        if len(key.args.args) != 1 or ast.unparse(key.args) != key.args.args[0].arg:
            raise Untranslatable("a key compiles only with one plain argument, as in key=lambda card: card.cost")
        each.id = key.args.args[0].arg
        return each, key.body, [ast.comprehension(each, source, [], 0)]
    call = ast.copy_location(ast.Call(key, [each], []), key) if key else rank
    return each, call, [ast.comprehension(each, source, [], 0)]


def _next(scope: Scope, source: ast.expr, default: Any = None) -> Value:
    if not (isinstance(source, ast.GeneratorExp) or scope.value(source).kind.is_iterator):
        raise Untranslatable("next compiles only with a generator that is written inside it")
    element, clauses = each_of(source)

    def gather(inner: Scope) -> Gathering:
        value = inner.value(element)
        leaving = [f"return {value.stored}"]
        return Gathering([], leaving, ["return UNSET"], value.kind, may_leave=True, for_a_run=leaving)

    found = comprehension(scope, [element], clauses, gather)
    if not default:
        return Value(f"once_set({found.code})", found.kind)
    fallback = scope.value(default)
    if fallback.acts:
        raise Untranslatable(_NAME_THE_DEFAULT)
    first, again = scope.kept(default, fallback, "default")
    return Value(f"if_unset({found.code}, {again.stored})", joined(found.kind, fallback.kind)).after([first.code])


def _as_set(cls: type, scope: Scope, source: Any = None) -> Value:
    return set_comprehension(scope, *each_of(source), cls) if source else containers.new_set(cls)


def _counter(scope: Scope, source: Any = None) -> Value:
    if not source:
        return containers.new_dictionary(Counter)
    if isinstance(source, ast.GeneratorExp):
        return counter_comprehension(scope, *each_of(source))
    value = scope.value(source)
    if value.kind.what == Is.DICT:
        return scope.call_library(library.counter_from, value)
    return scope.call_library(library.as_counter, all_items(value))


def _dictionary(scope: Scope, source: Any = None) -> Value:
    if not source:
        return containers.new_dictionary()
    value = scope.value(source)
    if value.kind.what == Is.DICT:
        return scope.call_library(library.dictionary_from, value)
    return scope.call_library(library.as_dictionary, all_items(value))


def _from_keys(scope: Scope, keys: ast.expr, value: Any = None) -> Value:
    given = [scope.value(keys), scope.value(value) if value else scope.program.fixed(None)]
    first, (items, each) = scope.in_turn(keys, given, "keyed")
    return scope.call_library(library.with_each_key, all_items(items), each).after(first)


def _of_a_word_or(other: Callable[[Value], Value], query: str, scope: Scope, node: ast.expr) -> Value:
    value = scope.value(node)
    return asked(scope, value, Query(query), NUMBER) if value.kind.what == Is.WORD else other(value)


def _extreme_of_numbers(function: str, values: Sequence[Value]) -> Value:
    kind = reduce(joined, (NUMBER if each.kind.maybe else each.kind for each in values))
    return Value(f"{function}({', '.join(each.fraction if kind == FRACTION else each.whole for each in values)})", kind)


def _extreme(function: str, scope: Scope, *arguments: ast.expr, key: Any = None, default: Any = None) -> Value:
    """Translate `max` or `min`, which gives the first item whose key is the highest, or the lowest."""
    if arguments[1:] and default:
        raise Untranslatable(f"{function} takes a default only with a single list")
    if arguments[1:] and not key and all(scope.value(each).kind.what in (*WHOLE, Is.FRACTION) for each in arguments):
        return _extreme_of_numbers(function, [scope.value(each) for each in arguments])
    source = ast.copy_location(ast.Tuple(list(arguments)), arguments[0]) if arguments[1:] else arguments[0]
    (each, rank, clauses), fallback = _keyed(source, key), scope.value(default) if default else None
    actions_before = scope.program.actions

    def gather(inner: Scope) -> Gathering:
        item, ranked, sign = inner.value(each), inner.value(rank), ast.Gt() if function == "max" else ast.Lt()
        is_ahead = compared(inner, sign, Value("rank", ranked.kind), Value("best", ranked.kind))
        rank_code = ranked.code if ranked.kind == FRACTION else ranked.stored
        inside = [f"rank = {rank_code}", f"if is_first or {is_ahead}:", f"    found, best = {item.stored}, rank"]
        after = ["return found"] if fallback else ["if is_first: raise ValueError", "return found"]
        kind = joined(item.kind, fallback.kind) if fallback else item.kind
        before = [f"is_first, found, best = True, {fallback.stored if fallback else 0}, 0"]
        inside.append("is_first = False")
        return Gathering(before, inside, after, kind, for_a_run=inside if runs.is_alike(inner, rank) else None)

    found = comprehension(scope, [rank, default or rank], clauses, gather, takes_any_order=not key)
    is_default_fixed = not default or isinstance(default, ast.Constant) or scope.value(default).constant is not None
    if fallback and not is_default_fixed and (fallback.acts or scope.program.actions != actions_before):
        raise Untranslatable(_NAME_THE_DEFAULT)
    return found


def _sorting_keys(scope: Scope, rank: ast.expr, clauses: Sequence[ast.comprehension]) -> Value:
    def gather(inner: Scope) -> Gathering:
        value = inner.value(rank)
        value = Value(f"rank_of_fraction(core, {value.code})", NUMBER) if value.kind == FRACTION else value
        adding = f"lists.append(core, made, {value.stored})"
        return Gathering([f"made = {NEW_LIST}"], [adding], ["return made"], list_of(value.kind))

    return comprehension(scope, [rank], clauses, gather)


def in_sorted_order(scope: Scope, source: ast.expr, *, key: Any = None, reverse: Any = None) -> Value:
    backwards = scope.value(reverse) if reverse else scope.program.fixed(False)
    is_generator = isinstance(source, ast.GeneratorExp) and not key
    unsorted = list_comprehension(scope, *each_of(source), True) if is_generator else scope.value(source)
    first, (items, backwards) = scope.in_turn(source, [unsorted, backwards], "sorting")
    name, flag = temporary("ordered", source), temporary("backwards", source)
    items = copied(items) if key else in_any_order(items)  # a key might change the list
    items = Value(items.code, list_of(items.item))
    variable = scope.bind(name, items.kind)
    _, rank, clauses = _keyed(ast.copy_location(ast.Name(name), source), key)
    keys = _sorting_keys(scope, rank, clauses) if key else Value(variable, items.kind)
    first += [assigning(variable, items.code), assigning(flag, f"int({backwards.truth})")]
    if keys.item.what in WHOLE:
        code = f"lists.in_order(core, {variable}, {keys.code}, 1 - 2 * {flag})"
    else:
        code = scope.call_library(library.in_order, Value(variable, items.kind), keys, Value(flag, FLAG)).code
    return Value(code, list_of(items.item)).after(first)


def _length(value: Value) -> Value:
    if value.kind.what == Is.ROW:
        return Value(str(value.field.shape.width), NUMBER).after([value.code])
    known = {Is.BY_SEAT: PLAYERS, Is.PILE: f"piles.size(core, {value.present.code})"}
    return Value(known.get(value.kind.what) or f"lists.length(core, {in_any_order(value.lasting).code})", NUMBER)


def _range(*ends: Value) -> Value:
    code = f"lists.counting(core, {', '.join(range_ends(ends))})"
    return Value(code, list_of(NUMBER, ListForm.OTHER), is_fresh=True)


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


def _lazily(function: Any, scope: Scope, *arguments: ast.expr) -> Value:
    """Translate a function of `itertools`, which gives its items one at a time."""
    if len(arguments) != function.__code__.co_argcount:
        raise Untranslatable(
            f"{function.__name__} does not compile with {len(arguments)} arguments: write a comprehension"
        )
    first, values = scope.in_turn(arguments[0], list(map(scope.value, arguments)), "lazily")
    made = scope.call_library(function, *(each if each.kind.what in WHOLE else all_items(each) for each in values))
    return Value(made.code, generator_of(made.item, is_settled=function is not library.pairwise)).after(first)


_OF_EXPRESSIONS: dict[Any, Callable[..., Value]] = {
    sum: _sum,
    any: partial(_any_or_all, True),
    all: partial(_any_or_all, False),
    max: partial(_extreme, "max"),
    min: partial(_extreme, "min"),
    sorted: in_sorted_order,
    next: _next,
    set: partial(_as_set, set),
    frozenset: partial(_as_set, frozenset),
    dict: _dictionary,
    dict.fromkeys: _from_keys,
    Counter: _counter,
    defaultdict: lambda scope, factory: containers.new_default_dictionary(
        scope, factory, scope.value(factory).constant
    ),
    len: partial(_of_a_word_or, _length, "__len__"),
    int: partial(_of_a_word_or, partial(_made_whole, "int"), vocabulary.NUMBER),
    itertools.combinations: partial(_lazily, library.combinations),
    itertools.product: partial(_lazily, library.product),
    itertools.pairwise: partial(_lazily, library.pairwise),
    divmod: lambda scope, *both: scope.call_library(library.quotient_and_remainder, *map(scope.value, both)),
}
"""These handlers get the scope and the arguments as written, since they decide when each part is worked out."""
_OF_VALUES: dict[Any, Callable[..., Value]] = {
    range: _range,
    list: lambda value=None: copied(value) if value else listed([]),
    iter: lambda value: copied(value, ListForm.ITERATOR),
    tuple: lambda value: copied(value, ListForm.TUPLE),
    reversed: _reversed,
    abs: _absolute,
    bool: lambda value: Value(value.truth, FLAG),
    round: partial(_made_whole, "round"),
    math.floor: partial(_made_whole, "math.floor"),
    math.ceil: partial(_made_whole, "math.ceil"),
}


def python_call(scope: Scope, node: ast.Call, function: Any, keywords: Mapping[str, ast.expr]) -> Value:
    if function in (enumerate, zip):
        return generated(scope, node)
    handler = _OF_EXPRESSIONS.get(function) or _OF_VALUES.get(function)
    if not handler:
        raise function_not_compiled(ast.unparse(node.func))
    arguments = [scope, *node.args] if function in _OF_EXPRESSIONS else [scope.value(each) for each in node.args]
    try:
        inspect.signature(handler).bind(*arguments, **keywords)
    except TypeError:
        raise not_compiled(node) from None
    return handler(*arguments, **keywords)
