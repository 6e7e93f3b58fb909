"""Finding the prices nearest to the designer's at which each card is sometimes worth buying, and none always is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from playtest.reports.decks.card_record import HARDLY_EVER, CardRecord
from playtest.reports.decks.prices.finder import AtPrice

RAISE, LOWER, STAY = 1, -1, 0
ALWAYS = 0.92
"""A card is always taken if that is at a larger share of its offers."""
_CAUTION = 8  # comparisons, for the intervals on which a card leaves its price
_FAR_TOO_CHEAP = 3  # tolerances
_SPARE = 1.4
_USUALLY = 0.5


def _pressure(records: Sequence[CardRecord], tolerance: float, moving: int) -> int:
    """Say which way a price should go, given the card's record at each player count.

    It takes clear evidence to start or to turn. A price that is moving goes on until the card looks well clear, so that
    the next search leaves it alone.
    """
    if all(
        each.buy_rate().value < _SPARE * HARDLY_EVER if moving == LOWER else each.buy_rate(_CAUTION).high < HARDLY_EVER
        for each in records
    ):
        return LOWER
    for each in records:
        worth, picked = each.worth(_CAUTION), each.pick_rate(_CAUTION)
        worth_at_least, picked_at_least = (end.value if moving == RAISE else end.low for end in (worth, picked))
        if worth_at_least > tolerance or (picked_at_least > ALWAYS and each.reach_rate().value > _USUALLY):
            return RAISE
    return STAY


@dataclass
class PriceSearch:
    """This follows one card's price from round to round."""

    original: int
    price: int
    most: int
    tolerance: float
    tries_left: int
    """After so many more rounds it stops trying prices that a long stride passed over, so that it can go back."""
    records: Sequence[CardRecord] = ()
    """There is one for each player count, of the games since the price last changed."""
    found: dict[int, int] = field(default_factory=dict)
    """This has the latest pressure at each price that was played."""
    is_sure: dict[int, bool] = field(default_factory=dict)
    """This says whether that rests on clear evidence."""

    @property
    def _direction(self) -> int:
        return (self.price > self.original) - (self.price < self.original)

    def _stride(self, pressure: int, tolerance: float) -> int:
        if pressure == RAISE:
            return 1 + any(each.worth().low > _FAR_TOO_CHEAP * tolerance for each in self.records)
        never = all(each.buy_rate().high < HARDLY_EVER / 2 for each in self.records)
        return max(self.price // 2 if self.price > 10 else 2 * (self.price > 3), 1) if never else 1

    def _next_price(self, pressure: int, tolerance: float, may_try: bool) -> int:
        if pressure == STAY:  # a long stride may have passed over a price that would do
            nearer = self.price - self._direction
            return nearer if may_try and nearer not in self.found else self.price
        price = self.price
        for _ in range(self._stride(pressure, tolerance)):
            if not 0 <= price + pressure <= self.most or self.found.get(price + pressure) == -pressure:
                break
            price += pressure
            if price in self.found:
                break
        return price

    @property
    def trying(self) -> int:
        """Prices act on each other, so a card that has come to rest is still valued in every round."""
        return self.price

    def learn(self, found: Sequence[AtPrice]) -> bool:
        """Learn from one more round, and return whether the price moved."""
        records = [each.record for each in found]
        self.records = [old + new for old, new in zip(self.records, records, strict=True)] if self.records else records
        self.found[self.price] = pressure = _pressure(self.records, self.tolerance, self._direction)
        self.is_sure[self.price] = _pressure(self.records, self.tolerance, STAY) != STAY
        price = self._next_price(pressure, self.tolerance, self.tries_left > 0)
        self.tries_left -= 1
        if price == self.price:
            return False
        self.price, self.records = price, ()
        return True

    @property
    def _stuck_between(self) -> list[int]:
        """These two neighbouring prices each push towards the other. Usually there are none."""
        pressure = self.found.get(self.price, STAY)
        is_stuck = pressure and self.found.get(self.price + pressure) == -pressure
        return sorted((self.price, self.price + pressure)) if is_stuck else []

    @property
    def trouble(self) -> str:
        """This says why no price mends the card, if the search has shown that."""
        if ends := self._stuck_between:
            return (
                "too cheap at {}, and hardly ever bought at {}".format(*ends)
                if all(map(self.is_sure.get, ends))
                else ""
            )
        limits = {
            (LOWER, 0): "hardly ever bought, even for nothing",
            (RAISE, self.most): f"too cheap even at {self.most}",
        }
        return limits.get((self.found[self.price], self.price), "") if self.is_sure.get(self.price) else ""

    @property
    def result(self) -> int:
        """A card that fails at every price keeps its own. Of two neighbours, it takes the less surely wrong."""
        if ends := self._stuck_between:
            return min(ends, key=lambda price: (self.is_sure[price], abs(price - self.original)))
        return self.original if self.trouble else self.price
