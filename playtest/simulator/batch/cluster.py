"""Playing chunks on Dask distributed. A task travels whole, with its deck and its users' functions."""

import contextlib
import importlib
import logging
import re
import sys
import threading
import uuid
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from playtest.simulator.batch import cluster_worker
from playtest.simulator.batch.local_cluster import LocalCluster
from playtest.simulator.batch.task import Task
from playtest.simulator.batch.threads import Timed, available_cores
from playtest.simulator.errors import InputError, PlaytestError, PlaytestWarning
from playtest.simulator.jit.interrupts import POLL_SECONDS, settle

CHUNK_LIMIT_SECONDS = 300
NO_WORKER_SECONDS = 30
"""A run waits this long without any worker, which is long enough for Dask's nanny to replace one."""
SILENCE_SECONDS = 60
_CONNECT_SECONDS = 5
_CLOSE_SECONDS = 2
_LOCAL_TRIES = 3
_GO_ON = "then repeat the command to go on."


def _in_background(call: Callable[[], Any]) -> Future[Any]:
    """Start a call in a daemon thread, and return its future.

    Dask's calls can block for ever, and their own time limits race with their results.
    """
    future: Future[Any] = Future()
    threading.Thread(target=settle, args=(future, call), daemon=True).start()
    return future


def _by_host(workers: dict[str, Any], scheduler: Any) -> dict[str, Any]:
    return {**{f"The worker at {address}": each for address, each in workers.items()}, "The scheduler": scheduler}


def _client_at(address: str, timeout: float, security: Any = None) -> Any:
    """Return a connected client, or None."""
    import distributed

    try:
        with warnings.catch_warnings(action="ignore", category=distributed.versions.VersionMismatchWarning):
            return distributed.Client(address, timeout=timeout, security=security, set_as_default=False)
    except (OSError, ValueError):
        return None


