"""Comprehensions and generators, each of which becomes a function of its own."""

import ast
import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from playtest.simulator.tabletop.translating import containers
from playtest.simulator.tabletop.translating.faults import not_compiled
from playtest.simulator.tabletop.translating.kinds import (
    Is,
    Kind,
    ListForm,
    Untranslatable,
    Value,
    list_of,
)
from playtest.simulator.tabletop.translating.loops import loop, names_in
from playtest.simulator.tabletop.translating.scope import Scope, temporary


@dataclass(frozen=True)
class Gathering:
    """A comprehension runs these lines before its loops, for each item, and after them."""

    before: Sequence[str]
    inside: Sequence[str]
    after: Sequence[str]
    kind: Kind
    may_leave: bool = False
    takes_its_test: bool = False
    """The lines in `inside` read the result of the last `if` from the variable `is_wanted`, and need no guard."""


def comprehension(
    scope: Scope,
    reads: Sequence[ast.expr],
    clauses: Sequence[ast.comprehension],
    gather: Callable[[Scope], Gathering],
    takes_any_order: bool = False,
) -> Value:
    """Translate a comprehension into a function of its own, and return the call of it.

    `reads` are the expressions that `gather` works out for each item.
    """
    parts = [each for node in (*reads, *clauses) for each in ast.walk(node)]
    if any(isinstance(each, ast.NamedExpr) for each in parts):
        raise Untranslatable(":= inside a comprehension cannot be compiled: write a for loop")
    own, outer = names_in(*(each.target for each in clauses)), sorted(names_in(*parts) & scope.variables.keys())
    clashes = {name: each for name, each in scope.clashes.items() if name not in own - names_in(clauses[0].iter)}
    inner = dataclasses.replace(scope, variables=dict(scope.variables), only_looped=frozenset(own), clashes=clashes)
    inner.takes_any_order, loops = takes_any_order, []
    for each in clauses:
        loops.append(loop(inner, each.target, each.iter, any(isinstance(part, ast.Call) for part in parts)))
        tests = [inner.test(test) for test in each.ifs]
        loops[-1].start += [f"if not {test}: continue" for test in tests]
    inner.goes_through_a_set = any(each.unordered_since is not None for each in loops)
    gathering = gather(inner)
    if gathering.takes_its_test:
        loops[-1].start[-1] = f"is_wanted = {tests[-1]}"
    body, names = list(gathering.inside), [f"v_{name}" for name in outer]
    for made in reversed(loops):
        body = made.around(inner, body, gathering.may_leave)
    name = scope.program.define(names, [*gathering.before, *body, *gathering.after])
    return Value(f"{name}({', '.join(['core', *names])})", gathering.kind)


def list_comprehension(
    scope: Scope, element: ast.expr, clauses: Sequence[ast.comprehension], takes_any_order: bool = False
) -> Value:
    # Reading a loop's own name cannot fail, so the last test need not guard it.
    is_filter = isinstance(element, ast.Name) and element.id in names_in(clauses[-1].target) and bool(clauses[-1].ifs)

    def gather(inner: Scope) -> Gathering:
        value = inner.value(element)
        adding = f"lists.append(core, made, {value.stored})"
        if is_filter:
            adding = f"lists.append_if(core, made, {value.stored}, is_wanted)"
        before, kind = ["made = lists.new_list(core, 8)"], list_of(value.kind)
        return Gathering(before, [adding], ["return made"], kind, takes_its_test=is_filter)

    return comprehension(scope, [element], clauses, gather, takes_any_order)


def each_of(source: ast.expr) -> tuple[ast.expr, Sequence[ast.comprehension]]:
    """Return an item of the source, and the clauses of a comprehension that gives the items one at a time."""
    if isinstance(source, ast.GeneratorExp):
        return source.elt, source.generators
    each = ast.copy_location(ast.Name(temporary("each", source)), source)
    return each, [ast.comprehension(each, source, [], 0)]


def generated(scope: Scope, source: ast.expr) -> Value:
    """Translate a generator, or a call that Python would work out an item at a time, where no loop reads it."""
    items = list_comprehension(scope, *each_of(source))
    return Value(items.code, list_of(items.item, ListForm.ITERATOR))


def set_comprehension(scope: Scope, element: ast.expr, clauses: Sequence[ast.comprehension], cls: type = set) -> Value:
    def gather(inner: Scope) -> Gathering:
        value, new = inner.value(element), containers.new_set()
        made = Value("made", dataclasses.replace(new.kind, item=value.kind))
        with inner.program.unnoticed():
            adding = containers.add_to_set(inner, made, value).bare
        return Gathering([f"made = {new.code}"], [adding], ["return made"], dataclasses.replace(made.kind, cls=cls))

    return comprehension(scope, [element], clauses, gather, takes_any_order=True)


def dictionary_comprehension(scope: Scope, node: ast.DictComp) -> Value:
    if not (element := node.value):  # the newest Python allows {**table for table in tables}
        raise not_compiled(node)

    def gather(inner: Scope) -> Gathering:
        key, value, new = inner.value(node.key), inner.value(element), containers.new_dictionary()
        made = Value("made", dataclasses.replace(new.kind, item=value.kind, key=key.kind))
        with inner.program.unnoticed():
            adding = containers.put(inner, made, key, value)
        return Gathering([f"made = {new.code}"], [adding], ["return made"], made.kind)

    return comprehension(scope, [node.key, element], node.generators, gather)


def mapped(scope: Scope, source: Value, change: Callable[[Value], Value]) -> Value:
    """Return a new list with `change` applied to each item. Its code must need nothing but the item."""
    value = change(Value("lists.item(core, source, index)", source.needs(Is.LIST).item))
    body = [
        "made = lists.new_list(core, lists.length(core, source))",
        "for index in range(lists.length(core, source)):",
        f"    lists.append(core, made, {value.stored})",
        "return made",
    ]
    return Value(f"{scope.program.define(['source'], body)}(core, {source.code})", list_of(value.kind))
