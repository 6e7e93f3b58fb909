"""The choices of King of Tokyo. Buying is one option here, since the study of cards tells them apart."""

from playtest.reports.measure.choosing import CHOICE_COUNTS, Choosing, is_tested, note_option, try_without
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Entry, Record, compiled, inlined
from playtest.simulator.model.choices import KnownOption
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.state import STATE, Action, Ask

_CODES_A_QUESTION = 16
_QUESTIONS = {
    Ask.REROLL: ("which dice to throw", "keep all the dice"),
    Ask.LEAVE: ("when wounded in Tokyo", "stay"),
    Ask.MARKET: ("at the market", "stop"),
    Ask.DWELLER: ("with a 3 that a card may reroll", "keep it"),
    Ask.EXTRA_ROLL: ("with a further reroll for sale", "stop"),
    Ask.PROBE: ("after a rival's throw", "pass"),
    Ask.CHANGE_DIE: ("with a card that turns a die", "stop"),
    Ask.HEART_DIE: ("with a heart to use", "waste it"),
    Ask.JETS: ("when attacked with Jets", "stay"),
    Ask.WINGS: ("when hit with Wings", "take the hit"),
    Ask.RAPID_HEALING: ("with healing for sale", "pass"),
    Ask.OPPORTUNIST: ("as a card is turned up", "pass"),
    Ask.MIMIC: ("with Mimic", "leave it"),
    Ask.METAMORPH: ("with cards to sell", "stop"),
}
"""Each decision has its words, and then those for doing nothing."""
_DEEDS = {
    Action.BUY: "buy a card",
    Action.SWEEP: "sweep the cards away",
    Action.REROLL: "throw again",
    Action.SET_DIE: "turn a die",
    Action.HEAL_RIVAL: "heal a rival",
    Action.COPY: "copy a card",
    Action.SELL: "sell a card",
}


@inlined
def _code(decision: int, action: int) -> int:
    return (1 + decision) * _CODES_A_QUESTION + action


@compiled
def _code_of_answer(state: Record, decision: int, answer: int) -> int:
    if decision == Ask.REROLL:
        return _code(decision, Action.REROLL.value if answer else Action.NOTHING.value)
    if decision == Ask.LEAVE or decision == Ask.JETS:
        return _code(decision, state.stay_or_yield[answer].action)
    return _code(decision, state.choices[answer].action)


@compiled
def _answer_when_barred(state: Record, decision: int, answer: int, answers: int) -> int:
    trial = state.intervention.choices
    if trial.barred == 1 + decision:
        return random_below(trial, answers)
    if _code_of_answer(state, decision, answer) == trial.barred:
        for other in range(answers):
            if _code_of_answer(state, decision, other) != trial.barred:
                return other
    return answer


@compiled
def _watch_choices(state: Record, notes: Record, decision: int, answer: int, count: int) -> int:
    trial, answers = state.intervention.choices, 1 << count if decision == Ask.REROLL else count
    if not is_tested(state):
        return answer
    if trial.barred:
        return _answer_when_barred(state, decision, answer, answers)
    notes.asked += 1
    for each in range(answers):
        note_option(trial, notes, _code_of_answer(state, decision, each), each == answer, state.visible.turn)
    note_option(trial, notes, 1 + decision, True, state.visible.turn)
    try_without(state, notes, 1 + decision)
    try_without(state, notes, _code_of_answer(state, decision, answer))
    return answer


def _options(survey: Tally, rules: Rules) -> list[KnownOption]:
    options = []
    for ask, (question, nothing) in _QUESTIONS.items():
        labels = {action: action.name.lower().replace("_", " ") for action in Action} | _DEEDS
        labels[Action.NOTHING] = nothing
        options += [KnownOption(question, labels[each], 1 + int(ask), _code(int(ask), int(each))) for each in Action]
    return options


CHOOSING = Choosing(
    Entry(_watch_choices, STATE, CHOICE_COUNTS, int, int, int),
    _options,
    "It does nothing instead. If doing nothing is what is barred, it takes the first other option.",
)
