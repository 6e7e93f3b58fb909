"""The search for prices, between one look at the deck as it is and another at the deck that results."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.decks.card_record import FLAGS, TOO_CHEAP
from playtest.reports.decks.market import market_of
from playtest.reports.decks.prices.finder import AtPrice, find_prices, value_at_prices
from playtest.reports.decks.prices.search import PriceSearch
from playtest.reports.decks.prices.sheet import with_prices
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.simulator.model.rules import Rules

_MOST_ROUNDS = 8
_ROUNDS_TO_RETURN = 2  # in which a price that was only tried can go back
_LEAST_EFFORT = 0.25  # with fewer games, too few cards could be judged at all
_CHECK_SHARE = 0.14  # for each of the first and the last look, which must be alike for their counts to compare


@dataclass(frozen=True)
class Look:
    by_card: Mapping[str, Sequence[AtPrice]]
    """Each card's id has its result at every player count."""

    def verdict(self, card: str) -> str:
        """A card is too cheap if it is so at any count, but too dear only if it is at all of them."""
        own = [each.verdict for each in self.by_card[card]]
        return TOO_CHEAP if TOO_CHEAP in own else next((each for each in own if each not in FLAGS), own[0])

    @property
    def flagged(self) -> list[str]:
        return [card for card in self.by_card if self.verdict(card) in FLAGS]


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
    size, rule_sets, deck = size.scaled(max(_LEAST_EFFORT / request.effort, 1)), request.rule_sets(), request.rules.deck

    def look(purpose: str, rule_sets: Sequence[Rules]) -> Look:
        fresh, prices = request.on_fresh_deals(purpose), {card.id: card.cost for card in rule_sets[0].deck}
        return Look(value_at_prices(fresh, size.part(_CHECK_SHARE), play, rule_sets, prices, len(deck)))

    before, most, tries = (
        look("before", rule_sets),
        market_of(request.game).most_price,
        _MOST_ROUNDS - _ROUNDS_TO_RETURN,
    )
    cards = [card for card in deck if card.copies and not card.does_nothing]
    searches = {card: PriceSearch(card.cost, card.cost, most, request.tolerance, tries) for card in cards}
    moved = [each.learn(before.by_card[card.id]) for card, each in searches.items()]
    one_round = size.part((1 - 2 * _CHECK_SHARE) / _MOST_ROUNDS)
    rounds = {f"round {number}": one_round for number in range(_MOST_ROUNDS)}
    played, is_settled = 0, True
    if any(moved):
        by_id = {card.id: each for card, each in searches.items()}
        played, is_settled = find_prices(request, play, rule_sets, by_id, rounds, len(deck))
    found = NewPrices(before, before, searches, 1 + played, is_settled)
    repriced = [dataclasses.replace(with_prices(rules, found.prices), home=None) for rules in rule_sets]
    return dataclasses.replace(found, after=look("after", repriced))
