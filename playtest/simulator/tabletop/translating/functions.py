"""Whole functions, and the program that they make."""

import ast
import copy
import dataclasses
import inspect
import itertools
import math
import traceback
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from playtest.simulator.errors import PastALimit
from playtest.simulator.files.definitions import definition_of
from playtest.simulator.files.user_code import origin_of
from playtest.simulator.jit import Record
from playtest.simulator.jit.marks import LateCall
from playtest.simulator.model.records import UNDER_WAY
from playtest.simulator.tabletop.running import (
    arithmetic,
    checks,
    choices,
    core,
    dicts,
    endings,
    figures,
    indexes,
    lists,
    numbers,
    piles,
    stores,
    swaps,
    turns,
    words,
)
from playtest.simulator.tabletop.running.codes import Sort, text_of
from playtest.simulator.tabletop.translating.calls import own_signature
from playtest.simulator.tabletop.translating.constants import Constants
from playtest.simulator.tabletop.translating.expressions import evaluate
from playtest.simulator.tabletop.translating.faults import worth_telling
from playtest.simulator.tabletop.translating.inference import Inference
from playtest.simulator.tabletop.translating.kinds import (
    FLAG,
    NEVER_FILLED,
    PLAIN_VALUES,
    SEAT,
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
from playtest.simulator.tabletop.translating.scope import Program, Scope, Traits, TranslatedFunction
from playtest.simulator.tabletop.translating.statements import PLACE_MARK, YIELDED, Statements
from playtest.simulator.tabletop.writing.as_python import AsPython
from playtest.simulator.tabletop.writing.deck import Deck
from playtest.simulator.tabletop.writing.layout import Layout
from playtest.simulator.tabletop.writing.vocabulary import Query

_MOST_PASSES = 16
_FILE_NAME = "<translated rules>"
_LATE = "late_"
_ACTING_GENERATOR = "a function that yields cannot be compiled if it also changes things: return a list instead"
_CORE_NAMES, _CHECK_NAMES = (
    ("NONE", "core_of", "slot", "fraction_slot"),
    ("given", "position_in", "seat_or_none", "require_a_column"),
)
_MODULES = (choices, dicts, endings, figures, indexes, lists, numbers, piles, stores, swaps, turns, words, math)
_FRAME = """
def set_up(state):
    turns.reset(state)

def take_turns(core):
    while turns.begin_turn(core):
        if core.is_set_up:
            {turn}
        else:
            {set_up}
        {turn_over}
        turns.end_turn(core)

def play_into(state, row):
    core, is_stopped = core_of(state), False
    try:
        take_turns(core)
    except Exception:
        is_stopped = True
    if is_stopped and core.ending == UNDER_WAY and not core.halted:
        raise ValueError
    if core.halted:
        {halted}
    endings.write_row(core, row)
"""


def _always_returns(body: Sequence[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return _always_returns(last.body) and _always_returns(last.orelse)
    is_endless = isinstance(last, ast.While) and ast.unparse(last.test) == "True"
    leaves = is_endless and any(isinstance(each, ast.Break) for each in ast.walk(body[-1]))
    return isinstance(last, ast.Return | ast.Raise) or (is_endless and not leaves)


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
            read = {each.id for each in ast.walk(part) if isinstance(each, ast.Name)} - own
            read |= {each.id for each in ast.walk(part.generators[0].iter) if isinstance(each, ast.Name)}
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
    for _ in range(_MOST_PASSES):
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
    opening += [f"{YIELDED} = lists.new_list(core, 8)"] if is_a_generator else []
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
    call = f"{_LATE}{number}(core, ({''.join(f'{each}, ' for each in given)}))"
    name = program.define(given, ["turns.go_deeper(core)", f"return turns.come_back(core, {call})"])
    return Value(f"{name}({', '.join(['core', *(each.stored for each in arguments)])})", returns)


def _call_helper(program: Program, function: types.FunctionType, arguments: Sequence[Value]) -> Value:
    key = function, *(each.lasting.kind for each in arguments)
    if any(each.kind.what == Is.UNKNOWN for each in arguments):
        raise Consequence(NEVER_FILLED)
    if any(each.kind.what == Is.OUTSIDE for each in arguments):
        raise Untranslatable(f"{function.__name__} is given something that cannot be compiled: {PLAIN_VALUES}")
    if key not in program.helpers:
        if sum(found is None and other[0] is function for other, found in program.helpers.items()) > _MOST_PASSES:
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


@dataclass(frozen=True)
class TranslatedRules:
    set_up: Callable[[Record], None]
    play_into: Callable[[Record, Record], None]
    take_turns: Callable[[Record], None]
    source: str

    def retrace(self, state: Record, row: Record) -> None:
        """Take the compiled game's own steps as Python. If they pass a limit, raise that with the author's line."""
        try:
            self.take_turns(core.core_of(state))
        except PastALimit as error:
            lines, frames = self.source.split("\n"), traceback.walk_tb(error.__traceback__)
            own = [lines[number - 1] for frame, number in frames if frame.f_code.co_filename == _FILE_NAME]
            places = [ast.literal_eval(line.partition(PLACE_MARK)[2]) for line in own if PLACE_MARK in line]
            error.place = places[-1] if places else ""
            raise
        except Exception:  # the game's end, or else a fault in the translation, which the caller reports
            return


@dataclass(frozen=True)
class Translation:
    rules: TranslatedRules | None
    """This is None if there are problems."""
    problems: list[Untranslatable]
    constants: tuple[int, ...]
    texts: tuple[str, ...]
    queries: tuple[Query, ...]
    traits: Traits


def _loaded(program: Program, source: str) -> TranslatedRules:
    space: dict[str, Any] = {"__name__": "translated_rules", "UNDER_WAY": UNDER_WAY, "ALWAYS": True}
    space |= {name: value for name, value in vars(arithmetic).items() if not name.startswith("_")}
    space |= {name: getattr(core, name) for name in _CORE_NAMES}
    space |= {name: getattr(checks, name) for name in _CHECK_NAMES}
    space |= {module.__name__.rpartition(".")[2]: module for module in _MODULES}
    try:
        exec(compile(source, _FILE_NAME, "exec"), space)
    except (SyntaxError, RecursionError, MemoryError):  # Python's parser has limits of its own
        raise Untranslatable("a list or an expression is too long to be compiled: split it") from None
    for number, (key, found) in enumerate(program.helpers.items()):
        if isinstance(found, TranslatedFunction) and f"{_LATE}{number}(" in source:
            space[f"{_LATE}{number}"] = LateCall(f"{_LATE}{number}", space[found.name], core.CORE, len(key) - 1)
    return TranslatedRules(space["set_up"], space["play_into"], space["take_turns"], source)


def _first_call(program: Program, function: Any, arguments: Sequence[Value]) -> str:
    try:
        if len(own_signature(function).parameters) != len(arguments):
            raise Untranslatable(f"{function.__name__} takes further arguments, which cannot be compiled")
        return _call_helper(program, function, arguments).code
    except Untranslatable as problem:
        problem.place = problem.place or origin_of(function)
        raise


def _translated_once(rules: AsPython, program: Program) -> tuple[dict[str, str], list[Untranslatable]]:
    """Return the calls that go in the frame, such as those of the set-up and the turn, and any problems."""
    state = Value("0", Kind(Is.STATE))
    calls = {"turn_over": "stores.put_away(core, True)", "halted": "stores.put_away(core, False)"}
    calls = calls if rules.layout.stores else dict.fromkeys(calls, "pass")
    for name, arguments in (("set_up", [state]), ("turn", [state, Value("core.visible.mover", SEAT)])):
        try:
            calls[name] = _first_call(program, getattr(rules, name), arguments) if getattr(rules, name) else "pass"
        except Untranslatable as problem:
            program.problems.append(problem)
    return calls, program.problems


def _words_in_the_state(layout: Layout) -> Iterator[str]:
    """Yield the words with which the State starts, and those of its Enums."""
    for field in layout.fields:
        parts = field.collection.parts if field.shape.collection else (field.shape.part,)
        numbers = field.initial_entries if field.shape.collection else (field.initial,)
        for part, number in zip(itertools.cycle(parts), numbers):
            if part.holds == Sort.WORD and not part.cls and number != core.NONE:
                yield text_of(number)
        yield from (
            each.value for part in parts if part.cls and issubclass(part.cls, str) for each in part.members.values()
        )


def translate(rules: AsPython, deck: Deck, misdeclared: frozenset[str] = frozenset()) -> Translation:
    inference, translated = Inference(), None
    for _ in range(_MOST_PASSES):
        program, changes = Program(rules.layout, deck, Constants(inference), evaluate, _call_helper), inference.changes
        program.misdeclared = misdeclared
        calls, problems = _translated_once(rules, program)
        if inference.changes == changes:
            break
    else:
        problems.append(Untranslatable("what the lists hold cannot be worked out"))
    if not problems:
        source = "\n".join(f"def {name}{text}\n" for name, text in program.functions.items()) + _FRAME.format(**calls)
        try:
            translated = _loaded(program, source)
        except Untranslatable as problem:
            problems.append(problem)
    for each in problems:
        each.place = each.place or origin_of(rules.turn)
    traits = dataclasses.replace(program.traits, reads_turn=True, asks_secretly=True) if problems else program.traits
    texts = [*program.constants.texts, *_words_in_the_state(rules.layout)]
    return Translation(
        translated,
        worth_telling(problems),
        tuple(program.constants.numbers),
        tuple(texts),
        tuple(program.queries),
        traits,
    )
