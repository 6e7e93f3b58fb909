"""Who beats whom."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.workbench.tournament import judge, measure, words

SECONDS = 20


def tournament(request: Request, size: Size, play: Play) -> list[Section]:
    contests, results = measure.measure(request, size, play)
    return words.pages(request, [judge.RoundRobin(each, results) for each in contests])
