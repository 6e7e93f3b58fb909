"""How much does skill count? Each rung of the ladder plays the others, and the master plays itself with slips."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.yardsticks import yardsticks_for
from playtest.reports.studies.skill import judge, measure, scale_words, words


def study(request: Request, size: Size, play: Play) -> list[Section]:
    bots, ladders = request.bots, measure.measure(request, size, play)
    others = yardsticks_for(request.game)
    judged = [judge.judge(each, request.tolerance, others, are_named=bool(bots.named)) for each in ladders]
    return [words.page(request, judged), *scale_words.pages(request, judged, others)]
