"""What a gift of energy, points or hearts at the start adds."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.reports.decks.roles import buyers
from playtest.reports.findings.sections import RATE
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.figures import Figure
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, Quantity, Ratio, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job
from playtest.simulator.model.options import by_seat
from playtest.simulator.model.rules import Rules

GIFT = 2
NO_CUBES = "the bank has no energy to spare at the start"


def _chosen_won(rows: np.ndarray, job: Job) -> np.ndarray:
    """The gift goes to each seat in turn."""
    return np.asarray(rows["winner"] == rows["game"] % job.rules.players)


def _with_gift(experiment: Experiment[Any], job: Job, **gift: int) -> Quantity:
    return experiment.read_wins(dataclasses.replace(job, intervention=gift), _chosen_won)


def _gifts(rules: Rules) -> dict[str, int]:
    """Give as much of each as the rules have room for, without deciding the game before it starts."""
    energy, points, damage = (by_seat(rules[f"start_{name}"], rules.players) for name in ("energy", "points", "damage"))
    room = {
        "energy": GIFT if rules["energy_bank"] == "unlimited" else rules["energy_bank"] - sum(energy),
        "point": rules["points_to_win"] - 1 - max(points),
        "heart": rules["hearts"] - 1 - max(damage),
    }
    return {name: min(amount, GIFT) for name, amount in room.items() if amount > 0}


def energy_figure(experiment: Experiment[Any], job: Job, bots: Bots) -> dict[str, Figure]:
    gain = _with_gift(experiment, job, energy=GIFT) - _with_gift(experiment, job)
    possible = _gifts(job.rules).get("energy") == GIFT
    statistic = gain if possible else Ratio(gain, Quantity())
    return {"energy": Figure(f"wins that {GIFT} extra energy add", statistic, RATE, CHANGE_OF_SHARE, NO_CUBES)}


@dataclass(frozen=True)
class ResourceValue:
    players: int
    strategy: str
    resource: str
    estimate: Estimate
    """One of it adds so many wins."""
    energy_in_these: Estimate | None
    variance_saved: float


class _Gifts(Experiment[ResourceValue]):
    """Hearts start full, so they are taken away instead."""

    def __init__(self, job: Job, weight: float) -> None:
        super().__init__(weight)
        self._keys = job.rules.players, job.players[0].name
        self._gifts, plain = _gifts(job.rules), _with_gift(self, job)
        fields = {"energy": "energy", "point": "points", "heart": "damage"}
        given = {name: _with_gift(self, job, **{fields[name]: amount}) for name, amount in self._gifts.items()}
        self._effects = {name: plain - won if name == "heart" else won - plain for name, won in given.items()}
        self._energy_sides = given["energy"], plain

    def measured(self, sample: Sample) -> list[ResourceValue]:
        each = {name: effect * (1 / self._gifts[name]) for name, effect in self._effects.items()}
        return [
            ResourceValue(
                *self._keys,
                name,
                sample.mean(effect, CHANGE_OF_SHARE) * (1 / self._gifts[name]),
                None if name == "energy" else sample.exchange_rate(each["energy"], each[name]),
                sample.variance_saved(*self._energy_sides),
            )
            for name, effect in self._effects.items()
        ]

    def rates(self, sample: Sample) -> list[Estimate]:
        return [each.estimate for each in self.measured(sample)]


def measure(request: Request, size: Size, play: Play) -> list[ResourceValue]:
    bots = request.bots
    rule_sets = [rules for rules in request.rule_sets(usual_players(request.game)) if "energy" in _gifts(rules)]
    experiments = [
        _Gifts(bots.with_control_variate(alike(rules, player, request.seed), paired=True), bots.weight(player))
        for rules in rule_sets
        for player in buyers(bots, rules)
    ]
    return measure_all(play, experiments, size) if experiments else []
