"""A task plays the same deals under one or more jobs, and boils the rows down to whole-number counts.

Counts add exactly, so a result does not depend on how its games were cut into chunks, or on who played them.
"""

import functools
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job, digest
from playtest.simulator.engine.linked_kernels import Linking, linked_kernel
from playtest.simulator.jit import Entry
from playtest.simulator.jit.fingerprint import Fingerprint
from playtest.simulator.jit.marks import is_trusted

Tally = dict[str, np.ndarray]
"""A tally holds named integer arrays. They merge by addition, except `max_...` (the maximum) and `rows` (joined)."""

Reducer = Callable[[Sequence[np.ndarray], Sequence[Job]], Tally]

_BLOCK_BYTES = 1 << 21  # small enough for the rows to stay in the processor's cache
_LEAST_BLOCK_DEALS = 256
_local = threading.local()


@dataclass(frozen=True)
class Task:
    jobs: tuple[Job, ...]
    reduce: Reducer
    """This turns the jobs' rows into a tally. It is a module-level function, or an object with an `identity`."""
    effort: float = 1
    """One row takes the work of this many games."""
    linking: Linking = Linking.NEVER

    @functools.cached_property
    def kernels(self) -> list[Entry | None]:
        """List each job's linked kernel, or None for a job that has none."""
        return [linked_kernel(job, self.linking) for job in self.jobs]

    @functools.cached_property
    def key(self) -> str:
        return digest([[job.key for job in self.jobs], getattr(self.reduce, "identity", None) or self.reduce.__name__])

    @property
    def games_per_deal(self) -> int:
        return sum(job.games_per_deal for job in self.jobs)

    def packed(self) -> bytes:
        """Pickle the task for another process.

        The user's modules travel too, as that process's own copies may be missing or out of date.
        """
        import cloudpickle

        games = {job.rules.game for job in self.jobs if job.rules.game.has_users_code}
        bots = {each.function for job in self.jobs for player in job.players for each in player.behaviours}
        code = (*games, *(function for function in bots if not is_trusted(function)))
        modules = [sys.modules[name] for name in Fingerprint(code).users_modules if name in sys.modules]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return bytes(cloudpickle.dumps(self))
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)


def _merge(name: str, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if name == "rows":
        return np.concatenate([left, right])
    if name.startswith("max_"):
        return np.maximum(left, right)
    if left.shape != right.shape:  # histograms are as long as their largest value
        longest = max(len(left), len(right))
        left, right = (np.pad(counts, (0, longest - len(counts))) for counts in (left, right))
    return left + right


def merged(left: Tally, right: Tally) -> Tally:
    if not left or not right:
        return left or right
    return {name: _merge(name, left[name], right[name]) for name in left}


def _engines(task: Task, stop: np.ndarray) -> list[tuple[Engine, np.ndarray]]:
    """Return this thread's engines and row buffers, which are kept while it stays on one task."""
    if getattr(_local, "task", None) is not task or _local.stop is not stop:
        engines = [Engine(job, stop, linked=kernel) for job, kernel in zip(task.jobs, task.kernels, strict=True)]
        deal_bytes = sum(engine.new_rows(engine.job.games_per_deal).nbytes for engine in engines)
        deals = max(_LEAST_BLOCK_DEALS, _BLOCK_BYTES // deal_bytes)
        _local.engines = [(engine, engine.new_rows(deals * engine.job.games_per_deal)) for engine in engines]
        _local.task, _local.stop = task, stop
    return list(_local.engines)


def play_chunk(task: Task, first: int, last: int, stop: np.ndarray) -> Tally:
    """Play the deals from `first` up to, but not including, `last`, and return their tally."""
    engines = _engines(task, stop)
    block = len(engines[0][1]) // task.jobs[0].games_per_deal
    tally: Tally = {}
    for start in range(first, last, block):
        deals = min(block, last - start)
        rows = [
            engine.play(start * engine.job.games_per_deal, buffer[: deals * engine.job.games_per_deal])
            for engine, buffer in engines
        ]
        tally = merged(tally, {"deals": np.array(deals), **task.reduce(rows, task.jobs)})
    return tally
