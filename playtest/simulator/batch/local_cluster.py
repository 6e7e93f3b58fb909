"""`--cluster local`: a scheduler and workers in processes of their own, which a terminal's Ctrl-C does not reach."""

import contextlib
import logging
import multiprocessing
from concurrent.futures import wait
from typing import Any

from playtest.simulator.errors import PlaytestError
from playtest.simulator.files.processes import Helper
from playtest.simulator.jit.interrupts import awaited

_CLOSE_SECONDS = 10
_running = contextlib.ExitStack()
"""In the helper process, this holds the running cluster."""


class LocalCluster:
    """A Dask cluster on this computer, started by a helper process.

    Dask runs whatever it is sent, so the cluster listens only to those who hold the keys that are made for it.
    """

    def __init__(self, workers: int) -> None:
        import distributed

        self.security = distributed.Security.temporary()
        self._host = Helper(may_print=True)
        self._starting = self._host.submit(_start, workers, self.security)

    def address(self) -> str:
        """Wait until the workers are up, and return the scheduler's address."""
        try:
            return awaited(self._starting)
        except Exception:  # Dask may fail in any way
            raise PlaytestError("The local cluster did not start: repeat the command without --cluster.") from None

    def close(self) -> None:
        with contextlib.suppress(RuntimeError):  # it has died already
            if self._starting.done():
                wait([self._host.submit(_stop)], _CLOSE_SECONDS)
        self._host.close()


def _start(workers: int, security: Any) -> str:
    import dask.config
    import distributed

    logging.disable()
    multiprocessing.set_start_method("spawn", force=True)  # the workers know nothing of the helper's own
    # Its web pages ask for no key, so there are none.
    dask.config.set({"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []})
    cluster = distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        security=security,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )
    return str(_running.enter_context(cluster).scheduler_address)


def _stop() -> None:
    _running.close()
