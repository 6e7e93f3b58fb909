"""Fitting a strategy's weights to a set of rules, and checking the fit on fresh deals."""

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.workbench.tune import judge, measure, words
from playtest.reports.workbench.tune.measure import Tuning

SECONDS = 88


def tune(request: Request, size: Size, play: Play, tuning: Tuning) -> list[Section]:
    fit = measure.measure(request, size, play, tuning)
    return [words.page(tuning, request.seed, fit, judge.judge(fit.gains, request.game.objective))]
