"""The headline figures of a rule set: the ones that `compare`, `sweep` and the rulings study follow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from playtest.reports.findings.sections import RATE, Finding
from playtest.reports.measure import readings
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, one_among
from playtest.reports.statistics.sample import AMOUNT, SHARE, Limits, Quantity, Ratio, Sample, Statistic
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job
from playtest.simulator.model.declaration import Game, ordinal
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
    """Why a ratio might have nothing to average."""
    scale: float = 0
    """If it is not a rate, but is held to the tolerance for one: how much of it a rate of 1 stands for."""

    def estimate(self, sample: Sample) -> Estimate | None:
        if isinstance(self.statistic, Quantity) and self.limits == SHARE:
            return sample.rate(self.statistic)
        return sample.estimate(self.statistic, self.limits)


ReadFigures = Callable[[Experiment, Job, Bots], Mapping[str, Figure]]
"""From a job of identical bots, and any further jobs that it adds to the experiment."""


@dataclass(frozen=True)
class Topic:
    """Figures that are read from one experiment."""

    name: str
    read: ReadFigures
    effort: Callable[[Rules], float] = lambda rules: 1
    """How many games one row takes."""

    def extended(self, more: ReadFigures) -> "Topic":
        """With figures that take no further games."""
        return Topic(self.name, lambda *each: {**self.read(*each), **more(*each)}, self.effort)


def leading_figure(game: Game) -> str:
    return "table_wins" if game.objective.is_cooperative else "seat_0"


def payout_figure(experiment: Experiment, job: Job, seat: int) -> Figure:
    game, paid = job.rules.game, experiment.read(job, readings.column, "score", seat)
    most, unit = 100 * game.objective.most_paid, f"{game.objective.unit} in 100 games"
    return Figure(f"{ordinal(seat)} player's gain", paid * 100, unit, (-most, most), scale=most)


def _result_figures(experiment: Experiment, job: Job) -> dict[str, Figure]:
    game, players = job.rules.game, job.rules.players
    if game.objective.is_cooperative:
        return {leading_figure(game): Figure("table's wins", experiment.read(job, readings.somebody_won))}
    if game.objective.unit:
        return {f"seat_{seat}": payout_figure(experiment, job, seat) for seat in range(players)}
    figures = {
        f"seat_{side}": Figure(
            f"{ordinal(side)} {game.objective.side_noun}'s wins", experiment.read_wins(job, readings.side_won, seats)
        )
        for side, seats in enumerate(game.objective.sides(players))
    }
    return {**figures, "no_winner": Figure("games with no winner", experiment.read(job, readings.nobody_won))}


def basic_figures(experiment: Experiment, job: Job, bots: Bots) -> dict[str, Figure]:
    figures = _result_figures(experiment, job)
    length = experiment.read_finished(job, readings.column, "length")
    figures["length"] = Figure("average length", length, job.rules.game.length_unit, AMOUNT, "no game finished")
    return figures


def _skill_figure(experiment: Experiment, job: Job, bots: Bots) -> dict[str, Figure]:
    player, game = job.players[0], job.rules.game
    if game.objective.teams or game.objective.unit or not (weaker := bots.weaker(player, job.rules)):
        return {}
    contest = bots.with_control_variate(one_among(job.rules, player, weaker, job.seed))
    share = Ratio(experiment.wins_of(contest, player.name), experiment.read(contest, readings.somebody_won))
    return {
        "skill": Figure(
            f"wins of {bots.title(player.name)} play against {bots.title(weaker.name)}",
            share,
            lacking="no game had a winner",
        )
    }


def games_topic(own: ReadFigures | None, slowest: float = 0) -> Topic:
    """Skill and the game's own figures take further games.

    So only the usual strategy gives them, if it is fast; and the main one, if it has learned and is not too slow.
    """

    def read(experiment: Experiment, job: Job, bots: Bots) -> dict[str, Figure]:
        player = job.players[0]
        affordable = player.speed >= slowest if player.is_learned else not player.searches
        full = affordable and player.name in (bots.main.name, bots.usual.name)
        readers = (basic_figures, _skill_figure, own) if full else (basic_figures,)
        return {name: each for reader in readers if reader for name, each in reader(experiment, job, bots).items()}

    return Topic("games", read)


def not_measured(reasons: Mapping[str, str]) -> list[Finding]:
    """Given each figure's label and what it lacked."""
    return [Finding(f"Not measured where {reason}: {label}.") for label, reason in reasons.items()]
