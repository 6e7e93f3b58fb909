"""Whole functions, each translated once for every mix of kinds that it is called with."""

import ast
import copy
import inspect
import types
from collections.abc import Sequence
from typing import Any

from playtest.simulator.files.definitions import definition_of
from playtest.simulator.tabletop.translating.calls import own_signature
from playtest.simulator.tabletop.translating.kinds import (
    FLAG,
    NEVER_FILLED,
    PLAIN_VALUES,
    SINGLE,
    UNKNOWN,
    Consequence,
    Is,
    Kind,
    RulesMistake,
    Untranslatable,
    Value,
    generator_of,
)
from playtest.simulator.tabletop.translating.loops import names_in
from playtest.simulator.tabletop.translating.scope import Program, Scope, TranslatedFunction
from playtest.simulator.tabletop.translating.sequences import NEW_LIST
from playtest.simulator.tabletop.translating.statements import YIELDED, Statements

MOST_PASSES = 16
LATE = "late_"
_ACTING_GENERATOR = "a function that yields cannot be compiled if it also changes things: return a list instead"


def _breaks_out(body: Sequence[ast.AST]) -> bool:
    """Say whether a loop's body has a `break` for that loop, and not only for loops inside it."""
    for node in body:
        inside = node.orelse if isinstance(node, ast.For | ast.While) else list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Break) or _breaks_out(inside):
            return True
    return False


