"""A game's whole program: its set-up and its turn, in the frame that plays them."""

import ast
import dataclasses
import itertools
import math
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from playtest.simulator.errors import PastALimit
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
from playtest.simulator.tabletop.translating.functions import LATE, MOST_PASSES, call_helper
from playtest.simulator.tabletop.translating.inference import Inference
from playtest.simulator.tabletop.translating.kinds import (
    SEAT,
    Is,
    Kind,
    Untranslatable,
    Value,
)
from playtest.simulator.tabletop.translating.literals import PLACE_MARK, lifted
from playtest.simulator.tabletop.translating.scope import Program, Traits, TranslatedFunction
from playtest.simulator.tabletop.writing.as_python import AsPython
from playtest.simulator.tabletop.writing.deck import Deck
from playtest.simulator.tabletop.writing.layout import Layout
from playtest.simulator.tabletop.writing.vocabulary import Query

_FILE_NAME = "<translated rules>"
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
        if isinstance(found, TranslatedFunction) and f"{LATE}{number}(" in source:
            space[f"{LATE}{number}"] = LateCall(f"{LATE}{number}", space[found.name], core.CORE, len(key) - 1)
    return TranslatedRules(space["set_up"], space["play_into"], space["take_turns"], source)


def _first_call(program: Program, function: Any, arguments: Sequence[Value]) -> str:
    try:
        if len(own_signature(function).parameters) != len(arguments):
            raise Untranslatable(f"{function.__name__} takes further arguments, which cannot be compiled")
        return call_helper(program, function, arguments).code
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
    for _ in range(MOST_PASSES):
        program, changes = Program(rules.layout, deck, Constants(inference), evaluate, call_helper), inference.changes
        program.misdeclared = misdeclared
        calls, problems = _translated_once(rules, program)
        if inference.changes == changes:
            break
    else:
        problems.append(Untranslatable("what the lists hold cannot be worked out"))
    if not problems:
        source = "\n".join(f"def {name}{text}\n" for name, text in program.functions.items()) + _FRAME.format(**calls)
        try:
            translated = _loaded(program, lifted(source, program.constants.numbers))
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
