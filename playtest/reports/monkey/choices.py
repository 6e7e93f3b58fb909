"""The choices of Versatile Monkey: which kind of play to lead, and which to answer with."""

from playtest.reports.measure.choosing import CHOICE_COUNTS, Choosing, is_tested, note_option, try_without
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.forks import ask_again
from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Entry, Record, compiled, inlined
from playtest.simulator.jit.native import copy_record
from playtest.simulator.model.choices import KnownOption
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.state import CHOOSE_MOVE, STATE, Form

_LEAD, _ANSWER, _CODES_A_QUESTION = 1, 2, 16
_LABELS = {
    Form.PASS: "pass",
    Form.SINGLE: "a single tile",
    Form.PAIR: "a pair",
    Form.PAIRS: "a run of pairs",
    Form.RUN: "a run",
    Form.MELD: "a set",
    Form.BOMBS: "bombs",
    Form.NEW: "one of your own shapes",
}


@inlined
def _code(question: int, move: Record) -> int:
    return int(question * _CODES_A_QUESTION + min(move.form, Form.NEW.value))


@compiled
def _choose_again(state: Record, question: int, answer: int) -> int:
    """Cut the barred kind of play from the list of moves, and return the bot's choice among the rest, if any."""
    left = 0
    for index in range(state.move_count):
        if _code(question, state.moves[index]) != state.intervention.choices.barred:
            copy_record(state.moves[left], state.moves[index])
            left += 1
    if not left:
        return answer
    state.move_count = left
    return ask_again(state.session, state.visible, CHOOSE_MOVE, state.moves, left)


@compiled
def _watch_choices(state: Record, notes: Record, decision: int, answer: int) -> int:
    trial, question = state.intervention.choices, _LEAD if state.visible.table.form == Form.PASS else _ANSWER
    if not is_tested(state):
        return answer
    code = _code(question, state.moves[answer])
    if trial.barred == question:
        return random_below(trial, state.move_count)
    if trial.barred:
        return _choose_again(state, question, answer) if code == trial.barred else answer
    notes.asked += 1
    for index in range(state.move_count):
        note_option(trial, notes, _code(question, state.moves[index]), index == answer, state.visible.rounds)
    note_option(trial, notes, question, True, state.visible.rounds)
    try_without(state, notes, question)
    try_without(state, notes, code)
    return answer


def _options(survey: Tally, rules: Rules) -> list[KnownOption]:
    return [
        KnownOption(name, label, question, question * _CODES_A_QUESTION + int(form))
        for question, name in ((_LEAD, "opening a round"), (_ANSWER, "answering a play"))
        for form, label in _LABELS.items()
    ]


CHOOSING = Choosing(
    Entry(_watch_choices, STATE, CHOICE_COUNTS, int, int),
    _options,
    "It takes its next choice instead.",
    bars_searches=False,  # a search would try the moves by their places in the whole list
)
