"""Do a playtest group's games look like the bots'?"""

from collections.abc import Sequence

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.playing.logs import LoggedGame
from playtest.reports.workbench.calibrate import judge, measure, words

SECONDS = 14


def calibrate(request: Request, size: Size, play: Play, log: Sequence[LoggedGame]) -> list[Section]:
    tallies = measure.measure(request, size, play, log)
    return words.pages(request, log, judge.judge(log, tallies, request.game, request.seed))
