"""Statements. One that cannot be translated is noted, and the rest are still read, since they may hold a mistake."""

import ast
import dataclasses
import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from playtest.simulator.tabletop.running.swaps import NOT_A_SWAP
from playtest.simulator.tabletop.translating import library
from playtest.simulator.tabletop.translating.comparisons import compared
from playtest.simulator.tabletop.translating.faults import not_compiled, parts_that_stand_alone
from playtest.simulator.tabletop.translating.kinds import (
    CONTAINERS,
    READ_ONCE,
    Is,
    ListForm,
    RulesMistake,
    Untranslatable,
    Value,
    joined,
)
from playtest.simulator.tabletop.translating.literals import PLACE_MARK
from playtest.simulator.tabletop.translating.loops import counted, indented, loop, unpacked
from playtest.simulator.tabletop.translating.operators import ON_COUNTERS, operated
from playtest.simulator.tabletop.translating.parts import assign, delete
from playtest.simulator.tabletop.translating.scope import Scope, temporary
from playtest.simulator.tabletop.translating.sequences import all_items, changed

YIELDED = "yielded"
_IN_PLACE_ON_SETS = {
    ast.BitOr: library.Sets.update,
    ast.BitAnd: library.Sets.intersection_update,
    ast.Sub: library.Sets.difference_update,
}
_COMPOUND = (ast.If, ast.While, ast.For, ast.Match)