class Cluster:
    chunk_seconds = 0.5

    def __init__(self, address: str, threads: int | None = None) -> None:
        if address != "local" and not re.fullmatch(r"((tcp|tls)://)?[\w.:\[\]-]+:\d{1,5}", address):
            raise InputError(f"--cluster needs 'local' or a scheduler's address as tcp://HOST:PORT, not '{address}'.")
        self._address = address
        self._packed: dict[str, bytes] = {}
        self._count, self._are_paused = 1, False
        self._seconds_lost = 0.0
        """This counts the seconds spent waiting since the scheduler was last known to have workers."""
        self._closed = threading.Event()
        with contextlib.ExitStack() as stack:
            self._connect(stack, threads)
            self._check_installations()
            _in_background(self._count_workers)
            self._cleanup = stack.pop_all()

    def _connect(self, stack: contextlib.ExitStack, threads: int | None) -> None:
        try:
            import cryptography  # noqa: F401 - Dask makes a local cluster's keys with it
            import distributed  # noqa: F401
        except ImportError:
            raise InputError("--cluster needs Dask: install playtest with its [cluster] extra.") from None
        for handler in logging.getLogger("distributed").handlers:  # a lost connection is pages of traceback
            stack.callback(handler.setLevel, handler.level)
            handler.setLevel(logging.CRITICAL + 1)
        if self._address == "local":
            self.client = self._local_client(stack, threads or available_cores())
        elif client := _client_at(self._address, _CONNECT_SECONDS):
            self.client = client
        else:
            raise InputError(f"No Dask scheduler answers at {self._address}: start one, or check the address.")
        stack.callback(lambda: wait([_in_background(self.client.close)], _CLOSE_SECONDS))
        stack.callback(self._closed.set)
        self._ask(lambda: self.client.wait_for_workers(1), "has no workers: start one with `dask worker`")

    @staticmethod
    def _local_client(stack: contextlib.ExitStack, workers: int) -> Any:
        """A new cluster sometimes refuses its first connection, so another is started, with new keys."""
        for _ in range(_LOCAL_TRIES):
            with contextlib.ExitStack() as attempt:
                local = attempt.enter_context(contextlib.closing(LocalCluster(workers)))
                # It is there, however busy the machine, so it gets the longer wait.
                if client := _client_at(local.address(), SILENCE_SECONDS, local.security):
                    stack.enter_context(attempt.pop_all())
                    return client
        raise PlaytestError("The local cluster did not answer: repeat the command without --cluster.")

    def _count_workers(self) -> None:
        while not self._closed.is_set():
            with contextlib.suppress(OSError):
                self._count, self._are_paused = self.client.run_on_scheduler(cluster_worker.threads_at_work)
                if self._count:
                    self._seconds_lost = 0.0
            self._closed.wait(1)

    def _lost(self, trouble: str) -> PlaytestError:
        if self._address == "local":
            return PlaytestError("The local cluster has stopped: repeat the command to go on.")
        return PlaytestError(f"The scheduler at {self._address} {trouble}, {_GO_ON}")

    def _ask(self, call: Callable[[], Any], silence: str = "has stopped answering: check it") -> Any:
        """Return the result of a call to Dask, waiting only as long as the cluster is in a state to give one."""
        answer = _in_background(call)
        while wait([answer], POLL_SECONDS).not_done and self.client.status == "running":
            self._seconds_lost += POLL_SECONDS  # counted, since a clock runs on while a laptop sleeps
            if not self._count and self._seconds_lost > NO_WORKER_SECONDS:
                if self._are_paused:
                    raise PlaytestError(f"Dask has paused every worker for want of memory: give each more, {_GO_ON}")
                raise self._lost("has lost all its workers: start one with `dask worker`")
            if self._seconds_lost > SILENCE_SECONDS:
                raise self._lost(silence)
        if answer.done() and not answer.exception():
            return answer.result()
        error = answer.exception() if answer.done() else None
        if self.client.status != "running" or isinstance(error, OSError):
            raise self._lost("has gone: start it again")
        if type(error).__name__ == "KilledWorker":
            raise PlaytestError(
                "One chunk of games killed every worker that tried it: run without --cluster to see why."
            )
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        raise PlaytestError(f"The cluster failed ({cause}): see the workers' logs for why, {_GO_ON}")

    def _check_installations(self) -> None:
        """Refuse a cluster in which any machine has another version of Python or of playtest.

        Python is checked first, since asking for its version sends no code.
        """
        versions, ours = self._ask(self.client.get_versions), "{}.{}".format(*sys.version_info)
        for host, each in _by_host(versions["workers"], versions["scheduler"]).items():
            theirs = ".".join(each["host"]["python"].split(".")[:2])
            if theirs != ours:
                raise InputError(f"{host} runs Python {theirs}, and this is {ours}: use one version on every machine.")
        for host, found in self._ask(self._installations).items():
            if isinstance(found, OSError):  # restarting; it is checked again with its first chunk
                continue
            if found != cluster_worker.installed():
                fault = (
                    "has another version of playtest" if isinstance(found, str) else f"lacks this playtest ({found})"
                )
                raise InputError(f"{host} {fault}: install the same version on every machine.")

    def _installations(self) -> dict[str, Any]:
        def installed() -> str | Exception:
            """Return the versions that this machine has installed, or the error that prevents it.

            This function travels as code. Given the name of a function that it lacks, a worker would only hang up.
            """
            try:
                return str(importlib.import_module("playtest.simulator.batch.cluster_worker").installed())
            except Exception as error:
                return RuntimeError(str(error))

        return _by_host(self.client.run(installed, on_error="return"), self.client.run_on_scheduler(installed))

    @property
    def count(self) -> int:
        return max(1, self._count)

    def prepare(self, task: Task) -> None:
        self._packed[task.key] = task.packed()

    def submit(self, task: Task, first: int, last: int) -> Any:
        arguments = (self._packed[task.key], cluster_worker.installed(), first, last, CHUNK_LIMIT_SECONDS)
        return self._ask(
            lambda: self.client.submit(cluster_worker.play, *arguments, key=f"playtest-{uuid.uuid4().hex}")
        )

    def result(self, ticket: Any) -> Timed:
        outcome = self._ask(ticket.result)
        if isinstance(outcome, PlaytestError):
            raise outcome
        timed, notes = outcome
        for note in notes:
            warnings.warn(note, PlaytestWarning, stacklevel=1)
        return timed

    def close(self) -> None:
        self._cleanup.close()
