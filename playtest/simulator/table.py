"""One thread's copy of a job: the state, with its rules written in and its bots seated."""

from typing import Any

import numpy as np

from playtest.simulator.core import NO_TURN_LIMIT, SEATING, IllegalChoice
from playtest.simulator.errors import PlaytestError, StrategyError
from playtest.simulator.game import ordinal
from playtest.simulator.jit import Record
from playtest.simulator.jit.marks import MARK, Items
from playtest.simulator.jit.native import FAILED
from playtest.simulator.job import Job
from playtest.simulator.memory import roomy_zeros
from playtest.simulator.player import last_failure, link

_CHOICES_SHOWN = 40


class Abandoned(Exception):
    """The stop flag was raised in the middle of a batch."""


def stop_flag() -> np.ndarray:
    return np.zeros(1, "i8")


class Table:
    """Seating the players compiles them; `seated=False` puts that off, so that bad input is refused first."""

    def __init__(self, job: Job, stop: np.ndarray | None = None, *, seated: bool = True) -> None:
        self.job = job
        self.game = job.rules.game
        self.kernel = job.kernel or self.game.kernel
        self._stop = stop_flag() if stop is None else stop
        self._as_python = False
        self._states = roomy_zeros(2, self.game.state_type)
        self.state: Record = self._states.view(np.recarray)[0]
        self._seatings = np.zeros(len(job.orders), SEATING)
        self._seatings["entrants"][:, : job.rules.players] = job.orders
        self._workspaces: dict[str, np.ndarray] = {}
        self._open_session()
        self.game.configure(self.state, job.rules)
        for name, value in job.intervention.items():
            self.state.intervention[name] = value
        if seated:
            self.seat_players()

    def seat_players(self, *, users_code_as_python: bool = False) -> None:
        self._as_python = users_code_as_python
        for entrant in range(len(self.job.players)):
            self._seat(entrant)

    def _open_session(self) -> None:
        session, job = self.state.session, self.job
        session.seed = job.seed
        session.players = job.rules.players
        session.seatings = self._seatings.ctypes.data
        session.seating_count = len(self._seatings)
        session.games_per_deal = job.games_per_deal
        session.stop = self._stop.ctypes.data
        session.spare_state = self._states[1:].ctypes.data
        session.turn_limit = NO_TURN_LIMIT
        session.following = job.following

    def _seat(self, entrant: int) -> None:
        player, bot = self.job.players[entrant], self.state.session.bots[entrant]
        bot.mistakes = player.mistakes
        bot.weights.values[: len(player.weights)] = list(player.weights.values())
        for index, (behaviour, decision) in enumerate(zip(player.behaviours, self.game.decisions, strict=True)):
            linked = link(behaviour, self.game.state_type["visible"], decision)
            as_python = self._as_python and not hasattr(behaviour.function, MARK)
            bot.entries[index] = linked.python_address if as_python else linked.address
        if player.workspace:
            if player.name not in self._workspaces:  # copies of one strategy take turns, so they can share
                self._workspaces[player.name] = player.workspace(self.job.rules, player.weights)
            bot.workspace = self._workspaces[player.name].ctypes.data

    def new_rows(self, count: int) -> np.ndarray:
        rows = self.kernel.arguments[-1]
        assert isinstance(rows, Items)
        return np.empty(count, rows.dtype)

    def play(self, first_game: int, rows: np.ndarray) -> np.ndarray:
        """Fill the rows with consecutive games."""
        last_failure.text = ""
        try:
            played = self.kernel(self._states, first_game, rows)
        except IllegalChoice:
            played = FAILED
        if played == FAILED:
            raise self._explain_failure()
        if played < len(rows):
            raise Abandoned
        return rows

    def _explain_failure(self) -> Exception:
        copy = self._states.view(np.recarray)[1]
        state = copy if copy.session.fault.happened else self.state
        session, job = state.session, self.job
        fault = session.fault
        where = f"game {session.game} of seed {job.seed}"
        if not fault.happened:
            return PlaytestError(f"The rules of {self.game.title} failed in {where}; this is a fault in their code.")
        player, decision = job.players[session.entrants[fault.seat]], self.game.decisions[fault.decision]
        origin = player.behaviours[fault.decision].origin
        if fault.answer != FAILED:
            limit = (1 << int(fault.options) if decision.subset else fault.options) - 1
            problem = f"returned {fault.answer}, but only 0 to {limit} are legal ({origin})"
        else:
            problem = last_failure.text or self._rerun_as_python() or f"raised an error or returned None ({origin})"
        choices = self.game.describe_choices(state, job.rules, fault.decision, fault.options)
        listed = [f"{index}: {choice}" for index, choice in enumerate(choices[:_CHOICES_SHOWN])]
        listed += [f"and {len(choices) - _CHOICES_SHOWN} more"] if len(choices) > _CHOICES_SHOWN else []
        return StrategyError(
            f"Strategy {player.name}, as the {ordinal(fault.seat)} player in {where}, {problem}.\n"
            f"Decision: {decision.name} ({decision.meaning}).\n"
            f"Position: {describe(self.game.snapshot(state, job.rules))}\n"
            f"Legal choices: {'; '.join(listed)}"
        )

    def _rerun_as_python(self) -> str:
        """Machine code keeps no traceback, so the same game is played again to find the line."""
        if self._as_python or self.state.session.prepared:
            return ""
        again = Table(self.job, seated=False)
        again.seat_players(users_code_as_python=True)
        try:
            again.play(int(self.state.session.game), self.new_rows(1))
        except StrategyError:
            return str(last_failure.text)
        return ""


def describe(data: Any) -> str:
    """Plain data on one line, leaving out what is empty."""
    if isinstance(data, dict):
        shown = (f"{key} {describe(value)}" for key, value in data.items() if value not in ([], {}, None, ""))
        return ", ".join(shown)
    if isinstance(data, list):
        items = [f"({describe(item)})" if isinstance(item, dict) else describe(item) for item in data[:_CHOICES_SHOWN]]
        return f"[{' '.join(items)}{' ...' if len(data) > _CHOICES_SHOWN else ''}]"
    return str(data)
