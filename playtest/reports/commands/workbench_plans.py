"""The plan behind each workbench command. The command line and the Python API share these."""

import dataclasses
from functools import partial
from pathlib import Path
from typing import Any

from playtest.reports.commands.plans import GamePlan, Plan, command_plan, step_of
from playtest.reports.decks.reprice import repricing
from playtest.reports.measure.request import Request
from playtest.reports.playing.logs import read_log
from playtest.reports.studies.catalogue import Answer
from playtest.reports.workbench import balance, calibrate, check, compare, sweep, tournament, tune
from playtest.reports.workbench.tune import Tuning
from playtest.reports.workbench.variations import Vary, grid
from playtest.simulator.errors import InputError, collecting_remarks
from playtest.simulator.model.rules import Rules


def _plan(name: str, request: Request, answer: Answer, seconds: float, details: Any = None) -> Plan:
    return command_plan(GamePlan(request, (step_of(request, name, answer, seconds),)), details)


def _refuse_one_side(request: Request, command: str, instead: str) -> None:
    if request.game.objective.is_cooperative:
        raise InputError(f"{command} compares the seats, but {request.game.title} is played together: {instead}.")


def tournament_plan(request: Request) -> Plan:
    return _plan("tournament", request, tournament.tournament, tournament.SECONDS)


def compare_plan(request: Request, changed: Rules) -> Plan:
    step = step_of(request, "compare", partial(compare.compare, changed=changed), compare.SECONDS)
    return command_plan(GamePlan(request, (step,), changed=changed), [changed.values, changed.deck])


def sweep_plan(request: Request, vary: Vary) -> Plan:
    grid(request.rules, vary)
    return _plan("sweep", request, partial(sweep.sweep, vary=vary), sweep.SECONDS_A_POINT, list(vary.items()))


def balance_plan(request: Request, vary: Vary) -> Plan:
    _refuse_one_side(request, "balance", "use sweep to see what each value of an option does")
    grid(request.rules, vary)
    return _plan("balance", request, partial(balance.balance, vary=vary), balance.SECONDS, list(vary.items()))


def calibrate_plan(request: Request, path: Path) -> Plan:
    with collecting_remarks() as remarks:
        log = read_log(path, request.rules, request.players)
    step = step_of(request, "calibrate", partial(calibrate.calibrate, log=log), calibrate.SECONDS)
    return command_plan(GamePlan(request, (step,), remarks=remarks), log)


def check_plan(request: Request) -> Plan:
    if "max_seat_gap" in request.rules.targets:
        _refuse_one_side(request, "max_seat_gap", "remove that target")
    return _plan("check", request, check.check, check.SECONDS)


def tune_plan(request: Request, tuning: Tuning) -> Plan:
    details = [tuning.recipe.player().identity(), list(tuning.vary.items()), tuning.only, tuning.generations]
    plan = _plan("tune", request, partial(tune.tune, tuning=tuning), tune.SECONDS, details)
    return dataclasses.replace(plan, candidates=(tuning.recipe.player(),))


def reprice_plan(request: Request, out: Path | None = None) -> tuple[Plan, list[str]]:
    """Return the plan, and the names of the sheets that it writes."""
    prepared = repricing(request, out)
    return _plan("reprice", request, prepared.answer, prepared.seconds, prepared.details), prepared.files
