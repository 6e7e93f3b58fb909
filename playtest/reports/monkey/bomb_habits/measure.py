"""How each habit with bombs fares among players who judge case by case."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass

from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.takings import Takings, edges_between
from playtest.reports.statistics.sample import Sample
from playtest.reports.statistics.standings import Standing
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.line_ups import one_against_copies
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import adjusted
from playtest.strategies.monkey.planner import Bombs

HABITS = (Bombs.AT_ONCE, Bombs.FINISH, Bombs.BLOCK, Bombs.ANSWER, Bombs.JUDGED)
_LEVELS = {"casual": "casual", "planner": "planner", "expert": "expert:budget=50", "master": "master"}


@dataclass(frozen=True)
class HabitResults:
    strategy: str
    standings: Mapping[Bombs, Standing]
    edges: Mapping[tuple[Bombs, Bombs], Estimate]
    """Each habit gets so many more wins than each other."""


class _Habits(Experiment[HabitResults]):
    def __init__(self, request: Request, rules: Rules, level: str, spec: str) -> None:
        judging = request.bots.load(spec)
        super().__init__(request.bots.weight(judging))
        self._level, self._takings = level, {}
        for habit in HABITS:
            follower = adjusted(request.game, judging, bombs=habit.name.lower())
            jobs = one_against_copies(rules, follower, judging, request.seed)
            self._takings[habit] = Takings.of_strategy(self, jobs, follower.name)

    def measured(self, sample: Sample) -> list[HabitResults]:
        takings, edges = self._takings, edges_between(self._takings, sample)
        return [HabitResults(self._level, {habit: each.standing(sample) for habit, each in takings.items()}, edges)]

    def rates(self, sample: Sample) -> list[Estimate]:
        (found,) = self.measured(sample)
        return [*(rate for each in found.standings.values() for rate in each.rates), *found.edges.values()]


def measure(request: Request, size: Size, play: Play, rules: Rules) -> list[HabitResults]:
    named = {player.name: player.name for player in request.strategies if player.name in _LEVELS}
    if not named:
        size = dataclasses.replace(size, usual_speed=request.bots.load(request.bots.roster.default).speed)
    bots = request.bots
    levels = named or {level: spec for level, spec in _LEVELS.items() if bots.is_at_hand(bots.load(spec), rules)}
    experiments = [_Habits(request, rules, level, spec) for level, spec in levels.items()]
    return measure_all(play, experiments, size)
