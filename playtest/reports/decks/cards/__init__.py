"""What is each card worth? In a game with a market that is a verdict on its price, and otherwise on its strength."""

import dataclasses

from playtest.reports.decks.cards import judge, measure, price_words, worth_words
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import studies_of


def study(request: Request, size: Size, play: Play) -> list[Section]:
    # Cards are measured in payoffs, so the tolerance is put in payoffs too.
    request = dataclasses.replace(request, tolerance=request.tolerance / request.game.objective.payoff_span)
    found = measure.measure(request, size, play)
    pages = price_words.pages if studies_of(request.game).market else worth_words.pages
    return pages(request, found, judge.judge(found, request.bots.main.name, request.tolerance))
