"""What tuning gained, over all of its rivals and rules."""

from collections.abc import Sequence

from playtest.reports.statistics.intervals import combined
from playtest.reports.statistics.sample import CHANGE_OF_SHARE
from playtest.reports.workbench.tune.measure import Gain
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.objective import Objective


def judge(gains: Sequence[Gain], objective: Objective) -> Estimate:
    gain = combined([each.estimate for each in gains]) * (1 / len(gains))
    return gain if objective.is_for_payouts else gain.within(*CHANGE_OF_SHARE)
