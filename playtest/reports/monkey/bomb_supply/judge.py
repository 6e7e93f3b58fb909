"""Whether each number of bombs suits the box."""

from collections.abc import Mapping, Sequence

from playtest.reports.measure.grid import SEAT_GAP, GridValue
from playtest.reports.monkey.bomb_supply.measure import DEALT, PLAYED
from playtest.reports.statistics.intervals import apart
from playtest.reports.statistics.rows import grouped
from playtest.simulator.batch.estimates import Estimate

_HALF = 0.5
SUITS, TOO_FEW, TOO_MANY, LESS_FAIR, NEAR_THE_LIMIT = "suits", "too few", "too many", "less fair", "near the limit"


def _verdict(figures: Mapping[str, Estimate], today: Mapping[str, Estimate], tolerance: float) -> str:
    if figures[PLAYED].high < _HALF:
        return TOO_FEW
    if figures[DEALT].low > _HALF:
        return TOO_MANY
    if apart(figures[SEAT_GAP], today[SEAT_GAP]).low > tolerance:
        return LESS_FAIR
    return SUITS if figures[PLAYED].low >= _HALF >= figures[DEALT].high else NEAR_THE_LIMIT


def judge(own: Sequence[GridValue], today: int, tolerance: float) -> dict[int, str]:
    by_count = grouped(own, lambda each: int(each.point.rules["bombs"]))
    figures = {count: {each.figure: each.estimate for each in rows} for count, rows in by_count.items()}
    return {count: _verdict(each, figures[today], tolerance) for count, each in figures.items()}
