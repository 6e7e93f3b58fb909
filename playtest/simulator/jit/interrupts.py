"""Keeping the main thread free for Ctrl-C, which Python cannot deliver to a thread that is in machine code."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

POLL_SECONDS = 0.1

Result = TypeVar("Result")


def settle(future: Future[Result], work: Callable[[], Result]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)


def awaited(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], POLL_SECONDS)  # on Windows, a wait without a time limit hides Ctrl-C
    return future.result()


def interruptibly(work: Callable[[], Result]) -> Result:
    """Do the work off the main thread. After Ctrl-C it may still be running, so it must hold all that it uses."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    future: Future[Result] = Future()
    threading.Thread(target=settle, args=(future, work), daemon=True).start()
    return awaited(future)
