"""A log's figures beside one bot's, which takes the place of every person in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.findings.sections import RATE, Row
from playtest.reports.measure import readings
from playtest.reports.measure.experiment import Experiment
from playtest.reports.playing.logs import Entry
from playtest.reports.statistics.agreement import imagined_counts, surprises
from playtest.reports.statistics.intervals import sure_to_show, wilson
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.estimates import Estimate, critical_value, mean_of
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job

AGREES, DIFFERS = "agrees", "differs"
Seats = tuple[str | None, ...]
Tallies = Mapping[Seats, Mapping[str, np.ndarray]]
"""One bot's, for each line-up in the log."""


def _count(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    games, job = rows[0], jobs[0]
    players, finished = job.rules.players, readings.finished(games, job)
    return {
        "winners": np.bincount(np.where(games["winner"] < 0, players, games["winner"]), minlength=players + 1),
        "length": np.bincount(games["length"][finished], minlength=1),
        "turns": np.bincount(readings.turns(games, job)[finished], minlength=1),
    }


class Outcomes(Experiment):
    """Who won a line-up's games, and how long they took."""

    def __init__(self, job: Job, weight: float) -> None:
        super().__init__(weight, also=_count)
        self.add(job)

    def rows(self, sample: Sample) -> list[Row]:
        return [{**wilson(sample.tally["winners"][0], sample.deals).row(), "unit": RATE}]


@dataclass(frozen=True)
class _Figure:
    label: str
    unit: str
    people: Estimate
    imagined: np.ndarray
    """The same figure in each imagined log."""
    distances: np.ndarray
    """How far from the bot's the real log is, and then each imagined one."""


def _figure(label: str, unit: str, people: Estimate, imagined: np.ndarray) -> _Figure:
    return _Figure(label, unit, people, imagined, np.abs(np.append(people.value, imagined) - imagined.mean()))


def _win_figures(log: Sequence[Entry], tallies: Tallies, luck: np.random.Generator) -> dict[str, _Figure]:
    counts = {}  # by line-up, then by log with the real one first, then by winner
    for seats, tally in tallies.items():
        if winners := [entry.winner for entry in log if entry.seats == seats and entry.winner is not None]:
            real = np.bincount(winners, minlength=len(seats) + 1)
            counts[seats] = np.vstack([real, imagined_counts(tally["winners"], len(winners), luck)])

    def won_by(label: str, winners: Mapping[Seats, list[int]]) -> _Figure:
        wins = np.sum([counts[seats][:, each].sum(axis=1) for seats, each in winners.items()], axis=0)
        games = sum(counts[seats][0].sum() for seats in winners)
        return _figure(label, RATE, wilson(wins[0], games), wins[1:] / games)

    chosen = {
        ("first_seat", "games won by the first player"): {seats: [0] for seats in counts},
        ("last_seat", "games won by the last of three or more"): {
            seats: [len(seats) - 1] for seats in counts if len(seats) > 2
        },
        ("middle_seat", "games won by the second of four or more"): {seats: [1] for seats in counts if len(seats) > 3},
        ("no_winner", "games with no winner"): {
            seats: [len(seats)] for seats in counts if any(each[0, -1] for each in counts.values())
        },
        ("people_won", "games that people won from bots"): {
            seats: [seat for seat, name in enumerate(seats) if name is None] for seats in counts if any(seats)
        },
    }
    return {name: won_by(label, winners) for (name, label), winners in chosen.items() if winners}


def _length_figure(
    log: Sequence[Entry], tallies: Tallies, column: str, unit: str, luck: np.random.Generator
) -> _Figure | None:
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


def likeness(log: Sequence[Entry], tallies: Tallies, unit: str, seed: int) -> list[Row]:
    """A row for each figure that the log has. `could_miss` is the smallest gap that it would very likely have shown."""
    luck = np.random.default_rng(seed)
    figures = _win_figures(log, tallies, luck)
    only_turns = [entry for entry in log if entry.length is None]  # or one game would count twice
    for column, counted, entries in (("length", unit, log), ("turns", "turns", only_turns)):
        if figure := _length_figure(entries, tallies, column, counted, luck):
            figures[column] = figure
    differs = surprises({name: figure.distances for name, figure in figures.items()}) if figures else {}
    return [
        {
            "figure": name,
            "label": figure.label,
            "people": figure.people.value,
            **_usual_range(figure.imagined).row("bots"),
            "verdict": DIFFERS if differs[name] else AGREES,
            **figure.people.row(),
            "could_miss": sure_to_show(critical_value(len(figures)) * figure.imagined.std(), len(figures)),
            "unit": figure.unit,
            "reference": figure.people.value,
            "axis": "in 100" if figure.unit == RATE else figure.unit,
        }
        for name, figure in figures.items()
    ]


def _mean(histogram: np.ndarray) -> float:
    return float(np.arange(len(histogram)) @ histogram / max(histogram.sum(), 1))


def seconds_per_turn(log: Sequence[Entry], tallies: Tallies) -> Estimate | None:
    """All the seconds over all the turns. Where a game's turns were not noted, the bot's stand in."""

    def turns_in(entry: Entry) -> float:
        usual_turns, usual_length = (_mean(tallies[entry.seats][column]) for column in ("turns", "length"))
        return entry.turns or usual_turns * (entry.length / usual_length if entry.length and usual_length else 1)

    timed = [(60 * entry.minutes, turns_in(entry)) for entry in log if entry.minutes and turns_in(entry)]
    if not timed:
        return None
    seconds, turns = np.array(timed).T
    pace = seconds.sum() / turns.sum()
    return mean_of(pace, ((seconds - pace * turns) / turns.mean()).var(), len(timed), step=pace / 4).within(0, np.inf)
