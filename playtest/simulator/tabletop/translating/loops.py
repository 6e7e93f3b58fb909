"""`for` loops."""

import ast
import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

from playtest.simulator.tabletop.running.core import LIST_ROOM
from playtest.simulator.tabletop.running.turns import MOST_STEPS
from playtest.simulator.tabletop.translating.faults import not_compiled
from playtest.simulator.tabletop.translating.kinds import (
    CARD,
    NUMBER,
    READ_ONCE,
    UNKNOWN,
    Is,
    Untranslatable,
    Value,
    joined,
    list_of,
)
from playtest.simulator.tabletop.translating.scope import Scope, temporary
from playtest.simulator.tabletop.translating.sequences import NO_ORDER, all_items, as_list, in_any_order, tupled


def indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines or ["pass"]]


def unpacked(target: ast.Tuple | ast.List, value: Value) -> tuple[list[str], list[tuple[ast.expr, Value]]]:
    """Return the lines that take a list apart, and each of the targets with its item.

    All the items are read before any target is set, since setting one may change the list.
    """
    whole, name, count = all_items(value), temporary("parts", target), len(target.elts)
    star = next((at for at, each in enumerate(target.elts) if isinstance(each, ast.Starred)), count)
    parts, has_star = whole.kind.parts, star < count
    if parts is not None and (len(parts) < count - 1 if has_star else len(parts) != count):
        raise Untranslatable(f"this tuple has {len(parts)} parts, but there are {count} names for them")
    lines = [f"{name} = {whole.code}"]
    lines.append(f"if lists.length(core, {name}) {f'< {count - 1}' if has_star else f'!= {count}'}: raise ValueError")
    pairs: list[tuple[ast.expr, Value]] = []
    for at, each in enumerate(target.elts):
        index, variable = at if at <= star else at - count, f"{name}_item{at}"
        if isinstance(each, ast.Starred):
            end = f"lists.length(core, {name}) - {count - 1 - at}"
            lines.append(f"{variable} = lists.sliced(core, {name}, {at}, {end})")
            rest = whole.item if parts is None else reduce(joined, parts[at : at + len(parts) - count + 1], UNKNOWN)
            pairs.append((each.value, Value(variable, list_of(rest))))
        else:
            lines.append(f"{variable} = lists.item(core, {name}, {index})")
            pairs.append((each, Value(variable, whole.item if parts is None else parts[index])))
    return lines, pairs


def _bound(scope: Scope, target: ast.expr, value: Value) -> list[str]:
    if isinstance(target, ast.Name):
        return [" = ".join(scope.setting(target.id, scope.with_a_site(target, value)))]
    if not isinstance(target, ast.Tuple | ast.List):
        raise not_compiled(target)
    lines, pairs = unpacked(target, value)
    return lines + [line for each in pairs for line in _bound(scope, *each)]


def _bound_together(scope: Scope, target: ast.expr, values: Sequence[Value]) -> list[str]:
    """Bind a target to the tuple of these values, without making the tuple if the target only takes it apart."""
    targets = target.elts if isinstance(target, ast.Tuple | ast.List) else []
    if len(targets) != len(values) or any(isinstance(each, ast.Starred) for each in targets):
        return _bound(scope, target, tupled(values))
    return [line for each in zip(targets, values, strict=True) for line in _bound(scope, *each)]


@dataclass
class Loop:
    head: list[str]
    """These lines prepare the loop, and end with its `for` or `while`."""
    start: list[str]
    """The loop's body begins with these lines."""
    ending: list[str]
    """These lines run once the loop has gone through every item."""
    actions_before: int | None = None
    """If the loop's generator was worked out in advance, this is the program's count of actions before that."""
    unordered_since: int | None = None
    """If the loop goes through a set, this is the count of actions as it began. It must not act."""

    def around(self, scope: Scope, body: Sequence[str], may_leave: bool) -> list[str]:
        """Return the lines of the whole loop. They end in an `else` block, to which more may be added."""
        if self.actions_before is not None and (may_leave or self.actions_before != scope.program.actions):
            raise Untranslatable(READ_ONCE)
        if self.unordered_since not in (None, scope.program.actions) and not scope.is_in_library:
            raise Untranslatable(NO_ORDER)
        return [*self.head, *indented([*self.start, *body]), "else:", *indented(self.ending)]


