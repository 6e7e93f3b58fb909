"""The price at which a card stops being too cheap, and whether one that is too dear is bought even for nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.decks.card_record import TOO_CHEAP, TOO_DEAR
from playtest.reports.decks.offers import Valuation
from playtest.reports.decks.prices.finder import AtPrice, find_prices
from playtest.reports.decks.roles import trial_of
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import apart, quotient
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.estimates import Estimate

_RISE = 3
_SECOND_SHARE, _HALVINGS = 0.6, 3
_MOST_REPRICED = 1 / 6  # of the deck in one game, so that the rest of the market stays as printed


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


@dataclass
class _LimitSearch:
    """It tries one far price. If the card is too cheap at only one of the two, it halves the span between them."""

    printed: AtPrice
    far_price: int
    tolerance: float
    far: AtPrice | None = None
    limit: Estimate | None = None
    trying: int | None = None
    _span: Sequence[AtPrice] = ()

    def __post_init__(self) -> None:
        self.trying = self.far_price

    def _line(self, cheap: AtPrice, dear: AtPrice) -> Estimate | None:
        return break_even(cheap.price, cheap.worth + -self.tolerance, dear.price, dear.worth + -self.tolerance)

    def learn(self, found: Sequence[AtPrice]) -> bool:
        (there,), self.trying = found, None
        if not there.record.shown:
            return False
        if not self.far:
            self.far, self._span = there, sorted((self.printed, there), key=lambda each: each.price)
            if not self._line(*self._span):
                return False
        elif side := (there.worth + -self.tolerance).sign:
            self._span = (there, self._span[1]) if side > 0 else (self._span[0], there)
        else:
            low, high = (float(each.price) for each in self._span)
            self.limit = Estimate(float(there.price), low, high, there.worth.games)
            return False
        cheap, dear = self._span
        if dear.price == cheap.price + 1:  # a worth levels off at 0, so a line joins only adjacent prices
            self.limit = self._line(cheap, dear)
            return False
        self.trying = (cheap.price + dear.price) // 2
        return True


def second_prices(
    request: Request, size: Size, play: Play, printed: Valuation, sample: Sample
) -> dict[Card, SecondPrice]:
    """Play each card that is too cheap at a higher price, and each that is too dear for nothing."""
    records, searches = printed.records(sample.tally), {}
    for verdict in (TOO_CHEAP, TOO_DEAR):
        for card in (card for card, own in printed.verdicts(records).items() if own == verdict):
            far_price = min(card.cost + _RISE, trial_of(request.game).most_price) if verdict == TOO_CHEAP else 0
            searches[card] = _LimitSearch(AtPrice(card.cost, records[card], verdict), far_price, request.tolerance)
    rounds = {"prices": size.part(_SECOND_SHARE)}
    rounds |= {f"halving {number}": size.part((1 - _SECOND_SHARE) / _HALVINGS) for number in range(_HALVINGS)}
    most_at_once = max(int(_MOST_REPRICED * len(printed.rules.deck)), 1)
    find_prices(
        request, play, [printed.rules], {card.id: each for card, each in searches.items()}, rounds, most_at_once
    )
    return {card: SecondPrice(each.far_price, each.far, each.limit) for card, each in searches.items()}
