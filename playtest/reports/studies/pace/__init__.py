"""How long is a game, how does it end, and is everyone still in it?"""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.pace import judge, measure, words


def study(request: Request, size: Size, play: Play) -> list[Section]:
    pace = measure.measure(request, size, play)
    return [words.page(request, pace, judge.judge(pace, request.bots.main.name, request.game.printed_minutes))]
