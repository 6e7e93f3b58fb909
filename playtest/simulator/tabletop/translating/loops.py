"""`for` loops, and the comprehensions that are made of them."""

import ast
import dataclasses
from collections.abc import Callable, Sequence

from playtest.simulator.tabletop.translating.kinds import FLAG, NUMBER, Is, Untranslatable, Value, list_of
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
        return [f"{scope.bind(target.id, value.kind)} = {value.code}"]
    if not isinstance(target, ast.Tuple | ast.List):
        raise not_compiled(target)
    lines, items = unpacked(target, value)
    return lines + [line for each in zip(target.elts, items, strict=True) for line in _bound(scope, *each)]


def loop(scope: Scope, target: ast.expr, source: ast.expr) -> tuple[list[str], list[str]]:
    """The lines up to the `for`, and those with which its body begins."""
    index, called = f"index{target.lineno}_{target.col_offset}", None
    if isinstance(source, ast.Call) and isinstance(source.func, ast.Name) and not source.keywords:
        called = scope.value(source.func).constant
    arguments = source.args if isinstance(source, ast.Call) and called in (range, enumerate, zip) else [source]
    if called is range:
        ends = ", ".join(scope.value(each).whole for each in arguments)
        return [f"for {index} in range({ends}):"], _bound(scope, target, Value(index, NUMBER))
    sources = {f"{index}_of{at}": as_list(scope.value(each)) for at, each in enumerate(arguments)}
    items = [Value(f"lists.item(core, {name}, {index})", each.item) for name, each in sources.items()]
    items, targets = [Value(index, NUMBER)] * (called is enumerate) + items, [target]
    if called in (enumerate, zip):
        targets = list(getattr(target, "elts", ()))
    if len(targets) != len(items):
        raise Untranslatable("enumerate and zip compile only with a name for each part")
    lengths = [f"lists.length(core, {name})" for name in sources]
    head = [f"{name} = {each.code}" for name, each in sources.items()]
    shortest = f"min({', '.join(lengths)})" if lengths[1:] else lengths[0]
    head.append(f"for {index} in range({shortest}):")
    return head, [line for each in zip(targets, items, strict=True) for line in _bound(scope, *each)]


def comprehension(
    scope: Scope, element: ast.expr, generators: Sequence[ast.comprehension], sought: bool | None = None
) -> Value:
    """A list; or whether any element's truth is the one that is `sought`. It becomes a function of its own."""
    used = {each.id for node in (element, *generators) for each in ast.walk(node) if isinstance(each, ast.Name)}
    own = {each.id for one in generators for each in ast.walk(one.target) if isinstance(each, ast.Name)}
    outer = sorted(used & scope.variables.keys())
    clashes = {name: each for name, each in scope.clashes.items() if name not in own}
    inner = dataclasses.replace(scope, variables=dict(scope.variables), only_looped=frozenset(own), clashes=clashes)
    inner.parameters = frozenset(outer)
    loops = []
    for each in generators:
        head, start = loop(inner, each.target, each.iter)
        loops.append((head, start + [f"if not {inner.test(test)}: continue" for test in each.ifs]))
    if sought is None:
        value = inner.value(element)
        body, kind = [f"lists.append(core, made, {value.stored})"], list_of(value.kind)
    else:
        body, kind = [f"if {inner.test(element)} == {sought}: return True"], FLAG
    for head, start in reversed(loops):
        body = head + indented(start + body)
    body = ["made = lists.new_list(core, 8)", *body, "return made"] if sought is None else [*body, "return False"]
    names = [f"v_{name}" for name in outer]
    call = f"{scope.program.define(names, body)}({', '.join(['core', *names])})"
    return Value(call, kind)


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
