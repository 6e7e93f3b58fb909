"""Second prices. A dearer card is also bought later, so a mispriced one is played again at another price."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass

from playtest.reports.decks.card_record import TOO_CHEAP, TOO_DEAR
from playtest.reports.decks.market import market_of
from playtest.reports.decks.offers import Offers, Valuation
from playtest.reports.decks.prices.sheet import with_prices
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import apart, quotient
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.model.rules import Rules

_RISE = 3
_SECOND_SHARE, _HALVINGS = 0.6, 3
_MOST_REPRICED = 1 / 6  # of the deck in one game, so that the rest of the market stays as printed


@dataclass(frozen=True)
class AtPrice:
    price: int
    worth: Estimate
    verdict: str


@dataclass(frozen=True)
class SecondPrice:
    price: int
    there: AtPrice | None
    """The card fared like this at that price, if it was ever face up."""
    break_even: Estimate | None


def break_even(price: int, effect: Estimate, other_price: int, other_effect: Estimate) -> Estimate | None:
    """Return where the line through two independent measurements crosses zero.

    It is None unless that is clearly above at the lower price and below at the higher: nothing is known beyond them.
    """
    if effect.sign != -other_effect.sign or effect.sign * (other_price - price) <= 0:
        return None
    drop = apart(effect, other_effect)
    share = quotient(effect, drop, effect.margin / drop.margin)
    return share and share.within(0, 1) * (other_price - price) + price


def _play_at(request: Request, size: Size, play: Play, rules: Rules, trial: Mapping[Card, int]) -> dict[Card, AtPrice]:
    count = math.ceil(len(trial) / max(int(_MOST_REPRICED * len(rules.deck)), 1))
    groups = [{card.id: trial[card] for card in list(trial)[start::count]} for start in range(count)]
    experiments = [Offers(request, with_prices(rules, prices), request.bots.main, prices) for prices in groups]
    results, found = play(experiments, size.to_explore()), {}
    for each in experiments:
        for card, (priced, record) in zip(rules.deck, each.valuation.records(results[each].tally).items(), strict=True):
            if card.id in each.valuation.ids and record.shown:
                found[card] = AtPrice(priced.cost, record.worth(), each.valuation.verdict(priced, record))
    return found


def _limits(
    request: Request, size: Size, play: Play, rules: Rules, ends: Mapping[Card, list[AtPrice]]
) -> dict[Card, Estimate]:
    """Find where cards stop being too cheap. A worth levels off at 0, so a line joins only adjacent prices."""

    def line(cheap: AtPrice, dear: AtPrice) -> Estimate | None:
        return break_even(cheap.price, cheap.worth + -request.tolerance, dear.price, dear.worth + -request.tolerance)

    spans, limits = {card: (cheap, dear) for card, (cheap, dear) in ends.items() if line(cheap, dear)}, {}
    for halving in range(_HALVINGS):
        wide = {
            card: (cheap.price + dear.price) // 2
            for card, (cheap, dear) in spans.items()
            if dear.price > cheap.price + 1
        }
        fresh = dataclasses.replace(request, seed=fresh_seed(request.seed, f"halving {halving}"))
        for card, middle in _play_at(fresh, size.part(1 / _HALVINGS), play, rules, wide).items():
            (cheap, dear), side = spans[card], (middle.worth + -request.tolerance).sign
            spans[card] = (middle, dear) if side > 0 else (cheap, middle)
            if not side:
                limits[card] = Estimate(float(middle.price), float(cheap.price), float(dear.price), middle.worth.games)
                del spans[card]
    lines = {card: line(cheap, dear) for card, (cheap, dear) in spans.items() if dear.price == cheap.price + 1}
    return limits | {card: limit for card, limit in lines.items() if limit}


def second_prices(
    request: Request, size: Size, play: Play, printed: Valuation, sample: Sample
) -> dict[Card, SecondPrice]:
    """Play each card that is too cheap at a higher price, and each that is too dear for nothing."""
    records, rules = printed.records(sample.tally), printed.rules
    firsts = {
        card: AtPrice(card.cost, records[card].worth(), printed.verdict(card, records[card])) for card in printed.cards
    }
    trial = {
        card: min(card.cost + _RISE, market_of(request.game).most_price)
        for card in firsts
        if firsts[card].verdict == TOO_CHEAP
    }
    trial |= {card: 0 for card in firsts if firsts[card].verdict == TOO_DEAR}
    fresh = dataclasses.replace(request, seed=fresh_seed(request.seed, "prices"))
    seconds = _play_at(fresh, size.part(_SECOND_SHARE), play, rules, trial)
    ends = {card: sorted((firsts[card], second), key=lambda each: each.price) for card, second in seconds.items()}
    limits = _limits(request, size.part(1 - _SECOND_SHARE), play, rules, ends)
    return {card: SecondPrice(price, seconds.get(card), limits.get(card)) for card, price in trial.items()}
