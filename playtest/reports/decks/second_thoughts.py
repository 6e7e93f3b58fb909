"""Putting a bot's habits to the test, before they are taken for a verdict on a card.

Among cards that are about as good as each other, a bot that taught itself may settle on one and never learn the rest.
Its favourite would then seem too cheap, and the others too dear.
"""

import dataclasses
from collections.abc import Collection, Mapping

from playtest.reports.decks.card_record import NEEDED, TOO_CHEAP, TOO_DEAR, WORTHLESS
from playtest.reports.decks.offers import Offers, Valuation, count_first_job, offers_job, with_cards_from
from playtest.reports.decks.roles import trial_of
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import FORBID, Card
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.rows import where
from playtest.reports.statistics.sample import Sample

_MOST_FORCED_IN_A_GAME, _CANDIDATES = 12, 3
_SCREENING_SHARE, _CONFIRMING_SHARE, _FORCING_SHARE = 0.4, 0.4, 0.2


@dataclasses.dataclass(frozen=True)
class SecondThoughts:
    sample: Sample
    """Here a card that seemed too cheap has the figures of a player who takes its best substitute."""
    substitutes: Mapping[str, str]
    harmless: set[str]
    """The bot hardly takes these, but a player who has to take one is not shown to lose by it."""


def with_substitutes(request: Request, substitutes: Mapping[str, str]) -> Request:
    return dataclasses.replace(request, deck_roles=dataclasses.replace(request.deck_roles, substitutes=substitutes))


def _candidates(card: Card, valuation: Valuation) -> list[str]:
    """List the most powerful other cards of a deck that cost no more."""
    roles, prices = valuation.roles, valuation.prices
    peers = [each.id for each in valuation.rules.deck if each.copies and roles.deck_of(each) == roles.deck_of(card)]
    able = [
        each
        for each in peers
        if each not in (card.id, *roles.staples) and prices.get(each, 0) <= prices.get(card.id, 0)
    ]
    return sorted(able, key=lambda each: -roles.powers[each].value if each in roles.powers else 0)[:_CANDIDATES]


def _best_substitutes(
    request: Request, size: Size, play: Play, valuation: Valuation, cards: list[Card]
) -> dict[str, str]:
    """Try each card's candidates on the same deals, beside the bot's own next choice, and keep any that does better."""
    candidates, ids = {card.id: _candidates(card, valuation) for card in cards}, {card.id for card in cards}
    rounds = [{card: own[place] for card, own in candidates.items() if own[place:]} for place in range(_CANDIDATES)]
    tried = [{}, *filter(None, rounds)]
    if not tried[1:]:
        return {}
    experiments = [Offers(with_substitutes(request, each), valuation.rules, request.bots.main, ids) for each in tried]
    records = [valuation.records(sample.tally) for sample in play(experiments, size.to_explore()).samples]
    best = {card.id: tried[min(range(len(tried)), key=lambda at: records[at][card].worth().value)] for card in cards}
    return {card: substitutes[card] for card, substitutes in best.items() if card in substitutes}


def _harmless(request: Request, size: Size, play: Play, valuation: Valuation, ids: Collection[str]) -> set[str]:
    forcing = Experiment[None](also=count_first_job, effort=1 + min(len(ids), _MOST_FORCED_IN_A_GAME))
    forcing.add(offers_job(request, valuation.rules, request.bots.main, ids, is_forcing=True))
    records = valuation.records(play([forcing], size.to_explore())[forcing].tally)
    forced = [card for card in valuation.cards if card.id in ids and records[card].picks]
    return {card.id for card in forced if records[card].worth(len(ids)).low <= 0}


def second_thoughts(request: Request, size: Size, play: Play, valuation: Valuation, sample: Sample) -> SecondThoughts:
    """Test the main bot's verdicts on the cards that it chooses, if the game can make it choose otherwise."""
    values = where(valuation.values(sample.tally), trial=FORBID) if trial_of(request.game).can_force else []
    size, substitutes, harmless = dataclasses.replace(size, progress=0), dict[str, str](), set[str]()
    if favourites := [each.card for each in values if each.verdict in (TOO_CHEAP, NEEDED)]:
        screening = request.on_fresh_deals("substitutes")
        substitutes = _best_substitutes(screening, size.scaled(_SCREENING_SHARE), play, valuation, favourites)
    if substitutes:
        confirming = with_substitutes(request.on_fresh_deals("substituted"), substitutes)
        again = Offers(confirming, valuation.rules, request.bots.main, substitutes.keys(), looks=valuation.looks)
        later = play([again], size.scaled(_CONFIRMING_SHARE))[again]
        sample = with_cards_from(sample, later, valuation.rules, substitutes.keys(), is_pooled=False)
    if unwanted := [each.card.id for each in values if each.verdict in (TOO_DEAR, WORTHLESS)]:
        harmless = _harmless(request.on_fresh_deals("forcing"), size.scaled(_FORCING_SHARE), play, valuation, unwanted)
    return SecondThoughts(sample, substitutes, harmless)
