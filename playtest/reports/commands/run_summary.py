"""Playing one line-up, and summing it up."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from playtest.reports.findings.sections import RATE, Row
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.fairness import fair_share
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import Estimate, mean_of, wilson
from playtest.reports.statistics.sample import AMOUNT, Quantity, Sample
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.strategies.loading.recipes import learned_tutor, line_up, load_player

SECONDS = 3
_WHOLE_WIN = 1 << 10  # luck is counted in fixed point, so that chunks add exactly


def line_up_job(request: Request, seed: int) -> Job:
    players, judge = line_up(request.rules, request.strategies), None
    if request.options.get("adjust"):
        learned = learned_tutor(request.game).pupil.name
        judge = next((each for each in players if each.name == learned), None) or load_player(request.game, learned)
    return Job(request.rules, players, seed, bool(request.options.get("fixed_seats")), judge=judge)


def _count_adjusted(games: np.ndarray, job: Job) -> Tally:
    """For each seat and then each strategy: the sum of its wins less its luck, and of their squares."""
    seats, names = np.arange(job.rules.players), dict.fromkeys(player.name for player in job.players)
    by_seat = (games["winner"][:, None] == seats) * _WHOLE_WIN - np.rint(games["luck"][:, seats] * _WHOLE_WIN).astype(
        "i8"
    )
    by_strategy = [(by_seat * readings.seats_of(games, job, name)).sum(axis=1) for name in names]
    adjusted = np.column_stack([by_seat, *by_strategy])
    return {"adjusted": adjusted.sum(axis=0), "adjusted_squares": (adjusted * adjusted).sum(axis=0)}


def count_results(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    games, job = rows[0], jobs[0]
    winners, places = games["winner"] + np.int64(1), job.rules.players + 1
    return {
        "wins": np.bincount(games["seating"] * places + winners, minlength=len(job.orders) * places),
        "no_winner": np.bincount(games["ending"][winners == 0], minlength=max(job.rules.game.endings) + 1),
        "lengths": np.bincount(games["length"][readings.finished(games, job)], minlength=1),
        **(_count_adjusted(games, job) if job.judge else {}),
    }


def _rates(job: Job, sample: Sample) -> tuple[list[Estimate], dict[str, Estimate]]:
    """Of the seats, and of the strategies for each seat that they take."""
    players, names = job.rules.players, [player.name for player in job.players]
    wins = sample.tally["wins"].reshape(len(job.orders), players + 1)[:, 1:]
    seated = np.array(names)[job.orders]
    return [wilson(count, sample.deals, players) for count in wins.sum(axis=0)], {
        name: wilson(wins[seated == name].sum(), sample.deals, len(set(names))) * (1 / names.count(name))
        for name in names
    }


def _adjusted(job: Job, sample: Sample) -> tuple[list[Estimate], np.ndarray]:
    """The seats' rates and then the strategies', with their variances for one game."""
    players, copies = job.rules.players, Counter(player.name for player in job.players)
    means = sample.tally["adjusted"] / (_WHOLE_WIN * sample.deals)
    variances = np.maximum(sample.tally["adjusted_squares"] / (_WHOLE_WIN**2 * sample.deals) - means**2, 0)
    families = [(players, 1)] * players + [(len(copies), count) for count in copies.values()]
    return [
        mean_of(float(mean), float(variance), sample.deals, comparisons, 1.0).within(0, 1) * (1 / count)
        for mean, variance, (comparisons, count) in zip(means, variances, families, strict=True)
    ], variances


def _with_adjusted(summary: dict[str, Any], job: Job, sample: Sample) -> dict[str, Any]:
    estimates, variances = _adjusted(job, sample)
    for entry, estimate in zip([*summary["seats"], *summary["strategies"]], estimates, strict=True):
        entry |= {"adjusted": estimate.value, "adjusted_low": estimate.low, "adjusted_high": estimate.high}
    before = sum(seat["win_rate"] * (1 - seat["win_rate"]) for seat in summary["seats"])
    after = float(variances[: job.rules.players].sum())
    return {**summary, "variance_cut": before / after if after else None}


def _length(counts: np.ndarray) -> dict[str, float | None]:
    """From how many finished games had each length."""
    if not counts.any():
        return dict.fromkeys(("mean", "low", "high"))
    lengths = np.arange(len(counts), dtype="f8")
    sums = {"deals": counts.sum(), "sums": [lengths @ counts], "products": [[lengths**2 @ counts]]}
    length = Sample({name: np.asarray(each) for name, each in sums.items()}).mean(Quantity({0: 1}), AMOUNT)
    return {"mean": length.value, "low": length.low, "high": length.high}


def _rate(estimate: Estimate) -> dict[str, float]:
    return {"win_rate": estimate.value, "low": estimate.low, "high": estimate.high}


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
            **_length(tally["lengths"]),
            "unit": game.length_unit,
            "unfinished": sample.deals - int(tally["lengths"].sum()),
        },
    }
    return _with_adjusted(summary, job, sample) if job.judge else summary


class _LineUp(Experiment):
    def __init__(self, job: Job) -> None:
        super().__init__(also=count_results)
        self._job = job
        self.add(job)

    def rows(self, sample: Sample) -> list[Row]:
        seats, strategies = _rates(self._job, sample)
        rates = _adjusted(self._job, sample)[0] if self._job.judge else (*seats, *strategies.values())
        return [{**rate.row(), "unit": RATE} for rate in rates]


def play_line_up(request: Request, job: Job, play: Play, progress: float = 1) -> Sample:
    """Exactly as many games as were asked for, however slow the bots."""
    size = dataclasses.replace(request.size(SECONDS), usual_speed=None, whole_rounds=False, progress=progress)
    return play([_LineUp(job)], size).samples[0]
