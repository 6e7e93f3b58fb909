"""Whether the seats are fair, and for one side, whether the player count changes the difficulty."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.badges import casual_beside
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
    sides: list[str]
    """Each side has a verdict of its own."""
    surest: int
    """This side is the most surely away from its fair share."""
    claim: Claim
    games_to_settle: int | None
    is_disputed: bool = False
    """It is undecided because the two masters disagree."""


@dataclass(frozen=True)
class SeatVerdicts:
    by_count: Mapping[int, CountVerdict]
    casual: Mapping[int, str]
    """Casual play gives these verdicts, unless it is the main strategy."""

    def counts_that_are(self, kind: str) -> list[int]:
        return [count for count, each in self.by_count.items() if each.verdict == kind]

    @property
    def unfair_sides(self) -> list[tuple[Seating, int]]:
        found = self.by_count.values()
        return [(each.seating, side) for each in found for side, kind in enumerate(each.sides) if kind == UNFAIR]

    @property
    def nobody_wins(self) -> bool:
        return not any(each.seating.standings[0].decided for each in self.by_count.values())


def surest_of(sides: Sequence[tuple[Seating, int]]) -> tuple[Seating, int]:
    """Pick the one most surely away from its fair share. With two sides, the second only mirrors the first."""

    def sureness(candidate: tuple[Seating, int]) -> float:
        gap = candidate[0].standings[candidate[1]].gap
        return max(gap.low, -gap.high)

    return max([(each, side) for each, side in sides if (len(each.standings), side) != (2, 1)] or sides, key=sureness)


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
    _, surest = surest_of([(own, side) for side in range(len(own.standings))])
    if overall == UNFAIR:
        shares = {each.strategy: each.standings[surest].share for each in levels}
        claim = Claim(shares, main, Band.around(tolerance, own.standings[surest].even))
    else:
        claim = Claim({each.strategy: each.largest_gap for each in levels}, main, Band(0, tolerance))
    if overall == UNDECIDED:
        games = games_to_settle(own.standings, tolerance, len(own.standings), own.is_adjusted)
    sides = [verdict(each.gap, tolerance) for each in own.standings]
    is_disputed = overall == UNDECIDED and masters_disagree(own.standings, tolerance)
    return CountVerdict(own, overall, sides, surest, claim, games, is_disputed)


def judge(found: SeatResults, main: str, tolerance: float) -> SeatVerdicts:
    by_count = grouped(found.seatings, lambda each: each.players)
    return SeatVerdicts(
        {count: judge_count(levels, main, tolerance) for count, levels in by_count.items()},
        {each.players: verdict(each.largest_gap, tolerance) for each in casual_beside(found.seatings, main)},
    )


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
