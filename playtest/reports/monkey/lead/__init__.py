"""The first player gets the lead and pays for it with a larger hand. What is each worth?"""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.monkey.lead import judge, measure, words


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rows = measure.measure(request, size, play)
    return [words.page(request, rows, judge.judge(rows, request.bots.main.name, request.tolerance))] if rows else []
