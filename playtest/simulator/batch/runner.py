"""The batch runner: cuts tasks into chunks, keeps the workers busy, and saves and reports progress between chunks."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from playtest.simulator.batch.checkpoint import Checkpoint
from playtest.simulator.batch.task import Tally, Task, merged
from playtest.simulator.batch.threads import MAX_THREADS, Threads, Workers
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.linked_kernels import Linking
from playtest.simulator.model.options import whole_number
from playtest.simulator.model.rules import Rules

_FIRST_CHUNK_GAMES = 16
_CHUNK_GROWTH = 16
_LONGEST_UNTRIED = 2  # times a chunk's usual seconds
_SECONDS_A_JOB = 0.02
_MAX_CHUNK_DEALS = 1 << 18


@dataclass(frozen=True)
class Stretch:
    """A stretch is a task's deals from `first` up to, but not including, `last`."""

    task: Task
    first: int
    last: int

    @property
    def key(self) -> str:
        return f"{self.task.key}:{self.first}:{self.last}"


def cost_of(rules: Rules) -> float:
    return rules.game.cost(rules) if rules.game.cost else rules.players / 2


def nominal_seconds(job: Job) -> float:
    """Estimate the seconds that one deal takes on one core. No clock is used, so every machine gets the same figure."""
    rules = job.rules
    control_variate = job.critic and job.critic.control_variate
    # The critic's own cost covers the turns of learned players, so they are not counted again.
    counted = [player for player in job.players if not (control_variate and player.is_learned)]
    per_game = sum(1 / (player.counted_speed or player.speed) for player in counted) / len(job.players)
    if job.critic and control_variate:
        per_game += control_variate.slowing / job.critic.speed
    return per_game * job.games_per_deal * cost_of(rules)


