"""What a game declares so that its choices can be studied, and the parts that its watcher is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from playtest.simulator.batch.task import Reducer, Tally
from playtest.simulator.engine.forks import branch, payoff_less_luck, plays_on
from playtest.simulator.engine.session import Luck, luck, tested_seat
from playtest.simulator.jit import Entry, Record, compiled, inlined, record_type
from playtest.simulator.jit.native import address_of, record_at
from playtest.simulator.model.choices import NOT_FOLLOWED, KnownOption, position_of
from playtest.simulator.model.records import CHOICE_TRIAL, MAX_OPTIONS, NO_TURN_LIMIT
from playtest.simulator.model.rules import Rules

_COUNT = record_type(
    last_offered="i4",
    offered=("i4", 2),  # early and late, as is the next
    taken=("i4", 2),
    is_tried="?",
    without="f4",  # if it was tried, the seat's payoff in that fork
)
CHOICE_COUNTS = record_type(asked="i8", options=(_COUNT, MAX_OPTIONS))
"""A watcher notes this of the tested seat's choices in one game. A question counts as taken whenever it is asked."""
FAILED_FORK = -1000.0


@dataclass(frozen=True)
class Choosing:
    watcher: Entry
    """It carries out the `CHOICE_TRIAL` in the state's `intervention.choices`, and its notes are `CHOICE_COUNTS`.

    It also watches its branches, where it must keep the tested seat from what is barred.
    """
    options: Callable[[Tally, Rules], Sequence[KnownOption]]
    """It lists the game's options, given the tally of any survey."""
    instead: str
    """This sentence says what a player does in place of an option that is barred."""
    surveyor: Entry | None = None
    count_survey: Reducer | None = None
    """If the options can be found only by playing, these are the watcher and the reducer that find them."""
    bars_searches: bool = True
    """It can bar an option to a bot that searches."""


@inlined
def is_tested(state: Record) -> bool:
    return bool(state.visible.seat == tested_seat(state.session))


@compiled
def note_option(trial: Record, notes: Record, code: int, is_taken: bool, step: int) -> None:
    """Count one of the choices on offer in this turn or round, after `notes.asked` has counted the question.

    Several choices with one code count as one offer.
    """
    position = position_of(trial, code)
    if position != NOT_FOLLOWED:
        option, moment = notes.options[position], int(step > trial.halfway)
        option.offered[moment] += option.last_offered != notes.asked
        option.taken[moment] += is_taken
        option.last_offered = notes.asked


@compiled
def is_due_a_trial(trial: Record, notes: Record, code: int) -> bool:
    """Say whether this is the first time that an option is taken, or a question asked.

    Barring it earlier would have changed nothing, so a fork can start here.
    """
    position = position_of(trial, code)
    return bool(trial.is_trying and position != NOT_FOLLOWED and not notes.options[position].is_tried)


@inlined
def branch_without(state: Record, code: int) -> Record:
    """Return a fork in which the seat is asked again, and the option or the question is barred from now on."""
    fork, offset = branch(state.session), address_of(state.intervention.choices) - address_of(state)
    trial = record_at(fork.state + offset, CHOICE_TRIAL)
    trial.barred, trial.counter = code, luck(state.session, Luck.STUDY)
    return fork


@inlined
def play_without(state: Record, notes: Record, code: int, fork: Record) -> None:
    """Play such a fork out, and note how the seat fared. One in which the rules fail is left out."""
    option = notes.options[position_of(state.intervention.choices, code)]
    option.is_tried = True
    option.without = payoff_less_luck(fork, state.visible.seat) if plays_on(fork, NO_TURN_LIMIT) else FAILED_FORK


@inlined
def try_without(state: Record, notes: Record, code: int) -> None:
    if is_due_a_trial(state.intervention.choices, notes, code):
        play_without(state, notes, code, branch_without(state, code))
