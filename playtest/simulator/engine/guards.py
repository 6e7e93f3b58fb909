"""Checks on what a user's rules ask and report. The shipped games are trusted to get these right."""

from typing import Any

import numpy as np

from playtest.simulator.engine import decisions
from playtest.simulator.engine import session as sessions
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import PlaytestError
from playtest.simulator.files.user_code import origin_of
from playtest.simulator.jit import Record, inlined
from playtest.simulator.model.options import spell
from playtest.simulator.model.records import MAX_DECISIONS, NOBODY, UNDER_WAY

_LARGEST_SUBSET = 62
_LARGEST_BYTE, _LONGEST = (1 << 7) - 1, (1 << 31) - 1


@inlined
def _check(session: Record, view: Record, decision: int, choices: Any, count: int) -> None:
    if not 0 <= view.seat < session.players:
        raise ValueError("view.seat is not the seat of a player")
    if not 0 <= decision < MAX_DECISIONS or not session.choice_sizes[decision]:
        raise ValueError("the decision must be a position in the game's decisions, counted from 0")
    if choices.itemsize != session.choice_sizes[decision]:
        raise ValueError("the array of choices must be of the type that the Decision declares")
    if not 0 <= count <= len(choices):
        raise ValueError("the count of choices must be within the length of their array")


@inlined
def ask(session: Record, view: Record, decision: int, choices: Any, count: int) -> int:
    """Return the index of the choice that `view.seat` makes. A single legal choice is taken without asking."""
    if count == 1:
        return 0
    _check(session, view, decision, choices, count)
    if count == 0:
        raise ValueError("ask needs at least one choice")
    return decisions.ask(session, view, decision, choices, count)


@inlined
def ask_subset(session: Record, view: Record, decision: int, choices: Any, count: int) -> int:
    """Return the subset of the choices that `view.seat` picks, as a mask in which bit i stands for `choices[i]`."""
    _check(session, view, decision, choices, count)
    if count > _LARGEST_SUBSET:
        raise ValueError("ask_subset takes at most 62 choices")
    return decisions.ask_subset(session, view, decision, choices, count)


@inlined
def write_result(session: Record, row: Record, winner: int, ending: int, length: int) -> None:
    """Record how the game ended.

    `check_results` goes by the row, so a number that would wrap round there is refused here.
    """
    if max(abs(winner), abs(ending)) > _LARGEST_BYTE or abs(length) > _LONGEST:
        raise OverflowError("the winner, the ending or the length is too large")
    sessions.write_result(session, row, winner, ending, length)


def name_game(job: Job, number: int) -> str:
    changes = job.rules.differences().items() if job.rules.game.generated else ()  # a study may have made them
    return f"game {number} of seed {job.seed}" + "".join(f", with {name} = {spell(value)}" for name, value in changes)


def check_results(job: Job, first_game: int, rows: np.ndarray, may_stop_early: bool) -> None:
    game, winners = job.rules.game, rows["winner"]
    stopped = [UNDER_WAY] if may_stop_early else []
    winnerless = [code for code, name in game.endings.items() if name in game.winnerless]
    faults = {
        "every game must write_result with one of the endings": ~np.isin(rows["ending"], [*game.endings, *stopped]),
        "the winner must be a seat or NOBODY": (winners < NOBODY) | (winners >= job.rules.players),
        "list the ending in winnerless": (winners == NOBODY) & ~np.isin(rows["ending"], winnerless + stopped),
        "the length cannot be negative": rows["length"] < 0,
    }
    for advice, wrong in faults.items():
        if wrong.any():
            index = int(wrong.argmax())
            result = ", ".join(f"{column} {rows[column][index]}" for column in ("winner", "ending", "length"))
            where = name_game(job, first_game + index)
            raise PlaytestError(f"{origin_of(game.play_into)}: {where} has {result}: {advice}.")
