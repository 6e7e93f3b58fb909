"""Whether the lead and the extra tile each help or hurt."""

from collections.abc import Sequence

from playtest.reports.monkey.lead.measure import EdgePart
from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.rows import by_level, grouped


def judge(rows: Sequence[EdgePart], main: str, tolerance: float) -> dict[tuple[int, str], Claim]:
    """Return a claim for each player count and part."""
    by_part = grouped(rows, lambda each: (each.rules.players, each.part))
    return {key: Claim(by_level(levels), main, Band.around(tolerance)) for key, levels in by_part.items()}
