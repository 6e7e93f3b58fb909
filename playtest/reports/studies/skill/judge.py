"""How much a step up in skill is worth."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.measure.yardsticks import Place, Yardstick, place_among
from playtest.reports.statistics.claims import Band, Position
from playtest.reports.statistics.standings import Standing
from playtest.reports.studies.skill.measure import Ladder
from playtest.simulator.batch.estimates import Estimate

LITTLE_SKILL = "Skill matters little"
SKILL_PAYS, SKILL_LOSES, NOT_CLEAR = "Skill pays", "Skill loses", "Not clear yet"
PAYS_A_LITTLE, PAYS_A_LOT = "Skill pays a little", "Skill pays a lot"
_MOST_GAMES = 2 / 3
ALWAYS_LOST, ALWAYS_WON = "Always lost", "Always won"
OUT_OF_ORDER = "Bots out of order"
LEAST_GAP = 0.02
"""A smaller gap between two games on the scale of skill could come of training their bots again."""


@dataclass(frozen=True)
class SkillVerdict:
    ladder: Ladder
    verdict: str
    on_the_scale: Sequence[Estimate]
    """This has the figure by each handicap, if the game can be placed on the scale."""
    place: Place | None


def verdict_on(told: Standing, tolerance: float) -> str:
    by_side = {Position.ABOVE: SKILL_PAYS, Position.BELOW: SKILL_LOSES, Position.INSIDE: LITTLE_SKILL}
    return by_side.get(Band.around(tolerance).side(told.gap), NOT_CLEAR)


def as_a_duel(standing: Standing) -> Estimate:
    """Return how often the better side would beat one weaker side, so that any number of players can be compared.

    With more sides this takes each to win in proportion to a strength of its own, which is Luce's rule. Two
    co-operative tables meet the same deal, and toss a coin if both win or both lose.
    """
    if standing.objective.is_cooperative:
        return (standing.gap * 0.5 + 0.5).within(0, 1)

    def converted(share: float) -> float:
        strength, rivals = share / standing.even, (1 - share) / (1 - standing.even)
        return strength / (strength + rivals)

    share = standing.share
    return Estimate(converted(share.value), converted(share.low), converted(share.high), share.games)


def judge(
    ladder: Ladder, tolerance: float, yardsticks: Sequence[Yardstick] = (), *, are_named: bool = False
) -> SkillVerdict:
    """A game that is played for payouts is not placed, since the better player need not win more of its hands."""
    told = ladder.told.standing
    verdict = verdict_on(told, tolerance)
    # If both tables always end the same way, then neither luck nor skill is what decides.
    if told.objective.is_cooperative and verdict in (LITTLE_SKILL, NOT_CLEAR):
        if max(told.result.value, told.fair) < tolerance:
            verdict = ALWAYS_LOST
        elif min(told.result.value, told.fair) > 1 - tolerance:
            verdict = ALWAYS_WON
    if are_named and told.gap.sign < 0:  # which says something of the designer's list, and nothing of the game
        verdict = OUT_OF_ORDER
    is_placed = verdict in (SKILL_PAYS, LITTLE_SKILL, NOT_CLEAR) and not told.objective.is_for_payouts
    if not (is_placed and ladder.handicaps and all(each.standing.decided for each in ladder.handicaps)):
        return SkillVerdict(ladder, verdict, (), None)
    figures = [as_a_duel(each.standing) for each in ladder.handicaps]
    place = place_among(figures, yardsticks, lambda each: each.skill, LEAST_GAP)
    if verdict == SKILL_PAYS and max(place.share_below, place.share_above) > _MOST_GAMES:
        verdict = PAYS_A_LOT if place.share_below > place.share_above else PAYS_A_LITTLE
    return SkillVerdict(ladder, verdict, figures, place)
