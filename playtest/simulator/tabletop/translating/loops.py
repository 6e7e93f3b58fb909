"""`for` loops, and the comprehensions that are made of them."""

import ast
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from playtest.simulator.tabletop.translating.kinds import CARD, FLAG, NUMBER, Is, Kind, Untranslatable, Value, list_of
from playtest.simulator.tabletop.translating.parts import as_list
from playtest.simulator.tabletop.translating.scope import Scope, not_compiled


def indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines or ["pass"]]


def unpacked(target: ast.Tuple | ast.List, value: Value) -> tuple[list[str], list[Value]]:
    """The lines that take a list apart, and its items."""
    whole, name = as_list(value), f"parts{target.lineno}_{target.col_offset}_{target.end_col_offset}"
    lines = [f"{name} = {whole.code}", f"if lists.length(core, {name}) != {len(target.elts)}: raise ValueError"]
    return lines, [Value(f"lists.item(core, {name}, {index})", whole.item) for index in range(len(target.elts))]


def _bound(scope: Scope, target: ast.expr, value: Value) -> list[str]:
    if isinstance(target, ast.Name):
        scope.borrowed.add(target.id)
        return [f"{scope.bind(target.id, value.kind)} = {value.code}"]
    if not isinstance(target, ast.Tuple | ast.List):
        raise not_compiled(target)
    lines, items = unpacked(target, value)
    return lines + [line for each in zip(target.elts, items, strict=True) for line in _bound(scope, *each)]


def _walk(value: Value, name: str, index: str, may_change: bool) -> tuple[str, str, Value]:
    """The line that holds something to loop over, its length, and its item. A pile that may change is copied."""
    if value.kind.what == Is.PILE and not may_change:
        return (
            f"{name} = {value.code}",
            f"piles.size(core, {name})",
            Value(f"piles.card_at(core, {name}, {index})", CARD),
        )
    items = as_list(value)
    return (
        f"{name} = {items.code}",
        f"lists.length(core, {name})",
        Value(f"lists.item(core, {name}, {index})", items.item),
    )


def loop(scope: Scope, target: ast.expr, source: ast.expr, may_change: bool = True) -> tuple[list[str], list[str]]:
    """The lines up to the `for`, and those with which its body begins."""
    index, called, arguments, is_strict = f"index{target.lineno}_{target.col_offset}", None, [source], False
    if isinstance(source, ast.Call) and isinstance(source.func, ast.Name):
        keywords = {each.arg: ast.unparse(each.value) for each in source.keywords}
        if keywords.keys() <= {"strict"} and (function := scope.value(source.func).constant) in (range, enumerate, zip):
            called, arguments, is_strict = function, source.args, keywords.get("strict", "False") != "False"
    if called is range:
        ends = ", ".join(scope.value(each).whole for each in arguments)
        return [f"for {index} in range({ends}):"], _bound(scope, target, Value(index, NUMBER))
    walks = [_walk(scope.value(each), f"{index}_of{at}", index, may_change) for at, each in enumerate(arguments)]
    head, lengths, items = map(list, zip(*walks, strict=True)) if walks else ([], [], [])
    items, targets = (
        [Value(index, NUMBER)] * (called is enumerate) + items,
        getattr(target, "elts", []) if called else [target],
    )
    if len(targets) != len(items) or not walks:
        raise Untranslatable("enumerate and zip compile only with a name for each part")
    head += [f"if {each} != {lengths[0]}: raise ValueError" for each in lengths[1:] if is_strict]
    # The length is read each time round, since the body may change a list.
    head += [f"{index} = -1", f"while {' and '.join(f'{index} + 1 < {each}' for each in lengths)}:"]
    return head, [f"{index} += 1"] + [
        line for each in zip(targets, items, strict=True) for line in _bound(scope, *each)
    ]


def _gathering(scope: Scope, element: ast.expr, into: Any) -> tuple[str, str, str, Kind]:
    """A comprehension's lines before its loops, inside them and after them; and its kind."""
    if into is sum:
        return "total = 0", f"total += {scope.value(element).whole}", "return total", NUMBER
    if into in (any, all):
        return "pass", f"if {scope.test(element)} == {into is any}: return {into is any}", f"return {into is all}", FLAG
    value = scope.value(element)
    return (
        "made = lists.new_list(core, 8)",
        f"lists.append(core, made, {value.stored})",
        "return made",
        list_of(value.kind),
    )


def comprehension(scope: Scope, element: ast.expr, generators: Sequence[ast.comprehension], into: Any = list) -> Value:
    """Gathered by `list`, `sum`, `any` or `all`. It becomes a function of its own."""
    parts = [each for node in (element, *generators) for each in ast.walk(node)]
    own = {each.id for one in generators for each in ast.walk(one.target) if isinstance(each, ast.Name)}
    outer = sorted({each.id for each in parts if isinstance(each, ast.Name)} & scope.variables.keys())
    clashes = {name: each for name, each in scope.clashes.items() if name not in own}
    inner = dataclasses.replace(scope, variables=dict(scope.variables), only_looped=frozenset(own), clashes=clashes)
    inner.borrowed, loops = set(outer), []
    if any(isinstance(each, ast.NamedExpr) for each in parts):
        raise Untranslatable(":= inside a comprehension cannot be compiled")
    for each in generators:
        head, start = loop(inner, each.target, each.iter, any(isinstance(part, ast.Call) for part in parts))
        tests = [inner.test(test) for test in each.ifs]
        loops.append((head, start + [f"if not {test}: continue" for test in tests]))
    before, inside, after, kind = _gathering(inner, element, into)
    if tests and into is list and isinstance(element, ast.Name) and element.id in own:
        # Reading a loop's own name cannot fail, so the last test need not guard it.
        loops[-1][1].pop()
        inside = f"lists.append_if(core, made, {inner.value(element).stored}, {tests[-1]})"
    body, names = [inside], [f"v_{name}" for name in outer]
    for head, start in reversed(loops):
        body = head + indented(start + body)
    return Value(f"{scope.program.define(names, [before, *body, after])}({', '.join(['core', *names])})", kind)


def mapped(scope: Scope, source: Value, change: Callable[[Value], Value]) -> Value:
    """A new list, with each item changed by code that needs nothing else."""
    value = change(Value("lists.item(core, source, index)", source.needs(Is.LIST).item))
    body = [
        "made = lists.new_list(core, lists.length(core, source))",
        "for index in range(lists.length(core, source)):",
        f"    lists.append(core, made, {value.stored})",
        "return made",
    ]
    return Value(f"{scope.program.define(['source'], body)}(core, {source.code})", list_of(value.kind))
