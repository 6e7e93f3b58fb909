"""One thread's copy of a job: the state, with its rules written in and its bots seated."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playtest.simulator.engine.decisions import IllegalChoice
from playtest.simulator.engine.guards import check_results, name_game
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.kernel import kernel_of
from playtest.simulator.engine.links import compile_problem, last_failure, link
from playtest.simulator.errors import InputError, PlaytestError, StrategyError
from playtest.simulator.files.user_code import faults_located, origin_of
from playtest.simulator.jit import Record, interpreted
from playtest.simulator.jit.interrupts import interruptibly
from playtest.simulator.jit.marks import Items, is_trusted
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.jit.native import FAILED
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.model.records import NO_TURN_LIMIT, NOBODY, SEATING

_CHOICES_SHOWN = 40


class Abandoned(Exception):
    """The stop flag was raised in the middle of a batch."""


def stop_flag() -> np.ndarray:
    return np.zeros(1, "i8")


class Engine:
    """Seating the players compiles them; `seated=False` puts that off, so that bad input is refused first."""

    def __init__(self, job: Job, stop: np.ndarray | None = None, *, seated: bool = True) -> None:
        self.job = job
        self.game = job.rules.game
        self.kernel = job.kernel or kernel_of(self.game)
        self._stop = stop_flag() if stop is None else stop
        self._as_python = False
        self._states = roomy_zeros(2, self.game.state_type)
        self.state: Record = self._states.view(np.recarray)[0]
        self._seatings = np.zeros(len(job.orders), SEATING)
        self._seatings["entrants"][:, : job.rules.players] = job.orders
        self._workspaces: dict[str, np.ndarray] = {}
        self._open_session()
        with faults_located(lambda: "while writing the rules into the state"):
            self.game.configure(self.state, job.rules)
        for name, value in job.intervention.items():
            self.state.intervention[name] = value
        if seated:
            self.seat_players()

    def seat_players(self, *, users_code_as_python: bool = False) -> None:
        self._as_python = users_code_as_python
        for entrant in range(len(self.job.players)):
            self._seat(entrant)
        if self.game.has_users_code and not interpreted():
            self._compile_users_rules()

    def _compile_users_rules(self) -> None:
        if problem := compile_problem(self.kernel, origin_of(self.game.play_into)):
            place, reason = problem
            raise InputError(
                f"{place}: numba cannot compile the rules ({reason}). Keep to numbers, loops and numpy,"
                " or set NUMBA_DISABLE_JIT=1 to run them as Python."
            )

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
        session.leaders[:] = NOBODY  # for a game that never names one
        session.choice_sizes[: len(self.game.decisions)] = [each.choice_type.itemsize for each in self.game.decisions]

    def _seat(self, entrant: int) -> None:
        player, bot = self.job.players[entrant], self.state.session.bots[entrant]
        bot.mistakes = player.mistakes
        bot.weights.values[: len(player.weights)] = list(player.weights.values())
        for index, (behaviour, decision) in enumerate(zip(player.behaviours, self.game.decisions, strict=True)):
            linked = link(behaviour, self.game.state_type["visible"], decision)
            as_python = self._as_python and not is_trusted(behaviour.function)
            bot.entries[index] = linked.python_address if as_python else linked.address
        if player.workspace:
            if player.name not in self._workspaces:  # copies of one strategy take turns, so they can share
                with faults_located(lambda: f"while making the workspace of {player.name}"):
                    self._workspaces[player.name] = player.workspace(self.job.rules, player.weights)
            bot.workspace = self._workspaces[player.name].ctypes.data

    def new_rows(self, count: int) -> np.ndarray:
        rows = self.kernel.arguments[-1]
        assert isinstance(rows, Items)
        return np.empty(count, rows.dtype)

    def play(self, first_game: int, rows: np.ndarray) -> np.ndarray:
        """Fill the rows with consecutive games."""
        return interruptibly(lambda: self._play(first_game, rows))

    def _play(self, first_game: int, rows: np.ndarray) -> np.ndarray:
        last_failure.text = ""
        before = self._states[:1].view("u1").copy() if self.game.has_users_code else None
        played = self._run(self.kernel, first_game, rows)
        if played == FAILED:
            faulted = [state for state in self._states.view(np.recarray)[::-1] if state.session.fault.happened]
            raise self._explain_choice(faulted[0]) if faulted else self._explain_rules(before, first_game)
        if played < len(rows):
            raise Abandoned
        if self.game.has_users_code:
            check_results(self.job, first_game, rows, self.state.session.turn_limit != NO_TURN_LIMIT)
        return rows

    def _run(self, kernel: Callable[..., int], first_game: int, rows: np.ndarray) -> int:
        with faults_located(lambda: f"in {name_game(self.job, self.state.session.game)}"):
            try:
                return kernel(self._states, first_game, rows)
            except IllegalChoice:
                return FAILED

    def _explain_rules(self, before: np.ndarray | None, first_game: int) -> Exception:
        """Machine code keeps no traceback, so a user's game is played again as Python, which raises with the line."""
        failed = int(self.state.session.game)
        if before is not None:
            self._states[:1].view("u1")[:] = before
            self._run(self.kernel, first_game, self.new_rows(failed - first_game))  # they may leave something behind
            self._run(self.kernel.in_python, failed, self.new_rows(1))
        where = name_game(self.job, failed)
        return PlaytestError(f"The rules of {self.game.title} failed in {where}; this is a fault in their code.")

    def _explain_choice(self, state: Record) -> Exception:
        session, job = state.session, self.job
        fault, where = session.fault, name_game(job, session.game)
        player, decision = job.players[session.entrants[fault.seat]], self.game.decisions[fault.decision]
        origin = player.behaviours[fault.decision].origin
        if fault.answer != FAILED:
            limit = (1 << int(fault.options) if decision.subset else fault.options) - 1
            problem = f"returned {fault.answer}, but only 0 to {limit} are legal ({origin})"
        else:
            problem = last_failure.text or self._rerun_as_python() or f"raised an error or returned None ({origin})"
        with faults_located(lambda: f"while explaining that {player.name} {problem}"):
            choices = self.game.describe_choices(state, job.rules, fault.decision, fault.options)
            position = describe(self.game.snapshot(state, job.rules))
        listed = [f"{index}: {choice}" for index, choice in enumerate(choices[:_CHOICES_SHOWN])]
        listed += [f"and {len(choices) - _CHOICES_SHOWN} more"] if len(choices) > _CHOICES_SHOWN else []
        return StrategyError(
            f"Strategy {player.name}, as the {ordinal(fault.seat)} player in {where}, {problem}.\n"
            f"Decision: {decision.name} ({decision.meaning}).\n"
            f"Position: {position}\n"
            f"Legal choices: {'; '.join(listed)}"
        )

    def _rerun_as_python(self) -> str:
        """Machine code keeps no traceback, so the same game is played again to find the line."""
        if self._as_python or self.state.session.prepared:
            return ""
        again = Engine(self.job, seated=False)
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
