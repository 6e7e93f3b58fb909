"""Each card's worth at each skill level, its power, and for a mispriced card, its worth at other prices."""

import dataclasses
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from playtest.reports.decks.card_record import TOO_CHEAP
from playtest.reports.decks.offers import (
    CardValue,
    Offers,
    by_trial,
    variance_saved,
    with_unclear_played_on,
)
from playtest.reports.decks.power import powers
from playtest.reports.decks.prices.finder import AtPrice
from playtest.reports.decks.prices.limits import SecondPrice, second_prices
from playtest.reports.decks.prices.sheet import with_prices
from playtest.reports.decks.reprice.measure import Look, NewPrices, confirmed, search_prices
from playtest.reports.decks.roles import buyers
from playtest.reports.decks.second_thoughts import second_thoughts
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.sample import Sample
from playtest.reports.studies.catalogue import studies_of
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.decks import find_card

_PRINTED_SHARE, _POWER_SHARE, _PRICING_SHARE = 0.64, 0.16, 0.2
_QUICK_ROUNDS, _QUICK_PRICING = 4, 2.5  # the second multiplies the time for a market's second prices
_SECOND_LOOK, _SECOND_THOUGHTS = 0.58, 0.4  # on top of the usual time
_QUICK_SEARCH_SHARE = 0.5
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
    powers: Mapping[Card, Estimate] = field(default_factory=dict)
    """These are `power_player`'s, at the first count."""
    harmless: Collection[tuple[int, str]] = ()
    """At these player counts, the main strategy hardly takes these cards, but they are not shown to be bad."""
    new_prices: NewPrices | None = None
    """In a game with no market, these mend the cards that are too cheap at the first count."""
    unlisted: int = 0
    """So many more cards were valued, only to hold these against."""

    def of_cards(self, ids: Collection[str]) -> "CardValues":
        """Leave out the other cards, and any new prices that change none of these."""
        found = self.new_prices
        is_repriced = found and any(found.before.verdict(card) == TOO_CHEAP for card in found.prices if card in ids)
        return dataclasses.replace(
            self,
            cards=[card for card in self.cards if card.id in ids],
            rows=[row for row in self.rows if row.card.id in ids],
            new_prices=found if is_repriced else None,
            unlisted=sum(card.id not in ids for card in self.cards),
        )


def _quickly_repriced(
    request: Request, substitutes: Mapping[str, str], size: Size, play: Play, looked: Mapping[Offers, Sample]
) -> NewPrices | None:
    """Raise the prices of the cards that are too cheap, and see how the deck fares once the bot has practised."""
    by_card, rules = {}, next(iter(looked)).valuation.rules
    for each, sample in looked.items():
        for value in each.measured(sample):
            if value.price is not None:
                by_card[value.card.id] = [AtPrice(value.price, value.record, value.verdict, value.limit_for_a_copy)]
    seen = Look(by_card, substitutes=substitutes)
    if all(seen.verdict(card) != TOO_CHEAP for card in by_card):
        return None
    found = search_prices(request, size.part(_QUICK_SEARCH_SHARE), play, [rules], seen, _QUICK_ROUNDS, may_lower=False)
    return confirmed(
        request,
        size.part(1 - _QUICK_SEARCH_SHARE),
        play,
        [with_prices(rules, request.deck_roles.price, found.prices)],
        found,
    )


def named_cards(request: Request) -> set[str]:
    """Return the ids of the cards that were asked about, which by default are all."""
    deck = request.rules.deck
    return {find_card(deck, name).id for name in request.options.get("cards", ())} or {card.id for card in deck}


def _cards_to_value(request: Request) -> set[str]:
    """Return the named cards, and any that they are held against: with no market, the rest of their decks."""
    named, roles = named_cards(request), request.deck_roles
    if studies_of(request.game).market:
        return named
    chosen = [card for card in request.rules.deck if card.id not in roles.dealt]
    decks = {roles.deck_of(card) for card in chosen if card.id in named}
    return named | {card.id for card in chosen if roles.deck_of(card) in decks}


def measure_powers(request: Request, size: Size, play: Play) -> dict[Card, Estimate]:
    ids = _cards_to_value(request)
    return powers(
        request, size.part(_POWER_SHARE).scaled(max(len(ids) / len(request.rules.deck), _LEAST_TIME)), play, ids
    )


def measure(request: Request, size: Size, play: Play, found_powers: Mapping[Card, Estimate]) -> CardValues:
    """A market's prices suit a duel differently, so unless counts were asked for, they are valued there too."""
    deck, bots, has_a_market = request.rules.deck, request.bots, bool(studies_of(request.game).market)
    ids = _cards_to_value(request)
    # A fast bot with cheap forks plays so many games that a second look would only widen its intervals.
    size = dataclasses.replace(size, second_look=size.second_look and (bots.main.is_learned or not has_a_market))
    experiments = [
        Offers(request, rules, player, group, bots.weight(player), size.looks if player is bots.main else 1)
        for rules in request.rule_sets()
        for player in buyers(bots, rules)
        for group in by_trial(request.deck_roles, ids)
    ]
    duels = request.rule_sets([request.rules.players, _DUEL])[1:] if has_a_market and not request.players else []
    extra = [Offers(request, rules, bots.main, ids, _DUEL_WEIGHT * bots.weight(bots.main)) for rules in duels]
    size = size.scaled(max(len(ids) / len(deck), _LEAST_TIME))
    results = play([*experiments, *extra], size.part(_PRINTED_SHARE))
    mains = [each for each in experiments if each.valuation.strategy == bots.main.name]
    samples, first = {each: results[each] for each in (*experiments, *extra)}, mains[0].valuation.rules
    substitutes = dict[str, str]()
    seconds, harmless = dict[tuple[int, Card], SecondPrice](), set[tuple[int, str]]()
    for each in mains:
        again, pricing = size.scaled(_SECOND_LOOK / len(mains)), size.part(_PRICING_SHARE / len(mains))
        samples[each] = with_unclear_played_on(request, again, play, each.valuation, samples[each])
        thoughts = second_thoughts(
            request, size.scaled(_SECOND_THOUGHTS / len(mains)), play, each.valuation, samples[each]
        )
        samples[each], harmless = (
            thoughts.sample,
            harmless | {(each.valuation.rules.players, card) for card in thoughts.harmless},
        )
        if each.valuation.rules is first:
            substitutes |= thoughts.substitutes
        if has_a_market:
            found = second_prices(request, pricing, play, each.valuation, samples[each])
            seconds |= {(each.valuation.rules.players, card): second for card, second in found.items()}
    cards = [card for card in deck if card.id in ids and card.copies]
    looked, new_prices = {each: samples[each] for each in mains if each.valuation.rules is first}, None
    if not has_a_market:
        new_prices = _quickly_repriced(
            request, substitutes, size.part(_PRICING_SHARE).scaled(_QUICK_PRICING), play, looked
        )
    rows = [row for each, sample in samples.items() for row in each.measured(sample)]
    counts = list(dict.fromkeys(each.valuation.rules.players for each in (*mains, *extra)))
    return CardValues(
        cards, rows, counts, seconds, variance_saved(results[mains[0]]), found_powers, harmless, new_prices
    )
