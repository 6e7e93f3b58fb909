"""Statements. One that cannot be translated is noted, and the rest are still read, since they may hold a mistake."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from playtest.simulator.tabletop.translating.expressions import compared, operated
from playtest.simulator.tabletop.translating.kinds import Is, Mistake, Untranslatable, Value, joined
from playtest.simulator.tabletop.translating.loops import indented, loop, unpacked
from playtest.simulator.tabletop.translating.parts import as_list, assign, widen
from playtest.simulator.tabletop.translating.scope import Scope, not_compiled

_NEW_LISTS = (ast.List, ast.ListComp, ast.BinOp)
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
        for target, each in pairs:
            if isinstance(each, ast.GeneratorExp) or ast.unparse(each).startswith("reversed("):
                raise Untranslatable("this can be read only once, which cannot be compiled: put list(...) round it")
            if isinstance(target, ast.Name) and (node.targets[1:] or not isinstance(each, _NEW_LISTS)):
                self.scope.borrowed.add(target.id)
        held = {each: self._held(each, self.scope.value(each)) for _, each in pairs}
        lines = [line for each, _ in held.values() for line in each]
        return lines + [line for target, each in pairs for line in self._set(target, held[each][1])]

    def _annassign(self, node: ast.AnnAssign) -> list[str]:
        return self._assign(ast.Assign([node.target], node.value)) if node.value else []

    def _extend(self, node: ast.AugAssign, owner: Value) -> list[str]:
        """Python changes a list in place, but makes a new tuple. Only a list can take a list."""
        if not (isinstance(node.op, ast.Add) and isinstance(node.value, ast.List | ast.ListComp)):
            raise Untranslatable("a list compiles with += only before [...]: write xs = xs + ys, or use append")
        more = as_list(self.scope.value(node.value))
        widen(self.scope, node.target, owner, more.item)
        return [f"lists.extend(core, {owner.code}, {more.code})"]

    def _named_now(self, node: ast.expr, lines: list[str]) -> ast.expr:
        """A target's parts are worked out once, before the right-hand side."""
        if isinstance(node, ast.Subscript):
            return ast.copy_location(
                ast.Subscript(self._named_now(node.value, lines), self._index(node.slice, lines)), node
            )
        if not isinstance(node, ast.Name | ast.Attribute):
            raise Untranslatable("give this a name first, and then change it")
        return node

    def _index(self, node: ast.expr, lines: list[str]) -> ast.expr:
        if isinstance(node, ast.Tuple):
            return ast.copy_location(ast.Tuple([self._index(each, lines) for each in node.elts]), node)
        name = ast.copy_location(ast.Name(f"position{node.lineno}_{node.col_offset}"), node)
        lines += self._set(name, self.scope.value(node))
        return name

    def _augassign(self, node: ast.AugAssign) -> list[str]:
        if (owner := self.scope.value(node.target)).kind.what == Is.LIST:
            return self._extend(node, owner)
        target = self._named_now(node.target, lines := list[str]())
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
            return compared(self.scope, ast.Is(), subject, self.scope.program.fixed(pattern.value))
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
