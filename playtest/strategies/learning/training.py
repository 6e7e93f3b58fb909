"""Training by self-play, in rounds, from a replay buffer of the most recent samples.

While the threads play one round's games, one of them learns from the samples of the rounds before. A round depends only
on the seed and on those before it, so any number of threads gives the same network.
"""

import dataclasses
import io
import random
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from playtest.simulator.batch.runner import nominal_seconds
from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.jit.interrupts import awaited
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.curriculum import Curriculum
from playtest.strategies.learning.learner import Learner
from playtest.strategies.learning.samples import SAMPLE
from playtest.strategies.learning.trained import Trained

FURTHER_PACE = 0.5
"""A network that has already learned trains on at this share of the curriculum's learning rate."""

_BATCHES = 12  # rule sets in a round
_BATCHES_FOR_EACH_OF_A_RIVALS = 3  # in a course with self-play
_GAMES_AT_ONCE = 6
_SAMPLES_A_BATCH = 1 << 14
_REPLAY_BUFFER_SIZE = 1 << 19
WARM_UP = 4  # rounds, while the replay buffer has too few samples for the full number of steps
_LAST_RATE = 0.02  # as a share of the first


def space_with(network: Trained, agent: Player, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    """Return a new workspace for the agent, with the network installed in it."""
    assert agent.workspace
    space = agent.workspace(rules, weights)
    network.install(space[0]["brain"]["network"])
    return space


@dataclass(frozen=True)
class Course:
    """A course says which agent trains, under which rules and against whom."""

    curriculum: Curriculum
    agent: Player
    """Its workspace has a `brain`, into which each round's network goes."""
    rule_sets: Sequence[tuple[Rules, float]]
    """Each set of rules comes with its share of the games."""
    pace: float
    """The curriculum's learning rate is multiplied by this."""
    widely: bool = False
    rival: Player | None = None
    """The rival takes every seat but one. By default the agent takes them all."""
    with_self_play: bool = False
    """The rival plays only some of the batches, so that the agent learns to meet it and stays good at the rest."""

    @property
    def only_rival(self) -> Player | None:
        """Return the rival if the agent learns nothing but to beat it."""
        return None if self.with_self_play else self.rival


class Training:
    """A training holds the network, its learner and the replay buffer.

    Use it in a `with` block, which stops the threads.
    """

    def __init__(self, course: Course, start: Trained, seed: int, threads: int) -> None:
        self.course, self.network, self.games = course, start, 0
        self._seed, self.rounds = seed, 0
        for rules, _ in course.rule_sets:
            if course.rival and course.rival.prepare:
                course.rival.prepare(rules, threads)
        self._learner, self._pool = Learner(start, seed, course.curriculum.revival), ThreadPoolExecutor(threads)
        self._conductor = ThreadPoolExecutor(1)
        self._round: Future[None] | None = None
        self._early = min(threads - 1, _BATCHES)  # of the next round's batches, for threads that would otherwise wait
        self._fresh = np.empty((_BATCHES + self._early, _SAMPLES_A_BATCH), SAMPLE)
        self._begun: list[Future[tuple[np.ndarray, int]]] = []
        self._replay_buffer, self._written = np.empty(_REPLAY_BUFFER_SIZE, SAMPLE), 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for pool in (self._conductor, self._pool):
            pool.shutdown(wait=False, cancel_futures=True)

    def _play(self, network: Trained, number: int, samples: np.ndarray) -> tuple[np.ndarray, int]:
        """Play one batch of games under one draw of the rules. Return its samples and the number of games."""
        course, seed = self.course, fresh_seed(self._seed, str(number))
        luck = random.Random(seed)
        (centre,) = luck.choices(*zip(*course.rule_sets, strict=True))
        is_mixed_in = course.with_self_play and number % _BATCHES_FOR_EACH_OF_A_RIVALS == 0
        # A rival that is mixed in may be anyone's bot, which is known to play only the rules themselves.
        rules = centre if is_mixed_in else course.curriculum.draw(centre, luck, widely=course.widely)
        space = space_with(network, course.agent, rules, course.agent.weights)
        brain = space[0]["brain"]
        brain["samples"], brain["room"] = samples.ctypes.data, len(samples)
        agent = dataclasses.replace(course.agent, name="the agent", workspace=lambda *_: space)
        rival = course.rival if is_mixed_in else course.only_rival
        job = Job(rules, (agent, *[rival or agent] * (rules.players - 1)), seed, critic=agent)
        wanted: float = course.curriculum.samples_a_round // _BATCHES
        if is_mixed_in:  # a slow rival gets fewer games, so that the wait stays about the same
            self_play = dataclasses.replace(job, players=(agent,) * rules.players)
            wanted *= min(nominal_seconds(self_play) / nominal_seconds(job), 1)
        engine = Engine(job)
        rows, games = engine.new_rows(_GAMES_AT_ONCE), 0
        while max(brain["finished"], games) < wanted:
            games += len(engine.play(games, rows))
        return samples[: brain["finished"]], games

    def _begin(self, batches: int) -> None:
        """Start batches until this many have begun, counted from the start of this round."""
        for number in range(self.rounds * _BATCHES + len(self._begun), self.rounds * _BATCHES + batches):
            self._begun.append(
                self._pool.submit(self._play, self.network, number, self._fresh[number % len(self._fresh)])
            )

    def play_round(self, progress: float) -> None:
        """Play one round and learn from the replay buffer.

        `progress` is the share of the training that is done, and the learning rate falls as it rises. Ctrl-C ends the
        wait, but lets the round go on to its end.
        """
        self._round = self._conductor.submit(self._play_round, progress)
        awaited(self._round)

    def _play_round(self, progress: float) -> None:
        rate = self.course.pace * self.course.curriculum.rate * max(1 - progress, _LAST_RATE)
        steps = self.course.curriculum.steps_a_round * min(self.rounds, WARM_UP) // WARM_UP
        learning = self._pool.submit(self._learner.learn, self._replay_buffer[: self._written], steps, rate)
        self._begin(_BATCHES)
        self.network = awaited(learning)
        self._begin(_BATCHES + self._early)
        played = [awaited(each) for each in self._begun[:_BATCHES]]
        del self._begun[:_BATCHES]
        for samples, games in played:
            self._keep(samples)
            self.games += games
        self.rounds += 1

    def _keep(self, samples: np.ndarray) -> None:
        """Add the samples to the replay buffer, in place of the oldest once it is full."""
        kept, new = (each.view(f"V{SAMPLE.itemsize}") for each in (self._replay_buffer, samples))
        start = self._written % len(kept)
        fitting = min(len(new), len(kept) - start)
        kept[start : start + fitting], kept[: len(new) - fitting] = new[:fitting], new[fitting:]
        self._written += len(new)

    def saved(self) -> bytes:
        """Wait for the present round to end, and return a checkpoint of everything that later rounds depend on."""
        if self._round:
            awaited(self._round)
        counts = np.array([self.rounds, self.games, self._written])
        parts = {**self._learner.memory, "counts": counts, "kept": self._replay_buffer[: self._written]}
        as_bytes: dict[str, Any] = {name: np.frombuffer(each.tobytes(), "u1") for name, each in parts.items()}
        np.savez(content := io.BytesIO(), **as_bytes)
        return content.getvalue()

    def resume(self, saved: bytes) -> None:
        """Go on as the training that was saved would have."""
        parts = np.load(io.BytesIO(saved))
        self.rounds, self.games, self._written = parts["counts"].view("i8").tolist()
        for name, memory in {**self._learner.memory, "kept": self._replay_buffer[: self._written]}.items():
            memory[:] = parts[name].view(memory.dtype)
        self.network = self._learner.learn(self._replay_buffer[:0], 0, 0)
