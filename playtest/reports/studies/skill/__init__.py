"""How much is luck? Each rung of the ladder plays the others."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.skill import judge, measure, words


def study(request: Request, size: Size, play: Play) -> list[Section]:
    ladders = measure.measure(request, size, play)
    return [words.page(request, [judge.judge(each, request.bots.roster, request.tolerance) for each in ladders])]
