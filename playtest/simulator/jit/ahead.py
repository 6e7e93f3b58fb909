"""Compiling in a second process, since numba keeps to one core. The two meet only in the cache."""

import contextlib
import gc
from collections.abc import Callable, Iterable, Iterator

from playtest.simulator.files.processes import Helper
from playtest.simulator.jit import cache
from playtest.simulator.jit.entry import Entry, interpreted

_IDLE_SECONDS = 2  # the compiler holds 300 MB, which a report needs later

Wanted = Callable[[], Entry]
"""A function that makes an entry. Either process may call it, so it must be picklable."""


@contextlib.contextmanager
def compiling_ahead(wanted: Iterable[Wanted]) -> Iterator[None]:
    """While the block runs, have a second process compile, in order, the entries that are not cached yet."""
    missing = [] if interpreted() else [make for make in wanted if not cache.has(make().symbol)]
    with contextlib.closing(Helper(idle_seconds=_IDLE_SECONDS)) as helper:
        if missing:
            with contextlib.suppress(OSError, NotImplementedError):  # they then compile when they are needed
                helper.submit(_compile_all, missing)
        yield


def _compile_all(wanted: Iterable[Wanted]) -> None:
    gc.set_threshold(50_000)  # compiling makes many objects, and collecting them often costs seconds
    for make in wanted:
        entry = make()
        if not cache.has(entry.symbol) and not cache.is_being_made(entry.symbol):
            _ = entry.address
