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
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.rules import Rules


@dataclass(frozen=True)
class AtPrice:
    """A card fared like this at one price and player count."""

    price: int
    record: CardRecord
    verdict: str
    limit: float = 0
    """One copy should be worth at most this."""

    @property
    def worth(self) -> Estimate:
        return self.record.worth()


class Search(Protocol):
    @property
    def trying(self) -> int | None:
        """The next round is to play this price. If it is None, the card keeps its own and is not valued."""

    def learn(self, found: Sequence[AtPrice]) -> bool:
        """Take in a round's result at each player count, and return whether that calls for another round."""


def offers_at_prices(
    request: Request, rule_sets: Sequence[Rules], prices: Mapping[str, int], most_at_once: int
) -> list[Offers]:
    """Describe the games that value the cards with these ids, with no more than so many at a new price in any one."""
    count, roles = math.ceil(len(prices) / most_at_once), request.deck_roles
    groups = [{card: prices[card] for card in list(prices)[start::count]} for start in range(count)]
    return [
        Offers(request, with_prices(rules, roles.price, group), request.bots.main, ids)
        for rules in rule_sets
        for group in groups
        for ids in by_trial(roles, group)
    ]


def at_prices(samples: Mapping[Offers, Sample]) -> dict[str, list[AtPrice]]:
    found = dict[str, list[AtPrice]]()
    for each, sample in samples.items():
        valuation, records = each.valuation, each.valuation.records(sample.tally)
        for card, limit in valuation.limits(records).items():
            verdict = valuation.verdict(card, records[card], limit)
            at_price = AtPrice(valuation.prices[card.id], records[card], verdict, limit)
            found.setdefault(card.id, []).append(at_price)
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
        experiments = offers_at_prices(request.on_fresh_deals(name), rule_sets, prices, most_at_once)
        found = at_prices(dict(zip(experiments, play(experiments, size.to_explore()).samples, strict=True)))
        calls_for_more = [searches[card].learn(found[card]) for card in prices]
        if not any(calls_for_more):
            return done + 1, True
    return len(rounds), False
