"""Rules of thumb for Versatile Monkey. Each rules some moves out, and the bot picks among the rest."""

import itertools
from enum import IntEnum

from playtest.reports.findings.prose import at_most
from playtest.reports.measure.coaching import AGREEMENT, Coach, Tip
from playtest.simulator.engine.forks import ask_again
from playtest.simulator.jit import Entry, Record, compiled, inlined
from playtest.simulator.jit.native import copy_record
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.state import BOMB, CHOOSE_MOVE, STATE, Form
from playtest.strategies.monkey.hands import read_rest, size_up_rivals

_ALWAYS = 1000  # as a number of tiles


class TipKind(IntEnum):
    LEAD = 0
    PASS = 1
    BOMB = 2
    MONKEY = 3


@inlined
def _is_plain(move: Record) -> bool:
    return move.form != Form.PASS and move.monkeys == 0 and move.uses[BOMB] == 0


@inlined
def _is_about(view: Record, kind: int, move: Record) -> bool:
    if kind == TipKind.BOMB or kind == TipKind.MONKEY:
        return move.form == Form.BOMBS if kind == TipKind.BOMB else move.monkeys > 0
    return _is_plain(move) and (view.table.form == Form.PASS) == (kind == TipKind.LEAD)


@compiled
def _breaks_up_a_shape(state: Record, move: Record) -> bool:
    """Say whether the hand would need as many plays after this move as it does now."""
    return read_rest(state.visible, move)[0] >= read_rest(state.visible, state.intervention.no_move)[0]


@compiled
def _is_allowed(state: Record, tip: Record, move: Record) -> bool:
    """Say whether the tip allows a move. The move must be one that the tip is about."""
    view = state.visible
    left, fewest = view.hand_sizes[view.seat] - move.tiles, size_up_rivals(view)[2]
    if tip.kind == TipKind.BOMB:
        return left <= tip.first or (fewest <= tip.second and view.table.form != Form.PASS)
    if tip.kind == TipKind.PASS:
        return fewest <= tip.first or not _breaks_up_a_shape(state, move)
    return left <= tip.first or move.tiles >= tip.second or (tip.kind == TipKind.LEAD and move.tiles == 1)


@compiled
def _offered(state: Record, tip: Record) -> tuple[bool, bool]:
    """Return whether the tip is about any move on offer, and whether it allows any of those."""
    applies = allows = False
    for move in state.moves[: state.move_count]:
        if _is_about(state.visible, tip.kind, move):
            applies, allows = True, allows or _is_allowed(state, tip, move)
    return applies, allows


@compiled
def _breaks(state: Record, tip: Record, move: Record, allows_one: bool) -> bool:
    view = state.visible
    if move.tiles == view.hand_sizes[view.seat]:
        return False
    if move.form == Form.PASS:
        return allows_one and tip.kind != TipKind.MONKEY
    is_binding = allows_one or tip.kind != TipKind.LEAD
    return is_binding and _is_about(view, tip.kind, move) and not _is_allowed(state, tip, move)


@compiled
def _follow(state: Record, answer: int) -> int:
    """Cut down the list of moves, one tip after another, and return the bot's choice among those that are left.

    A tip that would leave no move is passed over.
    """
    aid, count = state.intervention.aid, int(state.move_count)
    for tip in aid.tips[: aid.count]:
        allows_one, left = _offered(state, tip)[1], 0
        for index in range(state.move_count):
            if not _breaks(state, tip, state.moves[index], allows_one):
                copy_record(state.moves[left], state.moves[index])
                left += 1
        state.move_count = left or state.move_count
    if state.move_count == count:
        return answer
    return ask_again(state.session, state.visible, CHOOSE_MOVE, state.moves, int(state.move_count))


@compiled
def _coach(state: Record, notes: Record, decision: int, answer: int) -> int:
    aid = state.intervention.aid
    if aid.followed:
        return _follow(state, answer) if state.session.entrants[state.visible.seat] == 0 else answer
    for index in range(aid.count):
        applies, allows_one = _offered(state, aid.tips[index])
        notes.applied[index] += applies
        notes.broken[index] += applies and _breaks(state, aid.tips[index], state.moves[answer], allows_one)
    return answer


def _leading(left: int, tiles: int) -> Tip:
    sentence = "Lead single tiles, and keep a set or run until it " + (
        f"leaves you {at_most(left, 'tiles')}" if left else "takes you out"
    )
    if tiles != _ALWAYS:
        sentence += f", unless it has {tiles} or more"
    return Tip("leading", f"{sentence}.", (TipKind.LEAD, left, tiles))


def _passing(rival: int) -> Tip:
    sentence = "Answer with number tiles whenever you can"
    if rival != _ALWAYS:
        sentence += ", but do not break up a set or run"
        if rival:
            sentence += f" unless a rival has {at_most(rival, 'tiles')}"
    return Tip("passing", f"{sentence}.", (TipKind.PASS, rival, 0))


def _bombing(left: int, rival: int) -> Tip:
    sentence = "Keep bombs until they " + (f"leave you {at_most(left, 'tiles')}" if left else "take you out")
    if rival:
        sentence += f", or a rival has {at_most(rival, 'tiles')}"
    sentence += ". Then bomb rather than pass."
    return Tip("bombs", "Bomb rather than pass." if left == _ALWAYS else sentence, (TipKind.BOMB, left, rival))


def _monkeying(left: int, tiles: int) -> Tip:
    sentence = "Keep a monkey until it " + (f"leaves you {at_most(left, 'tiles')}" if left else "takes you out")
    if tiles != _ALWAYS:
        sentence += f", or makes a play of {tiles} or more"
    return Tip("monkeys", f"{sentence}.", (TipKind.MONKEY, left, tiles))


def _tips(rules: Rules) -> list[Tip]:
    return [
        *itertools.starmap(_leading, itertools.product(range(5), (3, 4, 5, _ALWAYS))),
        *itertools.starmap(_bombing, [*itertools.product(range(6), range(5)), (_ALWAYS, 0)]),
        *itertools.starmap(_monkeying, itertools.product(range(5), (4, 5, 6, _ALWAYS))),
        *map(_passing, (*range(6), _ALWAYS)),
    ]


COACH = Coach(_tips, Entry(_coach, STATE, AGREEMENT, int, int))
