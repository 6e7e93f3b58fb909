"""Which cards are worth more together than apart, and how wild can a turn get?"""

from playtest.reports.decks.combos import judge, measure, words
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size

SECONDS = 190


def study(request: Request, size: Size, play: Play) -> list[Section]:
    found = measure.measure(request, size, play)
    return words.pages(request, found, judge.judge(found.rows, request.bots.main.name, request.tolerance))
