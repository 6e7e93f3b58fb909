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


def _pressure_if_dealt(records: Sequence[CardRecord], tolerance: float, moving: int) -> int:
    """A card that is dealt is priced to be worth about as much as the others."""
    worths = [each.worth(_CAUTION) for each in records]
    if any((each.value if moving == RAISE else each.low) > tolerance for each in worths):
        return RAISE
    return LOWER if all((each.value if moving == LOWER else each.high) < -tolerance for each in worths) else STAY


def _pressure(records: Sequence[CardRecord], tolerance: float, moving: int, always: float) -> int:
    """Say which way a price should go, given the card's record at each player count.

    It takes clear evidence to start or to turn. A price that is moving goes on until the card looks well clear, so that
    the next search leaves it alone.
    """
    if any(each.dealt for each in records):
        return _pressure_if_dealt(records, tolerance, moving)
    if all(
        each.buy_rate().value < _SPARE * HARDLY_EVER if moving == LOWER else each.buy_rate(_CAUTION).high < HARDLY_EVER
        for each in records
    ):
        return LOWER
    for each in records:
        worth, picked = each.worth(_CAUTION), each.pick_rate(_CAUTION)
        worth_at_least, picked_at_least = (end.value if moving == RAISE else end.low for end in (worth, picked))
        is_automatic = picked_at_least > always and each.reach_rate().value > _USUALLY
        if worth_at_least > tolerance * each.copies_each or is_automatic:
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
    least: int = 0
    step: int = 1
    always: float = ALWAYS
    records: Sequence[CardRecord] = ()
    """There is one for each player count, of the games since the price last changed."""
    found: dict[int, int] = field(default_factory=dict)
    """This has the latest pressure at each price that was played."""
    is_sure: dict[int, bool] = field(default_factory=dict)
    """This says whether that rests on clear evidence."""

    @property
    def _direction(self) -> int:
        return (self.price > self.original) - (self.price < self.original)

    def _stride(self, pressure: int) -> int:
        if pressure == RAISE:
            return 1 + any(
                each.worth().low > _FAR_TOO_CHEAP * self.tolerance * each.copies_each for each in self.records
            )
        never = all(each.buy_rate().high < HARDLY_EVER / 2 and not each.dealt for each in self.records)
        steps = self.price // self.step
        if not never or steps <= 3:
            return 1
        return 2 if steps <= 10 else steps // 2

    def _next_price(self, pressure: int, may_try: bool) -> int:
        if pressure == STAY:  # a long stride may have passed over a price that would do
            nearer = self.price - self._direction * self.step
            return nearer if may_try and nearer not in self.found else self.price
        price, move = self.price, pressure * self.step
        for _ in range(self._stride(pressure)):
            if not self.least <= price + move <= self.most or self.found.get(price + move) == -pressure:
                break
            price += move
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
        self.found[self.price] = pressure = _pressure(self.records, self.tolerance, self._direction, self.always)
        self.is_sure[self.price] = _pressure(self.records, self.tolerance, STAY, self.always) != STAY
        price = self._next_price(pressure, self.tries_left > 0)
        self.tries_left -= 1
        if price == self.price:
            return False
        self.price, self.records = price, ()
        return True

    @property
    def _stuck_between(self) -> list[int]:
        """These two neighbouring prices each push towards the other. Usually there are none."""
        pressure = self.found.get(self.price, STAY)
        neighbour = self.price + pressure * self.step
        return sorted((self.price, neighbour)) if pressure and self.found.get(neighbour) == -pressure else []

    @property
    def trouble(self) -> str:
        """This says why no price mends the card, if the search has shown that."""
        unwanted = "too dear" if any(each.dealt for each in self.records) else "hardly ever bought"
        if ends := self._stuck_between:
            return f"too cheap at {ends[0]}, and {unwanted} at {ends[1]}" if all(map(self.is_sure.get, ends)) else ""
        limits = {(LOWER, 0): f"{unwanted}, even for nothing", (RAISE, self.most): f"too cheap even at {self.most}"}
        return limits.get((self.found[self.price], self.price), "") if self.is_sure.get(self.price) else ""

    @property
    def result(self) -> int:
        """A card that fails at every price keeps its own. Of two neighbours, it takes the less surely wrong."""
        if ends := self._stuck_between:
            return min(ends, key=lambda price: (self.is_sure[price], abs(price - self.original)))
        return self.original if self.trouble else self.price
