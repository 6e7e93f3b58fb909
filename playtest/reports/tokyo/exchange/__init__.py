"""What is one energy worth, in points and in hearts? Each is given to one monster at the start."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.tokyo.exchange import measure, words


def study(request: Request, size: Size, play: Play) -> list[Section]:
    return words.pages(request, measure.measure(request, size, play))
