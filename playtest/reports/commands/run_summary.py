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
from playtest.reports.statistics.sample import AMOUNT, Quantity, Sample
from playtest.reports.statistics.standings import fair_share
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError
from playtest.strategies.loading.recipes import learned_name, line_up, load_player

SECONDS = 3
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
        if not (critic.control_variate and critic.control_variate.measures_luck):
            raise InputError(f"{request.game.title} has no measure of luck: leave out --adjust, and play more games.")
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
    tally = {}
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


def _seated(job: Job) -> np.ndarray:
    """Return the name of the strategy in each seat of each seat order."""
    return np.asarray(np.array([player.name for player in job.players])[job.orders])


def _rates(job: Job, sample: Sample) -> tuple[list[Estimate], dict[str, Estimate]]:
    """Return the win rates of the seats, and those of the strategies for each seat that they take."""
    seats, copies = np.arange(job.rules.players), Counter(player.name for player in job.players)
    return [_win_rate(job, sample, seats == seat, len(seats)) for seat in seats], {
        name: _win_rate(job, sample, _seated(job) == name, len(copies)) * (1 / count) for name, count in copies.items()
    }


class LineUp(Experiment[None]):
    def __init__(self, job: Job) -> None:
        super().__init__(also=_count_results)
        self._job = job
        self.add(job)
        seats, names = (
            (range(job.rules.players), dict.fromkeys(p.name for p in job.players)) if job.critic else ((), {})
        )
        self._seats = [self.read_wins(job, readings.seat_won, seat) for seat in seats]
        self._strategies = [Takings.of_strategy(self, [job], name).own for name in names]
        copies = Counter(player.name for player in job.players)
        self._payouts = (
            [self.read(job, readings.column, "score", seat) for seat in range(job.rules.players)]
            + [self.read(job, readings.paid_to_strategy, name) * (1 / count) for name, count in copies.items()]
            if job.rules.game.objective.unit
            else []
        )

    def _adjusted(self, sample: Sample) -> list[Estimate]:
        """List the win rates adjusted for luck, the seats' and then the strategies'. Without a critic, list none."""
        return [sample.rate(won, len(family)) for family in (self._seats, self._strategies) for won in family]

    def rates(self, sample: Sample) -> list[Estimate]:
        if not (rates := self._adjusted(sample)):
            seats, strategies = _rates(self._job, sample)
            rates = [*seats, *strategies.values()]
        return rates

    def with_payouts(self, summary: dict[str, Any], sample: Sample) -> dict[str, Any]:
        game = self._job.rules.game
        for entry, paid in zip([*summary["seats"], *summary["strategies"]], self._payouts, strict=True):
            entry |= sample.mean(
                paid, (-game.objective.most_paid, game.objective.most_paid), self._job.rules.players
            ).row("payout")
        return {**summary, "payout_unit": game.objective.unit}

    def with_adjusted(self, summary: dict[str, Any], sample: Sample) -> dict[str, Any]:
        for entry, estimate in zip([*summary["seats"], *summary["strategies"]], self._adjusted(sample), strict=True):
            entry |= estimate.row("adjusted")
        before = sum(seat["win_rate"] * (1 - seat["win_rate"]) for seat in summary["seats"])
        after = sum(sample.covariance(won, won) for won in self._seats)
        return {**summary, "variance_cut": before / after if after > 0 else None}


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
            "strategies": np.unique(_seated(job)[:, each]).tolist(),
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
