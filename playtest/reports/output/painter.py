"""Drawing a report's charts in a second process while its games go on, since matplotlib keeps to one core."""

from __future__ import annotations

import contextlib
from concurrent.futures import Future
from typing import TYPE_CHECKING, Self

from playtest.reports.findings.sections import Section
from playtest.reports.output.result import Result
from playtest.simulator.files.processes import Helper
from playtest.simulator.jit.interrupts import awaited

if TYPE_CHECKING:
    from playtest.reports.output.pictures import Pictures


def _paint(section: Section, for_a_page: bool) -> Pictures:
    from playtest.reports.output.pictures import pictures_of

    assert section.chart
    return pictures_of(section.chart, section.rows, for_a_page=for_a_page)


def _key(stem: str, section: Section, for_a_page: bool) -> tuple[str, bool, str]:
    """Return what a chart is known by. Its title changes if its verdicts are withdrawn, and it is then drawn again."""
    return stem, for_a_page, section.chart.title if section.chart else ""


class Painter:
    """A painter draws charts in a second process. Use it in a `with` block.

    Whatever that process was not asked for, or fails at, is drawn in this one.
    """

    def __init__(self) -> None:
        self._helper = Helper()
        self._ordered: dict[tuple[str, bool, str], Future[Pictures]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._helper.close()

    def begin(self, result: Result) -> None:
        """Have the second process begin on those of the result's charts that it has not been given yet."""
        for stem, section in result.charted.items():
            for_a_page = result.has_page(section)
            if (key := _key(stem, section, for_a_page)) not in self._ordered:
                with contextlib.suppress(OSError, RuntimeError):  # it could not start, or has died
                    self._ordered[key] = self._helper.submit(_paint, section, for_a_page)

    def painting(self, stem: str, section: Section, for_a_page: bool) -> Pictures:
        ordered = self._ordered.get(_key(stem, section, for_a_page))
        if ordered and not ordered.cancel():
            with contextlib.suppress(Exception):  # if the chart itself is at fault, drawing it here will say so
                return awaited(ordered)
        return _paint(section, for_a_page)
