"""What is a tile in the opening hand worth? The same deal is played with one tile swapped, and without."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.monkey.bombs import judge, measure, words


def study(request: Request, size: Size, play: Play) -> list[Section]:
    found = measure.measure(request, size, play)
    return words.pages(request, found, judge.judge(found.rows, request.bots.main.name, request.tolerance))
