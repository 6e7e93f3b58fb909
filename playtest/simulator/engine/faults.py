"""Telling a designer which strategy gave no legal answer, and in what position."""

from typing import Any

from playtest.simulator.engine.guards import name_game
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import StrategyError
from playtest.simulator.files.user_code import faults_located
from playtest.simulator.jit import Record
from playtest.simulator.jit.native import FAILED
from playtest.simulator.model.declaration import ordinal

_CHOICES_SHOWN = 40


def explain_choice(job: Job, state: Record, why_it_failed: str) -> StrategyError:
    game, session = job.rules.game, state.session
    fault, where = session.fault, name_game(job, session.game)
    player, decision = job.players[session.entrants[fault.seat]], game.decisions[fault.decision]
    origin = player.behaviours[fault.decision].origin
    if fault.answer != FAILED:
        limit = (1 << int(fault.options) if decision.subset else fault.options) - 1
        problem = f"returned {fault.answer}, but only 0 to {limit} are legal ({origin})"
    else:
        problem = why_it_failed or f"raised an error or returned None ({origin})"
    with faults_located(lambda: f"while explaining that {player.name} {problem}"):
        choices = game.describe_choices(state, job.rules, fault.decision, fault.options)
        position = describe(game.snapshot(state, job.rules))
    listed = [f"{index}: {choice}" for index, choice in enumerate(choices[:_CHOICES_SHOWN])]
    listed += [f"and {len(choices) - _CHOICES_SHOWN} more"] if len(choices) > _CHOICES_SHOWN else []
    return StrategyError(
        f"Strategy {player.name}, as the {ordinal(fault.seat)} player in {where}, {problem}.\n"
        f"Decision: {decision.name} ({decision.meaning}).\n"
        f"Position: {position}\n"
        f"Legal choices: {'; '.join(listed)}"
    )


def describe(data: Any) -> str:
    """Write plain data on one line, leaving out what is empty."""
    if isinstance(data, dict):
        shown = (f"{key} {describe(value)}" for key, value in data.items() if value not in ([], {}, None, ""))
        return ", ".join(shown)
    if isinstance(data, list):
        items = [f"({describe(item)})" if isinstance(item, dict) else describe(item) for item in data[:_CHOICES_SHOWN]]
        return f"[{' '.join(items)}{' ...' if len(data) > _CHOICES_SHOWN else ''}]"
    return str(data)
