"""Each card's worth at each skill level, and for a mispriced card, its worth at other prices."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass

from playtest.reports.decks.market import buyers
from playtest.reports.decks.offers import CardValue, Offers, variance_saved, with_unclear_played_on
from playtest.reports.decks.prices.limits import SecondPrice, second_prices
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import studies_of
from playtest.simulator.model.decks import find_card

_PRINTED_SHARE = 0.8
_SECOND_LOOK = 0.72  # on top of the usual time
_LEAST_TIME = 0.15  # of a whole deck's
_DUEL, _DUEL_WEIGHT = 2, 0.35


@dataclass(frozen=True)
class CardValues:
    cards: list[Card]
    """These were to be valued. One that never came up has no row."""
    rows: list[CardValue]
    counts: list[int]
    """The main strategy played at these player counts. Any duel that nobody asked for is the last."""
    second_prices: Mapping[tuple[int, Card], SecondPrice]
    """They are the main strategy's, by player count and card."""
    variance_saved: float


def measure(request: Request, size: Size, play: Play) -> CardValues:
    """Prices suit a duel differently, so unless counts were asked for, the main strategy values them there too."""
    deck, bots, has_prices = request.rules.deck, request.bots, bool(studies_of(request.game).market)
    ids = {find_card(deck, name).id for name in request.options.get("cards", ())} or {card.id for card in deck}
    # A fast bot with cheap forks plays so many games that a second look would only widen its intervals.
    size = dataclasses.replace(size, second_look=size.second_look and (bots.main.is_learned or not has_prices))
    experiments = [
        Offers(request, rules, player, ids, bots.weight(player), size.looks if player is bots.main else 1)
        for rules in request.rule_sets()
        for player in (buyers(bots, rules) if has_prices else bots.levels(rules, search=False))
    ]
    duels = request.rule_sets([request.rules.players, _DUEL])[1:] if has_prices and not request.players else []
    extra = [Offers(request, rules, bots.main, ids, _DUEL_WEIGHT * bots.weight(bots.main)) for rules in duels]
    size = size.scaled(max(len(ids) / len(deck), _LEAST_TIME))
    results = play([*experiments, *extra], size.part(_PRINTED_SHARE) if has_prices else size)
    mains = [each for each in experiments if each.valuation.strategy == bots.main.name]
    samples = {each: results[each] for each in (*experiments, *extra)}
    seconds: dict[tuple[int, Card], SecondPrice] = {}
    for each in mains:
        again, pricing = size.scaled(_SECOND_LOOK / len(mains)), size.part((1 - _PRINTED_SHARE) / len(mains))
        samples[each] = with_unclear_played_on(request, again, play, each.valuation, samples[each])
        if has_prices:
            found = second_prices(request, pricing, play, each.valuation, samples[each])
            seconds |= {(each.valuation.rules.players, card): second for card, second in found.items()}
    return CardValues(
        mains[0].valuation.cards,
        [row for each, sample in samples.items() for row in each.measured(sample)],
        [each.valuation.rules.players for each in (*mains, *extra)],
        seconds,
        variance_saved(results[mains[0]]),
    )
