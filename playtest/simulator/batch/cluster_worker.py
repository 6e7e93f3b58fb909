"""What runs on a Dask worker: one chunk at a time, in a thread that can be left behind if a bot never answers."""

import functools
import os
import pickle
import sys
import threading
import warnings
from concurrent.futures import Future, wait
from typing import Any

from playtest.simulator.batch.task import Task
from playtest.simulator.batch.threads import Threads, Timed, compile_task
from playtest.simulator.errors import PlaytestError, PlaytestWarning
from playtest.simulator.jit.interrupts import POLL_SECONDS
from playtest.simulator.model.provenance import code_version

_SECONDS_TO_STOP = 3
_local = threading.local()


def installed() -> str:
    """Name this machine's versions of Python and playtest, which must be the same on every machine.

    Users' functions travel as bytecode, which crashes any other version of Python.
    """
    return f"Python {sys.version_info.major}.{sys.version_info.minor}, playtest {code_version()}"


def threads_at_work(dask_scheduler: Any) -> tuple[int, bool]:
    """Return how many threads can take work, and whether Dask has paused any worker, as it does to save memory.

    This runs on the scheduler.
    """
    running = dask_scheduler.running
    return sum(worker.nthreads for worker in running), len(running) < len(dask_scheduler.workers)


@functools.lru_cache(maxsize=16)
def _unpacked(packed: bytes, expected: str) -> Task:
    if expected != installed():
        raise PlaytestError(
            "A worker with another version of Python or playtest has joined: stop it, then repeat the command to go on."
        )
    task: Task = pickle.loads(packed)
    compile_task(task)
    return task


def _restart_if_stuck(worker: Any, playing: Future[Timed]) -> None:
    """End this worker's process if the chunk does not stop soon, so that the worker's nanny starts another.

    Nothing else stops a loop in machine code.
    """
    if wait([playing], _SECONDS_TO_STOP).not_done and worker.nanny:
        os._exit(1)


def _is_wanted(worker: Any) -> bool:
    """Return whether the current chunk is still wanted. Dask cancels a chunk when its client goes, however it goes."""
    state = worker.state.tasks.get(worker.get_current_task())
    return state is not None and state.state != "cancelled"


def _play_while_wanted(task: Task, first: int, last: int, limit: float) -> Timed:
    from distributed import get_worker

    worker = get_worker()
    player = _local.player = getattr(_local, "player", None) or Threads(1)
    playing = player.submit(task, first, last)
    for _ in range(int(limit / POLL_SECONDS)):  # counted, since a clock runs on while a laptop sleeps
        if wait([playing], POLL_SECONDS).done:
            return playing.result()
        if not _is_wanted(worker):
            break
    player.close()
    _local.player = None
    threading.Thread(target=_restart_if_stuck, args=(worker, playing), daemon=True).start()
    names = " or ".join(dict.fromkeys(each.name for job in task.jobs for each in job.players))
    raise PlaytestError(
        f"A few games have not ended after {limit:g} seconds: look for an endless loop in {names}, or, if it is only"
        " slow, repeat the command without --cluster to go on."
    )


def play(packed: bytes, expected: str, first: int, last: int, limit: float) -> tuple[Timed, list[str]] | PlaytestError:
    """Play a chunk, and return its timed tally and the warnings for its user, or else the error that stopped it.

    The chunk may take `limit` seconds, apart from compiling.
    """
    try:
        with warnings.catch_warnings(record=True, action="always", category=PlaytestWarning) as caught:
            task = _unpacked(packed, expected)
        notes = [str(warning.message) for warning in caught or () if warning.category is PlaytestWarning]
        return _play_while_wanted(task, first, last, limit), notes
    except PlaytestError as error:
        return error  # returned, so that the worker does not log it as a crash
