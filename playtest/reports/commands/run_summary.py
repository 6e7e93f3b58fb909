"""Playing one line-up, and summing it up."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.takings import Takings
from playtest.reports.statistics.sample import AMOUNT, CHANGE_OF_SHARE, SHARE, Quantity, Sample
from playtest.reports.statistics.standings import fair_share
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.strategies.loading.recipes import learned_name, line_up, load_player

SECONDS = 3
_NO_VARIANCE = 1e-12  # rounding may leave this much
_THE_READING = Quantity({0: 1}, is_count=True)


def line_up_job(request: Request, seed: int) -> Job:
    players, critic, teams = (
        line_up(request.rules, request.strategies),
        None,
        request.game.objective.teams[: request.rules.players],
    )
    is_by_team = 1 < len(request.strategies) == len(set(teams))
    players = tuple(request.strategies[team] for team in teams) if is_by_team else players
    if request.options.get("adjust"):
        learned = learned_name(request.game)
        seated = sorted((each for each in players if each.is_learned), key=lambda each: each.name != learned)
        critic = seated[0] if seated else load_player(request.game, learned)
    return Job(request.rules, players, seed, is_by_team or bool(request.options.get("fixed_seats")), critic=critic)


def _counts(games: np.ndarray, job: Job) -> Tally:
    winners, places = games["winner"] + np.int64(1), job.rules.players + 1
    return {
        "wins": np.bincount(games["seating"] * places + winners, minlength=len(job.orders) * places),
        "no_winner": np.bincount(games["ending"][winners == 0], minlength=max(job.rules.game.endings) + 1),
        "lengths": np.bincount(games["length"][readings.finished(games, job)], minlength=1),
    }


def _count_results(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    games, job = rows[0], jobs[0]
    tally = _counts(games, job)
    if readings.has_twins(jobs):
        of_twin = _counts(games[readings.by_second_twin(games, job)], job)
        tally |= {f"twin_{name}": counts for name, counts in of_twin.items()}
    return tally


def _histograms(sample: Sample, name: str) -> dict[str, np.ndarray]:
    """Return one of the `_counts`, and twin 1's part of it if there is one, under the prefixes of their names."""
    return {prefix: sample.tally[prefix + name] for prefix in ("", "twin_") if prefix + name in sample.tally}


def _of_one_reading(histograms: Mapping[str, np.ndarray], value_of: Callable[[np.ndarray], np.ndarray]) -> Sample:
    """Make a sample from counts of games. `value_of` gives the reading for the games of each of a histogram's cells."""
    tally: Tally = {}
    for prefix, counts in histograms.items():
        values = value_of(np.arange(len(counts))).astype("f8")
        moments = {"deals": counts.sum(), "sums": [values @ counts], "products": [[values**2 @ counts]]}
        tally |= {prefix + name: np.asarray(each) for name, each in moments.items()}
    return Sample(tally)


def _win_rate(job: Job, sample: Sample, is_counted: np.ndarray, comparisons: int) -> Estimate:
    """Estimate how often the winner was in a seat that `is_counted`, which is indexed by seat order and seat."""
    cells = np.zeros((len(job.orders), job.rules.players + 1))
    cells[:, 1:] = is_counted  # the first column is for games with no winner
    return _of_one_reading(_histograms(sample, "wins"), cells.take).rate(_THE_READING, comparisons)


def _rates(job: Job, sample: Sample) -> tuple[list[Estimate], dict[str, Estimate]]:
    """Return the win rates of the seats, and those of the strategies for each seat that they take."""
    seats, copies = np.arange(job.rules.players), Counter(player.name for player in job.players)
    return [_win_rate(job, sample, seats == seat, len(seats)) for seat in seats], {
        name: _win_rate(job, sample, job.seated == name, len(copies)) * (1 / count) for name, count in copies.items()
    }


