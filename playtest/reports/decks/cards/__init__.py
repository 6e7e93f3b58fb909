"""What is each card worth? In a game with a market that is a verdict on its price, and otherwise on its strength."""

import dataclasses

from playtest.reports.decks.cards import judge, measure, price_words, worth_words
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import studies_of


def study(request: Request, size: Size, play: Play) -> list[Section]:
    if request.game.objective.is_for_payouts:  # its tolerance is a share of the most paid, which is half a payoff
        request = dataclasses.replace(request, tolerance=request.tolerance / 2)
    found = measure.measure(request, size, play)
    pages = price_words.pages if studies_of(request.game).market else worth_words.pages
    return pages(request, found, judge.judge(found, request.bots.main.name, request.tolerance))
