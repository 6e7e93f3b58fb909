"""Which policy is best, whether buying pays at all, and whether sweeping does."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.intervals import extreme
from playtest.reports.statistics.rows import grouped, where
from playtest.reports.tokyo.energy.measure import OWN, League, PolicyResult


@dataclass(frozen=True)
class EnergyVerdict:
    """This is the verdict for the main strategy at one player count."""

    players: int
    league: League
    lead: Claim
    """To be among the best, a policy must have no other ahead of it by the tolerance."""
    tied: list[str]
    rule_of_thumb: PolicyResult
    """This is the best policy that a person could follow."""
    buying_pays: bool
    sweeping: Claim | None
    """There is none if the bot never swept."""


def _judge_count(levels: Sequence[League], main: str, tolerance: float) -> EnergyVerdict:
    (own,) = where(levels, strategy=main)
    best, never = own.best, own.results["never"]
    others = [policy for policy in own.results if policy != best.policy]
    leads = {
        each.strategy: extreme(min, [each.edges[best.policy, other] for other in others if other in each.results])
        for each in levels
        if best.policy in each.results
    }
    sweeps, edges = (
        own.results["sweeping"].ledger.get("sweeps"),
        {each.strategy: each.edges["sweeping", "best_value"] for each in levels},
    )
    return EnergyVerdict(
        own.players,
        own,
        Claim(leads, main, Band(-tolerance, -tolerance)),
        [other for other in others if not own.edges[best.policy, other].sign],
        max((each for each in own.results.values() if each.policy != OWN), key=lambda each: each.standing.result.value),
        best.standing.result.low > never.standing.result.high,
        Claim(edges, main, Band.around(tolerance)) if sweeps and sweeps.value else None,
    )


def judge(leagues: Sequence[League], main: str, tolerance: float) -> list[EnergyVerdict]:
    return [_judge_count(levels, main, tolerance) for levels in grouped(leagues, lambda each: each.players).values()]
