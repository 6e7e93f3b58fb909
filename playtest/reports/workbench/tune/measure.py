"""The search for better weights, and their gain on fresh deals."""

import dataclasses
import fnmatch
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.takings import Takings
from playtest.reports.statistics.intervals import round_count
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, UNBOUNDED, Sample
from playtest.reports.workbench.variations import Vary, grid
from playtest.simulator.batch.counting import with_counted_speeds
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.line_ups import contestants, one_against_copies
from playtest.simulator.batch.runner import nominal_seconds
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError, suggest
from playtest.simulator.model.options import whole_number
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import Recipe, can_play
from playtest.strategies.tuning import POPULATION, fit_weights

_SEARCH_SHARE = 0.9
_FEWEST_GAMES = 100
_MOST_GENERATIONS = 10_000


@dataclass(frozen=True)
class Tuning:
    recipe: Recipe
    vary: Vary
    only: Sequence[str]
    generations: int
    command: str
    """The weights file gives this on its first line. It lacks the seed."""
    folder: Path
    """The weights file will be here."""

    def __post_init__(self) -> None:
        whole_number("--generations", self.generations, 1, _MOST_GENERATIONS)


@dataclass(frozen=True)
class Fixture:
    rules: Rules
    rival: Player | None
    """None stands for the strategy itself, as tuned so far."""


def _tunable(recipe: Recipe, patterns: Sequence[str]) -> list[str]:
    """A pattern such as `duel_*` picks weights, and one that starts with `!` leaves them out."""
    names = [name for name, weight in recipe.adjustable.items() if weight.step]
    for pattern in patterns:
        if not fnmatch.filter(names, pattern.lstrip("!")):
            raise InputError(f"{recipe.name} has no weight '{pattern}' to tune: {suggest(pattern, names)}")
    picks = [pattern for pattern in patterns if not pattern.startswith("!")] or ["*"]
    left_out = {name for pattern in patterns if pattern.startswith("!") for name in fnmatch.filter(names, pattern[1:])}
    chosen = [name for name in names if name not in left_out and any(fnmatch.fnmatch(name, pick) for pick in picks)]
    if not chosen:
        raise InputError(f"{recipe.name} has no weights to tune: choose another strategy, or give it WEIGHTS.")
    return chosen


@dataclass(frozen=True)
class Gain:
    """This is what the tuned weights gain on the old ones, against one rival under one set of rules."""

    rules: Rules
    against: str
    estimate: Estimate
    before: float
    after: float


class _Rivalry(Experiment[Gain]):
    """Each of some candidates meets copies of one rival, on the same deals."""

    def __init__(self, fixture: Fixture, candidates: Sequence[Player], itself: Player, seed: int) -> None:
        super().__init__()
        self.rules, self._rival, self.results = fixture.rules, fixture.rival or itself, []
        for each in candidates:
            renamed = dataclasses.replace(each, name=f"{self._rival.name} (candidate)")
            jobs = one_against_copies(fixture.rules, renamed, self._rival, seed)
            self.results.append(Takings.of_strategy(self, jobs, renamed.name).own)

    def measured(self, sample: Sample) -> list[Gain]:
        """The gain is the last candidate's on the first."""
        limits = UNBOUNDED if self.rules.game.objective.is_for_payouts else CHANGE_OF_SHARE
        before, after = self.results[0], self.results[-1]
        gain = sample.mean(after - before, limits)
        return [Gain(self.rules, self._rival.name, gain, sample.average(before), sample.average(after))]

    def rates(self, sample: Sample) -> list[Estimate]:
        return [each.estimate for each in self.measured(sample)]


def _rivalries(
    fixtures: Sequence[Fixture], candidates: Sequence[Player], itself: Player, seed: int, purpose: str
) -> list[_Rivalry]:
    """Each contest has deals of its own, or rule sets that play alike would count the same games many times."""
    seeds = [fresh_seed(seed, f"{purpose}, contest {number}") for number in range(len(fixtures))]
    return [_Rivalry(fixture, candidates, itself, seed) for fixture, seed in zip(fixtures, seeds, strict=True)]


def _fixtures(request: Request, start: Player, vary: Vary) -> list[Fixture]:
    rivals = request.strategies or (None,)
    alone = dataclasses.replace(request, strategies=(start,))
    rule_sets = [changed for rules in alone.rule_sets() for _, changed in grid(rules, vary)]
    pairs = itertools.product(rule_sets, rivals)
    fixtures = [Fixture(rules, rival) for rules, rival in pairs if not rival or can_play(rival, rules)]
    return fixtures or [Fixture(rule_sets[0], rivals[0])]  # which then says why it cannot be played


def _games_for_a_candidate(size: Size, fixtures: Sequence[Fixture], start: Player, generations: int) -> int:
    if size.games:
        return size.games
    (start,) = with_counted_speeds([start], fixtures[0].rules)
    jobs = [job for each in fixtures for job in one_against_copies(each.rules, start, each.rival or start, 0)]
    game_seconds = sum(nominal_seconds(job) / (job.rules.players if job.paired else 1) for job in jobs) / len(jobs)
    return round_count(max(size.seconds / generations / POPULATION / game_seconds, _FEWEST_GAMES))


@dataclass(frozen=True)
class Fit:
    weights: dict[str, float]
    gains: list[Gain]
    games: int
    """Each candidate of the search played so many."""


def measure(request: Request, size: Size, play: Play, tuning: Tuning) -> Fit:
    recipe, generations = tuning.recipe, tuning.generations
    names, start, search = _tunable(recipe, tuning.only), recipe.player(), size.part(_SEARCH_SHARE)
    fixtures = _fixtures(request, start, tuning.vary)
    games = _games_for_a_candidate(search, fixtures, start, generations)
    round_size = Size(0, max(1, games // len(fixtures)), exploring=True, progress=search.progress / generations)

    def fitness(candidates: Sequence[Player], itself: Player, generation: int) -> np.ndarray:
        """Count each result as a multiple of the even share, so that every player count weighs the same."""
        rivalries = _rivalries(fixtures, candidates, itself, request.seed, f"generation {generation}")
        results = play(rivalries, round_size)
        multiples = [
            [results[each].average(own) * contestants(each.rules) for own in each.results] for each in rivalries
        ]
        return np.asarray(np.mean(multiples, axis=0))

    fitted = fit_weights(recipe, names, fitness, seed=request.seed, generations=generations)
    check = dataclasses.replace(size.part(1 - _SEARCH_SHARE), games=None, usual_speed=None)
    gains = measure_all(play, _rivalries(fixtures, [start, recipe.player(fitted)], start, request.seed, "check"), check)
    return Fit(fitted, gains, games)
