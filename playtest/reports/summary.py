"""Playing one line-up, and summing it up."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playtest.reports.experiment import Experiment
from playtest.reports.lab import Lab, Request
from playtest.reports.stats import Estimate, mean_of, wilson
from playtest.simulator.job import Job
from playtest.simulator.runner import Stretch
from playtest.simulator.task import Tally
from playtest.strategies.loading import line_up

SECONDS = 3


def line_up_job(request: Request, seed: int) -> Job:
    return Job(
        request.rules, line_up(request.rules, request.strategies), seed, bool(request.options.get("fixed_seats"))
    )


def count_results(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    games, job = rows[0], jobs[0]
    winners, places = games["winner"] + np.int64(1), job.rules.players + 1
    return {
        "wins": np.bincount(games["seating"] * places + winners, minlength=len(job.orders) * places),
        "no_winner": np.bincount(games["ending"][winners == 0], minlength=max(job.rules.game.endings) + 1),
        "lengths": np.bincount(games["length"]),
    }


def _rate(estimate: Estimate) -> dict[str, float]:
    return {"win_rate": estimate.value, "low": estimate.low, "high": estimate.high}


def summarise(job: Job, tally: Tally) -> dict[str, Any]:
    """A strategy's win rate is for each seat that it takes, so equal strategies all get 1 / players."""
    games, players, game = int(tally["deals"]), job.rules.players, job.rules.game
    wins = tally["wins"].reshape(len(job.orders), players + 1)[:, 1:]
    seated = np.array([player.name for player in job.players])[job.orders]
    names = [player.name for player in job.players]
    strategies = {
        name: wilson(wins[seated == name].sum(), games, len(set(names))) * (1 / names.count(name)) for name in names
    }
    lengths, counts = np.arange(len(tally["lengths"]), dtype="f8"), tally["lengths"]
    mean = float(lengths @ counts) / games
    length = mean_of(mean, float((lengths - mean) ** 2 @ counts) / games, games).within(0, np.inf)
    return {
        "game": game.name,
        "rules": job.rules.resolved,
        "seed": job.seed,
        "games": games,
        "no_winner": {
            name: int(tally["no_winner"][code]) for code, name in game.endings.items() if name in game.winnerless
        },
        "seats": [
            {"seat": seat, **_rate(wilson(count, games, players))} for seat, count in enumerate(wins.sum(axis=0))
        ],
        "strategies": [{"name": name, **_rate(rate)} for name, rate in strategies.items()],
        "length": {"mean": length.value, "low": length.low, "high": length.high, "unit": game.length_unit},
    }


def margin(summary: dict[str, Any]) -> float:
    return float(max((rate["high"] - rate["low"]) / 2 for rate in (*summary["seats"], *summary["strategies"])))


def play_summary(lab: Lab, job: Job) -> Tally:
    experiment = Experiment(also=count_results)
    experiment.add(job)
    experiment.widest = lambda: margin(summarise(job, experiment.tally))
    if lab.request.games and not lab.request.precision:  # exactly as many as were asked for
        return lab.runner.tally([Stretch(experiment.task, 0, lab.request.games)])[0]
    lab.play([experiment], SECONDS)
    return experiment.tally
