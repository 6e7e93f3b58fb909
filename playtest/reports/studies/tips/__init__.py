"""How does the best bot play? A game offers kinds of rule of thumb, and this finds the numbers that suit each."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.coaching import Coach
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.tips import judge, measure, words
from playtest.simulator.errors import InputError


def study(request: Request, size: Size, play: Play, coach: Coach) -> list[Section]:
    if not request.bots.main.is_learned:
        raise InputError("Tips describe a bot that has learned the game: leave -s out, or name a network.")
    costs = measure.measure(request, size, play, coach)
    return [words.page(request, costs, judge.judge(costs, request.tolerance))]
