"""The master plays each choice on for as long as its seat can foresee, and takes the one with the best afterstate.

The network values each afterstate, so the master knows a card, a cell or a word by what it does.
"""

from typing import Any

from playtest.simulator.engine.forks import force, imagine, plays_on
from playtest.simulator.engine.streams import random_below
from playtest.simulator.engine.trail import TRAIL
from playtest.simulator.jit import Entry, Record, compiled, inlined, record_type
from playtest.simulator.jit.lanes import load, store
from playtest.simulator.jit.native import clear, record_at
from playtest.simulator.model.records import BY_SEAT, NO_TURN_LIMIT
from playtest.simulator.tabletop.running.codes import Event
from playtest.simulator.tabletop.running.core import CORE
from playtest.strategies.generic.choices import consider, no_favourite
from playtest.strategies.learning.network import POSITION, appraise
from playtest.strategies.learning.samples import BRAIN, count_exploration, explores, remember, write_returns
from playtest.strategies.tabletop.features import ROWS, note_game

SPACE = record_type(
    brain=BRAIN,
    rows=ROWS,
    exploring="f8",  # the share of its choices, while it learns
    bootstrapping="f8",
    position=POSITION,
    **dict.fromkeys(("chances", "best", "taken"), BY_SEAT),
)
_FAULT = 2.0  # above any payoff, so that the real game meets the fault and reports it


@compiled
def _afterstate_value(me: int, choice: int, space: Record, bot: Record) -> float:
    """Return the value of a choice's afterstate. Unless that is certain, its position is left in the workspace."""
    fork = imagine(bot)
    game = record_at(fork.state, CORE)
    game.looking_ahead, space.position.count = 1 << me, 0
    force(fork, choice)
    if not plays_on(fork, NO_TURN_LIMIT):
        return _FAULT
    if game.ending:
        return float(game.payoffs[me])
    note_game(game, space.rows, me, space.position)
    appraise(space.brain.network, space.position, space.chances)
    return float(space.chances.seats[me])


@inlined
def _count_loss(game: Record, me: int, space: Record, loss: float) -> None:
    """Count what an exploring choice loses as bad luck for its team, and as good luck that the other teams share."""
    settings = game.settings
    for seat in range(game.session.players):
        is_rival = settings.teams[seat] != settings.teams[me]
        space.taken.seats[seat] = loss / (settings.team_count - 1) if is_rival else -loss
    clear(space.best)
    count_exploration(space.brain, space.taken, space.best)


@compiled
def master(view: Record, choices: Any, bot: Record) -> int:
    space, favourite = record_at(bot.workspace, SPACE), no_favourite()
    for choice in range(len(choices)):
        favourite = consider(bot, favourite, choice, _afterstate_value(view.seat, choice, space, bot))
    taken, best, _ = favourite
    if space.brain.samples:
        taken = random_below(bot, len(choices)) if explores(space.brain, bot, space.exploring) else taken
        worth = _afterstate_value(view.seat, taken, space, bot)
        _count_loss(record_at(record_at(bot.trail, TRAIL).state, CORE), view.seat, space, best - worth)
        if space.position.count:
            remember(space.brain, space.position, space.chances, space.bootstrapping)
    return taken


@compiled
def _hear_event(game: Record, space: Record, kind: int) -> int:
    """Write the returns of a game's samples when it ends. This critic measures no luck."""
    if kind == Event.END:
        store(space.brain.later.seats, load(game.payoffs))
        write_returns(space.brain, False)
    return 0


CRITIC = Entry(_hear_event, CORE, SPACE, int)
