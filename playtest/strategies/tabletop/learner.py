"""One network as it trains: a batch of games, then a step of the optimiser, again and again.

A batch is cut into a fixed number of shards. What each shard plays depends only on the seed and on the batches before,
so the network is the same on any number of threads.
"""

import dataclasses
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np

from playtest.simulator.batch.runner import nominal_seconds
from playtest.simulator.engine.engine import Abandoned, Engine
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import PlaytestError
from playtest.simulator.jit.interrupts import POLL_SECONDS
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.jit.native import address_of, call
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.work import work_of
from playtest.strategies.generic.maths import exp, log
from playtest.strategies.tabletop import costs
from playtest.strategies.tabletop.gradients import PLAY_SHARD, SETTINGS, SHARD
from playtest.strategies.tabletop.optimiser import OPTIMISER, TAKE_STEP
from playtest.strategies.tabletop.weights import LaidOut, Weights
from playtest.strategies.tabletop.workspace import new_space

SHARDS = 4
# A long course has larger batches, and so less noise, rather than ever more of them.
_FEWEST_STEPS, _MOST_STEPS, _BATCHES = 256, 2048, 3000
_LONGEST_SHARD = 0.02  # seconds, unless one game takes longer
_RATE, _LAST_RATE = 8e-3, 0.02  # the second is a share of the first
_FLOOR = 0.005  # of the gradient of a feature that every position has
# The next three are shares of the spread of one step's advantage, so that they suit short games and long ones.
_ENTROPY, _LAST_ENTROPY, _PULL = 0.5, 0.04, 0.1
_MAGNET_BATCHES, _BATCHES_BETWEEN_PULLS = 50, 8
_SOFTNESS, _LAST_SOFTNESS = 1.0, 0.1  # of the usual margin of a win
_LAMBDA = 0.8  # for each round of the table
_FIRST_HOPS, _MOST_LAMBDA, _YOUNG_BATCHES = 2, 0.95, 600
# With a look-ahead it learns as Expected Sarsa does, so it can explore. A short game can afford more of that.
_LOOK_AHEAD, _EXPLORATIONS, _LEAST_EXPLORING, _MOST_EXPLORING = 4.0, 4, 0.04, 0.3
# Between moves that are equal against perfect play, it should take the one that leaves a rival most room to slip.
_TREMBLE = 0.3
_HOPS, _LEAST_LAMBDA = 8, 0.3
# Values are less noisy to learn than a policy, and a look-ahead plays fewer games. So it has small, bold steps.
_STEPS_WITH_A_LOOK_AHEAD, _PACE_WITH_A_LOOK_AHEAD = 128, 2
_MEMORY = 0.02  # the newest batch's share in the running averages


@dataclass(frozen=True)
class Fixture:
    """A fixture is a kind of game to train in."""

    rules: Rules
    rival: Player | None = None
    """The rival plays every side but one. By default the network plays them all."""


@dataclass(frozen=True)
class Course:
    agent: Player
    """This is the master before it has a network."""
    fixtures: Sequence[Fixture]
    """The shards take these in turn."""
    heat: float = 0
    """A course starts this far along the fall of the entropy, from 0 for a new network to 1 for a settled one."""
    pace: float = 1
    """The learning rate is multiplied by this."""
    starts_far_sighted: bool = False
    """In a long game the returns reach further at first, since a young critic cannot see what an early choice is worth.

    That keeps a single short course out of a rut. A training in stages explores again, and is better off without.
    """


def _between(first: float, last: float, progress: float) -> float:
    """Return a number on the way from one to another, by equal ratios. It has the same bits on any machine."""
    return first * exp(progress * log(last / first))


def _jobs(fixture: Fixture, agent: Player, seed: int) -> list[Job]:
    rules, sides = fixture.rules, fixture.rules.game.objective.sides(fixture.rules.players)
    if not fixture.rival or len(sides) == 1:
        return [Job(rules, (agent,) * rules.players, seed)]
    seats = range(rules.players)
    return [Job(rules, tuple(agent if seat in side else fixture.rival for seat in seats), seed, True) for side in sides]


