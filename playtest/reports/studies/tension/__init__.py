"""Does a game stay open? The master gives each side's chance as every turn or round begins."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.yardsticks import yardsticks_for
from playtest.reports.studies.tension import judge, measure, words
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import learned_name
from playtest.strategies.roster import roster_of


def check(rules: Rules) -> None:
    game = rules.game
    if game.objective.is_for_payouts:
        raise InputError(f"Tension is about who will win, but {game.title} is played for {game.objective.unit}.")
    control_variate = roster_of(game).by_name[learned_name(game)].control_variate
    if not (game.telling and control_variate and control_variate.outlook):
        raise InputError(f"The learned bot of {game.title} cannot say each player's chance, which this needs.")


def needs_the_master(request: Request) -> bool:
    return not request.bots.main.is_learned


def study(request: Request, size: Size, play: Play) -> list[Section]:
    others = [] if request.game.objective.is_cooperative else yardsticks_for(request.game)
    return words.pages(request, [judge.judge(each, others) for each in measure.measure(request, size, play)])
