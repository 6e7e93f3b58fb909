"""Whether energy helps at all."""

from collections.abc import Sequence

from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.rows import by_level, grouped, where
from playtest.reports.tokyo.exchange.measure import ResourceValue


def judge(rows: Sequence[ResourceValue], main: str) -> dict[int, Claim]:
    by_count = grouped(where(rows, resource="energy"), lambda each: each.players)
    return {count: Claim(by_level(levels), main, Band(0, 0)) for count, levels in by_count.items()}
