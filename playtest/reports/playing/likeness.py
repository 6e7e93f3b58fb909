"""A log's figures beside one bot's, which takes the place of every person in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.findings.sections import RATE
from playtest.reports.measure import readings
from playtest.reports.measure.experiment import Experiment
from playtest.reports.playing.logs import LoggedGame
from playtest.reports.statistics.agreement import imagined_counts, surprises
from playtest.reports.statistics.intervals import sure_to_show, wilson
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.estimates import Estimate, critical_value, mean_of
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.objective import Objective

AGREES, DIFFERS = "agrees", "differs"
Seats = tuple[str | None, ...]
Tallies = Mapping[Seats, Mapping[str, np.ndarray]]
"""These are one bot's counts, for each line-up in the log."""


@dataclass(frozen=True)
class Likeness:
    """This sets one of the log's figures beside the same figure in logs that a bot might have left."""

    figure: str
    label: str
    unit: str
    people: Estimate
    bots: Estimate
    """Its range holds 95 in 100 of the bot's logs."""
    differs: bool
    could_miss: float
    """The log would very likely have shown any larger gap than this."""


def _count(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    games, job = rows[0], jobs[0]
    players, finished = job.rules.players, readings.finished(games, job)
    winners = np.where(games["winner"] < 0, players, games["winner"])
    is_shared = games["seat_payoffs"].max(axis=1) < 1
    if job.rules.game.objective.is_for_payouts:  # where a payoff is no share of a win
        is_shared = games["won"].sum(axis=1) > 1
    return {
        "winners": np.bincount(winners, minlength=players + 1),
        "sole_winners": np.bincount(np.where(is_shared, players, winners), minlength=players + 1),
        "length": np.bincount(games["length"][finished], minlength=1),
        "turns": np.bincount(readings.turns(games, job)[finished], minlength=1),
    }


class Outcomes(Experiment[None]):
    """It counts who won a line-up's games, and how long they took."""

    def __init__(self, job: Job, weight: float) -> None:
        super().__init__(weight, also=_count)
        self.add(job)

    def rates(self, sample: Sample) -> list[Estimate]:
        return [wilson(sample.tally["winners"][0], sample.deals)]


@dataclass(frozen=True)
class _Imagined:
    label: str
    unit: str
    people: Estimate
    imagined: np.ndarray
    """This has the same figure in each imagined log."""
    distances: np.ndarray
    """The real log is this far from the bot's figure, and the imagined ones follow."""


def _figure(label: str, unit: str, people: Estimate, imagined: np.ndarray) -> _Imagined:
    return _Imagined(label, unit, people, imagined, np.abs(np.append(people.value, imagined) - imagined.mean()))


def _win_figures(
    log: Sequence[LoggedGame], tallies: Tallies, objective: Objective, luck: np.random.Generator
) -> dict[str, _Imagined]:
    # A log that has ties gives no seat a shared win, so the bots' are counted with those that nobody won.
    column = "sole_winners" if any(entry.is_tie for entry in log) else "winners"
    counts = {}  # by line-up, then by log with the real one first, then by winner
    for seats, tally in tallies.items():
        if winners := [entry.winner for entry in log if entry.seats == seats and entry.winner is not None]:
            real = np.bincount(winners, minlength=len(seats) + 1)
            counts[seats] = np.vstack([real, imagined_counts(tally[column], len(winners), luck)])

    def won_by(label: str, winners: Mapping[Seats, list[int]]) -> _Imagined:
        wins = np.sum([counts[seats][:, each].sum(axis=1) for seats, each in winners.items()], axis=0)
        games = sum(counts[seats][0].sum() for seats in winners)
        return _figure(label, RATE, wilson(wins[0], games), wins[1:] / games)

    def side(place: int, fewest: int) -> dict[Seats, list[int]]:
        sides = {seats: objective.sides(len(seats)) for seats in counts}
        return {seats: list(own[place]) for seats, own in sides.items() if len(own) >= fewest}

    if objective.is_cooperative:
        return {"table_wins": won_by("games that the table won", side(0, 1))} if counts else {}
    has_no_winner = any(each[0, -1] for each in counts.values())
    chosen = {
        ("first_seat", f"games won by the first {objective.side_noun}"): side(0, 2),
        ("last_seat", "games won by the last of three or more"): side(-1, 3),
        ("middle_seat", "games won by the second of four or more"): side(1, 4),
        ("no_winner", "games with no winner"): {seats: [len(seats)] for seats in counts if has_no_winner},
        ("people_won", "games that people won from bots"): {
            seats: [seat for own in objective.sides(len(seats)) if any(not seats[each] for each in own) for seat in own]
            for seats in counts
            if any(seats)
        },
    }
    return {name: won_by(label, winners) for (name, label), winners in chosen.items() if winners}


def _length_figure(
    log: Sequence[LoggedGame], tallies: Tallies, column: str, unit: str, luck: np.random.Generator
) -> _Imagined | None:
    noted, totals = list[int](), []
    for seats, tally in tallies.items():
        own = [amount for entry in log if entry.seats == seats and (amount := getattr(entry, column)) is not None]
        if own and tally[column].any():
            lengths = np.flatnonzero(tally[column])
            noted += own
            totals.append(imagined_counts(tally[column][lengths], len(own), luck) @ lengths)
    if not noted:
        return None
    people = mean_of(float(np.mean(noted)), float(np.var(noted)), len(noted)).within(0, np.inf)
    return _figure(f"average length in {unit}", unit, people, np.sum(totals, axis=0) / len(noted))


def _usual_range(imagined: np.ndarray) -> Estimate:
    mean, (low, high) = float(imagined.mean()), np.quantile(imagined, [0.025, 0.975]).tolist()
    return Estimate(mean, min(low, mean), max(high, mean), 0)


def likeness(log: Sequence[LoggedGame], tallies: Tallies, game: Game, seed: int) -> list[Likeness]:
    """Return a row for each figure that the log has."""
    luck, unit = np.random.default_rng(seed), game.length_unit
    figures = _win_figures(log, tallies, game.objective, luck)
    only_turns = [entry for entry in log if entry.length is None]  # or one game would count twice
    for column, counted, entries in (("length", unit, log), ("turns", "turns", only_turns)):
        if figure := _length_figure(entries, tallies, column, counted, luck):
            figures[column] = figure
    differs = surprises({name: figure.distances for name, figure in figures.items()}) if figures else {}
    return [
        Likeness(
            name,
            figure.label,
            figure.unit,
            figure.people,
            _usual_range(figure.imagined),
            differs[name],
            sure_to_show(critical_value(len(figures)) * figure.imagined.std(), len(figures)),
        )
        for name, figure in figures.items()
    ]


def _mean(histogram: np.ndarray) -> float:
    return float(np.arange(len(histogram)) @ histogram / max(histogram.sum(), 1))


def seconds_per_turn(log: Sequence[LoggedGame], tallies: Tallies) -> Estimate | None:
    """Divide all the seconds by all the turns. Where a game's turns were not noted, the bot's stand in."""

    def turns_in(entry: LoggedGame) -> float:
        usual_turns, usual_length = (_mean(tallies[entry.seats][column]) for column in ("turns", "length"))
        return entry.turns or usual_turns * (entry.length / usual_length if entry.length and usual_length else 1)

    timed = [(60 * entry.minutes, turns_in(entry)) for entry in log if entry.minutes and turns_in(entry)]
    if not timed:
        return None
    seconds, turns = np.array(timed).T
    pace = seconds.sum() / turns.sum()
    return mean_of(pace, ((seconds - pace * turns) / turns.mean()).var(), len(timed), step=pace / 4).within(0, np.inf)
