"""Training samples: a game's positions, each with its TD(lambda) return as the target.

The return blends the game's result with the network's estimates of the later positions. `bootstrapping` is 1 - lambda:
at 0 a position learns from the result alone, and at 1 from the next estimate alone.

The luck that the critic measured is subtracted from the return as a control variate, which lowers its variance. A
choice that was made only for exploration counts as luck too, so the positions before it learn what good play leads to.
"""

from playtest.simulator.engine.streams import random_fraction
from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.lanes import Lanes, load, store, zeros_like
from playtest.simulator.jit.native import array_at, copy_record
from playtest.simulator.model.records import BY_SEAT, NOBODY
from playtest.strategies.learning.network import NETWORK, POSITION, certain

SAMPLE = record_type(
    position=POSITION,
    expected=BY_SEAT,
    outcome=BY_SEAT,  # until the game ends, the luck so far
    bootstrapping="f4",  # 1 - lambda: how far earlier positions learn from `expected`, rather than from what came after
)
BRAIN = record_type(
    network=NETWORK,
    samples="i8",  # address, or 0 when it is not learning
    room="i8",
    count="i8",
    finished="i8",  # how many of the samples come from earlier games
    luck=BY_SEAT,
    later=BY_SEAT,  # scratch
)
"""A learned bot and its critic keep this record in their workspace, as `brain`."""


@inlined
def count_luck(session: Record, brain: Record, luck: Lanes) -> None:
    store(session.luck, load(session.luck) + luck)
    store(brain.luck.seats, load(brain.luck.seats) + luck)


@inlined
def explores(brain: Record, bot: Record, share: float) -> bool:
    return brain.samples != 0 and random_fraction(bot) < share


@inlined
def count_exploration(brain: Record, taken: Record, best: Record) -> None:
    """Count as luck what an exploring choice is worth, less what the best choice is worth."""
    store(brain.luck.seats, load(brain.luck.seats) + load(taken.seats) - load(best.seats))


@compiled
def remember(brain: Record, position: Record, expected: Record, bootstrapping: float) -> None:
    """Add a sample if there is room. `write_returns` fills in its target when the game ends."""
    if brain.count < brain.room:
        sample = array_at(brain.samples, SAMPLE, brain.room)[brain.count]
        copy_record(sample.position, position)
        copy_record(sample.expected, expected)
        copy_record(sample.outcome, brain.luck)
        sample.bootstrapping = bootstrapping
        brain.count += 1


@inlined
def _balance(sample: Record, whole: int) -> None:
    """Shift a sample's targets equally, so that they sum to `whole`: 1 if the game was won, and otherwise 0.

    Their sum drifts because the seats bootstrap from different samples.
    """
    seats, outcome, excess = sample.position.seats[: sample.position.outputs], sample.outcome.seats, -1.0 * whole
    for seat in seats:
        excess += outcome[seat]
    for seat in seats:
        outcome[seat] -= excess / len(seats)


@compiled
def write_returns(brain: Record, has_winner: bool) -> None:
    """Write the TD(lambda) return of each of this game's samples, working back from the end.

    `brain.later` must hold each seat's result. At each sample it becomes the return from there, less all the luck
    before that point.
    """
    later = brain.later.seats
    store(later, load(later) - load(brain.luck.seats))
    for index in range(brain.count - 1, brain.finished - 1, -1):
        sample = array_at(brain.samples, SAMPLE, brain.room)[index]
        store(sample.outcome.seats, load(sample.outcome.seats) + load(later))
        for seat in sample.position.seats[: sample.position.outputs]:
            later[seat] += sample.bootstrapping * (sample.expected.seats[seat] - sample.outcome.seats[seat])
        if sample.position.outputs > 1:
            _balance(sample, has_winner)
    brain.finished = brain.count
    store(brain.luck.seats, zeros_like(later))


@inlined
def write_returns_for_winner(brain: Record, winner: int) -> None:
    certain(brain.later, winner)
    write_returns(brain, winner != NOBODY)
