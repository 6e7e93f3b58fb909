"""The critic as a judge of luck, in the manner of AIVAT.

After each answer it plays on to the next question in several forks, each with other luck, and averages what it expects
there. What it expects when the real game gets there, less that average, is luck. If a master drew the answer by known
chances, the forks draw it again, so that this counts as luck too. The real game is one more sample like the forks, so
the luck averages 0 however wrong the critic is.
"""

from playtest.simulator.engine.forks import deal_from_here, imagine_again, plays_on
from playtest.simulator.engine.session import Luck, luck
from playtest.simulator.engine.streams import derive, random_fraction
from playtest.simulator.engine.trail import TRAIL
from playtest.simulator.jit import Entry, Record, compiled, inlined
from playtest.simulator.jit.lanes import load, store, zeros_like
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.records import BY_SEAT, NO_TURN_LIMIT
from playtest.simulator.tabletop.running.chance import STRATA
from playtest.simulator.tabletop.running.codes import Event
from playtest.simulator.tabletop.running.core import CORE
from playtest.strategies.tabletop.master import criticise, observe, option_at
from playtest.strategies.tabletop.workspace import SPACE, network_for

_SAME_ANSWER = -1


@compiled
def _appraise(game: Record, space: Record) -> None:
    """Fill in `space.payoffs` for a game that has ended, or stands at a question."""
    store(space.payoffs, load(game.payoffs))
    if game.ending:
        return
    network = network_for(game, space)
    space.observer.features.used = space.outputs.used = 0
    observe(game, network, space, game.visible.seat, True, space.scratch.observed)
    criticise(game, network, space, space.scratch)
    for seat in range(game.session.players):
        space.payoffs[seat] = min(max(space.scratch.values[seat].value, 0.0), 1.0)


@compiled
def _try_stratum(game: Record, space: Record, stratum: int, answer: int, key: int) -> bool:
    """Fill in `space.payoffs` from one sample of the luck to come, and return whether that luck made any difference."""
    fork = imagine_again(game.session)
    imagined = record_at(fork.state, CORE)
    if answer != _SAME_ANSWER:
        fork.answers[fork.scripted - 1] = answer
    imagined.next_stratum, space.luck.counter = stratum, key
    deal_from_here(fork, space.luck)
    if plays_on(fork, NO_TURN_LIMIT):
        _appraise(imagined, space)
    return bool(imagined.met_chance)


@compiled
def _expect(game: Record, space: Record, draws_again: bool) -> None:
    """Fill in `space.expected` with the average over the luck between here and the next question."""
    key = derive(derive(luck(game.session, Luck.STUDY), -1 - game.visible.turn), game.asks)
    space.luck.counter = derive(key, 0)
    offset, last, met_chance = random_fraction(space.luck), _SAME_ANSWER, True
    store(space.expected, zeros_like(space.expected))
    for stratum in range(STRATA):
        answer = _SAME_ANSWER
        if draws_again:
            answer = space.options[option_at(space.options[: space.option_count], (stratum + offset) / STRATA)].choice
        if met_chance or answer != last:
            met_chance, last = _try_stratum(game, space, stratum + 1, answer, key), answer
        store(space.expected, load(space.expected) + load(space.payoffs) * (1 / STRATA))


@inlined
def _was_drawn(game: Record, space: Record) -> bool:
    """Say whether the last answer was drawn by the chances in the workspace, with nothing that could overrule it."""
    trail = record_at(game.session.trail, TRAIL)
    return bool(space.has_drawn and not trail.watcher and trail.given > trail.scripted)


@compiled
def _hear_event(game: Record, space: Record, kind: int) -> int:
    session = game.session
    if kind == Event.START or kind == Event.ANSWER:
        _expect(game, space, kind == Event.ANSWER and _was_drawn(game, space))
        store(session.luck, load(session.luck) - load(space.expected))
    elif kind == Event.QUESTION or kind == Event.END:
        space.has_drawn = False
        _appraise(game, space)
        store(session.luck, load(session.luck) + load(space.payoffs))
    return 0


@compiled
def _outlook(game: Record, space: Record, chances: Record) -> int:
    """Fill in each seat's expected payoff as a turn begins. Return 1 if the network has no critic that could."""
    if network_for(game, space).has_format_one:
        return 1
    _expect(game, space, False)
    store(chances.seats, load(space.expected))
    return 0


CRITIC = Entry(_hear_event, CORE, SPACE, int)
OUTLOOK = Entry(_outlook, CORE, SPACE, BY_SEAT)
