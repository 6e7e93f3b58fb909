"""What happened to one card over many games, and the verdict on its price."""

import dataclasses
from dataclasses import dataclass

from playtest.reports.measure.readings import WHOLE_WIN
from playtest.reports.statistics.intervals import wilson
from playtest.simulator.batch.estimates import Estimate, critical_value, mean_of

TOO_CHEAP, TOO_DEAR, SITUATIONAL, ABOUT_RIGHT = "too cheap", "too dear", "situational", "about right"
WORTHLESS, BORDERLINE, UNCLEAR, BLANK = "not worth having", "borderline", "not clear yet", "does nothing"
STRONG, WEAK, AVERAGE = "stronger than average", "weaker than average", "about average"
STAPLE, USELESS = "a staple", "of no use to the bot"
NEEDED, SELDOM_TAKEN, A_CHOICE = "needed to win", "seldom taken", "one choice of several"
FLAGS = (TOO_CHEAP, TOO_DEAR, WORTHLESS)
AS_PRICES = {STRONG: TOO_CHEAP, WEAK: TOO_DEAR, AVERAGE: ABOUT_RIGHT}
"""For a card that is dealt and has a price, each verdict on its strength is also one on that price."""
HARDLY_EVER = 0.04
"""A card is dead if it is bought in a smaller share of the games in which it shows."""
SELDOM = 0.2
"""A card is seldom taken if that is at a smaller share of its offers."""


@dataclass(frozen=True)
class CardRecord:
    """These are counts of games. An offer is the first time in a game that the card is within a seat's reach."""

    offers: int = 0
    picks: int = 0
    gains: int = 0
    """The picks gained this, in parts of a win."""
    squares: int = 0
    shown: int = 0
    bought: int = 0
    """Anyone may have bought it."""
    bought_by_winner: int = 0
    copies: int = 0
    """The seats that it was offered to took so many in all. This is 0 if they cannot take several."""
    dealt: int = 0
    """A card that comes by chance was dealt so many times. It then counts as shown in every game."""
    twin_shown: int = 0
    """If the player has twins, then twin 1 played this many of the games that showed it."""
    twin_gains: int = 0

    def __add__(self, other: "CardRecord") -> "CardRecord":
        return CardRecord(*map(sum, zip(dataclasses.astuple(self), dataclasses.astuple(other), strict=True)))

    def _mean_gain(self, count: int, comparisons: int) -> Estimate:
        if not count:
            return Estimate(0.0, -1.0, 1.0, 0)
        mean = self.gains / count / WHOLE_WIN
        return mean_of(mean, self.squares / count / WHOLE_WIN**2 - mean * mean, count, comparisons).within(-1, 1)

    def worth(self, comparisons: int = 1) -> Estimate:
        """Return the worth of being able to buy it, in a game that shows it. Being out of reach counts against it.

        For a card that comes by chance, return the worth of being dealt it once.
        """
        worth = self._mean_gain(self.shown, comparisons)
        if 0 < self.twin_shown < self.shown:
            gap = self.twin_gains / self.twin_shown - (self.gains - self.twin_gains) / (self.shown - self.twin_shown)
            worth = worth.no_tighter_than(critical_value(comparisons) * abs(gap) / 2 / WHOLE_WIN)
        return (worth * (self.shown / self.dealt if self.dealt else 1)).within(-1, 1)

    @property
    def copies_each(self) -> float:
        """A player who takes it at all takes so many on average."""
        return max(self.copies / max(self.picks, 1), 1)

    def worth_within_reach(self) -> Estimate:
        return self._mean_gain(self.offers, 1)

    def worth_when_taken(self) -> Estimate:
        return self._mean_gain(self.picks, 1)

    def reach_rate(self) -> Estimate:
        return wilson(self.offers, self.shown)

    def pick_rate(self, comparisons: int = 1) -> Estimate:
        return wilson(self.picks, self.offers, comparisons)

    def buy_rate(self, comparisons: int = 1) -> Estimate:
        return wilson(self.bought, self.shown, comparisons)

    def standing_out(self, tolerance: float, comparisons: int) -> str:
        """Give the verdict on a card that was set against an average one."""
        worth = self.worth(comparisons)
        if worth.low > tolerance or worth.high < -tolerance:
            return STRONG if worth.low > 0 else WEAK
        reach = max(worth.high, -worth.low)
        if reach <= tolerance:
            return AVERAGE
        return BORDERLINE if reach <= 2 * tolerance else UNCLEAR

    def verdict(self, cost: int, limit: float, comparisons: int) -> str:
        """Give the verdict on a card that is chosen, given the most that one copy should be worth."""
        worth, bought, tolerance = self.worth(comparisons), self.buy_rate(comparisons), limit * self.copies_each
        if worth.low > tolerance:
            return TOO_CHEAP
        if bought.high < HARDLY_EVER:
            return TOO_DEAR if cost else WORTHLESS
        if worth.high > tolerance:
            return BORDERLINE if worth.high <= 2 * tolerance and worth.value > tolerance / 4 else UNCLEAR
        return SITUATIONAL if self.pick_rate().value < SELDOM or bought.low < HARDLY_EVER else ABOUT_RIGHT
