"""Whether each target is met."""

from playtest.reports.statistics.claims import Position
from playtest.reports.workbench.check.measure import Attempt, Attempts

MET, MISSED, UNDECIDED = "met", "missed", "undecided"
_RESULTS = {Position.ABOVE: MISSED, Position.BELOW: MISSED, Position.INSIDE: MET, Position.UNCLEAR: UNDECIDED}


def result_of(attempt: Attempt) -> str:
    if attempt.target == "max_blocked" and attempt.band.most == attempt.estimate.value == 0:
        return MET  # no number of games can show a rate of exactly zero; this target means "none seen"
    return _RESULTS[attempt.band.side(attempt.estimate)]


def judge(found: Attempts) -> list[str]:
    """Return each counted target's result. One that could not be measured is undecided."""
    return [result_of(each) for each in found.counted] + [UNDECIDED] * (found.total - len(found.counted))
