"""Whether a leader runs away, and how the game compares with others."""

from dataclasses import dataclass

from playtest.reports.measure.yardsticks import Place, Yardstick, place_among
from playtest.reports.studies.tension.measure import SURE, Tension

EARLY, MIDWAY, LATE = "Decided early", "Decided before the end", "Open until late"
MOSTLY_OPEN = "Open for most of the game"
_HALF_TIME, _LAST_QUARTER = 0.5, 0.75
_OVERCONFIDENT = 2  # times the upsets that its own figures allow


@dataclass(frozen=True)
class TensionVerdict:
    found: Tension
    verdict: str
    place: Place
    is_overconfident: bool
    """The master calls games too soon, so they stay open for longer than its chances say."""


def judge(found: Tension, yardsticks: list[Yardstick]) -> TensionVerdict:
    verdict = MIDWAY
    if found.decided.high < _HALF_TIME:
        verdict = EARLY
    elif found.decided.low > _LAST_QUARTER:
        verdict = LATE
    elif found.decided.low > _HALF_TIME and found.decided.high > _LAST_QUARTER:
        verdict = MOSTLY_OPEN
    others = [each for each in yardsticks if each.decided]
    place = place_among([found.decided], others, lambda each: [each.decided] if each.decided else [])
    return TensionVerdict(found, verdict, place, bool(found.upset and found.upset.low > _OVERCONFIDENT * (1 - SURE)))
