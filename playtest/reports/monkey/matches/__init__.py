"""How long does a match for chips run, and how often does the better player take it?"""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.monkey.matches import judge, measure, words
from playtest.reports.studies.catalogue import usual_players


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rules = request.rule_sets(usual_players(request.game))[0]
    if not (rows := measure.measure(request, size, play, rules)):
        return []
    return [words.page(request, rules, rows, *judge.judge(rows, request.bots.main.name, request.tolerance))]
