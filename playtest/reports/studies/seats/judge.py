"""Whether the seats are fair, and for one side, whether the player count changes the difficulty."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.measure.seats import Seating
from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.intervals import UNDECIDED, UNFAIR, apart, spread_of, verdict
from playtest.reports.statistics.rows import grouped, where
from playtest.reports.statistics.standings import games_to_settle, masters_disagree
from playtest.reports.studies.seats.measure import SeatResults
from playtest.simulator.batch.estimates import Estimate


@dataclass(frozen=True)
class CountVerdict:
    """This is the verdict on the main strategy's seats at one player count."""

    seating: Seating
    verdict: str
    side: int
    """The page speaks of this side. If the seats are unfair, the claim is about its share."""
    claim: Claim
    games_to_settle: int | None
    is_disputed: bool = False
    """It is undecided because the two masters disagree."""


@dataclass(frozen=True)
class SeatVerdicts:
    by_count: Mapping[int, CountVerdict]

    def counts_that_are(self, kind: str) -> list[int]:
        return [count for count, each in self.by_count.items() if each.verdict == kind]

    @property
    def nobody_wins(self) -> bool:
        return not any(each.seating.standings[0].decided for each in self.by_count.values())


def _told_side(seating: Seating, tolerance: float) -> int:
    """The question is about going first, so that side is told if it is unfair. Otherwise it is the surest to be."""

    def sureness(side: int) -> float:
        gap = seating.standings[side].gap
        return max(gap.low, -gap.high)

    if verdict(seating.largest_gap, tolerance) != UNFAIR or sureness(0) > tolerance:
        return 0
    return max(range(len(seating.standings)), key=sureness)


def games_needed(seating: Seating, side: int, tolerance: float) -> int | None:
    """Say how many games should settle one side's verdict, if it is undecided."""
    standing = seating.standings[side]
    if verdict(standing.gap, tolerance) != UNDECIDED:
        return None
    return games_to_settle([standing], tolerance, seating.comparisons, seating.is_adjusted)


def judge_count(levels: Sequence[Seating], main: str, tolerance: float) -> CountVerdict:
    """Unfairness is a claim about one seat, so that another level cannot agree with it the other way round."""
    (own,) = where(levels, strategy=main)
    overall, games = verdict(own.largest_gap, tolerance), None
    side = _told_side(own, tolerance)
    if overall == UNFAIR:
        shares = {each.strategy: each.standings[side].share for each in levels}
        claim = Claim(shares, main, Band.around(tolerance, own.standings[side].even))
    else:
        claim = Claim({each.strategy: each.largest_gap for each in levels}, main, Band(0, tolerance))
    if overall == UNDECIDED:
        games = games_to_settle(own.standings, tolerance, own.comparisons, own.is_adjusted)
    is_disputed = overall == UNDECIDED and masters_disagree(own.standings, tolerance)
    return CountVerdict(own, overall, side, claim, games, is_disputed)


def judge(found: SeatResults, main: str, tolerance: float) -> SeatVerdicts:
    by_count = grouped(found.seatings, lambda each: each.players)
    return SeatVerdicts({count: judge_count(levels, main, tolerance) for count, levels in by_count.items()})


@dataclass(frozen=True)
class Difficulty:
    """This is how far a table's wins differ between player counts."""

    hardest: int
    easiest: int
    gap: Estimate
    most: float
    """No two counts can differ by more than this."""
    matters: bool


def difficulty(seatings: Sequence[Seating], main: str, tolerance: float) -> Difficulty | None:
    """Return None if only one count was played."""
    wins = {str(each.players): each.standings[0].result for each in where(seatings, strategy=main)}
    if len(wins) == 1:
        return None
    spread = spread_of(wins)
    hardest, easiest = spread.lowest[0], spread.highest[0]
    gap = apart(wins[easiest], wins[hardest])  # their intervals already hold together
    return Difficulty(int(hardest), int(easiest), gap, spread.most, gap.low > tolerance)