class Runner:
    """A runner plays tasks on threads or on a cluster. Use it in a `with` block, which stops the workers."""

    def __init__(
        self,
        threads: int | None = None,
        cluster: str | None = None,
        checkpoint: Checkpoint | None = None,
        on_progress: Callable[[float], None] | None = None,
    ) -> None:
        threads = None if threads is None else whole_number("threads", threads, 1, MAX_THREADS)
        if cluster:
            from playtest.simulator.batch.cluster import Cluster

            self._workers: Workers = Cluster(cluster, threads)
        else:
            self._workers = Threads(threads)
        self.checkpoint = checkpoint or Checkpoint()
        self.on_progress = on_progress
        """This is called with the share of the current `tally` or `chunks` call that is done."""
        self.games_played = 0
        self.seconds_playing = 0.0
        self.notes: dict[str, None] = {}
        self.files: dict[str, bytes] = {}
        """`notes` and `files` collect what the players' `prepare` functions have returned."""
        self.threads = threads
        self._chunk_deals: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._workers.close()

    def tally(self, stretches: Sequence[Stretch]) -> list[Tally]:
        """Return each stretch's tally, playing whatever the checkpoint does not already hold."""
        distinct = list({stretch.key: stretch for stretch in stretches}.values())
        tallies = {stretch.key: self.saved(stretch) for stretch in distinct}
        done = [int(tallies[stretch.key].get("deals", 0)) for stretch in distinct]
        for stretch, chunk in self.chunks(distinct, done):
            tally = tallies[stretch.key] = merged(tallies[stretch.key], chunk)
            self.checkpoint.put(stretch.key, {name: counts.tolist() for name, counts in tally.items()})
        return [tallies[stretch.key] for stretch in stretches]

    def saved(self, stretch: Stretch) -> Tally:
        """Return the tally of as much of a stretch as has been played."""
        return {name: np.array(counts, "i8") for name, counts in (self.checkpoint.get(stretch.key) or {}).items()}

    def chunks(self, stretches: Sequence[Stretch], done: Sequence[int]) -> Iterator[tuple[Stretch, Tally]]:
        """Play the stretches and yield each chunk's tally in order, skipping the deals that are already `done`."""
        left = [(stretch, stretch.first + skipped) for stretch, skipped in zip(stretches, done, strict=True)]
        left = [(self._with_linking(stretch, start), start) for stretch, start in left if start < stretch.last]
        self._prepare_players([job for stretch in stretches for job in stretch.task.jobs])
        for stretch, _ in left:
            self._workers.prepare(stretch.task)
        cost = {each.key: each.task.effort * sum(map(nominal_seconds, each.task.jobs)) for each in stretches}
        total = sum(cost[stretch.key] * (stretch.last - stretch.first) for stretch in stretches)
        remaining = sum(cost[stretch.key] * (stretch.last - start) for stretch, start in left)
        clock = time.perf_counter()
        for stretch, ticket in self._pipeline(left):
            tally, seconds = self._workers.result(ticket)
            deals = int(tally["deals"])
            fitting = int(deals * min(_CHUNK_GROWTH, self._chunk_seconds(stretch.task) / max(seconds, 1e-6)))
            self._chunk_deals[stretch.key] = min(max(1, fitting), _MAX_CHUNK_DEALS)
            self.games_played += deals * stretch.task.games_per_deal
            self.seconds_playing += time.perf_counter() - clock
            clock = time.perf_counter()
            yield stretch, tally
            remaining -= cost[stretch.key] * deals
            if self.on_progress:
                self.on_progress(1 - remaining / total)

    def _with_linking(self, stretch: Stretch, start: int) -> Stretch:
        seconds = (stretch.last - start) * min(map(nominal_seconds, stretch.task.jobs)) / self._workers.count
        return replace(stretch, task=replace(stretch.task, linking=Linking.for_run(seconds)))

    def _prepare_players(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            for prepare in dict.fromkeys(each.prepare for each in (*job.players, job.critic) if each and each.prepare):
                done = prepare(job.rules, self.threads)
                self.notes |= dict.fromkeys(done.note.splitlines())
                self.files |= done.files

    def _chunk_seconds(self, task: Task) -> float:
        """Return how long a chunk of this task should take.

        More jobs need longer chunks: each job's rows are summed up in Python, which only one thread can do at a time.
        """
        return max(self._workers.chunk_seconds, _SECONDS_A_JOB * len(task.jobs))

    def _first_chunk(self, task: Task, deals: int) -> int:
        """Return how many deals to put in a task's first chunk, before any chunk has been timed.

        Each chunk costs engines and sums of its own, so a task that is short anyway is not tried out first.
        """
        if any(player.has_users_code for job in task.jobs for player in job.players):  # it may be very slow
            return max(1, _FIRST_CHUNK_GAMES // task.games_per_deal)
        seconds = task.effort * sum(map(nominal_seconds, task.jobs))
        fitting = self._chunk_seconds(task) / seconds
        is_short = deals <= _LONGEST_UNTRIED * fitting and not task.jobs[0].rules.game.has_users_code
        return min(deals if is_short else max(1, int(fitting / 4)), _MAX_CHUNK_DEALS)

    def _pipeline(self, left: Sequence[tuple[Stretch, int]]) -> Iterator[tuple[Stretch, Any]]:
        """Submit chunks and yield their tickets in order, with enough submitted behind each that no worker waits."""
        waiting: deque[tuple[Stretch, Any]] = deque()
        for index, (stretch, start) in enumerate(left):
            sharing = self._workers.count if len(left) - index <= self._workers.count else 1  # else each has its own
            deals = stretch.last - start
            share, first = math.ceil(deals / sharing), self._first_chunk(stretch.task, deals)
            while start < stretch.last:
                size = min(self._chunk_deals.get(stretch.key) or first, share)
                end = min(start + size, stretch.last)
                waiting.append((stretch, self._workers.submit(stretch.task, start, end)))
                start = end
                if len(waiting) > 3 * self._workers.count:
                    yield waiting.popleft()
        yield from waiting
