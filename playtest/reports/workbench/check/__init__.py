"""Holding the rules to the designer's targets."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.workbench.check import judge, measure, words

SECONDS = 6


def check(request: Request, size: Size, play: Play) -> list[Section]:
    found = measure.measure(request, size, play)
    return words.pages(request, found, judge.judge(found))
