"""Listening to one game as it is played, so that it can be told."""

import dataclasses
from typing import Any

import numpy as np

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError, PlaytestError
from playtest.simulator.files.user_code import faults_located
from playtest.simulator.jit import Record
from playtest.simulator.jit.callbacks import Callback
from playtest.simulator.jit.native import address_of, call
from playtest.simulator.model.records import BY_SEAT, EVENT

_MOST_EVENTS = 1 << 22
_LISTENER_WORDS = 6  # it stands where a critic would


class Recording:
    """A recording collects the events of one game.

    Its engine's players are not seated until it plays. A learned `appraiser` adds each seat's chances.
    """

    def __init__(self, job: Job, appraiser: Player | None = None) -> None:
        if appraiser and appraiser.control_variate and appraiser.control_variate.forks:
            job = dataclasses.replace(job, critic=job.critic or appraiser)  # so that there is room for its forks
        self.engine = Engine(job, seated=False)
        self._rules, self._telling, self._session = job.rules, job.rules.game.telling, self.engine.state.session
        self._events: list[tuple[int, ...]] = []
        self._steps: list[dict[str, Any]] = []
        self._appraiser, self._workspace = appraiser, np.zeros(0)
        self._listener = Callback(self._hear, _LISTENER_WORDS)
        self._session.events, self._session.critic.entry = True, self._listener.address

    def _hear(self, state: int, workspace: int, kind: int, *details: int) -> int:
        del self._events[self._session.event_count :]  # a written position takes back what the set-up logged
        self._events.append((kind, *details))
        if len(self._events) > _MOST_EVENTS:
            raise InputError(f"This game has over {_MOST_EVENTS:,} events: show its start with --turns.")
        if self._telling and kind == self._telling.step:
            self._steps.append(self._step())
        return 0

    def _expected_payoffs(self) -> list[float]:
        """Return what the appraiser expects each seat to get, or nothing if there is none that can say."""
        if not (self._appraiser and self._appraiser.control_variate and self._appraiser.control_variate.outlook):
            return []
        payoffs = np.zeros(1, BY_SEAT)
        words = address_of(self.engine.state), address_of(self._workspace), address_of(payoffs)
        if call(self._appraiser.control_variate.outlook.address, words):
            return []
        return list(payoffs["seats"][0, : self._rules.players].tolist())

    def _step(self) -> dict[str, Any]:
        standings, payoffs, objective = self.standings(), self._expected_payoffs(), self._rules.game.objective
        table = {"table": lines} if (lines := self.table()) else {}
        if not payoffs:
            return {"standings": standings, **table}
        standings = standings or [""] * len(payoffs)
        if not objective.is_for_payouts:
            return {"standings": standings, "chances": [round(each, 3) for each in payoffs], **table}
        payouts = [round((each - 0.5) * objective.payoff_span * objective.most_paid, 2) + 0.0 for each in payoffs]
        told = [f"expects {payout:+.2f} {objective.unit}" for payout in payouts]
        standings = ["; ".join(filter(None, parts)) for parts in zip(told, standings, strict=True)]
        return {"standings": standings, "expected_payouts": payouts, **table}

    def table(self) -> list[str]:
        if not (self._telling and self._telling.table):
            return []
        return self._telling.table(self.engine.state, self._rules, None)

    def standings(self, seat: int | None = None) -> list[str]:
        return self._telling.standings(self.engine.state, self._rules, seat) if self._telling else []

    def play(self, game_number: int) -> Record:
        """Play one game, and return its row."""
        self.engine.seat_players()
        self._session.critic.entry = self._listener.address  # a job's own critic is left only its branches
        if self._appraiser and self._appraiser.workspace:
            self._workspace = self._appraiser.workspace(self._rules, self._appraiser.weights)
        try:
            return self.engine.play(game_number, self.engine.new_rows(1))[0]
        except (PlaytestError, ValueError) as failure:  # the latter when nothing is compiled
            raise self._listener.error or failure from None

    def events(self) -> list[dict[str, Any]]:
        """List the events so far.

        One that begins a turn or a round also has the `standings`, and perhaps the `table`, and the `chances` or
        the `expected_payouts`.
        """
        log = np.array(self._events[: self._session.event_count], EVENT).view(np.recarray)
        with faults_located(lambda: "while telling the game"):
            events = list(self._rules.game.narrate(log, self._rules))
        openings = [each for each in events if self._telling and each["event"] == self._telling.step.name.lower()]
        for event, step in zip(openings, self._steps, strict=True):
            event |= step
        return events
