"""Drawing a report's charts in a second process while its games go on, since matplotlib keeps to one core."""

from __future__ import annotations

import contextlib
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Self

from playtest.reports.findings.sections import Section
from playtest.reports.output.result import Result
from playtest.simulator.files.processes import start_python
from playtest.simulator.jit.interrupts import awaited

if TYPE_CHECKING:
    from playtest.reports.output.pictures import Picture

    Painting = tuple[bytes, list[Picture]]


def _paint(section: Section, for_a_page: bool) -> Painting:
    from playtest.reports.output.pictures import pictures_of

    assert section.chart
    return pictures_of(section.chart, section.rows, for_a_page=for_a_page)


def serve() -> None:
    """Until its input closes, as it does if the first process is killed."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        pickle.dump(_paint(*pickle.load(sys.stdin.buffer)), answers)
        answers.flush()


class Painter:
    """Whatever the second process was not asked for, or fails at, is drawn in this one. Use it in a `with` block."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._messenger = ThreadPoolExecutor(1)
        self._ordered: dict[tuple[str, bool], Future[Painting]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._process:
            self._process.kill()
        self._messenger.shutdown(cancel_futures=True)
        with contextlib.suppress(OSError), self._process or contextlib.nullcontext():
            pass  # closes its pipes

    def _exchange(self, section: Section, for_a_page: bool) -> Painting:
        assert self._process and self._process.stdin and self._process.stdout
        self._process.stdin.write(pickle.dumps((section, for_a_page)))
        self._process.stdin.flush()
        painting: Painting = pickle.load(self._process.stdout)
        return painting

    def begin(self, result: Result) -> None:
        """On the charts that are new in it."""
        for stem, section in result.charted.items():
            for_a_page = result.has_page(section)
            if (stem, for_a_page) not in self._ordered:
                with contextlib.suppress(OSError):
                    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
                    self._process = self._process or start_python(serve, **pipes)
                    self._ordered[stem, for_a_page] = self._messenger.submit(self._exchange, section, for_a_page)

    def painting(self, stem: str, section: Section, for_a_page: bool) -> Painting:
        ordered = self._ordered.get((stem, for_a_page))
        if ordered and not ordered.cancel():
            with contextlib.suppress(OSError, EOFError, pickle.PickleError):
                return awaited(ordered)
        return _paint(section, for_a_page)
