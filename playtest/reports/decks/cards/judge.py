"""The verdict on each card for the main strategy, and whether other levels agree."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.decks.card_record import HARDLY_EVER, SELDOM_TAKEN, TOO_DEAR, WORTHLESS
from playtest.reports.decks.cards.measure import CardValues
from playtest.reports.decks.offers import CardValue
from playtest.reports.decks.prices.limits import SecondPrice
from playtest.reports.measure.cards import FORBID
from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.rows import by_level, grouped, where


@dataclass(frozen=True)
class CardVerdict:
    value: CardValue
    verdict: str
    claim: Claim
    second: SecondPrice | None


def _claim(value: CardValue, verdict: str, levels: Sequence[CardValue]) -> Claim:
    """That a card is too dear is a claim about how often it is bought. Any other is about its worth."""
    if verdict in (TOO_DEAR, WORTHLESS):
        return Claim({each.strategy: each.buy_rate for each in levels}, value.strategy, Band(HARDLY_EVER, 1))
    # Nobody has to take a card that is chosen, so it cannot be worth too little.
    band = Band(-1, value.limit) if value.trial == FORBID else Band.around(value.limit)
    return Claim(by_level(levels), value.strategy, band)


def judge(found: CardValues, main: str) -> dict[int, list[CardVerdict]]:
    """Return each player count's verdicts, with the best card first."""
    verdicts, by_card = [], grouped(found.rows, lambda each: (each.players, each.card))
    for value in sorted(where(found.rows, strategy=main), key=lambda each: each.place_in_a_list):
        second = found.second_prices.get((value.players, value.card))
        verdict = WORTHLESS if second and second.there and second.there.verdict == WORTHLESS else value.verdict
        if (value.players, value.card.id) in found.harmless:
            verdict = SELDOM_TAKEN
        claim = _claim(value, verdict, by_card[value.players, value.card])
        verdicts.append(CardVerdict(value, verdict, claim, second))
    return {count: own for count in found.counts if (own := [each for each in verdicts if each.value.players == count])}
