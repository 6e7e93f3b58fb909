"""Jobs under any objective, and rows for them that no game was played for."""

import dataclasses
import functools

import numpy as np
from support import job_for

from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.task import merged
from playtest.simulator.model.records import MAX_PLAYERS, row_type

ROW = row_type(score=("i8", MAX_PLAYERS), luck=("f4", MAX_PLAYERS))


def job_under(objective, *strategies, has_twins=False, has_a_critic=False, **settings):
    job = job_for("monkey", *strategies, players=len(strategies))
    rules = dataclasses.replace(job.rules, game=dataclasses.replace(job.rules.game, objective=objective))
    players = tuple(dataclasses.replace(player, has_twins=has_twins) for player in job.players)
    return dataclasses.replace(
        job, rules=rules, players=players, critic=players[0] if has_a_critic else None, **settings
    )


def blank_rows(job, games):
    rows = np.zeros(games, ROW)
    rows["game"] = range(games)
    rows["seating"] = rows["game"] % len(job.orders)
    return rows


def sample_of(experiment, rows, chunks=1):
    """Tally the rows of an experiment's one job, as the runner would."""
    task = experiment.task
    tallies = (
        {"deals": np.array(len(each) // task.games_per_deal), **task.reduce([each], task.jobs)}
        for each in np.split(rows, chunks)
    )
    return Sample(functools.reduce(merged, tallies))
