"""The headline figures over a grid of options."""

from playtest.reports.decks.comparison import cards_in_use
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import studies_of
from playtest.reports.studies.headlines.words import charted_figures
from playtest.reports.workbench.sweep import judge, measure, words
from playtest.reports.workbench.variations import Vary

SECONDS_A_POINT = 1.5


def sweep(request: Request, size: Size, play: Play, vary: Vary) -> list[Section]:
    found, on_cards = measure.measure(request, size, play, vary), []
    rule_sets = [point.rules for point in dict.fromkeys(row.point for row in found.told)]
    if studies_of(request.game).market and len({rules.deck for rules in rule_sets}) > 1:
        on_cards = cards_in_use(request, measure.time_for_a_check(size), play, rule_sets)
    figures = charted_figures([row for row in found.told if row.estimate.games])
    return words.pages(request, vary, found, judge.judge(found, figures, request.tolerance), on_cards)
