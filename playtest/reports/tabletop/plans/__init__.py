"""Is there one simple way to win? The best simple plan plays the master, and then plans that differ from it."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.tabletop.plans import judge, measure, words
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import learned_name


def check(rules: Rules) -> None:
    learned_name(rules.game)


def study(request: Request, size: Size, play: Play, name: str = "plans") -> list[Section]:
    found = measure.measure(request, size, play)
    return [words.page(request, [judge.judge(each, request.tolerance) for each in found], name)]
