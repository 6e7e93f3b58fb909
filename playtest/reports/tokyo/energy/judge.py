"""Which simple habit is best, whether buying pays at all, and whether sweeping does."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.rows import grouped, where
from playtest.reports.tokyo.energy.measure import NEVER, OWN, League, PolicyResult


@dataclass(frozen=True)
class EnergyVerdict:
    """This is the verdict for the main strategy at one player count."""

    players: int
    league: League
    habit: PolicyResult
    """This is the best way of buying that a person could follow."""
    buying: Claim
    """Its quantity is what that habit gains on never buying."""
    tied: list[str]
    """These habits are not shown to be behind it."""
    widest_tie: float
    """No two of those, or one of them and it, differ by more than this."""
    sweeping: Claim | None
    """There is none if the bot never swept."""


def _judge_count(levels: Sequence[League], main: str, tolerance: float) -> EnergyVerdict:
    (own,) = where(levels, strategy=main)
    habits = [each for each in own.results.values() if each.policy not in (OWN, NEVER)]
    best = max(habits, key=lambda each: each.standing.result.value)
    if best.policy == "sweeping" and not own.edges["sweeping", "best_value"].sign:
        best = own.results["best_value"]  # the same habit, less a step that is not shown to help

    def claim(better: str, worse: str) -> Claim:
        return Claim({each.strategy: each.edges[better, worse] for each in levels}, main, Band.around(tolerance))

    tied = [each.policy for each in habits if each is not best and not own.edges[best.policy, each.policy].sign]
    widest = max((own.edges[pair].high for pair in itertools.permutations([best.policy, *tied], 2)), default=0)
    sweeps = own.results["sweeping"].ledger.get("sweeps")
    sweeping = claim("sweeping", "best_value") if sweeps and sweeps.value else None
    return EnergyVerdict(own.players, own, best, claim(best.policy, NEVER), tied, widest, sweeping)


def judge(leagues: Sequence[League], main: str, tolerance: float) -> list[EnergyVerdict]:
    return [_judge_count(levels, main, tolerance) for levels in grouped(leagues, lambda each: each.players).values()]
