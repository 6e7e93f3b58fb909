"""Threads that play chunks. The kernels release the GIL, so they run side by side."""

import os
import queue
import threading
import time
from collections.abc import Callable, Set
from concurrent.futures import Future
from typing import Any, Protocol

from playtest.simulator.batch.task import Tally, Task, play_chunk
from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.live_game import stop_flag
from playtest.simulator.jit.interrupts import awaited, settle

MAX_THREADS = 256

Timed = tuple[Tally, float]


class Workers(Protocol):
    chunk_seconds: float
    """A chunk should take this long, which is enough to hide the cost of handing it out."""

    @property
    def count(self) -> int: ...
    def prepare(self, task: Task) -> None: ...
    def submit(self, task: Task, first: int, last: int) -> Any: ...
    def result(self, ticket: Any) -> Timed: ...
    def close(self) -> None: ...


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def timed_chunk(task: Task, first: int, last: int, stop: Any) -> Timed:
    started = time.perf_counter()
    return play_chunk(task, first, last, stop), time.perf_counter() - started


def _pieces_of_code(job: Job) -> set[object]:
    bots = [(player.behaviours, player.stand_in) for player in job.players]
    pieces = (
        job.kernel,
        job.watcher,
        job.listener and job.listener.entry,
        job.critic and job.critic.control_variate,
        *bots,
    )
    return {(job.rules.game.name, job.kernel, piece) for piece in pieces}


def compile_task(task: Task, done: Set[object] = frozenset()) -> set[object]:
    """Compile what a task needs, and return the pieces of code that are now done, including those in `done`.

    A job that needs no new piece is skipped, since building its engine takes time.
    """
    known = set(done)
    for job in task.jobs:
        if not (pieces := _pieces_of_code(job)) <= known:
            _ = Engine(job).kernel.address
            known |= pieces
    _ = task.kernels
    return known


class Threads:
    """These workers are daemon threads, so that Ctrl-C need not wait for the compiler or for a slow bot."""

    chunk_seconds = 0.1

    def __init__(self, count: int | None = None) -> None:
        self._count = count or available_cores()
        self._stop = stop_flag()
        self._compiled: set[object] = set()
        self._queue: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = queue.SimpleQueue()
        for _ in range(self._count):
            threading.Thread(target=self._serve, daemon=True).start()

    @property
    def count(self) -> int:
        return self._count

    def _serve(self) -> None:
        while item := self._queue.get():
            settle(*item)

    def _start(self, work: Callable[[], Any]) -> Future[Any]:
        future: Future[Any] = Future()
        self._queue.put((future, work))
        return future

    def prepare(self, task: Task) -> None:
        self._compiled = self.result(self._start(lambda: compile_task(task, self._compiled)))

    def submit(self, task: Task, first: int, last: int) -> Future[Timed]:
        return self._start(lambda: timed_chunk(task, first, last, self._stop))

    def result(self, ticket: Future[Any]) -> Any:
        return awaited(ticket)

    def close(self) -> None:
        self._stop[0] = 1
        for _ in range(self._count):
            self._queue.put(None)
