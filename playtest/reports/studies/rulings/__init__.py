"""Which readings of the rules matter? Each other reading is played against the present one."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.rulings import judge, measure, words
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules


def check(rules: Rules) -> None:
    if not any(option.readings for option in rules.game.options):
        raise InputError(f"{rules.game.title} declares no rulings: use sweep to vary its options.")


def study(request: Request, size: Size, play: Play) -> list[Section]:
    changes, shifts = measure.measure(request, size, play)
    return [words.page(request, changes, shifts, judge.judge(shifts.rows, request.bots.main.name))]
