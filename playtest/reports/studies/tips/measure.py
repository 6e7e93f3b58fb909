"""Shortlist the tips that best match the bot's choices, try each in play, then measure the best on fresh deals."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.coaching import Coach, Tip, with_aid
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.stages import Stage, screen_then_confirm
from playtest.reports.measure.takings import Takings
from playtest.reports.statistics.rows import grouped
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.line_ups import one_against_copies
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.model.rules import Rules

TOGETHER = "all of them"
_WATCHING, _TRYING, _CHECKING = 0.1, 0.35, 0.55
_TRIED = 3
_EXCEPTION = 4  # a rule is widened only to choices of which it gets three in four right


@dataclass(frozen=True)
class TipCost:
    """Following some tips costs a player this many wins."""

    players: int
    topic: str
    tips: list[Tip]
    lost: Estimate
    uses: float
    """They speak of so many of one player's choices in a game."""
    agreement: float


@dataclass(frozen=True)
class _Usage:
    """A tip speaks of so many of one player's choices in a game, and the bot breaks it in so many."""

    applied: float
    broken: float

    @property
    def merit(self) -> float:
        return self.applied - _EXCEPTION * self.broken


def _count_agreement(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return {name: rows[0]["notes"][name].sum(axis=0, dtype="i8") for name in ("applied", "broken")}


class _Watching(Experiment[_Usage]):
    def __init__(self, job: Job, coach: Coach, tips: Sequence[Tip]) -> None:
        super().__init__(also=_count_agreement)
        self._players = job.rules.players
        self.add(with_aid(job, coach, tips, followed=False))

    def measured(self, sample: Sample) -> list[_Usage]:
        counts = ((sample.tally[name] / sample.deals / self._players).tolist() for name in ("applied", "broken"))
        return [_Usage(applied, broken) for applied, broken in zip(*counts, strict=True)]


class _Following(Experiment[Estimate]):
    """One bot follows the tips, and makes every other choice as its rivals do."""

    def __init__(self, request: Request, rules: Rules, coach: Coach, tips: Sequence[Tip], among: int = 1) -> None:
        super().__init__()
        best, follower = request.bots.main, dataclasses.replace(request.bots.main, name="follower")
        jobs = one_against_copies(rules, follower, best, request.seed)
        aided = [request.bots.with_control_variate(with_aid(job, coach, tips, followed=True)) for job in jobs]
        takings = Takings.of_strategy(self, aided, follower.name)
        self._lost, self._among = takings.gain * -1, among

    def measured(self, sample: Sample) -> list[Estimate]:
        return [sample.mean(self._lost, CHANGE_OF_SHARE, self._among)]

    def rates(self, sample: Sample) -> list[Estimate]:
        return self.measured(sample)


def _best_of_each_topic(tips: Sequence[Tip], key: Callable[[Tip], float], count: int) -> list[Tip]:
    return [tip for own in grouped(tips, lambda tip: tip.topic).values() for tip in sorted(own, key=key)[:count]]


def _costs_at(request: Request, size: Size, play: Play, rules: Rules, coach: Coach) -> list[TipCost]:
    usage: dict[Tip, _Usage] = {}

    def watch(tips: list[Tip], seed: int, size: Size) -> list[Tip]:
        watching = _Watching(alike(rules, request.bots.main, seed), coach, tips)
        usage.update(zip(tips, measure_all(play, [watching], size), strict=False))
        return _best_of_each_topic([tip for tip in tips if usage[tip].applied], lambda tip: -usage[tip].merit, _TRIED)

    def try_out(tips: list[Tip], seed: int, size: Size) -> list[Tip]:
        experiments = [_Following(request.with_seed(seed), rules, coach, [tip]) for tip in tips]
        lost = dict(zip(tips, measure_all(play, experiments, size), strict=True))
        return _best_of_each_topic(tips, lambda tip: lost[tip].value, 1)

    def check(tips: list[Tip], seed: int, size: Size) -> list[TipCost]:
        aids, costs = {tip.topic: [tip] for tip in tips}, []
        if len(tips) > 1:
            aids[TOGETHER] = tips
        experiments = [_Following(request.with_seed(seed), rules, coach, aid, len(aids)) for aid in aids.values()]
        for (topic, aid), lost in zip(aids.items(), measure_all(play, experiments, size), strict=True):
            uses, broken = sum(usage[tip].applied for tip in aid), sum(usage[tip].broken for tip in aid)
            costs.append(TipCost(rules.players, topic, aid, lost, uses, 1 - broken / uses))
        return costs

    screens = [Stage(_WATCHING, watch), Stage(_TRYING, try_out)]
    return screen_then_confirm(coach.tips(rules), screens, Stage(_CHECKING, check, "tips"), request.seed, size)


def measure(request: Request, size: Size, play: Play, coach: Coach) -> list[TipCost]:
    rule_sets = request.rule_sets()
    each = size.part(1 / len(rule_sets))
    return [cost for rules in rule_sets for cost in _costs_at(request, each, play, rules, coach)]
