"""Whole functions, and the program that they make."""

import ast
import copy
import functools
import math
import types
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.files.text_files import read_text
from playtest.simulator.files.user_code import origin_of
from playtest.simulator.jit import Record
from playtest.simulator.model.records import UNDER_WAY
from playtest.simulator.tabletop.running import arithmetic, choices, core, endings, lists, numbers, piles, turns
from playtest.simulator.tabletop.translating.expressions import evaluate
from playtest.simulator.tabletop.translating.kinds import SEAT, Is, Kind, Mistake, Untranslatable, Value
from playtest.simulator.tabletop.translating.scope import Program, Scope, Traits
from playtest.simulator.tabletop.translating.statements import Statements
from playtest.simulator.tabletop.writing.as_python import AsPython
from playtest.simulator.tabletop.writing.deck import Deck

_MOST_PASSES = 8
_NAMES = {
    core: ("NONE", "core_of", "given", "position_in", "seat_or_none", "slot"),
    arithmetic: ("UNSET", "is_true", "once_set", "power", "shift_left"),
}
_MODULES = (choices, endings, lists, numbers, piles, turns, math)
_FRAME = """
def set_up(state):
    turns.reset(state)

def take_turns(core):
    while turns.begin_turn(core):
        if core.is_set_up:
            {turn}
        else:
            {set_up}
        turns.end_turn(core)

def play_into(state, row):
    core, is_stopped = core_of(state), False
    try:
        take_turns(core)
    except Exception:
        is_stopped = True
    if is_stopped and core.ending == UNDER_WAY and not core.halted:
        raise ValueError
    endings.write_row(core, row)
"""


@functools.lru_cache(maxsize=8)
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)


def _definition(function: types.FunctionType) -> ast.FunctionDef:
    code = function.__code__
    try:
        nodes = list(ast.walk(_parsed(read_text(Path(code.co_filename)))))
    except (InputError, SyntaxError):
        nodes = []
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if first == code.co_firstlineno:
                return node
    raise Untranslatable(f"{function.__name__} is not written with def in a file, so it cannot be compiled")


def _always_returns(body: Sequence[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return _always_returns(last.body) and _always_returns(last.orelse)
    is_endless = isinstance(last, ast.While) and ast.unparse(last.test) == "True"
    leaves = is_endless and any(isinstance(each, ast.Break) for each in ast.walk(body[-1]))
    return isinstance(last, ast.Return | ast.Raise) or (is_endless and not leaves)


def _only_looped(node: ast.FunctionDef) -> set[str]:
    looped = [each for loop in ast.walk(node) if isinstance(loop, ast.For) for each in ast.walk(loop.target)]
    inner = [each for one in ast.walk(node) if isinstance(one, ast.comprehension) for each in ast.walk(one.target)]
    stored = [each for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]
    otherwise = {each.id for each in stored if each not in looped + inner}
    return {each.id for each in looped if isinstance(each, ast.Name)} - otherwise


def _translated(program: Program, function: types.FunctionType, kinds: Sequence[Kind]) -> tuple[str, Kind]:
    """A variable's kind may show only further down, so the body is read until no kind changes."""
    node = _definition(function)
    names = [each.arg for each in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)]
    variables, looped = dict(zip(names, kinds, strict=True)), _only_looped(node) - set(names)
    scope = Scope(program, function, variables, set(names), frozenset(looped))
    ending = [] if _always_returns(node.body) else [ast.copy_location(ast.Return(), node)]
    for _ in range(_MOST_PASSES):
        before, statements = (dict(variables), len(scope.clashes), len(scope.borrowed)), Statements(scope)
        body = statements.block([*node.body, *ending])
        if before == (variables, len(scope.clashes), len(scope.borrowed)):
            break
    else:
        raise Untranslatable(f"what the variables of {function.__name__} hold cannot be worked out")
    if statements.problems:
        raise max(statements.problems, key=lambda each: isinstance(each, Mistake))
    unset = [f"v_{name} = UNSET" for name in variables if name not in names]
    return program.define([f"v_{name}" for name in names], [*unset, *body, "return NONE"]), scope.returns


def _call_helper(program: Program, function: types.FunctionType, arguments: Sequence[Value]) -> Value:
    key = function, *(each.kind for each in arguments)
    if any(each.kind.what in (Is.OUTSIDE, Is.UNKNOWN) for each in arguments):
        raise Untranslatable(f"{function.__name__} is given something that cannot be compiled")
    if key not in program.helpers:
        program.helpers[key] = Untranslatable(f"{function.__name__} calls itself, which cannot be compiled: use a loop")
        try:
            program.helpers[key] = _translated(program, function, [each.kind for each in arguments])
        except Untranslatable as problem:
            program.helpers[key] = problem
    found = program.helpers[key]
    if isinstance(found, Untranslatable):
        raise copy.copy(found)
    return Value(f"{found[0]}({', '.join(['core', *(each.code for each in arguments)])})", found[1])


@dataclass(frozen=True)
class Translation:
    functions: tuple[Callable[[Record], None], Callable[[Record, Record], None]] | None
    """A game's `set_up` and `play_into`, unless there is a problem."""
    problem: Untranslatable | None
    constants: tuple[int, ...]
    traits: Traits


def translate(rules: AsPython, deck: Deck) -> Translation:
    program, state = Program(rules.layout, deck, evaluate, _call_helper), Value("0", Kind(Is.STATE))
    calls, problems = {}, []
    for name, arguments in (("set_up", [state]), ("turn", [state, Value("core.visible.mover", SEAT)])):
        function = getattr(rules, name)
        try:
            calls[name] = _call_helper(program, function, arguments).code if function else "pass"
        except Untranslatable as problem:
            problem.place = problem.place or origin_of(function)
            problems.append(problem)
    problem_found = max(problems, key=lambda each: isinstance(each, Mistake), default=None)
    space: dict[str, Any] = {"__name__": "translated_rules", "UNDER_WAY": UNDER_WAY, "ALWAYS": True}
    space |= {name: getattr(module, name) for module, names in _NAMES.items() for name in names}
    space |= {module.__name__.rpartition(".")[2]: module for module in _MODULES}
    if not problem_found:
        source = "\n".join(f"def {name}{text}\n" for name, text in program.functions.items())
        exec(compile(source + _FRAME.format(**calls), "<translated rules>", "exec"), space)
    functions = None if problem_found else (space["set_up"], space["play_into"])
    traits = Traits(program.traits.remarks, True, True, True) if problem_found else program.traits  # it may do anything
    return Translation(functions, problem_found, tuple(program.constants), traits)
