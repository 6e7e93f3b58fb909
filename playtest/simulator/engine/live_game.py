"""The memory of one game in play: its state, with the rules written in, its bots seated, and perhaps a trail."""

from collections.abc import Container, Sequence

import numpy as np

from playtest.simulator.engine.job import Job
from playtest.simulator.engine.kernel import dealer_of, kernel_of
from playtest.simulator.engine.links import link
from playtest.simulator.engine.listening import LISTENING, Listener
from playtest.simulator.engine.player import Behaviour, Player
from playtest.simulator.engine.state_layout import spans_to_copy
from playtest.simulator.engine.trail import LISTENER, TRAIL
from playtest.simulator.files.user_code import faults_located
from playtest.simulator.jit import Record
from playtest.simulator.jit.marks import is_trusted
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.jit.native import address_of
from playtest.simulator.model.records import NO_TURN_LIMIT, NOBODY, SEATING


def stop_flag() -> np.ndarray:
    return np.zeros(1, "i8")


_NEVER_STOP = stop_flag()


class _EveryName:
    def __contains__(self, name: object) -> bool:
        return True


def _is_own_and_has_a_workspace(player: Player) -> bool:
    return bool(player.workspace) and any(is_trusted(each.function) for each in player.behaviours)


class LiveGame:
    def __init__(self, job: Job, stop: np.ndarray = _NEVER_STOP) -> None:
        self._job, self._game = job, job.rules.game
        self.memory = roomy_zeros(1, self._game.state_type)
        self.state: Record = self.memory.view(np.recarray)[0]
        self.trail: Record = None
        self.listening: Record = None
        self.forks: list[LiveGame] = []
        self._kept: list[object] = []
        self._workspaces: dict[object, np.ndarray] = {}
        self._open_session(stop)
        with faults_located(lambda: "while writing the rules into the state"):
            self._game.configure(self.state, job.rules)
        for name, value in job.intervention.items():
            self.state.intervention[name] = value

    def _keep(self, memory: np.ndarray) -> int:
        """Keep some memory alive for as long as this game lives, and return its address."""
        self._kept.append(memory)
        return address_of(memory)

    def _open_session(self, stop: np.ndarray) -> None:
        session, job, decisions = self.state.session, self._job, self._game.decisions
        seatings = np.zeros(len(job.orders), SEATING)
        seatings["entrants"][:, : job.rules.players] = job.orders
        session.seed, session.players, session.games_per_deal = job.seed, job.rules.players, job.games_per_deal
        session.seatings, session.seating_count = self._keep(seatings), len(seatings)
        session.stop, session.turn_limit, session.following = self._keep(stop), NO_TURN_LIMIT, job.following
        session.leaders[:] = NOBODY  # for a game that never names one
        session.choice_sizes[: len(decisions)] = [each.choice_type.itemsize for each in decisions]

    def _seat(self, entrant: int, behaviours: Sequence[Behaviour], as_python: bool) -> Record:
        bot, weights = self.state.session.bots[entrant], self._job.players[entrant].weights
        bot.entrant = entrant
        bot.weights.values[: len(weights)] = list(weights.values())
        for index, behaviour in enumerate(behaviours):
            linked, is_own = link(behaviour, self._game, index), is_trusted(behaviour.function)
            bot.entries[index] = linked.python_address if as_python and not is_own else linked.address
        return bot

    def _workspace(self, player: Player) -> int:
        """Return the address of a player's workspace, or 0 if it needs none.

        Copies of one strategy take turns, so they can share one, as can all players and critics that use one network.
        """
        key = player.prepare or player.name
        if player.workspace and key not in self._workspaces:
            with faults_located(lambda: f"while making the workspace of {player.name}"):
                self._workspaces[key] = player.workspace(self._job.rules, player.weights)
        return address_of(self._workspaces[key]) if player.workspace else 0

    def seat_players(self, as_python: bool) -> None:
        """Seat the players and the critic. This compiles them, unless users' code is to run `as_python`."""
        session, critic = self.state.session, self._job.critic
        session.reads_observation = any(map(_is_own_and_has_a_workspace, self._job.players))
        if self._game.generated and any(player.has_users_code for player in self._job.players):
            self._game.generated.open_view(self.state, _EveryName() if as_python else self._names_that_users_read())
        for entrant, player in enumerate(self._job.players):
            bot = self._seat(entrant, player.behaviours, as_python)
            bot.mistakes, bot.workspace = player.mistakes, self._workspace(player)
        if critic and critic.control_variate:
            session.critic.entry, session.critic.state = critic.control_variate.entry.address, address_of(self.memory)
            session.critic.workspace = self._workspace(critic)
            session.events = True
        if self._job.listener:
            self._seat_listener(self._job.listener)

    def _names_that_users_read(self) -> Container[str]:
        """Machine code can reach a field only by a name that it holds. Python might work one out as it plays."""
        names: set[str] = set()
        for player in self._job.players:
            for index, behaviour in enumerate(player.behaviours if player.has_users_code else ()):
                if not link(behaviour, self._game, index).entry:
                    return _EveryName()
                names |= behaviour.reach.names
        return names

    def _seat_listener(self, listener: Listener) -> None:
        session, memory, telling = self.state.session, np.zeros(1, LISTENING), self._game.telling
        self.listening = memory.view(np.recarray)[0]
        self.listening.session, self.listening.step = address_of(session), int(telling.step) if telling else -1
        control_variate = self._job.critic and self._job.critic.control_variate
        if control_variate and control_variate.outlook:
            self.listening.outlook, self.listening.workspace = control_variate.outlook.address, session.critic.workspace
        session.critic.entry, session.critic.state = listener.entry.address, address_of(self.memory)
        session.critic.workspace = self._keep(memory)
        session.events = session.reads_observation = True

    def make_room_for_forks(self, as_python: bool) -> None:
        """Set up the forks of a job whose watcher branches or whose bots search. Its players must already be seated."""
        job = self._job
        self._lay_trail(has_forks=True, with_bots=bool(job.watcher))
        self.forks = []
        if job.watcher:
            branch = LiveGame(job)
            branch.seat_players(as_python)
            self.trail.watcher = job.watcher.address
            self.trail.branch = self._adopt(branch, has_forks=job.imagines, with_bots=True)
            if job.watches_branches:
                branch.trail.watcher = job.watcher.address
                branch.trail.notes = branch._keep(np.zeros(1, job.further_columns["notes"]))
            if job.imagines:
                branch.trail.imagined = self._adopt(branch._with_stand_ins(as_python))
        if job.imagines:
            self.trail.imagined = self._adopt(self._with_stand_ins(as_python))

    def _with_stand_ins(self, as_python: bool) -> "LiveGame":
        imagined = LiveGame(self._job)
        for entrant, player in enumerate(self._job.players):
            imagined._seat(entrant, player.stand_in, as_python).workspace = self.state.session.bots[entrant].workspace
        return imagined

    def _adopt(self, fork: "LiveGame", *, has_forks: bool = False, with_bots: bool = False) -> int:
        fork._lay_trail(has_forks, with_bots)
        fork.state.session.prepared = True
        fork.trail.row = fork._keep(np.zeros(1, self._game.row_type))
        fork.trail.kernel, fork.trail.dealer = kernel_of(self._game).address, dealer_of(self._game).address
        self.forks.append(fork)
        return int(fork.state.session.trail)

    def _lay_trail(self, has_forks: bool, with_bots: bool) -> None:
        session, memory, spans = (
            self.state.session,
            roomy_zeros(1, TRAIL),
            spans_to_copy(self._game, with_bots=with_bots),
        )
        session.trail, self.trail = self._keep(memory), memory.view(np.recarray)[0]
        self.trail.state, self.trail.session = address_of(self.memory), address_of(session)
        self.trail.spans, self.trail.span_count = self._keep(spans), len(spans)
        self.trail.marked = self._keep(roomy_zeros(1, self._game.state_type)) if has_forks else 0
        for bot, own in zip(session.bots, self.trail.bots, strict=True):
            own.mistakes, own.entries = bot.mistakes, bot.entries
            bot.mistakes, bot.entries, bot.trail = 0, LISTENER.address, session.trail
