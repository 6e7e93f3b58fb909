"""Whether each reading changes the game."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.measure.shifts import Shift
from playtest.reports.statistics.claims import Claim
from playtest.reports.statistics.rows import grouped, where
from playtest.reports.studies.headlines.judge import shift_claim

MATTERS, SLIGHT, SMALL, NOT_CLEAR = "matters", "too small to matter", "small at most", "not clear yet"


@dataclass(frozen=True)
class ReadingVerdict:
    surest: Shift
    """Of all that the reading moves for the main strategy, this is the surest."""
    verdict: str
    claim: Claim


def _verdict(own: Sequence[Shift]) -> str:
    """Judge one reading by all that it moves for one strategy."""
    if any(each.matters for each in own):
        return MATTERS
    if all(each.is_slight for each in own):
        return SLIGHT
    return SMALL if all(each.is_small for each in own) else NOT_CLEAR


def judge(shifts: Sequence[Shift], main: str) -> list[ReadingVerdict]:
    """The shifts must have the surest first, and the verdicts keep that order."""
    by_change = grouped(where(shifts, strategy=main), lambda each: each.change)
    return [ReadingVerdict(own[0], _verdict(own), shift_claim(own[0], shifts)) for own in by_change.values()]
