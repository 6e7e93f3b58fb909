"""Playing chunks on Dask distributed. A task travels whole, with its deck and its users' functions."""

import functools
import logging
import pickle
import re
import uuid
import warnings
from typing import Any

from playtest.simulator.errors import InputError, PlaytestError, PlaytestWarning
from playtest.simulator.provenance import code_version
from playtest.simulator.table import stop_flag
from playtest.simulator.task import Task
from playtest.simulator.workers import POLL_SECONDS, Timed, available_cores, compile_task, timed_chunk

_CONNECT_SECONDS = 5
_WORKER_WAIT_SECONDS = 60
_NEVER_STOPPED = stop_flag()


@functools.lru_cache(maxsize=16)
def _unpacked(packed: bytes, version: str) -> Task:
    if version != code_version():
        raise PlaytestError("A worker runs another version of playtest: install the same one on every machine.")
    task: Task = pickle.loads(packed)
    compile_task(task)
    return task


def _play_on_worker(packed: bytes, version: str, first: int, last: int) -> tuple[Timed, list[str]] | PlaytestError:
    try:
        with warnings.catch_warnings(record=True, action="always", category=PlaytestWarning) as caught:
            task = _unpacked(packed, version)
        notes = [str(warning.message) for warning in caught or () if warning.category is PlaytestWarning]
        return timed_chunk(task, first, last, _NEVER_STOPPED), notes
    except PlaytestError as error:
        return error  # returned, so that the worker does not log it as a crash


class Cluster:
    chunk_seconds = 0.5

    def __init__(self, address: str, threads: int | None = None) -> None:
        if address != "local" and not re.fullmatch(r"((tcp|tls)://)?[\w.:\[\]-]+:\d{1,5}", address):
            raise InputError(f"--cluster needs 'local' or a scheduler's address as tcp://HOST:PORT, not '{address}'.")
        try:
            import distributed
        except ImportError:
            raise InputError("--cluster needs Dask: install playtest with its [cluster] extra.") from None
        self._local = None
        self._packed: dict[str, bytes] = {}
        if address == "local":
            self._local = distributed.LocalCluster(
                n_workers=threads or available_cores(),
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                silence_logs=logging.CRITICAL,
            )
        try:
            self.client = distributed.Client(self._local or address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise InputError(f"No Dask scheduler answers at {address}: start one, or check the address.") from None
        try:
            self.client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except TimeoutError:
            self.close()
            raise PlaytestError(f"The scheduler at {address} has no workers: start one with `dask worker`.") from None
        self._count = 1

    @property
    def count(self) -> int:
        return self._count

    def prepare(self, task: Task) -> None:
        import cloudpickle

        self._count = max(1, sum(self.client.nthreads().values()))
        self._packed[task.key] = cloudpickle.dumps(task)

    def submit(self, task: Task, first: int, last: int) -> Any:
        arguments = (self._packed[task.key], code_version(), first, last)
        return self.client.submit(_play_on_worker, *arguments, key=f"playtest-{uuid.uuid4().hex}")

    def result(self, ticket: Any) -> Timed:
        while True:
            try:
                outcome = ticket.result(timeout=POLL_SECONDS * 5)
                break
            except TimeoutError:
                continue
            except Exception as error:  # Dask has many ways to lose a chunk for good
                advice = "Check that every worker has playtest, then repeat the command to go on."
                raise PlaytestError(f"The cluster lost a chunk ({type(error).__name__}: {error}). {advice}") from None
        if isinstance(outcome, PlaytestError):
            raise outcome
        timed, notes = outcome
        for note in notes:
            warnings.warn(note, PlaytestWarning, stacklevel=1)
        return timed

    def close(self) -> None:
        self.client.close()
        if self._local:
            self._local.close()
