"""What was asked, and the playing of it: which player counts, which bots, and how many games."""

import contextlib
import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from playtest.reports.experiment import Experiment
from playtest.reports.findings import Section
from playtest.reports.measure.bench import Bench
from playtest.reports.request import Request
from playtest.reports.stats import round_count
from playtest.simulator.errors import InputError
from playtest.simulator.job import MAX_GAMES, Job
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules
from playtest.simulator.runner import Runner, Stretch, nominal_seconds
from playtest.simulator.task import Task, merged
from playtest.strategies.loading import can_play, load_player
from playtest.strategies.roster import roster_of

SEARCH_SPEED = 20_000
"""A bot slower than this many games a second is a search bot."""

_PILOT_START = 1 << 40  # beyond any run, so that the pilot's deals are not counted again
_PILOT_DEALS = 400
_FEWEST_DEALS = 12
_SAFETY = 1.1


class Lab:
    def __init__(self, request: Request, seed: int, runner: Runner, on_progress: Callable[[float], None]) -> None:
        self.request, self.seed, self.runner = dataclasses.replace(request, seed=seed), seed, runner
        self.bench = Bench(runner, self._report)
        self.game = request.rules.game
        self.roster = roster_of(self.game)
        self.tolerance = request.tolerance
        self.notes: list[str] = []
        self.games = 0
        self.command = ""
        """The command line that repeats this run."""
        self.destination = Path()
        """The folder in which its files will end up."""
        self.seen: dict[str, Player] = {}
        self._players: dict[str, Player] = {}
        self._span = (0.0, 1.0)
        self._on_progress = on_progress

    @contextlib.contextmanager
    def portion(self, start: float, end: float) -> Iterator[None]:
        """The part of the progress bar that the block fills."""
        outer = low, high = self._span
        self._span = (low + start * (high - low), low + end * (high - low))
        self.runner.on_progress = self._report
        try:
            yield
        finally:
            self._span = outer

    def _report(self, share: float) -> None:
        self._on_progress(self._span[0] + share * (self._span[1] - self._span[0]))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def player(self, spec: str) -> Player:
        if spec not in self._players:
            self._players[spec] = load_player(self.game, spec)
        return self._players[spec]

    @property
    def main(self) -> Player:
        """The strategy that headline figures are quoted for."""
        return self.request.strategies[0] if self.request.strategies else self.player(self.roster.default)

    def tables(self, usual: Sequence[int] = ()) -> list[Rules]:
        """The rules at each player count that was asked for, or else at those of the usual ones that can be played."""
        request, tables, problems = self.request, [], []
        for count in request.players or usual or (request.rules.players,):
            try:
                rules = request.rules.changed({"players": count})
                for player in request.strategies:
                    Job(rules, (player,) * count, self.seed)
                tables.append(rules)
            except InputError as error:
                problems.append(error)
                self.note(f"{count} players were left out: {error}")
        if problems and (request.players or not tables):
            raise problems[0]
        return tables

    def levels(self, rules: Rules, *, search: bool = True, without: Sequence[str] = ()) -> list[Player]:
        """The strategies that were named, or else the game's skill levels, weakest first."""
        if self.request.strategies:
            return list({player.name: player for player in self.request.strategies}.values())
        names = [name for name in self.roster.levels or self.roster.ladder if name not in without]
        return [player for player in self.able(names, rules) if search or player.speed >= SEARCH_SPEED]

    def able(self, names: Sequence[str], rules: Rules) -> list[Player]:
        names = [name for name in names if name != self.roster.perfect or self.exact(rules)]
        return [player for player in map(self.player, names) if can_play(player, rules)]

    def exact(self, rules: Rules) -> list[float] | None:
        return self.roster.exact(rules) if self.roster.exact else None

    def alike(self, rules: Rules, player: Player, **settings: Any) -> Job:
        """Identical bots in every seat, as questions about seats need."""
        return Job(rules, (player,) * rules.players, settings.pop("seed", self.seed), **settings)

    def one_among(self, rules: Rules, one: Player, others: Player, **settings: Any) -> Job:
        """One bot takes each seat of each deal in turn."""
        return Job(
            rules, (one, *[others] * (rules.players - 1)), settings.pop("seed", self.seed), paired=True, **settings
        )

    def share_of_time(self, player: Player) -> float:
        return 3 if player.speed < SEARCH_SPEED else 2 if player.name == self.main.name else 1

    def play(self, experiments: Sequence[Experiment], seconds: float, *, exploring: bool = False) -> None:
        """Fill in each experiment's tally. `seconds` on one core is the time to take if no count was asked for.

        An `exploring` run only picks what to measure next, so it ignores `--precision`.
        """
        if not experiments:
            return
        tasks = [experiment.task for experiment in experiments]
        shares = sum(experiment.weight for experiment in experiments)
        seconds *= self.request.effort / shares
        usual = [_deals_in(task, seconds * each.weight) for task, each in zip(tasks, experiments, strict=True)]
        if self.request.precision and not exploring:
            self._play_to_precision(experiments, tasks, usual, self.request.precision)
        else:
            counts = [self._most_deals(task, deals) or deals for task, deals in zip(tasks, usual, strict=True)]
            self._extend(experiments, tasks, counts)
        self.games += sum(each.deals * task.games_per_deal for each, task in zip(experiments, tasks, strict=True))
        self.seen |= {player.name: player for task in tasks for job in task.jobs for player in job.players}

    def _most_deals(self, task: Task, usual: int) -> int | None:
        """A search bot that nobody named is not given the count that was meant for fast ones."""
        request = self.request
        per_deal = min(job.games_per_deal for job in task.jobs)
        asked = request.games and _whole_rounds(task, math.ceil(request.games / per_deal))
        slow = [player for job in task.jobs for player in job.players if player.speed < SEARCH_SPEED]
        if not slow or request.strategies or not (asked or request.precision):
            return asked
        limit = (
            min(asked, max(usual, _whole_rounds(task, asked * slow[0].speed / self.main.speed))) if asked else 4 * usual
        )
        if limit != asked:
            self.note(f"{slow[0].name} is slow, so its games were limited. Name it with -s to give it the full count.")
        return limit

    def _extend(self, experiments: Sequence[Experiment], tasks: Sequence[Task], counts: Sequence[int]) -> None:
        starts = [each.deals if each.tally else 0 for each in experiments]
        stretches = [Stretch(*each) for each in zip(tasks, starts, counts, strict=True)]
        for experiment, tally in zip(experiments, self.runner.tally(stretches), strict=True):
            experiment.tally = merged(experiment.tally, tally)

    def _play_to_precision(
        self, experiments: Sequence[Experiment], tasks: Sequence[Task], usual: Sequence[int], precision: float
    ) -> None:
        """A pilot on other deals fixes each count, so the stop cannot depend on how the result looks."""
        caps = [self._most_deals(task, deals) or MAX_GAMES for task, deals in zip(tasks, usual, strict=True)]
        pilots = [
            Stretch(task, _PILOT_START, _PILOT_START + min(cap, _PILOT_DEALS))
            for task, cap in zip(tasks, caps, strict=True)
        ]
        with self.portion(0, 0.02):
            for experiment, tally in zip(experiments, self.runner.tally(pilots), strict=True):
                experiment.tally = tally

        def needed() -> list[int]:
            wanted = (each.deals * (each.widest() / precision) ** 2 * _SAFETY for each in experiments)
            rounded = (
                _whole_rounds(task, round_count(max(count, _PILOT_DEALS)))
                for task, count in zip(tasks, wanted, strict=True)
            )
            return [min(count, cap) for count, cap in zip(rounded, caps, strict=True)]

        counts = needed()
        for experiment in experiments:
            experiment.tally = {}
        while True:
            with self.portion(0.02, 1):
                self._extend(experiments, tasks, counts)
            more = [
                count if each.widest() > precision else each.deals
                for each, count in zip(experiments, needed(), strict=True)
            ]
            if more == counts:
                break
            counts = more
        self._note_precision(max(each.widest() for each in experiments), precision)

    def _note_precision(self, reached: float, asked: float) -> None:
        why = "it was as precise as asked" if reached <= asked else "it reached the limit on games"
        self.note(f"The run ended because {why}: within {100 * reached:.2g} wins in 100, for {100 * asked:g} asked.")

    @contextlib.contextmanager
    def asking(self, **changes: Any) -> Iterator[None]:
        """Change the request for the length of a block."""
        before, self.request = self.request, dataclasses.replace(self.request, **changes)
        try:
            yield
        finally:
            self.request = before


def on_bench(run: Callable[..., Sequence[Section]], usual: float = 0) -> Callable[..., list[Section]]:
    """Runs a study that takes a request, a size and a way to play."""

    def in_lab(lab: Lab, seconds: float = usual, **more: Any) -> list[Section]:
        lab.bench.start_step()
        return list(run(lab.request, lab.request.size(seconds), lab.bench.play, **more))

    return in_lab


def _whole_rounds(task: Task, deals: float) -> int:
    """Where seats rotate from game to game, a count that gives every strategy every seat equally."""
    rotating = [job.rules.players for job in task.jobs if len(job.orders) > 1 and not job.paired]
    step = max(rotating, default=1)
    return max(1, math.ceil(deals / step)) * step


def _deals_in(task: Task, seconds: float) -> int:
    deals = seconds / (task.effort * sum(map(nominal_seconds, task.jobs)))
    return _whole_rounds(task, round_count(max(deals, _FEWEST_DEALS)))
