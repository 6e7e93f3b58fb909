"""The plan behind each workbench command. The command line and the Python API share these."""

from collections.abc import Sequence
from functools import partial

from playtest.reports.findings import Section
from playtest.reports.grids import Vary, grid
from playtest.reports.lab import Lab, on_bench
from playtest.reports.plans import Plan, single
from playtest.reports.request import Request
from playtest.reports.workbench import balance, check, compare, sweep, tournament, tune
from playtest.simulator.options import whole_number
from playtest.simulator.rules import Rules
from playtest.strategies.loading import Spec, load_recipe

MAX_GENERATIONS = 10_000


def tournament_plan(request: Request) -> Plan:
    return single("tournament", request, on_bench(tournament.tournament, tournament.SECONDS))


def compare_plan(request: Request, changed: Rules) -> Plan:
    return single(
        "compare",
        request,
        partial(on_bench(compare.compare, compare.SECONDS), changed=changed),
        [changed.values, changed.deck],
    )


def sweep_plan(request: Request, vary: Vary) -> Plan:
    grid(request.rules, vary)
    return single(
        "sweep", request, partial(on_bench(sweep.sweep, sweep.SECONDS_A_POINT), vary=vary), list(vary.items())
    )


def balance_plan(request: Request, vary: Vary) -> Plan:
    grid(request.rules, vary)
    return single(
        "balance", request, partial(on_bench(balance.balance, balance.SECONDS), vary=vary), list(vary.items())
    )


def check_plan(request: Request) -> Plan:
    return single("check", request, on_bench(check.check, check.SECONDS))


def tune_plan(request: Request, strategy: Spec, vary: Vary, only: Sequence[str], generations: int) -> Plan:
    recipe = load_recipe(request.rules.game, strategy)
    generations = whole_number("--generations", generations, 1, MAX_GENERATIONS)

    def run(lab: Lab) -> Sequence[Section]:
        tuning = tune.Tuning(recipe, vary, only, generations, lab.command.rpartition(" --seed")[0], lab.destination)
        return on_bench(tune.tune, tune.SECONDS)(lab, tuning=tuning)

    return single("tune", request, run, [recipe.player().identity(), list(vary.items()), only, generations])