@dataclass
class _Walk:
    """A loop goes through one list or pile with this code. Its index is one less than the count of items so far."""

    has_more: str
    item: Value
    opening: list[str]
    """These lines work out the argument."""
    copying: list[str] = field(default_factory=list)
    """These lines follow once every argument has been worked out."""
    is_in_advance: bool = False
    is_unordered: bool = False


def function_called(scope: Scope, node: ast.expr) -> object:
    """Return the function that this node calls by name, or None if it is no such call."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return scope.value(node.func).constant
    return None


def reversed_by(scope: Scope, node: ast.expr) -> ast.expr | None:
    """Return what this node reverses, or None if it is not a plain call of `reversed`."""
    if isinstance(node, ast.Call) and function_called(scope, node) is reversed:
        return node.args[0] if len(node.args) == 1 and not node.keywords else None
    return None


def _walk_backwards(scope: Scope, node: ast.expr, name: str, index: str) -> _Walk:
    """Walk a list from its end.

    As in Python, each step reads the list as it is by then, and the walk stops if the list has become too short.
    """
    items = as_list(scope.value(node))
    opening = [f"{name} = {items.code}", f"{name}_last = lists.length(core, {name}) - 1"]
    has_more = f"0 <= {name}_last - {index} - 1 < lists.length(core, {name})"
    return _Walk(has_more, Value(f"lists.item(core, {name}, {name}_last - {index})", items.item), opening)


def _walk(scope: Scope, node: ast.expr, name: str, index: str, may_change: bool) -> _Walk:
    """Return the walk through one of a loop's arguments.

    A list's length is read each time round, since the body may change it. A pile that may change is copied.
    """
    if source := reversed_by(scope, node):
        return _walk_backwards(scope, source, name, index)
    value = scope.value(node).present
    opening = [f"{name} = {value.bare if value.kind.what == Is.LIST and value.bare else value.code}"]
    if value.kind.what == Is.PILE and not may_change:
        return _Walk(
            f"{index} + 1 < piles.size(core, {name})", Value(f"piles.card_at(core, {name}, {index})", CARD), opening
        )
    is_set = value.kind.what == Is.SET
    items = (in_any_order if scope.takes_any_order or scope.is_in_library else all_items)(Value(name, value.kind))
    item = Value(f"lists.item(core, {name}_items, {index})", items.item)
    has_more, copying = f"{index} + 1 < lists.length(core, {name}_items)", [f"{name}_items = {items.code}"]
    if value.kind.what in (Is.SET, Is.DICT):
        copying.append(f"{name}_count = lists.length(core, {name}_items)")
        has_more = f"lists.still_has(core, {name}_items, {name}_count) and {has_more}"
    return _Walk(has_more, item, opening, copying, value.kind.is_iterator and not value.kind.is_settled, is_set)


def _table_of_entries(scope: Scope, node: ast.expr) -> ast.expr | None:
    """Return the dictionary whose `items()` this node calls, or None if it is no such call."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "items"):
        return None
    return node.func.value if scope.value(node.func.value).kind.what == Is.DICT and not node.args else None


def counted(scope: Scope, steps: str) -> list[str]:
    """Return the line that counts a loop's steps. As in Python, those within its own functions are not counted."""
    return [] if scope.is_in_library else [f"turns.tick(core, {steps})"]


def range_ends(ends: Sequence[Value]) -> tuple[str, str, str]:
    """Return the code for the start, stop and step, given the arguments of `range`."""
    codes = [each.whole for each in ends]
    if not 1 <= len(codes) <= 3:
        raise Untranslatable("range takes from one to three numbers")
    start, stop, *step = codes if codes[1:] else ["0", *codes]
    return start, stop, step[0] if step else "1"


