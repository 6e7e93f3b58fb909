"""The plan behind each workbench command. The command line and the Python API share these."""

from functools import partial
from pathlib import Path
from typing import Any

from playtest.reports.commands.plans import GamePlan, Plan, command_plan, step_of
from playtest.reports.measure.request import Request
from playtest.reports.playing.logs import read_log
from playtest.reports.studies.catalogue import Answer, studies_of
from playtest.reports.workbench import balance, calibrate, check, compare, sweep, tournament, tune
from playtest.reports.workbench.variations import Vary, grid
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules


def _plan(name: str, request: Request, answer: Answer, seconds: float, details: Any = None) -> Plan:
    return command_plan(GamePlan(request, (step_of(request, name, answer, seconds),)), details)


def tournament_plan(request: Request) -> Plan:
    return _plan("tournament", request, tournament.tournament, tournament.SECONDS)


def compare_plan(request: Request, changed: Rules) -> Plan:
    step = step_of(request, "compare", partial(compare.compare, changed=changed), compare.SECONDS)
    return command_plan(GamePlan(request, (step,), changed=changed), [changed.values, changed.deck])


def sweep_plan(request: Request, vary: Vary) -> Plan:
    grid(request.rules, vary)
    return _plan("sweep", request, partial(sweep.sweep, vary=vary), sweep.SECONDS_A_POINT, list(vary.items()))


def balance_plan(request: Request, vary: Vary) -> Plan:
    grid(request.rules, vary)
    return _plan("balance", request, partial(balance.balance, vary=vary), balance.SECONDS, list(vary.items()))


def calibrate_plan(request: Request, path: Path) -> Plan:
    log = read_log(path, request.rules, request.players)
    return _plan("calibrate", request, partial(calibrate.calibrate, log=log), calibrate.SECONDS, log)


def check_plan(request: Request) -> Plan:
    return _plan("check", request, check.check, check.SECONDS)


def tune_plan(request: Request, tuning: tune.Tuning) -> Plan:
    details = [tuning.recipe.player().identity(), list(tuning.vary.items()), tuning.only, tuning.generations]
    return _plan("tune", request, partial(tune.tune, tuning=tuning), tune.SECONDS, details)


def reprice_plan(request: Request, out: Path | None = None) -> tuple[Plan, str]:
    """With the name of the deck that it writes."""
    if not (prepare := studies_of(request.game).repricing):
        raise InputError(f"{request.game.title} has no cards with prices, so there is nothing to reprice.")
    repricing = prepare(request, out)
    return _plan("reprice", request, repricing.answer, repricing.seconds, repricing.details), repricing.file
