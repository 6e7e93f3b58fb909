"""Letting a learned bot practise a study's variations before it plays them."""

import dataclasses
from collections.abc import Sequence

from playtest.reports.statistics.rows import grouped
from playtest.simulator.batch.task import Task
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player, Workspace
from playtest.strategies.learning.trainers import rules_key


def after_practice(tasks: Sequence[Task], threads: int | None) -> list[Task]:
    """Return the tasks with each learned bot playing from a network that has practised all of their variations.

    That network plays the unvaried rules too. Otherwise its further training would pass for an effect of a variation.
    """
    jobs = [job for task in tasks for job in task.jobs]
    if not any(job.rules.home for job in jobs):
        return list(tasks)
    workspaces: dict[tuple[str, object], Workspace | None] = {}
    for home, own in grouped(jobs, lambda job: rules_key(job.rules.at_home)).items():
        rule_sets = list({rules_key(job.rules): job.rules for job in own}.values())
        for practise in dict.fromkeys(player.practise for job in own for player in job.players):
            if practise:
                workspaces[home, practise] = practise(rule_sets, threads)

    def practised(player: Player, job: Job) -> Player:
        workspace = workspaces.get((rules_key(job.rules.at_home), player.practise))
        return dataclasses.replace(player, workspace=workspace) if workspace else player

    def reseated(job: Job) -> Job:
        players = tuple(practised(player, job) for player in job.players)
        return dataclasses.replace(job, players=players, critic=job.critic and practised(job.critic, job))

    return [dataclasses.replace(task, jobs=tuple(map(reseated, task.jobs))) for task in tasks]