class LineUp(Experiment[None]):
    def __init__(self, job: Job) -> None:
        super().__init__(also=_count_results)
        self._job, self._objective = job, job.rules.game.objective
        self.add(job)
        copies = Counter(player.name for player in job.players)
        self._payouts: list[Quantity] = []
        if self._objective.is_for_payouts:
            self._payouts = [self.read(job, readings.column, "score", seat) for seat in range(job.rules.players)]
            self._payouts += [
                self.read(job, readings.summed_over_seats, name, "score") * (1 / copies[name]) for name in copies
            ]
        self._less_luck = self._read_less_luck(list(copies)) if job.critic else {}

    def _read_less_luck(self, names: Sequence[str]) -> dict[str, list[Quantity]]:
        """Read the takings of each seat, strategy and team, under the keys that the summary has for them."""
        job, sides = self._job, self._objective.sides(self._job.rules.players)
        by_side = {seats: Takings.of_side(self, job, seats).own for seats in sides}
        by_seat = {seat: own * (1 / len(seats)) for seats, own in by_side.items() for seat in seats}
        takings = {
            "seats": [by_seat[seat] for seat in sorted(by_seat)],
            "strategies": [Takings.for_each_seat(self, job, name) for name in names],
        }
        if self._objective.teams:
            takings["teams"] = list(by_side.values())
        return takings

    def _adjusted(self, sample: Sample) -> dict[str, list[Estimate]]:
        """Return the takings with the luck taken out: win rates, or shares of the most that can be paid."""
        limits = CHANGE_OF_SHARE if self._objective.is_for_payouts else SHARE
        return {
            key: [sample.mean(each, limits, len(family)) for each in family] for key, family in self._less_luck.items()
        }

    def rates(self, sample: Sample) -> list[Estimate]:
        if self._job.critic:
            return [each for family in self._adjusted(sample).values() for each in family]
        seats, strategies = _rates(self._job, sample)
        return [*seats, *strategies.values()]

    def with_payouts(self, summary: dict[str, Any], sample: Sample) -> dict[str, Any]:
        most = self._objective.most_paid
        for entry, paid in zip([*summary["seats"], *summary["strategies"]], self._payouts, strict=True):
            entry |= sample.mean(paid, (-most, most), self._job.rules.players).row("payout")
        return {**summary, "payout_unit": self._objective.unit}

    def with_adjusted(self, summary: dict[str, Any], sample: Sample) -> dict[str, Any]:
        for key, family in self._adjusted(sample).items():
            for entry, estimate in zip(summary[key], family, strict=True):
                if self._objective.is_for_payouts:  # the critic measures the luck of the payouts, and not of who won
                    entry |= (estimate * self._objective.most_paid).row("adjusted_payout")
                    entry |= Estimate(entry["win_rate"], entry["low"], entry["high"], sample.deals).row("adjusted")
                else:
                    entry |= estimate.row("adjusted")
        return {**summary, "variance_cut": self._variance_cut(summary, sample)}

    def _variance_cut(self, summary: dict[str, Any], sample: Sample) -> float | None:
        """Say how many plain games one game is worth with its luck taken out. That is None if no variance is left."""
        key = "teams" if self._objective.teams else "seats"
        if self._objective.is_for_payouts:
            shares = [paid * (1 / self._objective.most_paid) for paid in self._payouts[: self._job.rules.players]]
            before = sum(sample.covariance(each, each) for each in shares)
        else:
            before = sum(side["win_rate"] * (1 - side["win_rate"]) for side in summary[key])
        after = sum(sample.covariance(each, each) for each in self._less_luck[key])
        return before / after if after > _NO_VARIANCE else None


def _length(sample: Sample) -> dict[str, float | None]:
    """Return the mean length of the games that finished, and its interval."""
    if not sample.tally["lengths"].any():
        return dict.fromkeys(("mean", "low", "high"))
    length = _of_one_reading(_histograms(sample, "lengths"), lambda lengths: lengths).mean(_THE_READING, AMOUNT)
    return {"mean": length.value, "low": length.low, "high": length.high}


def _rate(estimate: Estimate) -> dict[str, float]:
    return {"win_rate": estimate.value, "low": estimate.low, "high": estimate.high}


def _teams(job: Job, sample: Sample) -> list[dict[str, Any]]:
    seats, sides = np.arange(job.rules.players), job.rules.game.objective.sides(job.rules.players)
    return [
        {
            "seats": list(each),
            "strategies": np.unique(job.seated[:, each]).tolist(),
            **_rate(_win_rate(job, sample, np.isin(seats, each), len(sides))),
        }
        for each in sides
    ]


def summarise(job: Job, sample: Sample) -> dict[str, Any]:
    game, tally, (seats, strategies) = job.rules.game, sample.tally, _rates(job, sample)
    summary = {
        "game": game.name,
        "rules": job.rules.resolved,
        "seed": job.seed,
        "games": sample.deals,
        "no_winner": {
            name: int(tally["no_winner"][code])
            for code, name in game.endings.items()
            if name in game.winnerless or tally["no_winner"][code]
        },
        "fair_share": fair_share(1 - int(tally["no_winner"].sum()) / sample.deals, job.rules.players),
        "seats": [{"seat": seat, **_rate(rate)} for seat, rate in enumerate(seats)],
        "strategies": [{"name": name, **_rate(rate)} for name, rate in strategies.items()],
        "length": {
            **_length(sample),
            "unit": game.length_unit,
            "unfinished": sample.deals - int(tally["lengths"].sum()),
        },
    }
    summary |= {"teams": _teams(job, sample)} if game.objective.teams else {}
    summary = LineUp(job).with_payouts(summary, sample) if game.objective.unit else summary
    return LineUp(job).with_adjusted(summary, sample) if job.critic else summary


def play_line_up(request: Request, job: Job, play: Play, progress: float = 1) -> Sample:
    """Play a line-up and return its sample. Every game that was asked for is played, however slow the bots."""
    size = dataclasses.replace(request.size(SECONDS), usual_speed=None, whole_rounds=False, progress=progress)
    return play([LineUp(job)], size).samples[0]
