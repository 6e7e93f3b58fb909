"""The fair share, and how a seat or a strategy stands against it. Games with no winner belong to nobody."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeVar

from playtest.reports.findings.prose import in_100, with_range
from playtest.reports.findings.sections import RATE, Row
from playtest.reports.statistics.intervals import POWER, estimate_in, round_count, worst_gap
from playtest.reports.statistics.sample import Quantity, Sample
from playtest.simulator.batch.estimates import Estimate, critical_value

_NOTABLE_NO_WINNER = 0.005
_NOTHING_RULED_OUT = 0.5
_Decided = TypeVar("_Decided", float, Quantity)


def fair_share(decided: _Decided, players: int) -> _Decided:
    """Of all games, given the share of them that somebody won."""
    return decided * (1 / players)


@dataclass(frozen=True)
class Standing:
    wins: Estimate
    """In all games."""
    share: Estimate
    """Of the decided games. Every verdict rests on this."""
    decided: float
    players: int

    @property
    def even(self) -> float:
        """The share of the decided games that is fair."""
        return fair_share(1.0, self.players)

    @property
    def gap(self) -> Estimate:
        return self.share + -self.even

    def row(self) -> Row:
        fair = fair_share(self.decided, self.players)
        shares = {**self.share.row("share"), "fair_share": fair, "no_winner": 1 - self.decided}
        return {"players": self.players, **self.wins.row(), **shares, "reference": fair, "unit": RATE}

    def text(self, even: str = "would be fair", noun: str = "games") -> str:
        """To follow "wins"."""
        if not self.decided:
            return f"none of the {noun}, since none had a winner"
        text = f"{in_100(self.wins, noun)}, where {100 * fair_share(self.decided, self.players):.3g} {even}"
        if 1 - self.decided < _NOTABLE_NO_WINNER:
            return text
        return (
            f"{text} since {100 * (1 - self.decided):.1f} have no winner;"
            f" that is {with_range(self.share * 100)} in 100 of the decided {noun}"
        )


def unknown_share(players: int) -> Estimate:
    return Estimate(fair_share(1.0, players), 0.0, 1.0, 0)


def standing(sample: Sample, won: Quantity, decided: Quantity, players: int, comparisons: int = 1) -> Standing:
    share = sample.rate_among(won, decided, comparisons) or unknown_share(players)
    return Standing(sample.rate(won, comparisons), share, sample.average(decided), players)


def standing_in(row: Row) -> Standing:
    return Standing(
        estimate_in(row), estimate_in(row, "share"), 1 - row["no_winner"], row.get("teams") or row["players"]
    )


def largest_gap(standings: Sequence[Standing]) -> Estimate:
    return worst_gap([each.gap for each in standings])


def fairest_first(gap: Estimate) -> tuple[bool, float]:
    """A sort key for largest gaps. Rules under which hardly anyone wins show no gap, but are not the fairest."""
    return gap.high >= _NOTHING_RULED_OUT, gap.value


def _chance_of_no_verdict(gaps: Sequence[NormalDist], tolerance: float, margin: float) -> float:
    """At most this. A verdict needs one gap surely beyond the tolerance, or all of them surely within it."""
    not_beyond = [gap.cdf(tolerance + margin) - gap.cdf(-tolerance - margin) for gap in gaps]
    within = [max(gap.cdf(tolerance - margin) - gap.cdf(margin - tolerance), 0) for gap in gaps]
    return min(*not_beyond, sum(not_beyond) - sum(within))


def games_to_settle(
    standings: Sequence[Standing], tolerance: float, comparisons: int, adjusted: bool = False
) -> int | None:
    """How many games would very likely give a verdict, wherever in today's intervals the truth lies.

    It is always more than were played, and enough to clear seats that are exactly even. None with no decided game.
    """
    first, reach = standings[0], critical_value(comparisons)
    if not first.decided:
        return None
    spread = max(math.sqrt(share * (1 - share)) for each in standings for share in (each.even, each.share.value))
    root = math.sqrt(first.decided * first.wins.games)
    if adjusted:
        spread = min(spread, root * max(each.share.margin for each in standings) / reach)
    error_now = spread / root
    error = min(error_now / math.sqrt(2), tolerance / 2 / reach or math.inf)
    while True:
        gaps = [NormalDist(each.gap.value, math.hypot(error_now, error)) for each in standings]
        if _chance_of_no_verdict(gaps, tolerance, reach * error) <= 1 - POWER:
            return round_count((spread / error) ** 2 / first.decided)
        error *= 0.9
