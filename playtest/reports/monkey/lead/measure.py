"""The first seat's edge with the hands as they are dealt, and with equal hands."""

import contextlib
from dataclasses import dataclass

from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.takings import Takings
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules


@dataclass(frozen=True)
class EdgePart:
    rules: Rules
    strategy: str
    part: str
    """It is the `lead`, the `extra_tile`, or both `together`."""
    estimate: Estimate
    variance_saved: float


class _Lead(Experiment[EdgePart]):
    def __init__(self, dealt: Job, equal: Job, weight: float) -> None:
        super().__init__(weight)
        self._job = dealt
        together, lead = (Takings.of_side(self, job, (0,)).gain for job in (dealt, equal))
        self._parts = {"lead": lead, "extra_tile": together - lead, "together": together}

    def measured(self, sample: Sample) -> list[EdgePart]:
        saved = sample.variance_saved(self._parts["together"], self._parts["lead"])
        return [
            EdgePart(self._job.rules, self._job.players[0].name, name, sample.mean(part, CHANGE_OF_SHARE), saved)
            for name, part in self._parts.items()
        ]

    def rates(self, sample: Sample) -> list[Estimate]:
        return [each.estimate for each in self.measured(sample)]


def measure(request: Request, size: Size, play: Play) -> list[EdgePart]:
    bots, pairs = request.bots, []
    for rules in request.rule_sets(usual_players(request.game)):
        with contextlib.suppress(InputError):  # too few tiles to deal equal hands
            pairs.append((rules, rules.nudged({"first_hand": rules["hand"], "extra_tiles": 0})))
    experiments = [
        _Lead(alike(rules, player, request.seed), alike(equal, player, request.seed), bots.weight(player))
        for rules, equal in pairs
        for player in bots.levels(rules, search=False)
    ]
    return measure_all(play, experiments, size) if experiments else []
