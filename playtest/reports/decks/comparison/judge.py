"""How a deck changed as a whole: each measure as a change with an interval, and whether that is for the better."""

import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from playtest.reports.decks.card_record import HARDLY_EVER, CardRecord
from playtest.reports.decks.combos.measure import PairValue
from playtest.reports.decks.comparison.measure import BothDecks
from playtest.reports.findings.sections import RATE
from playtest.reports.measure.cards import Card
from playtest.reports.measure.figures import LENGTH_TOLERANCE
from playtest.reports.measure.shifts import Shift
from playtest.reports.statistics.claims import Band, Position
from playtest.reports.statistics.intervals import apart, worst_gap
from playtest.reports.statistics.rows import where
from playtest.simulator.batch.estimates import Estimate, critical_value

BETTER, WORSE, SAME, UNCLEAR = "better", "worse", "the same", "not clear yet"
LESS, MORE = -1, 1
GRAVE = 2
"""A must-buy, or a broken pair, gains this many times the tolerance."""
_SLIGHT_SHARE = 0.05  # of those that may have changed


@dataclass(frozen=True)
class Measure:
    before: float
    change: Estimate
    unit: str
    wanted: int
    """It is LESS or MORE."""
    slight: float
    """A change of this size does not matter."""

    @property
    def verdict(self) -> str:
        if Band.around(self.slight).side(self.change) == Position.INSIDE:
            return SAME
        return {self.wanted: BETTER, -self.wanted: WORSE}.get(self.change.sign, UNCLEAR)


def _chance_above(estimate: Estimate, limit: float, comparisons: int = 1) -> float:
    """Return the chance that the truth is above a limit, taking each half of the interval as half a bell curve."""
    reach = estimate.high - estimate.value if limit > estimate.value else estimate.value - estimate.low
    if not reach:
        return float(estimate.value > limit)
    return NormalDist().cdf((estimate.value - limit) / reach * critical_value(comparisons))


Chances = Mapping[Hashable, float]
"""Each card or pair has the chance that it is to be counted."""


def _count_change(before: Chances, after: Chances, alike: Collection[Hashable], unit: str) -> Measure:
    """Those that are `alike` count the same on both sides, whatever the doubt about them."""
    gone, come = ([chance for key, chance in side.items() if key not in alike] for side in (before, after))
    change, variance = sum(come) - sum(gone), sum(chance * (1 - chance) for chance in (*gone, *come))
    margin, slight = critical_value() * math.sqrt(variance), max(0.5, _SLIGHT_SHARE * max(len(gone), len(come)))
    return Measure(sum(before.values()), Estimate(change, change - margin, change + margin, 0), unit, LESS, slight)


def _alike(before: Mapping[Any, Estimate], after: Mapping[Any, Estimate], comparisons: int = 1) -> set[Hashable]:
    return {key for key in before.keys() & after.keys() if not apart(after[key], before[key], comparisons).sign}


def card_measures(
    sides: Sequence[Mapping[Card, CardRecord]], ids: Collection[str], tolerance: float
) -> dict[str, Measure]:
    """Compare each side's records, among the cards that were valued. One that does nothing counts as dead."""
    rates = [{card: record.buy_rate() for card, record in side.items() if card.copies} for side in sides]
    worths = [{card: side[card].worth() for card in side if card.copies and card.id in ids} for side in sides]
    dead: list[Chances] = [
        {card: 1.0 if card.does_nothing else 1 - _chance_above(rate, HARDLY_EVER) for card, rate in side.items()}
        for side in rates
    ]
    musts: list[Chances] = [{card: _chance_above(side[card], GRAVE * tolerance) for card in side} for side in worths]
    old, new = (_variety([record.bought_by_winner for record in side.values()]) for side in sides)
    return {
        "dead_cards": _count_change(dead[0], dead[1], _alike(rates[0], rates[1], len(rates[0])), "cards"),
        "must_buys": _count_change(musts[0], musts[1], _alike(worths[0], worths[1], len(worths[0])), "cards"),
        "variety": Measure(old.value, apart(new, old), "cards", MORE, LENGTH_TOLERANCE * old.value),
    }


def _variety(purchases: Sequence[int]) -> Estimate:
    """Say how many equally popular cards would give the same chance that two purchases are of one card."""
    total, alike = sum(purchases), sum(count * (count - 1) for count in purchases)
    if not alike:
        return Estimate(float(total), 0.0, float(len(purchases)), total)
    match, cubes = alike / (total * (total - 1)), sum((count / total) ** 3 for count in purchases)
    error = math.sqrt(4 * max(cubes - match**2, 0) / total + 2 * match / total**2)
    margin = critical_value() * error / match**2
    return Estimate(1 / match, 1 / match - margin, 1 / match + margin, total)


def pair_measure(before: Sequence[PairValue], after: Sequence[PairValue], tolerance: float) -> Measure:
    gains = [{row.hand: row.estimate for row in rows} for rows in (before, after)]
    broken: list[Chances] = [
        {pair: _chance_above(gain, GRAVE * tolerance, len(side)) for pair, gain in side.items()} for side in gains
    ]
    return _count_change(broken[0], broken[1], _alike(gains[0], gains[1]), "pairs")


def _seat_measure(figures: Mapping[str, Shift], tolerance: float) -> Measure:
    seats = [row for name, row in figures.items() if name.startswith("seat_")]
    old_share, new_share = (sum(getattr(row, side) for row in seats) / len(seats) for side in ("before", "after"))
    before = max(abs(row.before - old_share) for row in seats)
    after = worst_gap([row.estimate + (row.before - new_share) for row in seats])
    return Measure(before, after + -before, RATE, LESS, tolerance)


def figure_measures(rows: Sequence[Shift], tolerance: float, lengths: Sequence[float] | None) -> dict[str, Measure]:
    """Judge the headline figures at one player count. Shorter is better, unless a target says otherwise."""
    figures = {row.figure: row for row in rows}
    measures = {"seats": _seat_measure(figures, tolerance)}
    if length := figures.get("length"):
        ends = (length.before, length.after)
        wanted = MORE if lengths and sum(ends) < sum(lengths) else LESS
        both_fit = lengths and all(lengths[0] <= end <= lengths[1] for end in ends)
        slight = math.inf if both_fit else length.notable
        measures["length"] = Measure(length.before, length.estimate, length.unit, wanted, slight)
    if skill := figures.get("skill"):
        measures["skill"] = Measure(skill.before, skill.estimate, RATE, MORE, tolerance)
    return measures


def judge(found: BothDecks, figures: Sequence[Shift], tolerance: float) -> dict[str, Measure]:
    new = found.rules[1]
    return {
        **card_measures(found.records, found.valued, tolerance),
        "broken_pairs": pair_measure(found.pairs[0], found.pairs[1], tolerance),
        **figure_measures(where(figures, players=new.players), tolerance, new.targets.get("length")),
    }
