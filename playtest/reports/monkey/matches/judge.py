"""Whether skill pays over a match."""

from collections.abc import Sequence

from playtest.reports.monkey.matches.measure import MatchResult
from playtest.reports.statistics.claims import Claim
from playtest.reports.statistics.rows import first_where
from playtest.reports.studies.skill.judge import step_claim


def judge(rows: Sequence[MatchResult], main: str, tolerance: float) -> tuple[MatchResult, Claim]:
    """Return the step that the page quotes, and the claim."""
    told = first_where(rows, strategy=main) or rows[-1]
    return told, step_claim(rows, told, tolerance)
