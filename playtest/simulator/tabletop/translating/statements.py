"""Statements. One that cannot be translated is noted, and the rest are still read, since they may hold a mistake."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from playtest.simulator.tabletop.translating.expressions import compared, operated
from playtest.simulator.tabletop.translating.kinds import Mistake, Untranslatable, Value, joined
from playtest.simulator.tabletop.translating.loops import indented, loop, unpacked
from playtest.simulator.tabletop.translating.parts import assign
from playtest.simulator.tabletop.translating.scope import Scope, not_compiled

_COMPOUND = (ast.If, ast.While, ast.For, ast.Match)


class Statements:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.problems: list[Untranslatable] = []

    def block(self, nodes: Sequence[ast.stmt]) -> list[str]:
        lines = []
        for node in nodes:
            handler: Callable[[Any], list[str]] = getattr(self, f"_{type(node).__name__.lower()}", self._other)
            try:
                lines += handler(node)
            except Untranslatable as problem:
                problem.place = problem.place or self.scope.place(node)
                self.problems.append(problem)
                for part in getattr(node, "cases", [node]):  # which may be where a variable gets its kind
                    self.block([*getattr(part, "body", ()), *getattr(part, "orelse", ())] * isinstance(node, _COMPOUND))
        return lines

    def _other(self, node: ast.stmt) -> list[str]:
        if isinstance(node, ast.Pass | ast.Break | ast.Continue):
            return [ast.unparse(node)]
        if isinstance(node, ast.Global | ast.Nonlocal):
            raise Mistake(
                "a variable outside the rules would carry over from game to game: make it a field of the State"
            )
        raise not_compiled(node)

    def _expr(self, node: ast.Expr) -> list[str]:
        if isinstance(node.value, ast.Constant):
            return []
        value = self.scope.value(node.value)
        return [value.bare or value.code]

    def _held(self, node: ast.expr, value: Value, role: str = "value") -> tuple[list[str], Value]:
        """Worked out now, for later lines."""
        name = f"{role}{node.lineno}_{node.col_offset}"
        return [f"{name} = {value.code}"], Value(name, value.kind)

    def _set(self, target: ast.expr, value: Value) -> list[str]:
        if isinstance(target, ast.Name):
            return [f"{self.scope.bind(target.id, value.kind)} = {value.code}"]
        if isinstance(target, ast.Attribute | ast.Subscript):
            return assign(self.scope, target, value)
        if not isinstance(target, ast.Tuple | ast.List):
            raise not_compiled(target)
        lines, items = unpacked(target, value)
        return lines + [line for each in zip(target.elts, items, strict=True) for line in self._set(*each)]

    def _assign(self, node: ast.Assign) -> list[str]:
        """As in Python, the whole right-hand side comes first."""
        pairs = [(target, node.value) for target in node.targets]
        first, source = pairs[0]
        if isinstance(first, ast.Tuple) and isinstance(source, ast.Tuple) and len(first.elts) == len(source.elts):
            pairs[:1] = zip(first.elts, source.elts, strict=True)
        held = {each: self._held(each, self.scope.value(each)) for _, each in pairs}
        lines = [line for each, _ in held.values() for line in each]
        return lines + [line for target, each in pairs for line in self._set(target, held[each][1])]

    def _annassign(self, node: ast.AnnAssign) -> list[str]:
        return self._assign(ast.Assign([node.target], node.value)) if node.value else []

    def _augassign(self, node: ast.AugAssign) -> list[str]:
        target, lines = node.target, []
        if isinstance(target, ast.Subscript) and any(isinstance(each, ast.Call) for each in ast.walk(target)):
            if isinstance(target.slice, ast.Tuple) or any(
                isinstance(each, ast.Call) for each in ast.walk(target.value)
            ):
                raise Untranslatable("give the result of this call a name first, so that it is made only once")
            index = ast.copy_location(ast.Name(f"position{node.lineno}_{node.col_offset}"), node)
            lines = self._set(index, self.scope.value(target.slice))
            target = ast.copy_location(ast.Subscript(target.value, index), target)
        held, value = self._held(target, operated(node.op, self.scope.value(target), self.scope.value(node.value)))
        return lines + held + self._set(target, value)

    def _otherwise(self, node: ast.If | ast.For | ast.While) -> list[str]:
        return ["else:", *indented(self.block(node.orelse))] if node.orelse else []

    def _if(self, node: ast.If) -> list[str]:
        return [f"if {self.scope.test(node.test)}:", *indented(self.block(node.body)), *self._otherwise(node)]

    def _while(self, node: ast.While) -> list[str]:
        self.scope.program.traits.has_while = True
        self._look_for_unseen_totals(node)
        head = f"while {self.scope.test(node.test)}:"
        return [head, *indented(["turns.tick(core)", *self.block(node.body)]), *self._otherwise(node)]

    def _look_for_unseen_totals(self, node: ast.While) -> None:
        parts = list(ast.walk(node))
        asks = any(isinstance(each, ast.Call) and ast.unparse(each.func).startswith("choose") for each in parts)
        for each in parts if asks else ():
            if isinstance(each, ast.AugAssign) and isinstance(each.target, ast.Name):
                remark = f"{each.target.id} changes between a player's choices, but bots see only the State."
                self.scope.program.traits.remarks[f"{self.scope.place(each)}: {remark} Make it a field there."] = None

    def _for(self, node: ast.For) -> list[str]:
        head, start = loop(self.scope, node.target, node.iter)
        return [*head, *indented(start + self.block(node.body)), *self._otherwise(node)]

    def _matches(self, subject: Value, pattern: ast.pattern) -> str:
        if isinstance(pattern, ast.MatchOr):
            return f"({' or '.join(self._matches(subject, each) for each in pattern.patterns)})"
        if isinstance(pattern, ast.MatchAs) and not (pattern.name or pattern.pattern):
            return "True"
        if isinstance(pattern, ast.MatchSingleton):
            return compared(self.scope, ast.Eq(), subject, self.scope.program.fixed(pattern.value))
        if not isinstance(pattern, ast.MatchValue):
            raise not_compiled(pattern)
        try:
            return compared(self.scope, ast.Eq(), subject, self.scope.value(pattern.value))
        except Untranslatable as problem:
            problem.place = self.scope.place(pattern.value)
            raise

    def _match(self, node: ast.Match) -> list[str]:
        lines, subject = self._held(node.subject, self.scope.value(node.subject), "subject")
        for case in node.cases:
            test = self._matches(subject, case.pattern) + (f" and {self.scope.test(case.guard)}" if case.guard else "")
            lines += [f"{'if' if case is node.cases[0] else 'elif'} {test}:", *indented(self.block(case.body))]
        return lines

    def _return(self, node: ast.Return) -> list[str]:
        value = self.scope.value(node.value) if node.value else self.scope.program.fixed(None)
        self.scope.returns = joined(self.scope.returns, value.kind)
        return [f"return {value.code}"]

    def _raise(self, node: ast.Raise) -> list[str]:
        """The game is then played again as Python, which raises the author's own exception."""
        return ["raise ValueError"]

    def _assert(self, node: ast.Assert) -> list[str]:
        return [f"if not {self.scope.test(node.test)}: raise ValueError"]
