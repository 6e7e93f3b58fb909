"""The search for prices, between one look at the deck as it is and another at the deck that results."""

import dataclasses
from dataclasses import dataclass

from playtest.reports.decks.prices.rounds import Look, search_prices, take_look
from playtest.reports.decks.prices.search import PriceSearch
from playtest.reports.decks.prices.sheet import with_prices
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size

_LEAST_EFFORT = 0.25  # with fewer games, too few cards could be judged at all
_CHECK_SHARE = 0.14  # for each of the first and the last look, which must be alike for their counts to compare


@dataclass(frozen=True)
class NewPrices:
    before: Look
    after: Look
    searches: dict[Card, PriceSearch]
    rounds: int
    is_settled: bool

    @property
    def prices(self) -> dict[str, int]:
        return {card.id: each.result for card, each in self.searches.items()}


def measure(request: Request, size: Size, play: Play) -> NewPrices:
    size, rule_sets = size.scaled(max(_LEAST_EFFORT / request.effort, 1)), request.rule_sets()
    before = take_look(request, size.part(_CHECK_SHARE), play, rule_sets, "before")
    found = NewPrices(before, before, *search_prices(request, size.part(1 - 2 * _CHECK_SHARE), play, before))
    repriced = [dataclasses.replace(with_prices(rules, found.prices), home=None) for rules in rule_sets]
    return dataclasses.replace(found, after=take_look(request, size.part(_CHECK_SHARE), play, repriced, "after"))
