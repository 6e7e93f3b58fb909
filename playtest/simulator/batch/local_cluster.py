"""`--cluster local`: a scheduler and workers in processes of their own, which a terminal's Ctrl-C does not reach."""

import contextlib
import logging
import os
import subprocess
import sys

from playtest.simulator.errors import PlaytestError
from playtest.simulator.files.processes import start_python

_CLOSE_SECONDS = 10


class LocalCluster:
    """It lasts until its standard input closes, so it ends with this process even after a kill."""

    def __init__(self, workers: int) -> None:
        self._host = start_python(serve, workers, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def address(self) -> str:
        """Waits until the workers are up."""
        assert self._host.stdout
        if line := self._host.stdout.readline():
            return line.decode().strip()
        raise PlaytestError("The local cluster did not start: repeat the command without --cluster.")

    def close(self) -> None:
        assert self._host.stdin
        self._host.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._host.wait(_CLOSE_SECONDS)
        self._host.kill()  # the workers go when their parent does
        self._host.wait()


def serve(workers: int) -> None:
    import distributed

    parent = os.dup(1)
    os.dup2(2, 1)  # what a bot prints must not fill the pipe
    logging.disable()
    with distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    ) as cluster:
        with contextlib.suppress(OSError):  # the parent may have gone already
            os.write(parent, f"{cluster.scheduler_address}\n".encode())
        sys.stdin.read()