class _Table:
    """This is where one shard plays one fixture. Against a rival, the network takes each side in turn."""

    def __init__(self, fixture: Fixture, agent: Player, network: LaidOut, shard: np.ndarray, seed: int) -> None:
        self._shard, self._work, self._visits = shard, work_of(fixture.rules), 0
        self._space = new_space([network.address], fixture.rules, shard["experience"])
        looks_ahead = bool(network.record["look_ahead"][0])
        if looks_ahead:
            share = _EXPLORATIONS / max(self._work.asks, 1)
            self._space["exploration"] = min(max(share, _LEAST_EXPLORING), _MOST_EXPLORING)
        stand_in = agent.stand_in if looks_ahead else ()
        agent = dataclasses.replace(agent, name="the learner", workspace=lambda *_: self._space, stand_in=stand_in)
        self._engines = [Engine(job) for job in _jobs(fixture, agent, seed)]
        job = self._engines[0].job
        rivals_seats = sum(player is not agent for player in job.players)
        self._rivals_seconds = 0.0
        if fixture.rival and rivals_seats:
            alone = dataclasses.replace(job, players=(fixture.rival,) * len(job.players))
            self._rivals_seconds = nominal_seconds(alone) * rivals_seats / len(job.players)
        self._most_games = int(_LONGEST_SHARD / nominal_seconds(job))
        self._settings = np.zeros(1, SETTINGS)

    def play(self, settings: np.ndarray) -> float:
        """Play the shard's games, and return the seconds of counted work that they took."""
        engine, space, self._visits = self._engines[self._visits % len(self._engines)], self._space, self._visits + 1
        self._settings[:] = settings
        self._settings["games"] = min(max(self._most_games, 1), _MOST_STEPS)
        words = (*map(address_of, (self._shard, engine.memory, space, self._settings)), engine.kernel.address)
        if call(PLAY_SHARD.address, words):
            engine.play(int(self._shard["next_game"][0]), engine.new_rows(1))  # which fails again, and says why
            raise PlaytestError("playtest failed in training, through a fault of its own.")
        record = space[0]
        counts = int(record["forks"]), int(record["positions"]), int(record["features_read"])
        record["forks"] = record["positions"] = record["features_read"] = 0
        games, turns, steps = self._shard["totals"][0].tolist()[:3]
        return costs.learning_seconds(self._work, turns, steps, counts) + games * self._rivals_seconds


class _Scales:
    """These are running figures about the games, against which the learner's settings are scaled."""

    def __init__(self) -> None:
        self._batches, self._most_variance = 0, 0.0
        self._averages = [0.5, 0.5, 1.0, 0.0]

    def add(self, games: float, steps: float, returns: float, squares: float, margins: float) -> None:
        self._batches += 1
        share, newest = max(_MEMORY, 1 / self._batches), (returns, squares, steps, margins)
        self._averages = [old + share * (new / games - old) for old, new in zip(self._averages, newest, strict=True)]
        self._most_variance = max(self._most_variance, self._variance)

    @property
    def _variance(self) -> float:
        return self._averages[1] - self._averages[0] * self._averages[0]

    @property
    def steps(self) -> float:
        return self._averages[2]

    @property
    def margin(self) -> float:
        return math.sqrt(self._averages[3])

    def spread(self, learning_seats: int) -> float:
        """Return the spread of the advantages, if a game's result were settled evenly over a seat's steps.

        The advantages themselves will not do: they vanish if play settles into a rut, and so would the way out of it.
        """
        variance = max(self._variance, self._most_variance / 4, 1e-6)
        return math.sqrt(2 * variance / max(self.steps / learning_seats, 2))


