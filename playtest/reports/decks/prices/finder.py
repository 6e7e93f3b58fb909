"""Finding prices by playing them. A dearer card is also bought later, so no price is judged without being played.

Each card has a search that picks its next price. `limits.py` and `search.py` have the two kinds.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from playtest.reports.decks.card_record import CardRecord
from playtest.reports.decks.offers import Offers, by_trial
from playtest.reports.decks.prices.sheet import with_prices
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.rules import Rules


@dataclass(frozen=True)
class AtPrice:
    """A card fared like this at one price and player count."""

    price: int
    record: CardRecord
    verdict: str

    @property
    def worth(self) -> Estimate:
        return self.record.worth()


class Search(Protocol):
    @property
    def trying(self) -> int | None:
        """The next round is to play this price. If it is None, the card keeps its own and is not valued."""

    def learn(self, found: Sequence[AtPrice]) -> bool:
        """Take in a round's result at each player count, and return whether that calls for another round."""


def value_at_prices(
    request: Request, size: Size, play: Play, rule_sets: Sequence[Rules], prices: Mapping[str, int], most_at_once: int
) -> dict[str, list[AtPrice]]:
    """Value the cards with these ids, with no more than so many of them at a new price in any one game."""
    count = math.ceil(len(prices) / most_at_once)
    groups = [{card: prices[card] for card in list(prices)[start::count]} for start in range(count)]
    roles, main = request.deck_roles, request.bots.main
    experiments = [
        Offers(request, with_prices(rules, roles.price, group), main, ids)
        for rules in rule_sets
        for group in groups
        for ids in by_trial(roles, group)
    ]
    results, found = play(experiments, size), dict[str, list[AtPrice]]()
    for each in experiments:
        valuation = each.valuation
        records = valuation.records(results[each].tally)
        for card in valuation.cards:
            verdict = valuation.verdict(card, records[card])
            found.setdefault(card.id, []).append(AtPrice(prices[card.id], records[card], verdict))
    return found


def find_prices(
    request: Request,
    play: Play,
    rule_sets: Sequence[Rules],
    searches: Mapping[str, Search],
    rounds: Mapping[str, Size],
    most_at_once: int,
) -> tuple[int, bool]:
    """Play the rounds, each on deals of its name. Return how many it took, and whether every search came to rest."""
    for done, (name, size) in enumerate(rounds.items()):
        if not (prices := {card: each.trying for card, each in searches.items() if each.trying is not None}):
            return done, True
        found = value_at_prices(request.on_fresh_deals(name), size.to_explore(), play, rule_sets, prices, most_at_once)
        calls_for_more = [searches[card].learn(found[card]) for card in prices]
        if not any(calls_for_more):
            return done + 1, True
    return len(rounds), False
