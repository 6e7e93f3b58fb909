"""How often does anything happen? These are the numbers that the rules record, and the endings that they name."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.figures import measure, words
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules


def check(rules: Rules) -> None:
    if not (rules.game.recorded or rules.game.reasons):
        raise InputError(
            f'{rules.game.title} records no figures and names no endings: add record(s, "a name", value) to its rules,'
            ' or because="a reason" where it ends.'
        )


def study(request: Request, size: Size, play: Play) -> list[Section]:
    return [words.page(request, measure.measure(request, size, play))]
