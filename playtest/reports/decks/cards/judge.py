"""The verdict on each card for the main strategy, and whether other levels agree."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.decks.card_record import FLAGS, HARDLY_EVER, SELDOM_TAKEN, STAPLE, TOO_DEAR, USELESS, WORTHLESS
from playtest.reports.decks.cards.measure import CardValues
from playtest.reports.decks.offers import CardValue
from playtest.reports.decks.prices.limits import SecondPrice
from playtest.reports.measure.cards import FORBID, Card
from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.rows import by_level, grouped, where

_NOT_MISSED, _SMALL_PART = 0.01, 0.25


@dataclass(frozen=True)
class CardVerdict:
    value: CardValue
    verdict: str
    claim: Claim
    second: SecondPrice | None


def _claim(value: CardValue, verdict: str, levels: Sequence[CardValue]) -> Claim:
    """That a card is too dear is a claim about how often it is bought. Any other is about its worth."""
    if verdict in (TOO_DEAR, WORTHLESS):
        # A level that buys it, and surely loses by that, is no witness for it.
        heard = [each for each in levels if each is value or each.estimate.high >= 0]
        return Claim({each.strategy: each.buy_rate for each in heard}, value.strategy, Band(HARDLY_EVER, 1))
    if value.trial != FORBID:
        return Claim(by_level(levels), value.strategy, Band.around(value.limit))
    # A level at which all the cards are worth less has a lower limit too, so its figure is moved by the difference.
    worths = {
        each.strategy: each.estimate + (value.limit_for_a_copy - each.limit_for_a_copy) * value.record.copies_each
        for each in levels
    }
    # Nobody has to take a card that is chosen, so it cannot be worth too little.
    return Claim(worths, value.strategy, Band(-1, value.limit))


def _useless(found: CardValues, own: Sequence[CardValue]) -> set[Card]:
    """Name the cards of one deck that add nothing, however often a bot takes them when it has nothing better to do.

    Nobody misses such a card, and even a free copy gives a small part of what the deck's middle card does.
    """
    powers = {each.card: found.powers[each.card] for each in own if each.card in found.powers}
    middle = statistics.median_low(each.value for each in powers.values()) if powers else 0
    return {
        each.card
        for each in own
        if each.card in powers and each.verdict not in (*FLAGS, STAPLE) and middle > each.limit_for_a_copy
        if each.estimate.high < _NOT_MISSED and powers[each.card].high < _SMALL_PART * middle
    }


def judge(found: CardValues, main: str, has_a_market: bool) -> dict[int, list[CardVerdict]]:
    """Return each player count's verdicts, with the best card first.

    A market's many cards are each judged alone. The few of any other deck are also held against each other.
    """
    verdicts, by_card = [], grouped(found.rows, lambda each: (each.players, each.card))
    chosen = [] if has_a_market else where(found.rows, strategy=main, players=found.counts[0], trial=FORBID)
    useless = {card for own in grouped(chosen, lambda each: each.deck).values() for card in _useless(found, own)}
    for value in sorted(where(found.rows, strategy=main), key=lambda each: each.place_in_a_list):
        second = found.second_prices.get((value.players, value.card))
        verdict = WORTHLESS if second and second.there and second.there.verdict == WORTHLESS else value.verdict
        if (value.players, value.card.id) in found.harmless:
            verdict = SELDOM_TAKEN
        if value.players == found.counts[0] and value.card in useless:
            verdict = USELESS
        claim = _claim(value, verdict, by_card[value.players, value.card])
        verdicts.append(CardVerdict(value, verdict, claim, second))
    return {count: own for count in found.counts if (own := [each for each in verdicts if each.value.players == count])}
