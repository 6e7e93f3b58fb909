"""Forks: standing at the decision that is being made, and playing on from it in another copy of the game.

Get a fork from `branch` or `imagine`; `force` any answers; then `play_on`. There is room for one of each
kind, which the next takes over. A fork is known by its trail, and `fork.state` is the address of its game.
"""

from typing import Any

from playtest.simulator.engine.decisions import IllegalChoice, hear
from playtest.simulator.engine.trail import TRAIL, append, copy_state, deal
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import address_of, call, copy_bytes, copy_record, record_at
from playtest.simulator.model.records import MIND_BYTES, SESSION, row_type

_RESULT = row_type()


@inlined
def answers_since_mark(session: Record) -> int:
    return record_at(session.trail, TRAIL).given


@inlined
def ask_again(session: Record, view: Record, decision: int, choices: Any, count: int) -> int:
    """Ask the bot again, for a watcher that has cut the choices down. The bot must not be one that searches."""
    bot, trail = session.bots[session.entrants[view.seat]], record_at(session.trail, TRAIL)
    if count == 1:
        return 0
    return hear(bot, trail.bots[bot.entrant], address_of(view), address_of(choices), count, decision, count)


@compiled
def _stand_at_decision(trail: Record, address: int) -> Record:
    fork = record_at(address, TRAIL)
    copy_state(fork.state, trail.marked, fork)
    for index in range(trail.given):
        fork.answers[index] = trail.answers[index]
    fork.scripted = trail.given
    fork.given = fork.rehearsed = fork.redeal_at = 0
    fork.repeat_at = trail.redeal_at if trail.redeal_at <= trail.given else 0
    copy_record(fork.repeat_luck, trail.luck_before)
    return fork


@compiled
def branch(session: Record) -> Record:
    """Return a fork with the same bots, hidden zones and luck, for a job's watcher."""
    trail = record_at(session.trail, TRAIL)
    fork = _stand_at_decision(trail, trail.branch)
    fork.rehearsed = fork.scripted
    return fork


@inlined
def deal_afresh(fork: Record, luck: Record) -> None:
    """As the next answer is given, replace all that its seat cannot see, and all luck to come, from a stream."""
    fork.redeal_at = fork.scripted + 1
    fork.luck = address_of(luck)


@inlined
def stand_in(fork: Record, bot: Record) -> Record:
    return record_at(fork.session, SESSION).bots[bot.entrant]


@compiled
def imagine(bot: Record) -> Record:
    """Return a fork for a bot that searches. It is dealt afresh, and has the bot's stand-in in every seat.

    The stand-in starts with the bot's stream and memory, so forks share their luck until the bot's stream moves on.
    """
    trail = record_at(bot.trail, TRAIL)
    fork = _stand_at_decision(trail, trail.imagined)
    session = record_at(fork.session, SESSION)
    for seat in range(session.players):
        session.entrants[seat] = bot.entrant
    copy_bytes(address_of(stand_in(fork, bot)), address_of(bot), MIND_BYTES)
    deal_afresh(fork, stand_in(fork, bot))
    return fork


@compiled
def imagine_again(session: Record) -> Record:
    """Return a fork for a critic, with every answer so far. It must halt before any bot is asked.

    Change its last answer if need be, and then call `deal_from_here`.
    """
    trail = record_at(session.trail, TRAIL)
    return _stand_at_decision(trail, trail.imagined)


@inlined
def deal_from_here(fork: Record, luck: Record) -> None:
    """Deal a fork afresh once its last answer has been given, or at once if it has none."""
    fork.redeal_at, fork.luck = fork.scripted, address_of(luck)
    if not fork.scripted:
        deal(fork, fork.luck)


@inlined
def force(fork: Record, answer: int) -> None:
    """Give the next answer without asking the bot."""
    fork.scripted = append(fork, fork.scripted, answer)


@inlined
def plays_on(fork: Record, turn_limit: int) -> bool:
    """Play to the end, or until `turn_limit` turns of the whole game are over.

    Return False if the rules or a bot failed.
    """
    session = record_at(fork.session, SESSION)
    session.turn_limit = turn_limit
    return call(fork.kernel, (fork.state, session.game, fork.row, 1)) == 1


@compiled
def play_on(fork: Record, turn_limit: int) -> int:
    """Play on as `plays_on` does, and return the winner or NOBODY. Raise if the rules or a bot failed."""
    if not plays_on(fork, turn_limit):
        raise IllegalChoice
    return int(record_at(fork.row, _RESULT).winner)


@inlined
def payoff_less_luck(fork: Record, seat: int) -> float:
    """Return a seat's `payoff` in a branch, less any luck that the job's critic has measured."""
    return payoff(fork, seat) - float(record_at(fork.session, SESSION).luck[seat])


@inlined
def payoff(fork: Record, seat: int) -> float:
    """Return how much a seat got of what it was playing for, from 0 to 1, once the fork has been played to its end."""
    return float(record_at(fork.row, _RESULT).seat_payoffs[seat])
