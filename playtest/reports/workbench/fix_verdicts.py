"""What the best change that `balance` has found does to the seats, at each player count."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating
from playtest.reports.statistics.intervals import FAIR, UNFAIR, verdict
from playtest.reports.workbench.fixes import Fix, gap_of
from playtest.reports.workbench.proposals import Proposal
from playtest.simulator.batch.estimates import Estimate

FAIRER, STILL_UNFAIR = "clearly fairer", "fairer, but still unfair"
NO_BETTER, WORSE = "not shown to be fairer", "less fair"
_CONFIRMED = (FAIR, FAIRER, STILL_UNFAIR)


@dataclass(frozen=True)
class AtCount:
    """These are the largest gaps from a fair share at one player count, for any of the strategies."""

    players: int
    before: Estimate
    after: Estimate
    verdict: str


def _verdict(before: Estimate, after: Estimate, tolerance: float) -> str:
    if verdict(after, tolerance) == FAIR:
        return FAIR
    if after.high < before.low:
        return STILL_UNFAIR if verdict(after, tolerance) == UNFAIR else FAIRER
    return WORSE if after.low > before.high else NO_BETTER


@dataclass(frozen=True)
class Found:
    request: Request
    names: list[str]
    """A fix must suit these strategies."""
    fixes: list[Fix]
    before: Sequence[Seating]
    """The seats stand like this under the rules as they are."""

    @property
    def best(self) -> Fix:
        return self.fixes[0]

    def outcome(self, fix: Fix) -> str:
        return verdict(fix.candidate.gap, self.request.tolerance)

    @property
    def by_count(self) -> list[AtCount]:
        bots, found = self.request.bots, []
        originals = {rules.players: rules for rules in self.request.rule_sets()}
        for rules in self.best.proposal.rule_sets:
            before = gap_of(bots, Proposal([originals[rules.players]]), self.before, self.names)
            after = gap_of(bots, Proposal([rules]), self.best.seatings, self.names)
            found.append(AtCount(rules.players, before, after, _verdict(before, after, self.request.tolerance)))
        return found

    @property
    def confirmed_counts(self) -> list[int]:
        """The best change may be recommended at these. There are none unless it surely helps at one of them."""
        good = [each for each in self.by_count if each.verdict in _CONFIRMED]
        helps = self.best.proposal.sentence and any(each.after.high < each.before.low for each in good)
        return [each.players for each in good] if helps else []