class Statements:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.has_failed_to_return = False

    def _note(self, problem: Untranslatable, node: ast.stmt | ast.expr) -> None:
        """Note a problem, and any others in the parts of the node that has it."""
        problem.place = problem.place or self.scope.place(node)
        self.scope.program.problems.append(problem)
        for part in () if self.scope.is_in_library else parts_that_stand_alone(node):
            try:
                self.scope.value(part)
            except Untranslatable as another:
                self._note(another, part)

    def block(self, nodes: Sequence[ast.stmt]) -> list[str]:
        lines = []
        for node in nodes:
            handler: Callable[[Any], list[str]] = getattr(self, f"_{type(node).__name__.lower()}", self._other)
            try:
                mark = "" if self.scope.is_in_library else PLACE_MARK + repr(self.scope.place(node))
                lines += [line if PLACE_MARK in line else line + mark for line in handler(node)]
            except Untranslatable as problem:
                self._note(problem, node)
                self.has_failed_to_return |= isinstance(node, ast.Return)
                names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
                self.scope.failed |= {each.id for each in names if isinstance(each.ctx, ast.Store)}
                self.scope.failed |= {node.name} if isinstance(node, ast.FunctionDef) else set()
                for part in getattr(node, "cases", [node]):  # which may be where a variable gets its kind
                    if isinstance(node, _COMPOUND):
                        self.block([*getattr(part, "body", ()), *getattr(part, "orelse", ())])
        return lines

    def _other(self, node: ast.stmt) -> list[str]:
        if isinstance(node, ast.Pass | ast.Break | ast.Continue):
            return [ast.unparse(node)]
        if isinstance(node, ast.Global | ast.Nonlocal):
            raise RulesMistake(
                "a variable outside the rules would carry over from game to game: make it a field of the State"
            )
        raise not_compiled(node)

    def _expr(self, node: ast.Expr) -> list[str]:
        if isinstance(node.value, ast.Constant):
            return []
        if isinstance(node.value, ast.Yield | ast.YieldFrom):
            return [self._yield(node.value)]
        value = self.scope.value(node.value).lasting
        return [value.bare or value.code]

    def _yield(self, node: ast.Yield | ast.YieldFrom) -> str:
        """A function that yields gathers its items in a list, which it returns at its end."""
        value = self.scope.value(node.value) if node.value else self.scope.program.fixed(None)
        if isinstance(node, ast.YieldFrom):
            self.scope.yields = joined(self.scope.yields, all_items(value).item)
            return f"lists.extend(core, {YIELDED}, {all_items(value).code})"
        self.scope.yields = joined(self.scope.yields, value.kind)
        return f"lists.append(core, {YIELDED}, {value.stored})"

    def _held(self, node: ast.AST, value: Value, role: str = "value") -> tuple[list[str], Value]:
        """Return a line that works the value out now, and the variable from which later lines can read it."""
        name = temporary(role, node)
        return [f"{name} = {value.code}"], Value(name, value.kind, value.constant)

    def _set(self, target: ast.expr, value: Value) -> list[str]:
        if isinstance(target, ast.Name):
            value = dataclasses.replace(value, constant=None)  # as the name may also be given one that can change
            return [" = ".join(self.scope.setting(target.id, self.scope.with_a_site(target, value)))]
        if isinstance(target, ast.Attribute | ast.Subscript):
            return assign(self.scope, target, value)
        if not isinstance(target, ast.Tuple | ast.List):
            raise not_compiled(target)
        lines, pairs = unpacked(target, value)
        return lines + [line for each in pairs for line in self._set(*each)]

    def _assign(self, node: ast.Assign) -> list[str]:
        """Translate an assignment. As in Python, the whole right-hand side is worked out first."""
        pairs = [(target, node.value) for target in node.targets]
        first, source = pairs[0]
        if not pairs[1:] and isinstance(first, ast.Tuple) and isinstance(source, ast.Tuple):
            has_star = any(isinstance(each, ast.Starred) for each in (*first.elts, *source.elts))
            if len(first.elts) == len(source.elts) and not has_star:
                pairs = list(zip(first.elts, source.elts, strict=True))
        held = {each: self._held(each, self.scope.value(each)) for _, each in pairs}
        if len(pairs) == 1 and held[pairs[0][1]][1].kind.what == Is.PILE:
            self._refuse_half_a_swap(first)
        if pairs[1:] and any(value.kind.is_iterator for _, value in held.values()):
            raise Untranslatable(READ_ONCE)
        lines = [line for each, _ in held.values() for line in each]
        return lines + [line for target, each in pairs for line in self._set(target, held[each][1])]

    def _refuse_half_a_swap(self, target: ast.expr) -> None:
        if isinstance(target, ast.Attribute | ast.Subscript):
            is_of_the_state = self.scope.value(target.value).kind.what in (Is.STATE, Is.BY_SEAT)
            if is_of_the_state and self.scope.value(target).kind.what == Is.PILE:
                raise RulesMistake(f"{ast.unparse(target)} cannot be replaced as a whole: {NOT_A_SWAP}")

    def _annassign(self, node: ast.AnnAssign) -> list[str]:
        return self._assign(ast.Assign([node.target], node.value)) if node.value else []

    def _delete(self, node: ast.Delete) -> list[str]:
        if not all(isinstance(each, ast.Subscript) for each in node.targets):
            raise not_compiled(node)
        return [delete(self.scope, each) for each in node.targets if isinstance(each, ast.Subscript)]

    def _in_place(self, operator: ast.operator, owner: Value, more: Value) -> str:
        """Translate `+=` and its like on a container. Python changes it in place, so any other name sees that."""
        if owner.kind.what == Is.SET and type(operator) in _IN_PLACE_ON_SETS:
            return self.scope.call_library(_IN_PLACE_ON_SETS[type(operator)], owner, more.needs(Is.SET)).code
        if owner.kind.cls is more.kind.cls is Counter and type(operator) in ON_COUNTERS:
            changed(self.scope, owner)
            return self.scope.call_library(ON_COUNTERS[type(operator)], owner.present, more.present).code
        if owner.kind.what != Is.LIST or not isinstance(operator, ast.Add):
            raise Untranslatable(f"this operator cannot be compiled for {owner.kind}: write it out, as in x = x + y")
        if more.kind.is_iterator and not self.scope.is_in_library:  # which could read the list as it grows
            raise Untranslatable(READ_ONCE)
        return f"lists.extend(core, {changed(self.scope, owner, all_items(more).item)}, {all_items(more).code})"

    def _named_now(self, node: ast.expr, lines: list[str]) -> ast.expr:
        """Add to `lines` the code that works an expression out once, and return a node that names the result."""
        if isinstance(node, ast.Tuple):
            return ast.copy_location(ast.Tuple([self._named_now(each, lines) for each in node.elts]), node)
        name = ast.copy_location(ast.Name(temporary("part", node)), node)
        lines += self._set(name, self.scope.value(node))
        return name

    def _augassign(self, node: ast.AugAssign) -> list[str]:
        """Translate `+=` and its like. The target's parts are worked out once, before the right-hand side."""
        scope, target, lines = self.scope, node.target, list[str]()
        owner = scope.value(target)
        if owner.kind.what in CONTAINERS and owner.kind.form != ListForm.TUPLE and owner.kind.cls is not frozenset:
            lines, owner = self._held(target, owner) if owner.constant is None else ([], owner)
            return [*lines, self._in_place(node.op, owner, scope.value(node.value))]
        if isinstance(target, ast.Attribute) and scope.value(target.value).kind.what == Is.RECORD:
            target = ast.copy_location(ast.Attribute(self._named_now(target.value, lines), target.attr), target)
        if isinstance(target, ast.Subscript):
            is_plain = isinstance(target.value, ast.Name | ast.Attribute) and not scope.value(node.value).acts
            whole = target.value if is_plain and not owner.acts else self._named_now(target.value, lines)
            target = ast.copy_location(ast.Subscript(whole, self._named_now(target.slice, lines)), target)
        held, value = self._held(node, operated(scope, node.op, scope.value(target), scope.value(node.value)))
        return lines + held + self._set(target, value)

    def _otherwise(self, node: ast.If | ast.While) -> list[str]:
        return ["else:", *indented(self.block(node.orelse))] if node.orelse else []

    def _if(self, node: ast.If) -> list[str]:
        return [f"if {self.scope.test(node.test)}:", *indented(self.block(node.body)), *self._otherwise(node)]

    def _while(self, node: ast.While) -> list[str]:
        self._look_for_unseen_totals(node)
        head = f"while {self.scope.test(node.test)}:"
        counting = counted(self.scope, "1")
        return [head, *indented([*counting, *self.block(node.body)]), *self._otherwise(node)]

    def _look_for_unseen_totals(self, node: ast.While) -> None:
        parts = list(ast.walk(node))
        asks = any(isinstance(each, ast.Call) and ast.unparse(each.func).startswith("choose") for each in parts)
        for each in parts if asks else ():
            if isinstance(each, ast.AugAssign) and isinstance(each.target, ast.Name):
                remark = f"{each.target.id} changes between a player's choices, but bots see only the State."
                self.scope.program.traits.remarks[f"{self.scope.place(each)}: {remark} Make it a field there."] = None

    def _for(self, node: ast.For) -> list[str]:
        made, parts = loop(self.scope, node.target, node.iter), list(ast.walk(node))
        may_leave = any(isinstance(each, ast.Break | ast.Return) for each in parts)
        # A generator that is written here may read variables that the body sets.
        may_leave |= any(isinstance(each, ast.GeneratorExp) for each in ast.walk(node.iter))
        return [*made.around(self.scope, self.block(node.body), may_leave), *indented(self.block(node.orelse))]

    def _matches(self, subject: Value, pattern: ast.pattern) -> str:
        if isinstance(pattern, ast.MatchOr):
            return f"({' or '.join(self._matches(subject, each) for each in pattern.patterns)})"
        if isinstance(pattern, ast.MatchAs) and not (pattern.name or pattern.pattern):
            return "True"
        if isinstance(pattern, ast.MatchSingleton):
            return compared(self.scope, ast.Is(), subject, self.scope.program.fixed(pattern.value))
        if not isinstance(pattern, ast.MatchValue):
            raise not_compiled(pattern)
        try:
            return compared(self.scope, ast.Eq(), subject, self.scope.value(pattern.value))
        except Untranslatable as problem:
            problem.place = self.scope.place(pattern.value)
            raise

    def _match(self, node: ast.Match) -> list[str]:
        lines, subject = self._held(node.subject, self.scope.value(node.subject).lasting, "subject")
        for case in node.cases:
            test = self._matches(subject, case.pattern) + (f" and {self.scope.test(case.guard)}" if case.guard else "")
            lines += [f"{'if' if case is node.cases[0] else 'elif'} {test}:", *indented(self.block(case.body))]
        return lines

    def _return(self, node: ast.Return) -> list[str]:
        if inspect.isgeneratorfunction(self.scope.function):
            return [f"return {YIELDED}"]
        value = self.scope.value(node.value) if node.value else self.scope.program.fixed(None)
        self.scope.returns = joined(self.scope.returns, value.kind)
        return [f"return {value.code_as(self.scope.returns)}"]

    def _raise(self, node: ast.Raise) -> list[str]:
        """Raise a bare error. The game is then played again as Python, which raises the author's own exception."""
        return ["raise ValueError"]

    def _assert(self, node: ast.Assert) -> list[str]:
        return [f"if not {self.scope.test(node.test)}: raise ValueError"]
