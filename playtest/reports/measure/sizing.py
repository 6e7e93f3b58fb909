"""How many deals each experiment gets. Counts come from declared speeds, never a clock, so every machine agrees."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playtest.reports.measure.experiment import Experiment
from playtest.reports.statistics.intervals import round_count
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.runner import nominal_seconds
from playtest.simulator.batch.task import Task
from playtest.simulator.engine.job import MAX_GAMES

PILOT_DEALS = 400
_FEWEST_DEALS = 12
_SAFETY = 1.1
_SEARCH_BOT_STRETCH = 4  # times its usual count, to reach a precision or, for a learned bot, a count


@dataclass(frozen=True)
class Size:
    """This says how much to play."""

    seconds: float
    """The games get this long on one core, if neither a count nor a precision was asked for."""
    games: int | None = None
    precision: float | None = None
    usual_speed: float | None = None
    """If set, the count was meant for bots this fast, and search bots get fewer games."""
    exploring: bool = False
    """The run only picks what to measure next, so it is not held to the precision."""
    whole_rounds: bool = True
    """The count is rounded up so that every strategy takes every seat equally."""
    progress: float = 1
    """The games fill this share of their step's progress bar."""
    second_look: bool = True

    @property
    def looks(self) -> int:
        """Unless a count was asked for, an undecided result may be played again. Each look gets half of the error."""
        return 1 if self.games or self.precision or not self.second_look else 2

    def part(self, share: float) -> "Size":
        return dataclasses.replace(self, seconds=self.seconds * share, progress=self.progress * share)

    def scaled(self, factor: float) -> "Size":
        return dataclasses.replace(self, seconds=self.seconds * factor)

    def to_explore(self) -> "Size":
        return dataclasses.replace(self, exploring=True)


@dataclass(frozen=True)
class Allowance:
    deals: int
    """This is the count or, when playing to a precision, the most."""
    limited: str = ""
    """If that is less than was asked, it is for the sake of this search bot."""


def _whole_rounds(task: Task, deals: float) -> int:
    rotating = [job.rules.players for job in task.jobs if len(job.orders) > 1 and not job.paired]
    step = max(rotating, default=1)
    return max(1, math.ceil(deals / step)) * step


def _allowance(experiment: Experiment[Any], seconds: float, size: Size) -> Allowance:
    task = experiment.task
    fitting = seconds / (task.effort * sum(map(nominal_seconds, task.jobs)))
    usual = _whole_rounds(task, round_count(max(fitting, _FEWEST_DEALS)))
    if not size.games and not size.precision:
        return Allowance(usual)
    asked = MAX_GAMES
    if size.games:
        asked = math.ceil(size.games / experiment.counts_as / min(job.games_per_deal for job in task.jobs))
        asked = _whole_rounds(task, asked) if size.whole_rounds else asked
    if size.exploring and size.precision:
        return Allowance(min(usual, asked))
    slow = next((player for job in task.jobs for player in job.players if player.searches), None)
    if not slow or not size.usual_speed:
        return Allowance(asked)
    in_equal_time = _whole_rounds(task, asked * slow.speed / size.usual_speed)
    stretched = _SEARCH_BOT_STRETCH * usual
    limit = max(stretched if slow.is_learned else usual, in_equal_time) if size.games else stretched
    return Allowance(limit, slow.name) if limit < asked else Allowance(asked)


def allowances(experiments: Sequence[Experiment[Any]], size: Size) -> list[Allowance]:
    weights = sum(experiment.weight for experiment in experiments)
    return [_allowance(experiment, size.seconds * experiment.weight / weights, size) for experiment in experiments]


def at_most_as_asked(experiments: Sequence[Experiment[Any]], size: Size) -> Size:
    """Size a search in which a count that suits one figure would take hours. `-n` can only shorten it."""
    usual = dataclasses.replace(size, games=None, precision=None, exploring=True)
    fitting = zip(experiments, allowances(experiments, usual), strict=True)
    if size.games and size.games < min(each.counts_as * allowed.deals for each, allowed in fitting):
        return dataclasses.replace(usual, games=size.games)
    return usual


def survey_size(experiments: Sequence[Experiment[Any]], size: Size) -> Size:
    """Size a look at what a game contains. A few hundred games show that, however quick they are."""
    return at_most_as_asked(experiments, dataclasses.replace(size, games=min(size.games or PILOT_DEALS, PILOT_DEALS)))


def widest_margin(experiment: Experiment[Any], sample: Sample) -> float:
    """Return the widest margin that comes of chance. More games cannot narrow a disagreement between twins."""
    return max((each.margin for each in experiment.rates(sample.by_chance_alone) if each.games), default=0)


def deals_for_precision(task: Task, deals: int, margin: float, precision: float) -> int:
    """Say how many deals should reach a precision, given the margin that some deals gave."""
    return _whole_rounds(task, round_count(max(deals * (margin / precision) ** 2 * _SAFETY, PILOT_DEALS)))
