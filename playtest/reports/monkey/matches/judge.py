"""Whether skill pays over a match."""

from collections.abc import Sequence

from playtest.reports.monkey.matches.measure import MatchResult
from playtest.reports.statistics.rows import first_where
from playtest.reports.studies.skill.judge import verdict_on


def judge(rows: Sequence[MatchResult], main: str, tolerance: float) -> tuple[MatchResult, str]:
    """Return the step that the page quotes, and the verdict on it."""
    told = first_where(rows, strategy=main) or rows[-1]
    return told, verdict_on(told.standing, tolerance)
