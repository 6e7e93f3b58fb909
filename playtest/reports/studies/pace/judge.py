"""Whether a typical game lasts as long as the box says, or as long for every kind of player."""

from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.rows import by_level, where
from playtest.reports.studies.pace.measure import Pace

_SIMILAR = 0.25


def judge(pace: Pace, main: str, box: tuple[int, int] | None) -> Claim | None:
    """Judge the player count that the page speaks of. There is no claim if too few games finished."""
    levels = by_level(where(pace.rows, players=pace.focus, figure="median_minutes"))
    if main not in levels:
        return None
    typical = levels[main].value
    return Claim(levels, main, Band(*box) if box else Band.around(_SIMILAR * typical, typical))
