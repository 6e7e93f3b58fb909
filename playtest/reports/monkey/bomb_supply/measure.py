"""The headline figures for each number of bombs."""

import contextlib
import dataclasses
from typing import Any

import numpy as np

from playtest.reports.findings.prose import counted
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.figures import Figure, games_topic
from playtest.reports.measure.grid import GridFigures, Point, measure_grid
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules

_MOST_BOMBS = 8
PLAYED, DEALT = "bomb_played", "bomb_dealt"


def _any_played(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(rows["bombs_played"].any(axis=1))


def _hands_with_one(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["opening_bombs"] > 0).sum(axis=1))


def _figures(experiment: Experiment[Any], job: Job, bots: Bots) -> dict[str, Figure]:
    dealt = dataclasses.replace(experiment.read(job, _hands_with_one) * (1 / job.rules.players), is_count=False)
    return {
        PLAYED: Figure("games with a bomb played", experiment.read(job, _any_played)),
        DEALT: Figure("opening hands with a bomb", dealt),
    }


def measure(request: Request, size: Size, play: Play, rules: Rules) -> GridFigures:
    points = []
    for count in sorted({*range(_MOST_BOMBS + 1), rules["bombs"]}):
        with contextlib.suppress(InputError):  # too few tiles left to deal
            points.append(Point({"bombs": count}, counted(count, "bombs"), rules.nudged({"bombs": count})))
    levels = request.bots.levels(rules, search=False)
    return measure_grid(request, size, play, points, levels, [games_topic(None).extended(_figures)])
