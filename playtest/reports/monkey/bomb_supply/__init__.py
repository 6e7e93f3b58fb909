"""How many bombs belong in the box? There should be enough to turn up, and few enough to be special."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.monkey.bomb_supply import judge, measure, words
from playtest.reports.statistics.rows import where
from playtest.reports.studies.catalogue import usual_players


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rules = request.rule_sets(usual_players(request.game))[0]
    grid = measure.measure(request, size, play, rules)
    own = where(grid.rows, strategy=request.bots.main.name)
    return words.pages(request, rules, grid, judge.judge(own, rules["bombs"], request.tolerance))
