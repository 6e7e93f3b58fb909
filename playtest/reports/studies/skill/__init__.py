"""How much is luck? Each rung of the ladder plays the others."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.skill import judge, measure, words


def study(request: Request, size: Size, play: Play) -> list[Section]:
    bots, ladders = request.bots, measure.measure(request, size, play)
    judged = [judge.judge(each, request.tolerance, are_named=bool(bots.named)) for each in ladders]
    return [words.page(request, judged)]