def _always_returns(body: Sequence[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return _always_returns(last.body) and _always_returns(last.orelse)
    if isinstance(last, ast.Match):
        final = last.cases[-1]
        takes_all = isinstance(final.pattern, ast.MatchAs) and not (final.pattern.pattern or final.guard)
        return takes_all and all(_always_returns(case.body) for case in last.cases)
    if isinstance(last, ast.While):
        return ast.unparse(last.test) == "True" and not _breaks_out(last.body)
    return isinstance(last, ast.Return | ast.Raise)


def _targets(loop: ast.For | ast.comprehension) -> list[ast.Name]:
    return [each for each in ast.walk(loop.target) if isinstance(each, ast.Name)]


def _only_looped(node: ast.FunctionDef) -> set[str]:
    """Return the names that only loops set, and that are read only inside the one loop that has just set them."""
    comprehensions = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
    looped, shared = set[str](), set[str]()

    def visit(part: ast.AST, in_loops: frozenset[str]) -> None:
        if isinstance(part, ast.For):
            own = {each.id for each in _targets(part)}
            looped.update(own)
            shared.update(own & in_loops)
            for each in (part.iter, *part.orelse):
                visit(each, in_loops)
            for each in part.body:
                visit(each, in_loops | own)
        elif isinstance(part, comprehensions):
            own = {each.id for clause in part.generators for each in _targets(clause)}
            read = (names_in(part) - own) | names_in(part.generators[0].iter)
            shared.update(read - in_loops)
        elif isinstance(part, ast.Name):
            if isinstance(part.ctx, ast.Store) or part.id not in in_loops:
                shared.add(part.id)
        else:
            for child in ast.iter_child_nodes(part):
                visit(child, in_loops)

    visit(node, frozenset())
    return looped - shared


def _never_changes(kind: Kind) -> bool:
    if kind.parts is not None:
        return all(map(_never_changes, kind.parts))
    return kind.what in (*SINGLE, Is.NONE, Is.FRACTION)


def _translated(program: Program, function: types.FunctionType, kinds: Sequence[Kind]) -> TranslatedFunction:
    """Translate a function for these kinds of argument, and add it to the program.

    A variable's kind may show only further down, so the body is read again until no kind changes.
    """
    if not (node := definition_of(function)):
        raise Untranslatable(f"{function.__name__} is in no file, so it cannot be compiled: write it in the game's")
    names, actions_before = list(own_signature(function).parameters), program.actions
    variables, looped = dict(zip(names, kinds, strict=True)), _only_looped(node) - set(names)
    scope = Scope(program, function, variables, tuple(each.without_sites for each in kinds), frozenset(looped))
    ending = [] if _always_returns(node.body) else [ast.copy_location(ast.Return(), node)]

    def known() -> object:
        return (
            dict(variables),
            len(scope.clashes),
            len(scope.failed),
            program.inference.changes,
            scope.returns,
            scope.yields,
        )

    of_the_caller = program.problems
    for _ in range(MOST_PASSES):
        before, statements, program.problems = known(), Statements(scope), []
        body = statements.block([*node.body, *ending])
        if known() == before:
            break
    else:
        program.problems.append(Untranslatable(f"what the variables of {function.__name__} hold cannot be worked out"))
        program.problems[-1].place = scope.place(node)
    is_a_generator = inspect.isgeneratorfunction(function)
    if is_a_generator:
        scope.returns = generator_of(scope.yields, is_settled=all(map(_never_changes, kinds)))
        if program.actions != actions_before:
            program.problems.append(Untranslatable(_ACTING_GENERATOR))
            program.problems[-1].place = scope.place(node)
    problems, program.problems = tuple(program.problems), of_the_caller
    if (function, scope.given) in program.calling_themselves:
        program.inference.set_part((function, scope.given), "returns", scope.returns)
        program.inference.set_part(
            (function, scope.given), "acts", FLAG if program.actions != actions_before else UNKNOWN
        )
    if problems and scope.is_in_library:
        raise max(problems, key=lambda each: isinstance(each, RulesMistake))
    if problems:
        returns = UNKNOWN if statements.has_failed_to_return else scope.returns
        return TranslatedFunction("", returns, program.actions != actions_before, problems)
    given = zip(names, kinds, strict=True)
    opening = [f"v_{name} = {Value(f'given_{name}', kind).code_as(variables[name])}" for name, kind in given]
    opening += [f"v_{name} = UNSET" for name in variables if name not in names]
    opening += [f"{YIELDED} = {NEW_LIST}"] if is_a_generator else []
    name = program.define([f"given_{name}" for name in names], [*opening, *body, "return NONE"])
    return TranslatedFunction(name, scope.returns, program.actions != actions_before)


def _call_of_itself(program: Program, function: Any, arguments: Sequence[Value], number: int) -> Value:
    """Translate a call of a function that is still being translated. What it returns is known from earlier passes."""
    known_as = function, tuple(each.kind.without_sites for each in arguments)
    returns = program.inference.part(known_as, "returns")
    if Is.FRACTION in (returns.what, *(each.kind.what for each in arguments)):
        raise Untranslatable(f"{function.__name__} calls itself, so it cannot take or give fractions: scale them up")
    program.calling_themselves.add(known_as)
    program.actions += program.inference.part(known_as, "acts") != UNKNOWN
    given = [f"given_{at}" for at in range(len(arguments))]
    call = f"{LATE}{number}(core, ({''.join(f'{each}, ' for each in given)}))"
    name = program.define(given, ["turns.go_deeper(core)", f"return turns.come_back(core, {call})"])
    return Value(f"{name}({', '.join(['core', *(each.stored for each in arguments)])})", returns)


def call_helper(program: Program, function: types.FunctionType, arguments: Sequence[Value]) -> Value:
    key = function, *(each.lasting.kind for each in arguments)
    if any(each.kind.what == Is.UNKNOWN for each in arguments):
        raise Consequence(NEVER_FILLED)
    if any(each.kind.what == Is.OUTSIDE for each in arguments):
        raise Untranslatable(f"{function.__name__} is given something that cannot be compiled: {PLAIN_VALUES}")
    if key not in program.helpers:
        if sum(found is None and other[0] is function for other, found in program.helpers.items()) > MOST_PASSES:
            raise Untranslatable(f"{function.__name__} gives itself ever deeper lists, which cannot be compiled")
        program.helpers[key] = None
        try:
            program.helpers[key] = _translated(program, function, [each.kind for each in arguments])
        except Untranslatable as problem:
            program.helpers[key] = problem
    found = program.helpers[key]
    if found is None:
        return _call_of_itself(program, function, arguments, list(program.helpers).index(key))
    if isinstance(found, Untranslatable):
        raise copy.copy(found)
    program.actions += found.acts
    program.problems += [each for each in found.problems if each not in program.problems]
    if found.problems and found.returns == UNKNOWN:
        raise Consequence(f"what {function.__name__} returns cannot be worked out")
    return Value(f"{found.name}({', '.join(['core', *(each.code for each in arguments)])})", found.returns)
