"""Does it matter when a bomb is played?"""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.monkey.bomb_habits import judge, measure, words
from playtest.reports.statistics.rows import where
from playtest.reports.studies.catalogue import usual_players


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rules = request.rule_sets(usual_players(request.game))[0]
    if not rules["bombs"]:
        return []
    levels = measure.measure(request, size, play, rules)
    named = [player.name for player in request.strategies if where(levels, strategy=player.name)]
    verdict = judge.judge(levels, named[0] if named else levels[-1].strategy, request.tolerance)
    return [words.page(request, rules.players, levels, verdict, named)]
