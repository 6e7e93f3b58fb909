"""How should energy be spent? The buying policies meet in every mix that they can form."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.tokyo.energy import judge, measure, words


def study(request: Request, size: Size, play: Play) -> list[Section]:
    leagues = measure.measure(request, size, play)
    verdicts = judge.judge(leagues, request.bots.main.name, request.tolerance)
    return words.pages(
        request, leagues, sorted(verdicts, key=lambda each: each.players != request.game.default_players)
    )
