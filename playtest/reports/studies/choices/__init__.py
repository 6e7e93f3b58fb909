"""Which choices matter? How often each option is offered and taken, and what it costs to go without."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.choosing import Choosing
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.choices import judge, measure, words


def study(request: Request, size: Size, play: Play, choosing: Choosing) -> list[Section]:
    found = measure.measure(request, size, play, choosing)
    return words.pages(request, [judge.judge(each, request.tolerance) for each in found], choosing.instead)
