"""Comprehensions and generators, each of which becomes a function of its own."""

import ast
import dataclasses
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from playtest.simulator.tabletop.translating import containers, runs
from playtest.simulator.tabletop.translating.faults import not_compiled
from playtest.simulator.tabletop.translating.kinds import (
    CARD,
    SINGLE,
    Is,
    Kind,
    ListForm,
    Untranslatable,
    Value,
    list_of,
)
from playtest.simulator.tabletop.translating.loops import loop, names_in
from playtest.simulator.tabletop.translating.scope import Scope, temporary
from playtest.simulator.tabletop.translating.sequences import NEW_LIST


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
    for_a_run: Sequence[str] | None = None
    """These lines can take the place of `inside` for a whole run of one card's `copies`, as in `runs.py`."""


def _by_runs(
    scope: Scope, clauses: Sequence[ast.comprehension], gather: Callable[[Scope], Gathering]
) -> tuple[list[str], Kind] | None:
    """Return the lines and the kind of a comprehension that can take a pile's copies together, or else None."""
    actions_before = scope.program.actions
    walk = None if clauses[1:] else runs.walk_through(scope, clauses[0])
    if not walk:
        return None
    scope = dataclasses.replace(scope, variables=dict(scope.variables), run_of=walk.card)
    scope.bind(walk.card, CARD)
    tests = [f"if not {scope.test(test)}: continue" for test in clauses[0].ifs]
    gathering = gather(scope)
    if gathering.for_a_run is None or scope.program.actions != actions_before:
        return None
    return [*gathering.before, *walk.around(scope, [*tests, *gathering.for_a_run]), *gathering.after], gathering.kind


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
    inner.run_of = ""
    inner.takes_any_order, loops, names = takes_any_order, [], [f"v_{name}" for name in outer]
    if by_runs := _by_runs(inner, clauses, gather):
        return Value(f"{scope.program.define(names, by_runs[0])}({', '.join(['core', *names])})", by_runs[1])
    for each in clauses:
        loops.append(loop(inner, each.target, each.iter, any(isinstance(part, ast.Call) for part in parts)))
        tests = [inner.test(test) for test in each.ifs]
        loops[-1].start += [f"if not {test}: continue" for test in tests]
    inner.goes_through_a_set = any(each.unordered_since is not None for each in loops)
    gathering = gather(inner)
    if gathering.takes_its_test:
        loops[-1].start[-1] = f"is_wanted = {tests[-1]}"
    body = list(gathering.inside)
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
        before, kind = [f"made = {NEW_LIST}"], list_of(value.kind)
        for_a_run = None
        if runs.is_the_card(inner, element):
            for_a_run = [runs.APPEND_ALL]
        elif runs.is_alike(inner, element) and value.kind.what in SINGLE:
            for_a_run = [f"each = {value.stored}", "for _ in range(copies): lists.append(core, made, each)"]
        return Gathering(before, [adding], ["return made"], kind, takes_its_test=is_filter, for_a_run=for_a_run)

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
        kind, for_a_run = dataclasses.replace(made.kind, cls=cls), [adding] if runs.is_alike(inner, element) else None
        return Gathering([f"made = {new.code}"], [adding], ["return made"], kind, for_a_run=for_a_run)

    return comprehension(scope, [element], clauses, gather, takes_any_order=True)


def dictionary_comprehension(scope: Scope, node: ast.DictComp) -> Value:
    if not (element := node.value):  # the newest Python allows {**table for table in tables}
        raise not_compiled(node)

    def gather(inner: Scope) -> Gathering:
        key, value, new = inner.value(node.key), inner.value(element), containers.new_dictionary()
        made = Value("made", dataclasses.replace(new.kind, item=value.kind, key=key.kind))
        with inner.program.unnoticed():
            adding = containers.put(inner, made, key, value)
        is_plain = runs.is_the_card(inner, element) or runs.is_alike(inner, element)
        for_a_run = [runs.take_the_last(inner), adding] if is_plain and runs.is_alike(inner, node.key) else None
        return Gathering([f"made = {new.code}"], [adding], ["return made"], made.kind, for_a_run=for_a_run)

    return comprehension(scope, [node.key, element], node.generators, gather)


def counter_comprehension(scope: Scope, element: ast.expr, clauses: Sequence[ast.comprehension]) -> Value:
    def gather(inner: Scope) -> Gathering:
        key, new = inner.value(element), containers.new_dictionary(Counter)
        made = Value("made", dataclasses.replace(new.kind, key=key.kind))
        with inner.program.unnoticed():
            one, all_copies = (containers.count_in(inner, made, key, amount) for amount in ("1", "copies"))
        for_a_run = [all_copies] if runs.is_alike(inner, element) else None
        return Gathering([f"made = {new.code}"], [one], ["return made"], made.kind, for_a_run=for_a_run)

    return comprehension(scope, [element], clauses, gather)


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
