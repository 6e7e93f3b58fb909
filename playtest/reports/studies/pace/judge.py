"""Whether a typical game lasts as long as the box says, or as long for every kind of player."""

from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.rows import by_level, where
from playtest.reports.studies.pace.measure import Pace

_SIMILAR = 0.25


def _length_claim(pace: Pace, players: int, main: str, box: tuple[int, int] | None) -> Claim | None:
    levels = by_level(where(pace.rows, players=players, figure="median_minutes"))
    if main not in levels:
        return None
    typical = levels[main].value
    return Claim(levels, main, Band(*box) if box else Band.around(_SIMILAR * typical, typical))


def judge(pace: Pace, main: str, box: tuple[int, int] | None) -> dict[int, Claim | None]:
    """Judge the focus, and the largest other count. There is no claim where too few games finished."""
    others = [count for count in pace.counts if count != pace.focus]
    return {count: _length_claim(pace, count, main, box) for count in (pace.focus, *others[-1:])}
