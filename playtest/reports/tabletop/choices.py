"""The choices of a designer's game. The rules themselves bar an option, in `running/meddling.py`."""

from playtest.reports.measure.choosing import (
    CHOICE_COUNTS,
    Choosing,
    branch_without,
    is_due_a_trial,
    is_tested,
    note_option,
    play_without,
    try_without,
)
from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Entry, Record, compiled
from playtest.simulator.jit.native import record_at
from playtest.simulator.tabletop.running.core import CORE
from playtest.simulator.tabletop.running.offered import option_code
from playtest.strategies.tabletop.known_options import OPTION_WATCHER, count_options, options_in


@compiled
def _watch_choices(core: Record, notes: Record, decision: int, answer: int) -> int:
    trial, question = core.intervention.choices, core.visible.question
    if not is_tested(core):
        return answer
    if trial.barred:
        return random_below(trial, core.offered_count) if trial.barred == question else answer
    notes.asked += 1
    for choice in range(core.offered_count):
        note_option(trial, notes, option_code(core, choice), choice == answer, core.visible.turn)
    note_option(trial, notes, question, True, core.visible.turn)
    try_without(core, notes, question)
    code = option_code(core, answer)
    if is_due_a_trial(trial, notes, code):
        fork = branch_without(core, code)
        meddling = record_at(fork.state, CORE).meddling
        meddling.is_on, meddling.option, meddling.barred = True, code, 1 << core.visible.seat
        play_without(core, notes, code, fork)
    return answer


CHOOSING = Choosing(
    Entry(_watch_choices, CORE, CHOICE_COUNTS, int, int),
    options_in,
    "It takes its next choice instead.",
    OPTION_WATCHER,
    count_options,
)