class Learner:
    def __init__(self, course: Course, start: Weights, seed: int, length: float) -> None:
        """The whole course is to take `length` seconds."""
        self._length, self._steps = length, 0.0
        self.games, self.seconds = 0, 0.0
        """These count what it has played so far, and its counted work."""
        self._course, self._start, self._seed = course, start, seed
        self._network = LaidOut(dataclasses.replace(start, takes_best=False))
        self._magnet, self._batches, self._scales = LaidOut(start), 0, _Scales()
        self._optimiser, self._shards = roomy_zeros(1, OPTIMISER), roomy_zeros(SHARDS, SHARD)
        self._optimiser["input_keys"][0, : len(start.input_keys)] = start.input_keys
        self._optimiser["output_keys"][0, : len(start.output_keys)] = start.output_keys
        self._tables: dict[tuple[int, int], _Table] = {}

    def _table(self, shard: int) -> _Table:
        fixtures = self._course.fixtures
        # The fixtures move on by one more in each batch, so that every shard meets them all.
        place = shard, (self._batches * (SHARDS + 1) + shard) % len(fixtures)
        if place not in self._tables:
            memory, seed = self._shards[shard : shard + 1], fresh_seed(self._seed, str(place))
            self._tables[place] = _Table(fixtures[place[1]], self._course.agent, self._network, memory, seed)
        return self._tables[place]

    def _lambda_for(self, hops: int, seats: int, least: float, most: float) -> float:
        """Return the λ, within limits, that carries a game's result back to its start in about so many hops."""
        return min(max(1 - hops * seats / max(self._scales.steps, 1), least), most)

    def _settings(self, progress: float) -> np.ndarray:
        """Return the settings for a batch that comes this far through the course, and set the network's own."""
        fixture, settings = self._course.fixtures[0], np.zeros(1, SETTINGS)
        seats = 1 if fixture.rival else fixture.rules.players
        spread, cooled = self._scales.spread(seats), self._course.heat + (1 - self._course.heat) * progress
        entropy, decay = spread * _between(_ENTROPY, _LAST_ENTROPY, cooled), _LAMBDA
        age = max(cooled, self._batches / _YOUNG_BATCHES)
        if self._course.starts_far_sighted and age < 1:
            first = self._lambda_for(_FIRST_HOPS, seats, _LAMBDA, _MOST_LAMBDA)
            decay = _between(first, _LAMBDA, age)
        in_all = self._length * self._steps / self.seconds if self.seconds else 0
        steps, pace = min(max(int(in_all / _BATCHES / SHARDS), _FEWEST_STEPS), _MOST_STEPS), self._course.pace
        if self._start.look_ahead:
            self._network.record["look_ahead"] = _LOOK_AHEAD / entropy
            decay = self._lambda_for(_HOPS, seats, _LEAST_LAMBDA, _LAMBDA)
            steps, pace = _STEPS_WITH_A_LOOK_AHEAD, pace * _PACE_WITH_A_LOOK_AHEAD
        record = settings[0]
        record["entropy"], record["pull"], record["magnet"] = entropy, spread * _PULL, self._magnet.address
        record["decay"], record["steps"] = exp(log(decay) / seats), steps
        record["tremble"] = 0 if fixture.rules.game.objective.is_cooperative else _TREMBLE
        record["softness"] = self._scales.margin * _between(_SOFTNESS, _LAST_SOFTNESS, cooled)
        self._optimiser["rate"] = _RATE * pace * (1 + _LAST_RATE - progress)
        self._optimiser["floor"] = _FLOOR * spread * math.sqrt(SHARDS * steps)
        return settings

    def _move_magnet(self) -> None:
        for name in ("inputs", "outputs"):
            count = self._network.record[name]["count"][0]
            magnet, own = (getattr(each, name)["weights"][:count] for each in (self._magnet, self._network))
            magnet += (own - magnet) * np.float32(_BATCHES_BETWEEN_PULLS / _MAGNET_BATCHES)

    def _learn_from_a_batch(self, progress: float, pool: ThreadPoolExecutor | None) -> None:
        settings, tables = self._settings(progress), [self._table(shard) for shard in range(SHARDS)]
        self.seconds += math.fsum((pool.map if pool else map)(lambda table: table.play(settings), tables))
        totals = self._shards["totals"]
        games, _, steps, *sums = (math.fsum(column) for column in zip(*totals.tolist(), strict=True))
        totals[:] = 0
        self.games, self._steps = self.games + int(games), self._steps + steps
        self._scales.add(games, steps, *sums)
        call(TAKE_STEP.address, (address_of(self._optimiser), self._network.address, address_of(self._shards), SHARDS))
        self._batches += 1
        if self._batches % _BATCHES_BETWEEN_PULLS == 0:
            self._move_magnet()

    def learn(self, seconds: float, progress: Callable[[float], float], threads: int, stop: threading.Event) -> None:
        """Learn for some seconds of counted work. `progress` turns a share of those into a share of the course."""
        began = self.seconds
        with ThreadPoolExecutor(min(threads, SHARDS)) as pool:
            while self.seconds - began < seconds:
                if stop.is_set():
                    raise Abandoned
                self._learn_from_a_batch(progress((self.seconds - began) / seconds), pool if threads > 1 else None)

    @property
    def weights(self) -> Weights:
        record, keys = self._network.record[0], self._optimiser[0]
        inputs, outputs = record["inputs"]["count"], record["outputs"]["count"]
        return dataclasses.replace(
            self._start,
            input_keys=keys["input_keys"][:inputs].copy(),
            inputs=self._network.inputs["weights"][:inputs].copy(),
            output_keys=keys["output_keys"][:outputs].copy(),
            outputs=self._network.outputs["weights"][:outputs].copy(),
            look_ahead=float(record["look_ahead"]),
        )


def learn_side_by_side(
    learners: Sequence[Learner],
    seconds: float,
    span: tuple[float, float],
    threads: int,
    on_share: Callable[[float], None],
) -> None:
    """Have each learner learn for so many seconds, over this span of its course. Ctrl-C stops them all."""
    stop, (first, last), began = threading.Event(), span, sum(each.seconds for each in learners)

    def learn(learner: Learner) -> None:
        learner.learn(seconds, lambda share: first + share * (last - first), max(threads // len(learners), 1), stop)

    pool = ThreadPoolExecutor(threads)
    try:
        running = [pool.submit(learn, each) for each in learners]
        while wait(running, POLL_SECONDS, FIRST_EXCEPTION).not_done and not any(map(_has_failed, running)):
            on_share(min((sum(each.seconds for each in learners) - began) / (seconds * len(learners)), 1))
        for each in sorted(running, key=lambda each: not each.done()):
            each.result()
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _has_failed(future: Future[None]) -> bool:
    return future.done() and future.exception() is not None
