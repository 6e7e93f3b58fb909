"""An engine plays one job's games, on one thread."""

import dataclasses
from collections.abc import Callable

import numpy as np

from playtest.simulator.engine.decisions import IllegalChoice
from playtest.simulator.engine.faults import explain_choice
from playtest.simulator.engine.guards import check_results, name_game
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.kernel import kernel_of
from playtest.simulator.engine.links import compile_problem, last_failure
from playtest.simulator.engine.live_game import LiveGame, stop_flag
from playtest.simulator.errors import InputError, PlaytestError, StrategyError
from playtest.simulator.files.user_code import faults_located, origin_of
from playtest.simulator.jit import Entry, Items, interpreted, record_type
from playtest.simulator.jit.callbacks import PythonEntry
from playtest.simulator.jit.interrupts import interruptibly
from playtest.simulator.jit.marks import offset_of
from playtest.simulator.jit.native import FAILED, address_of
from playtest.simulator.model.records import BY_SEAT, NO_TURN_LIMIT


class Abandoned(Exception):
    """The stop flag was raised in the middle of a batch."""


class Engine:
    """An engine plays one job's games.

    Seating the players compiles them; `seated=False` puts that off, so that bad input is refused first.
    """

    def __init__(
        self, job: Job, stop: np.ndarray | None = None, *, seated: bool = True, linked: Entry | None = None
    ) -> None:
        self.job = job
        self.game = job.rules.game
        self.kernel = job.kernel or kernel_of(self.game)
        self._linked, self._as_python = linked, False
        self._live = LiveGame(job, stop_flag() if stop is None else stop)
        self.memory, self.state = self._live.memory, self._live.state
        if seated:
            self.seat_players()

    def seat_players(self, *, users_code_as_python: bool = False) -> None:
        self._as_python = users_code_as_python
        self._live.seat_players(users_code_as_python)
        if self.game.has_users_code and self.game.compiles and not (self.game.as_python or interpreted()):
            self._compile_users_rules()
        if self.job.watcher or self.job.imagines:
            self._live.make_room_for_forks(users_code_as_python)

    def _compile_users_rules(self) -> None:
        if problem := compile_problem(self.kernel, origin_of(self.game.play_into)):
            place, reason = problem
            raise InputError(
                f"{place}: numba cannot compile the rules ({reason}). Keep to numbers, loops and numpy,"
                " or set NUMBA_DISABLE_JIT=1 to run them as Python."
            )

    def new_rows(self, count: int) -> np.ndarray:
        row = self.kernel.arguments[-1]
        assert isinstance(row, Items)
        if not self.job.further_columns:
            return np.empty(count, row.dtype)
        own = {name: row.dtype[name] for name in row.dtype.names or ()}
        return np.empty(count, record_type(**own, **self.job.further_columns))

    def play(self, first_game: int, rows: np.ndarray) -> np.ndarray:
        """Fill the rows with consecutive games."""
        fill = self._play_observed if self.job.further_columns else self._play
        interruptibly(lambda: fill(first_game, rows))
        return rows

    def _play_observed(self, first_game: int, rows: np.ndarray) -> None:
        results, luck = np.empty(len(rows), self.game.row_type), np.empty(len(rows), BY_SEAT)
        rows.view("u1")[:] = 0
        if self.job.watcher or self.job.listener:
            note_taker = self._live.listening if self.job.listener else self._live.trail
            first_note = address_of(rows) + offset_of(rows.dtype, "notes")
            note_taker.notes, note_taker.note_size = first_note - first_game * rows.itemsize, rows.itemsize
        self.state.session.critic.log = address_of(luck)
        self._play(first_game, results)
        rows[list(results.dtype.names or ())] = results
        if "luck" in self.job.further_columns:
            rows["luck"] = luck["seats"]

    def _play(self, first_game: int, rows: np.ndarray) -> None:
        last_failure.text = ""
        before = self.memory.view("u1").copy() if self.game.is_users_own_program else None
        played = self._run(self._linked or self.kernel, first_game, rows)
        if played == FAILED:
            raise self._explain_choice() or self._explain_rules(before, first_game)
        if played < len(rows):
            raise Abandoned
        if self.game.is_users_own_program:  # playtest writes the rows of any other game itself
            check_results(self.job, first_game, rows, self.state.session.turn_limit != NO_TURN_LIMIT)

    def _run(self, kernel: Callable[..., int], first_game: int, rows: np.ndarray) -> int:
        with faults_located(lambda: f"in {name_game(self.job, self.state.session.game)}"):
            try:
                return kernel(self.memory, first_game, rows)
            except IllegalChoice:
                return FAILED

    def _explain_rules(self, before: np.ndarray | None, first_game: int) -> Exception:
        """Return an error for a fault in the rules.

        Machine code keeps no traceback, so a user's game is played again as Python, which raises with the line.
        """
        failed = int(self.state.session.game)
        if before is not None:
            rows = np.empty(1 + failed - first_game, self.game.row_type)
            self.memory.view("u1")[:] = before
            self._run(self.kernel, first_game, rows[1:])  # earlier games may leave something behind
        if self.game.has_users_code:
            authors = kernel_of(self.game.as_python) if self.game.as_python else self.kernel
            self._run(authors.in_python, failed, np.empty(1, self.game.row_type))
        where = name_game(self.job, failed)
        if self.game.generated and self.game.generated.retrace:
            retracing = dataclasses.replace(self.game, play_into=self.game.generated.retrace, compiles=False)
            self._run(kernel_of(retracing).in_python, failed, np.empty(1, self.game.row_type))
            return PlaytestError(
                f"playtest failed in {where}, through a fault of its own in compiling {self.game.title}."
                " Set NUMBA_DISABLE_JIT=1 to run the rules as Python."
            )
        return PlaytestError(f"The rules of {self.game.title} failed in {where}; this is a fault in their code.")

    def _explain_choice(self) -> Exception | None:
        """Return an error for a bot's illegal answer, or None if there was none.

        A fault in a fork also fails the games that it was forked from, so forks come first.
        """
        for live in (*self._live.forks[::-1], self._live):
            if (fault := live.state.session.fault).happened:
                why = (last_failure.text or self._rerun_as_python()) if fault.answer == FAILED else ""
                return explain_choice(self.job, live.state, why)
        return None

    def _rerun_as_python(self) -> str:
        """Say why a strategy failed. Machine code keeps no traceback, so the game is played again to find the line."""
        if self._as_python or self.state.session.prepared or isinstance(self.job.watcher, PythonEntry):
            return ""
        again = Engine(self.job, seated=False)
        again.seat_players(users_code_as_python=True)
        try:
            again.play(int(self.state.session.game), self.new_rows(1))
        except StrategyError:
            return str(last_failure.text)
        return ""
