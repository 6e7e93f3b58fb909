"""Where experiments are played: descriptions go in, and results that cannot change come out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from playtest.reports.findings.scales import Scale
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.practice import after_practice
from playtest.reports.measure.sizing import PILOT_DEALS, Size, allowances, deals_for_precision, widest_margin
from playtest.reports.statistics.rows import Measured
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.runner import Runner, Stretch
from playtest.simulator.batch.task import Tally, Task, merged
from playtest.simulator.engine.player import Player
from playtest.simulator.model.objective import Objective

_PILOT_START = 1 << 40  # beyond any run, so that the pilot's deals are not counted again
_PILOT_PROGRESS = 0.02


@dataclass(frozen=True)
class Results:
    experiments: tuple[Experiment[Any], ...]
    samples: tuple[Sample, ...]

    def __getitem__(self, experiment: Experiment[Any]) -> Sample:
        return self.samples[self.experiments.index(experiment)]

    def of(self, *experiments: Experiment[Measured]) -> list[Measured]:
        """Return the rows of these experiments, in order."""
        return [row for each in experiments for row in each.measured(self[each])]


Play = Callable[[Sequence[Experiment[Any]], Size], Results]


def measure_all(play: Play, experiments: Sequence[Experiment[Measured]], size: Size) -> list[Measured]:
    return play(experiments, size).of(*experiments)


class Bench:
    """Studies get only its `play`. The rest is the record of what was played, for the report's last page."""

    def __init__(self, runner: Runner) -> None:
        self.games = 0
        self.players: dict[str, Player] = {}
        self._runner = runner
        self.start_step(lambda share: None)
        self._limited: dict[str, None] = {}
        self._explored = False
        self._precision: tuple[float, float] | None = None  # reached, asked
        self._scale = Scale(Objective())

    def start_step(self, on_progress: Callable[[float], None]) -> None:
        """What is played from here on reports the share of its step that is done."""
        self._on_progress, self._progress = on_progress, 0.0

    def play(self, experiments: Sequence[Experiment[Any]], size: Size) -> Results:
        allowed = allowances(experiments, size)
        tasks = after_practice([experiment.task for experiment in experiments], self._runner.threads)
        counts = [each.deals for each in allowed]
        if size.precision and not size.exploring:
            tallies = self._play_to_precision(experiments, tasks, counts, size.precision, size.progress)
        else:
            tallies = self._tally(tasks, [0] * len(tasks), counts, size.progress)
        self._explored |= size.exploring
        self._limited |= dict.fromkeys(each.limited for each in allowed if each.limited)
        self.games += sum(int(tally["deals"]) * task.games_per_deal for tally, task in zip(tallies, tasks, strict=True))
        self.players |= {player.name: player for task in tasks for job in task.jobs for player in job.players}
        return Results(tuple(experiments), tuple(map(Sample, tallies)))

    def _tally(self, tasks: Sequence[Task], starts: Sequence[int], ends: Sequence[int], progress: float) -> list[Tally]:
        done = self._progress
        self._runner.on_progress = lambda share: self._on_progress(min(done + share * progress, 1))
        self._progress += progress
        return self._runner.tally([Stretch(*each) for each in zip(tasks, starts, ends, strict=True)])

    def _play_to_precision(
        self,
        experiments: Sequence[Experiment[Any]],
        tasks: Sequence[Task],
        caps: Sequence[int],
        precision: float,
        progress: float,
    ) -> list[Tally]:
        """A pilot on other deals fixes each count, so the stop cannot depend on how the result looks."""

        def margins(tallies: Sequence[Tally]) -> list[float]:
            return [widest_margin(each, Sample(tally)) for each, tally in zip(experiments, tallies, strict=True)]

        def needed(tallies: Sequence[Tally]) -> list[int]:
            return [
                min(deals_for_precision(task, int(tally["deals"]), margin, precision), cap)
                for task, tally, margin, cap in zip(tasks, tallies, margins(tallies), caps, strict=True)
            ]

        pilot_ends = [_PILOT_START + min(cap, PILOT_DEALS) for cap in caps]
        wanted = needed(self._tally(tasks, [_PILOT_START] * len(tasks), pilot_ends, progress * _PILOT_PROGRESS))
        played, progress = [0] * len(tasks), progress * (1 - _PILOT_PROGRESS)
        tallies: list[Tally] = [{}] * len(tasks)
        while wanted != played:
            tallies = list(map(merged, tallies, self._tally(tasks, played, wanted, progress)))
            played, progress = wanted, 0
            rounds = zip(played, needed(tallies), margins(tallies), strict=True)
            wanted = [more if margin > precision else count for count, more, margin in rounds]
        self._precision = max([*margins(tallies), self._precision[0] if self._precision else 0]), precision
        if tasks:
            self._scale = Scale(tasks[0].jobs[0].rules.game.objective)
        return tallies

    @property
    def notes(self) -> list[str]:
        notes = [
            f"{name} is slow, so its games were limited. Name it with -s to give it the full count."
            for name in self._limited
        ]
        if self._precision:
            reached, asked = self._precision
            why = "it was as precise as asked" if reached <= asked else "it reached the limit on games"
            within = f"{self._scale.factor * reached:.3g} {self._scale.noun}"
            note = f"The run ended because {why}: within {within}, for {self._scale.factor * asked:g} asked."
            if any(player.has_twins for player in self.players.values()):
                note += " Where the two masters disagree by more, the interval is wider, and more games would not help."
            if self._explored:
                note += " Trials that only chose what to measure next were rougher."
            notes.append(note)
        return [*notes, *self._runner.notes]
