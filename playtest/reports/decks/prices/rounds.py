"""Valuing the whole deck, moving its prices, and going round again, since each price acts on the others."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.decks.card_record import FLAGS, TOO_CHEAP, CardRecord
from playtest.reports.decks.market import market_of
from playtest.reports.decks.offers import Offers
from playtest.reports.decks.prices.search import PriceSearch
from playtest.reports.decks.prices.sheet import with_prices
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.model.rules import Rules

_MOST_ROUNDS = 8
_ROUNDS_TO_RETURN = 2  # in which a price that was only tried can go back


@dataclass(frozen=True)
class Look:
    """Both are by card id, and then at each player count."""

    records: dict[str, list[CardRecord]]
    verdicts: dict[str, list[str]]

    def verdict(self, card: str) -> str:
        """A card is too cheap if it is so at any count, but too dear only if at all of them."""
        own = self.verdicts[card]
        return TOO_CHEAP if TOO_CHEAP in own else next((each for each in own if each not in FLAGS), own[0])

    @property
    def flagged(self) -> list[str]:
        return [card for card in self.verdicts if self.verdict(card) in FLAGS]


def take_look(request: Request, size: Size, play: Play, rule_sets: Sequence[Rules], purpose: str) -> Look:
    fresh = dataclasses.replace(request, seed=fresh_seed(request.seed, purpose))
    ids = {card.id for card in request.rules.deck}
    experiments = [Offers(fresh, rules, fresh.bots.main, ids) for rules in rule_sets]
    results, look = play(experiments, size), Look({}, {})
    for each in experiments:
        records = each.valuation.records(results[each].tally)
        for card in each.valuation.cards:
            look.records.setdefault(card.id, []).append(records[card])
            look.verdicts.setdefault(card.id, []).append(each.valuation.verdict(card, records[card]))
    return look


def search_prices(request: Request, size: Size, play: Play, first: Look) -> tuple[dict[Card, PriceSearch], int, bool]:
    """Return each card's search, the number of rounds, and whether the last one moved nothing."""
    cards = [card for card in request.rules.deck if card.copies and not card.does_nothing]
    searches, look = (
        {card: PriceSearch(card.cost, card.cost, market_of(request.game).most_price) for card in cards},
        first,
    )
    for done in range(_MOST_ROUNDS + 1):
        may_try = done < _MOST_ROUNDS - _ROUNDS_TO_RETURN
        moved = [each.learn(look.records[card.id], request.tolerance, may_try) for card, each in searches.items()]
        if not any(moved) or done == _MOST_ROUNDS:
            break
        prices = {card.id: each.price for card, each in searches.items()}
        rule_sets = [with_prices(rules, prices) for rules in request.rule_sets()]
        look = take_look(request, size.part(1 / _MOST_ROUNDS).to_explore(), play, rule_sets, f"round {done}")
    return searches, done + 1, not any(moved)
