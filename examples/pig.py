"""The dice game Pig, as a game from outside the package:  playtest study examples/pig.py first-player

Roll a die as often as you dare, adding it to your stake. A 1 loses the stake and the turn; holding banks it.
"""

import functools
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any

import numba
import numpy as np

from playtest.kit import (
    MAX_PLAYERS,
    NOBODY,
    RANDOM,
    SESSION,
    STREAM,
    BySeat,
    Decision,
    Game,
    InputError,
    Lever,
    Luck,
    Record,
    Roster,
    Rules,
    Strategy,
    Weight,
    Whole,
    array_at,
    ask,
    compiled,
    derive,
    log,
    luck,
    ordinal,
    random_below,
    record_type,
    row_type,
    write_result,
)

PLAYTEST_FORMAT = 1
ROLL, HOLD = 0, 1
ROLL_OR_HOLD = 0
UNDER_WAY, WON, UNFINISHED = 0, 1, 2
MOST_TURNS = 10_000
CHOICE = np.dtype("i1")


class Event(IntEnum):
    ROLL = 0
    HOLD = 1
    WIN = 2


RULES = record_type(players="i8", goal="i8", head_start=("i8", MAX_PLAYERS))
VIEW = record_type(seat="i8", stake="i8", scores=("i8", MAX_PLAYERS), rules=RULES)
STATE = record_type(session=SESSION, visible=VIEW, dice=STREAM, turns="i8", choices=(CHOICE, 2))


@compiled
def set_up(state: Record) -> None:
    view = state.visible
    view.seat = state.turns = 0
    state.choices[0], state.choices[1] = ROLL, HOLD
    for seat in range(view.rules.players):
        view.scores[seat] = view.rules.head_start[seat]


@compiled
def take_turn(state: Record) -> None:
    view, session = state.visible, state.session
    state.dice.counter = derive(luck(session, Luck.DICE), state.turns)  # keyed by turn, for sharp comparisons
    state.turns += 1
    view.stake = 0
    while True:
        die = 1 + random_below(state.dice, 6)
        view.stake = view.stake + die if die > 1 else 0
        log(session, Event.ROLL, view.seat, die, view.stake)
        if die == 1:
            return
        enough = view.scores[view.seat] + view.stake >= view.rules.goal
        if enough or ask(session, view, ROLL_OR_HOLD, state.choices, 2) == HOLD:
            view.scores[view.seat] += view.stake
            log(session, Event.HOLD, view.seat, view.stake, view.scores[view.seat])
            return


@compiled
def play_into(state: Record, row: Record) -> None:
    view, session = state.visible, state.session
    while state.turns < min(session.turn_limit, MOST_TURNS):
        take_turn(state)
        if view.scores[view.seat] >= view.rules.goal:
            log(session, Event.WIN, view.seat, 0, 0)
            write_result(session, row, view.seat, WON, state.turns)
            return
        view.seat = (view.seat + 1) % view.rules.players
    write_result(session, row, NOBODY, UNFINISHED if state.turns == MOST_TURNS else UNDER_WAY, state.turns)


def narrate(events: Any, rules: Rules) -> Iterator[dict[str, Any]]:
    for event in events:
        deed = {
            Event.ROLL: f"rolls {event.amount}, for a stake of {event.detail}",
            Event.HOLD: f"holds, and has {event.detail}",
            Event.WIN: "wins",
        }[event.kind]
        yield {"event": Event(event.kind).name.lower(), "text": f"The {ordinal(event.seat)} player {deed}."}


GAME = Game(
    name="pig",
    title="Pig",
    player_counts=range(2, 5),
    default_players=2,
    options=(Whole("goal", 100, "points that win", 2, 200), BySeat("head_start", 0, "points at the start", 0, 50)),
    decisions=(Decision("roll_or_hold", CHOICE, "roll again, or bank the stake"),),
    endings={WON: "won", UNFINISHED: "unfinished"},
    length_unit="turns",
    state_type=STATE,
    row_type=row_type(),
    configure=lambda state, rules: rules.fill(state.visible.rules),
    set_up=set_up,
    play_into=play_into,
    narrate=narrate,
    snapshot=lambda state, rules: {"scores": state.visible.scores[: rules.players].tolist()},
    describe_choices=lambda state, rules, decision, count: ["roll", "hold"],
    levers=(Lever("head_start", lambda rules: f"In seat order, players start with {rules['head_start']} points."),),
)


@compiled
def cautious(view: Record, choices: Any, bot: Record) -> int:
    return HOLD if view.stake >= bot.weights.hold_at else ROLL


@compiled
def optimal(view: Record, choices: Any, bot: Record) -> int:
    goal, own, rival = view.rules.goal, view.scores[view.seat], view.scores[1 - view.seat]
    return int(array_at(bot.workspace, CHOICE, goal**3)[(own * goal + rival) * goal + view.stake])


@numba.njit
def solve_turn(chance: np.ndarray, holds: np.ndarray, own: int, rival: int) -> float:
    """Work back from the largest stake, given the chances after this turn. Returns how far its own chance moved."""
    goal = len(chance)
    values = np.ones(goal + 7)
    for stake in range(goal - own - 1, -1, -1):
        rolling = (1 - chance[rival, own] + values[stake + 2 : stake + 7].sum()) / 6
        holding = 1 - chance[rival, own + stake] if stake else 0.0
        values[stake], holds[own, rival, stake] = max(rolling, holding), holding > rolling
    moved, chance[own, rival] = abs(values[0] - chance[own, rival]), values[0]
    return moved


@functools.cache
def solve(goal: int) -> np.ndarray:
    """Whether to hold, by both scores and the stake. Scores never fall, so the highest are settled first."""
    chance, holds = np.full((goal, goal), 0.5), np.zeros((goal, goal, goal), CHOICE)
    for high in reversed(range(goal)):
        for low in reversed(range(high + 1)):
            while solve_turn(chance, holds, high, low) + solve_turn(chance, holds, low, high) > 1e-9:
                pass
    return holds


def needs_two_players(rules: Rules) -> None:
    if rules.players != 2:
        raise InputError("optimal plays only two-player games: add -p 2.")


def holding_table(rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    return solve(rules["goal"])


ROSTER = Roster(
    strategies=(
        RANDOM,
        Strategy("cautious", "holds at a fixed stake", {"roll_or_hold": cautious}, ("hold_at",), speed=1_000_000),
        Strategy(
            "optimal",
            "plays from the exact solution",
            {"roll_or_hold": optimal},
            speed=1_000_000,
            workspace=holding_table,
            check=needs_two_players,
        ),
    ),
    default="cautious",
    ladder=("random", "cautious", "optimal"),
    weights={"hold_at": Weight(20, "the stake at which it holds", step=3, least=2, most=200)},
)
