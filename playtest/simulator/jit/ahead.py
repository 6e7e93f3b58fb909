"""Compiling in a second process, since numba keeps to one core. The two meet only in the cache."""

import contextlib
import gc
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator

from playtest.simulator.files.processes import start_python
from playtest.simulator.jit import cache
from playtest.simulator.jit.entry import Entry, interpreted

Wanted = Callable[[], Entry]
"""Makes an entry, in either process. So it must be one that can be pickled."""


@contextlib.contextmanager
def compiling_ahead(wanted: Iterable[Wanted]) -> Iterator[None]:
    """While the block runs, compile those that are not stored yet, in order."""
    missing = [] if interpreted() else [make for make in wanted if not cache.has(make().symbol)]
    with contextlib.ExitStack() as stack:
        if missing:
            with contextlib.suppress(OSError), tempfile.TemporaryFile() as orders:  # else they compile when needed
                pickle.dump(missing, orders)
                orders.seek(0)
                helper = start_python(compile_all, stdin=orders, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
                stack.enter_context(helper)
                stack.callback(helper.kill)
        yield


def compile_all() -> None:
    gc.set_threshold(50_000)  # compiling makes many objects, and collecting them often costs seconds
    for make in pickle.load(sys.stdin.buffer):
        print(flush=True)  # fails, and so ends this process, if the first one has been killed
        entry = make()
        if not cache.has(entry.symbol) and not cache.is_being_made(entry.symbol):
            _ = entry.address
