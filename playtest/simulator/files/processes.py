"""A second Python that works for this one, and never outlives it."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

Result = TypeVar("Result")


def _serve(parent: int, may_print: bool) -> None:
    """Set up the helper process, so that it ignores Ctrl-C, keeps off standard output and ends with its parent."""
    import psutil

    def end_with_the_parent() -> None:
        with contextlib.suppress(psutil.Error):
            psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if not may_print:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.dup2(2, 1)  # standard output is for the result alone
    threading.Thread(target=end_with_the_parent, daemon=True).start()


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Hold back Ctrl-C during the block. A process started meanwhile is deaf to it even before it can ignore it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


class Helper:
    """A second process, which starts with its first piece of work and does each piece in order.

    It ignores Ctrl-C, so it must be closed. After `idle_seconds` with no work it ends, and so gives its memory back.
    """

    def __init__(self, *, may_print: bool = False, idle_seconds: float | None = None) -> None:
        self._may_print, self._idle_seconds = may_print, idle_seconds
        self._executor: Any = None

    def submit(self, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        import loky  # which, unlike multiprocessing, does not run the user's own script again

        with _deaf_to_ctrl_c():
            if not self._executor:
                # With a safe path, a designer's random.py in this folder cannot hide Python's own.
                settings = {"initargs": (os.getpid(), self._may_print), "env": {"PYTHONSAFEPATH": "1"}}
                self._executor = loky.ProcessPoolExecutor(1, timeout=self._idle_seconds, initializer=_serve, **settings)
            future: Future[Result] = self._executor.submit(function, *arguments)
        return future

    def close(self) -> None:
        """Kill the helper at once, together with any process that it has started."""
        if self._executor:
            self._executor.shutdown(kill_workers=True)
        self._executor = None
