"""The headline figures of a rule set: the ones that `compare`, `sweep` and the rulings study follow."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import RATE
from playtest.reports.measure import readings
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.takings import Takings
from playtest.reports.statistics.sample import AMOUNT, SHARE, UNBOUNDED, Limits, Quantity, Ratio, Sample, Statistic
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.line_ups import one_against_copies
from playtest.simulator.engine.job import Job
from playtest.simulator.model.declaration import Game, ordinal
from playtest.simulator.model.objective import Objective
from playtest.simulator.model.rules import Rules

LENGTH_TOLERANCE = 0.05
"""A change in anything but a rate matters if it is more than this share."""


@dataclass(frozen=True)
class Figure:
    label: str
    statistic: Statistic
    unit: str = RATE
    limits: Limits = SHARE
    lacking: str = ""
    """This says why a ratio might have nothing to average."""
    scale: float = 0
    """A figure that is no rate may still be held to the tolerance for one. A rate of 1 then stands for this much."""

    def estimate(self, sample: Sample, comparisons: int = 1) -> Estimate | None:
        if isinstance(self.statistic, Quantity) and self.limits == SHARE:
            return sample.rate(self.statistic, comparisons)
        return sample.estimate(self.statistic, self.limits, comparisons)


@dataclass(frozen=True)
class FigureValue:
    """This is one figure, as measured for one strategy at one player count."""

    players: int
    strategy: str
    figure: str
    label: str
    estimate: Estimate
    unit: str


def results_among(values: Iterable[FigureValue], objective: Objective) -> list[Estimate]:
    """Pick the rates, and any payouts as shares of the most that can be paid. `--precision` is held to these."""
    scale = Scale(objective)
    return [
        each.estimate * (1 if each.unit == RATE else 1 / scale.span)
        for each in values
        if each.unit in (RATE, scale.unit)
    ]


ReadFigures = Callable[[Experiment[Any], Job, Bots], Mapping[str, Figure]]
"""It reads figures from a job of identical bots, and from any further jobs that it adds to the experiment."""


@dataclass(frozen=True)
class Topic:
    """A topic's figures are read from one experiment."""

    name: str
    read: ReadFigures
    effort: Callable[[Rules], float] = lambda rules: 1
    """It says how many games one row takes."""

    def extended(self, more: ReadFigures) -> "Topic":
        """Add figures that take no further games."""
        return Topic(self.name, lambda *each: {**self.read(*each), **more(*each)}, self.effort)


def leading_figure(game: Game) -> str:
    return "table_wins" if game.objective.is_cooperative else "seat_0"


def _result_figures(experiment: Experiment[Any], job: Job) -> dict[str, Figure]:
    game, objective = job.rules.game, job.rules.game.objective
    if objective.is_cooperative:
        return {leading_figure(game): Figure("table's wins", experiment.read(job, readings.somebody_won))}
    figures, scale = {}, Scale(objective)
    for side, seats in enumerate(objective.sides(job.rules.players)):
        takings, who = Takings.of_side(experiment, job, seats), f"{ordinal(side)} {objective.side_noun}"
        if objective.is_for_payouts:
            figures[f"seat_{side}"] = _payout_figure(f"{who}'s gain", takings.gain, scale)
        else:
            figures[f"seat_{side}"] = Figure(f"{who}'s wins", takings.own)
    if not objective.is_for_payouts:
        figures["no_winner"] = Figure("games with no winner", experiment.read(job, readings.nobody_won))
    return figures


def _payout_figure(label: str, share: Quantity, scale: Scale) -> Figure:
    paid = dataclasses.replace(share * scale.span, swing=share.swing * scale.span)
    return Figure(label, paid, scale.unit, (-2 * scale.span, 2 * scale.span), scale=scale.span)


def basic_figures(experiment: Experiment[Any], job: Job, bots: Bots) -> dict[str, Figure]:
    figures = _result_figures(experiment, job)
    length = experiment.read_finished(job, readings.column, "length")
    figures["length"] = Figure("average length", length, job.rules.game.length_unit, AMOUNT, "no game finished")
    return figures


def recorded_figures(experiment: Experiment[Any], job: Job, bots: Bots) -> dict[str, Figure]:
    """Each of the author's own numbers is an average over the games and the seats that recorded it."""
    figures = {}
    for each in job.rules.game.recorded:
        average = Ratio(
            *(experiment.read(job, read, each) for read in (readings.recorded_total, readings.times_recorded))
        )
        figures[each.column] = Figure(f"average '{each.name}'", average, "units", UNBOUNDED, "no game recorded it")
    for reason in job.rules.game.reasons:
        ended = experiment.read(job, readings.ended_because, reason.code)
        figures[reason.column] = Figure(f"games that end because {reason.text}", ended)
    return figures


def _skill_figure(experiment: Experiment[Any], job: Job, bots: Bots) -> dict[str, Figure]:
    player, objective = job.players[0], job.rules.game.objective
    if objective.is_cooperative or not (weaker := bots.weaker(player, job.rules)):
        return {}
    jobs = [bots.with_control_variate(each) for each in one_against_copies(job.rules, player, weaker, job.seed)]
    takings = Takings.of_strategy(experiment, jobs, player.name)
    pair = f"{bots.title(player.name)} play against {bots.title(weaker.name)}"
    if objective.is_for_payouts:
        return {"skill": _payout_figure(f"gain of {pair}", takings.gain, Scale(objective))}
    return {"skill": Figure(f"wins of {pair}", Ratio(takings.own, takings.total), lacking="no game had a winner")}


def games_topic(own: ReadFigures | None, *, for_learned_bots: bool = True) -> Topic:
    """Skill and the game's own figures take further games.

    So only the usual strategy gives them, if it is fast; and the main one if it has learned, unless told otherwise.
    """

    def read(experiment: Experiment[Any], job: Job, bots: Bots) -> dict[str, Figure]:
        player = job.players[0]
        affordable = for_learned_bots if player.is_learned else not player.searches
        full = affordable and player.name in (bots.main.name, bots.usual.name)
        readers = (basic_figures, recorded_figures, *((_skill_figure, own) if full else ()))
        return {name: each for reader in readers if reader for name, each in reader(experiment, job, bots).items()}

    return Topic("games", read)