def _over_a_range(scope: Scope, target: ast.expr, source: ast.Call, index: str) -> Loop:
    """Translate a loop over a range.

    It stops one step past the limit for a turn, so its steps need only be counted at its end.
    """
    start, stop, step = range_ends([scope.value(each) for each in source.args])
    most = LIST_ROOM if scope.is_in_library else MOST_STEPS + 1
    head = [
        f"{index}_start, {index}_stop, {index}_step = {start}, {stop}, {step}",
        f"{index}_count = min(range_length({index}_start, {index}_stop, {index}_step), {most})",
        f"for {index} in range({index}_count):",
    ]
    value = Value(f"({index}_start + {index} * {index}_step)", NUMBER)
    return Loop(head, _bound(scope, target, value), counted(scope, f"{index}_count"))


def names_in(*nodes: ast.AST) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def _over_a_generator(scope: Scope, target: ast.expr, source: ast.GeneratorExp, may_change: bool) -> Loop:
    """Translate a loop over a generator, so that each item is worked out only as the loop reaches it.

    The generator's own variables get other names.
    """
    (clause,) = source.generators
    own = {name: f"{name}_{temporary('in', source)}" for name in names_in(clause.target)}
    inner_target, element, *tests = parts = copy.deepcopy([clause.target, source.elt, *clause.ifs])
    for each in (each for part in parts for each in ast.walk(part)):
        if isinstance(each, ast.Name):
            each.id = own.get(each.id, each.id)
        elif isinstance(each, ast.arg):
            each.arg = own.get(each.arg, each.arg)
    made = loop(scope, inner_target, clause.iter, may_change)
    made.start += [f"if not {scope.test(test)}: continue" for test in tests]
    made.start += _bound(scope, target, scope.value(element))
    return made


def loop(scope: Scope, target: ast.expr, source: ast.expr, may_change: bool = True) -> Loop:
    index, called, actions_before = temporary("index", source), function_called(scope, source), scope.program.actions
    if isinstance(source, ast.GeneratorExp) and len(source.generators) == 1:
        return _over_a_generator(scope, target, source, may_change)
    table = _table_of_entries(scope, source)
    arguments, first, is_strict = [table or source], None, False
    if isinstance(source, ast.Call) and any(called is each for each in (range, enumerate, zip)):
        arguments, keywords = list(source.args), {each.arg: each.value for each in source.keywords}
        if called is enumerate:
            first = arguments.pop() if len(arguments) == 2 else keywords.pop("start", ast.Constant(0))
        elif called is zip and isinstance(keywords.get("strict"), ast.Constant):
            is_strict = bool(ast.literal_eval(keywords.pop("strict")))
        if keywords or not arguments or (first and arguments[1:]):
            raise not_compiled(source)
        if called is range:
            return _over_a_range(scope, target, source, index)
    walks = [_walk(scope, each, f"{index}_of{at}", index, may_change) for at, each in enumerate(arguments)]
    head, items = [line for each in walks for line in each.opening], [each.item for each in walks]
    is_unordered, has_parts = any(each.is_unordered for each in walks), bool(first or table or called is zip)
    if is_unordered and has_parts and not scope.is_in_library:
        raise Untranslatable(NO_ORDER)
    if first:
        head.append(f"{index}_first = {scope.value(first).whole}")
        items.insert(0, Value(f"checked({index}_first + {index})", NUMBER))
    if table:
        items.append(Value(f"dicts.value_at(core, {index}_of0, {index})", scope.value(table).item))
    head += [line for each in walks for line in each.copying]
    head += [f"{index} = -1", f"while {' and '.join(each.has_more for each in walks)}:"]
    start = [f"{index} += 1", *(_bound_together(scope, target, items) if has_parts else _bound(scope, target, *items))]
    ending = counted(scope, f"{index} + 1")
    if is_strict:
        ending.append(f"if {' or '.join(each.has_more for each in walks)}: raise ValueError")
    is_in_advance = any(each.is_in_advance for each in walks)
    return Loop(
        head,
        start,
        ending,
        actions_before=actions_before if is_in_advance else None,
        unordered_since=actions_before if is_unordered else None,
    )
