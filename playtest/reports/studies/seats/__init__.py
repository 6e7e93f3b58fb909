"""Is going first unfair? In a co-operative game, which has one side, the question is how often the table wins."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.seats import judge, measure, table_words, words


def page(request: Request, found: measure.SeatResults) -> Section:
    main = request.bots.main.name
    if request.game.objective.is_cooperative:
        return table_words.page(request, found.seatings, judge.difficulty(found.seatings, main, request.tolerance))
    return words.page(request, found, judge.judge(found, main, request.tolerance))


def study(request: Request, size: Size, play: Play) -> list[Section]:
    return [page(request, measure.measure(request, size, play))]
