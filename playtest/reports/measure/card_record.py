"""What happened to one card over many games, and the verdict on its price."""

import dataclasses
from dataclasses import dataclass

from playtest.reports.measure.readings import WHOLE_WIN
from playtest.reports.statistics.intervals import wilson
from playtest.simulator.batch.estimates import Estimate, mean_of
from playtest.simulator.jit import record_type

TOO_CHEAP, TOO_DEAR, SITUATIONAL, ABOUT_RIGHT = "too cheap", "too dear", "situational", "about right"
WORTHLESS, BORDERLINE, UNCLEAR, BLANK = "not worth having", "borderline", "not clear yet", "does nothing"
FLAGS = (TOO_CHEAP, TOO_DEAR, WORTHLESS)
HARDLY_EVER = 0.04
"""A card is dead if it is bought in a smaller share of the games in which it shows."""
SELDOM = 0.2
"""Of its offers."""

OFFER = record_type(
    shown="?",  # the card was face up
    buyers="i1",  # a mask of the seats that bought it in any way, before they had won
    made="?",
    late="?",  # in the game, by its own measure
    picked="?",  # then or later
    seat="i1",
    passing="f4",  # if it was picked: the seat's payoff without it, less any luck that a judge measured
)
"""What a watcher notes of one kind of card in one game."""


@dataclass(frozen=True)
class CardRecord:
    """Counts of games. An offer is the first time in a game that the card is within a seat's reach."""

    offers: int = 0
    picks: int = 0
    gains: int = 0
    """What the picks gained, in parts of a win."""
    squares: int = 0
    shown: int = 0
    bought: int = 0
    """By anyone."""
    bought_by_winner: int = 0

    def __add__(self, other: "CardRecord") -> "CardRecord":
        return CardRecord(*map(sum, zip(dataclasses.astuple(self), dataclasses.astuple(other), strict=True)))

    def _mean_gain(self, count: int, comparisons: int) -> Estimate:
        if not count:
            return Estimate(0.0, -1.0, 1.0, 0)
        mean = self.gains / count / WHOLE_WIN
        return mean_of(mean, self.squares / count / WHOLE_WIN**2 - mean * mean, count, comparisons).within(-1, 1)

    def worth(self, comparisons: int = 1) -> Estimate:
        """Of being able to buy it, in a game that shows it. Being out of reach counts against it."""
        return self._mean_gain(self.shown, comparisons)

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

    def verdict(self, cost: int, tolerance: float, comparisons: int) -> str:
        worth, bought = self.worth(comparisons), self.buy_rate(comparisons)
        if worth.low > tolerance:
            return TOO_CHEAP
        if bought.high < HARDLY_EVER:
            return TOO_DEAR if cost else WORTHLESS
        if worth.high > tolerance:
            return BORDERLINE if worth.high <= 2 * tolerance and worth.value > tolerance / 4 else UNCLEAR
        return SITUATIONAL if self.pick_rate().value < SELDOM or bought.low < HARDLY_EVER else ABOUT_RIGHT
