"""How much a step up in skill is worth."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.measure.contests import Matchup
from playtest.reports.statistics.claims import Band, Claim, Position
from playtest.reports.studies.skill.measure import Ladder
from playtest.simulator.batch.estimates import Estimate

MOSTLY_LUCK, MOSTLY_SKILL, BOTH = "Mostly luck", "Mostly skill", "Luck and skill"
SKILL_PAYS, SKILL_LOSES, NOT_CLEAR = "Skill pays", "Skill loses", "Not clear yet"
ALWAYS_LOST, ALWAYS_WON = "Always lost", "Always won"
OUT_OF_ORDER = "Bots out of order"
_MOSTLY = 0.6


@dataclass(frozen=True)
class SkillVerdict:
    ladder: Ladder
    claim: Claim
    """Its levels are the steps of the ladder, each under its `step_name`."""
    luck: Estimate | None
    """This share of the games might as well be drawn by lot, if the better player won all the rest."""
    verdict: str


def step_name(step: Matchup) -> str:
    return f"{step.strategy} over {step.against}"


def step_claim(steps: Sequence[Matchup], told: Matchup, tolerance: float) -> Claim:
    gaps = {step_name(step): step.standing.gap for step in (*steps, told)}
    return Claim(gaps, step_name(told), Band.around(tolerance))


def _verdict_by_luck(luck: Estimate | None) -> str:
    if not luck:
        return NOT_CLEAR
    if luck.low > _MOSTLY:
        return MOSTLY_LUCK
    return MOSTLY_SKILL if luck.high < 1 - _MOSTLY else BOTH


def judge(ladder: Ladder, tolerance: float, *, are_named: bool = False) -> SkillVerdict:
    """Luck has a share only where sides win from each other. Elsewhere the verdict is on whether skill pays."""
    told, claim = ladder.told.standing, step_claim(ladder.steps, ladder.told, tolerance)
    luck = None
    if told.objective.is_for_payouts or told.objective.is_cooperative:
        by_side = {Position.ABOVE: SKILL_PAYS, Position.BELOW: SKILL_LOSES, Position.INSIDE: MOSTLY_LUCK}
        verdict = by_side.get(claim.side, NOT_CLEAR)
        # If both tables always end the same way, then neither luck nor skill is what decides.
        if told.objective.is_cooperative and verdict in (MOSTLY_LUCK, NOT_CLEAR):
            if max(told.result.value, told.fair) < tolerance:
                verdict = ALWAYS_LOST
            elif min(told.result.value, told.fair) > 1 - tolerance:
                verdict = ALWAYS_WON
    else:
        if told.gap.sign > 0:
            luck = ((told.share * -1 + 1) * (1 / (1 - told.even))).within(0, 1)
        verdict = _verdict_by_luck(luck)
    if are_named and told.gap.sign < 0:  # which says something of the designer's list, and nothing of the game
        verdict = OUT_OF_ORDER
    return SkillVerdict(ladder, claim, luck, verdict)
