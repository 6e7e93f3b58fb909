"""The Python API: one call gives a pandas frame, and one more gives a figure. docs/python.md has the arguments."""

import dataclasses
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from playtest.reports.commands import workbench_plans
from playtest.reports.commands.arguments import Asked
from playtest.reports.commands.plans import Plan, carry_out, study_plan
from playtest.reports.commands.run_summary import line_up_job
from playtest.reports.findings.sections import Chart
from playtest.reports.measure.request import Request
from playtest.reports.output.charts import draw, themed
from playtest.reports.output.result import DRAWING_COLUMNS
from playtest.reports.workbench.variations import Vary, by_option
from playtest.simulator.batch.frames import play_rows, rows_frame
from playtest.simulator.batch.runner import Runner
from playtest.simulator.engine.job import MAX_SEED, new_seed
from playtest.simulator.errors import InputError, suggest
from playtest.simulator.model.options import whole_number
from playtest.simulator.model.registry import find_game
from playtest.simulator.model.rules import Rules

_OPTIONS = ("fixed_seats", "adjust", "cards", "column", "seconds_per_turn")
_ASKED = tuple(name for name in inspect.signature(Asked).parameters if name != "options")
_DEFAULT_GAMES = 10_000


def _read(game: str, arguments: dict[str, Any], seating: bool = False) -> tuple[Request, int, Runner]:
    known = (*_ASKED, *_OPTIONS, "seed", "threads", "cluster")
    for name in arguments.keys() - set(known):
        raise InputError(f"There is no argument '{name}' (rule options go in settings={{...}}): {suggest(name, known)}")
    asked = {name: arguments[name] for name in _ASKED if name in arguments}
    if not isinstance(asked.get("strategies", ()), list | tuple):
        asked["strategies"] = [asked["strategies"]]
    options = {name: arguments[name] for name in _OPTIONS if name in arguments}
    if not isinstance(options.get("cards", ()), list | tuple):
        raise InputError('cards is a list of cards to study. To play without cards, pass settings={"cards": False}.')
    request = Asked(**asked, options=options).request(find_game(game), seating=seating)
    seed = new_seed() if arguments.get("seed") is None else whole_number("seed", arguments["seed"], 0, MAX_SEED)
    return request, seed, Runner(arguments.get("threads"), arguments.get("cluster"))


def _frame(game: str, arguments: dict[str, Any], plan: Callable[[Request], Plan]) -> pd.DataFrame:
    request, seed, runner = _read(game, arguments)
    with runner:
        result = carry_out(plan(request), seed, runner)
    sections = result.sections
    frame = pd.DataFrame(sections[0].rows).drop(columns=list(DRAWING_COLUMNS), errors="ignore")
    frame.attrs = {
        "seed": seed,
        "findings": result.sentences,
        "advice": result.advice,
        "bot_check": result.bot_check,
        "tables": {section.name: section.rows for section in sections},
        "charts": {section.name: dataclasses.asdict(section.chart) for section in sections if section.chart},
        **{name: value for section in sections for name, value in section.data.items()},
    }
    return frame


def play(game: str, **arguments: Any) -> pd.DataFrame:
    """Play a line-up, and return a frame with one row for each game."""
    request, seed, runner = _read(game, arguments, seating=True)
    with runner:
        if request.precision:
            raise InputError("play takes a number of games, not a precision.")
        job = line_up_job(request, seed)
        return rows_frame(job, play_rows(job, request.games or _DEFAULT_GAMES, runner))


def study(game: str, name: str, **arguments: Any) -> pd.DataFrame:
    """Run a study and return its main table. `attrs` has its `findings`, and all of its `tables`."""
    return _frame(game, arguments, lambda request: study_plan(request, name))


def tournament(game: str, **arguments: Any) -> pd.DataFrame:
    """Return the win rate of each strategy when it plays among copies of each other strategy."""
    return _frame(game, arguments, workbench_plans.tournament_plan)


def compare(game: str, before: str | Path | Rules | None, after: str | Path | Rules, **arguments: Any) -> pd.DataFrame:
    """Return how each headline figure changes between two rule sets."""
    sides = Asked(**{name: arguments[name] for name in ("rules", "deck", "settings") if name in arguments})
    first, changed = sides.with_side(before), sides.with_side(after).read_rules(find_game(game))
    arguments |= {"rules": first.rules, "deck": first.deck}
    return _frame(game, arguments, lambda request: workbench_plans.compare_plan(request, changed))


def sweep(game: str, vary: Vary, **arguments: Any) -> pd.DataFrame:
    """Return the headline figures for each value of one or two options."""
    return _frame(game, arguments, lambda request: workbench_plans.sweep_plan(request, by_option(vary.items())))


def balance(game: str, vary: Vary | None = None, **arguments: Any) -> pd.DataFrame:
    """Search for the change that best evens the seats, and return each seat's win rate under it.

    `attrs` has the `change`, its `sentence` and the `verdict`.
    """
    varied = by_option((vary or {}).items())
    return _frame(game, arguments, lambda request: workbench_plans.balance_plan(request, varied))


def reprice(game: str, **arguments: Any) -> pd.DataFrame:
    """Return each card's `cost` and `new_cost`. `attrs` has the number that are `mispriced`, before and after."""
    return _frame(game, arguments, lambda request: workbench_plans.reprice_plan(request)[0])


def calibrate(game: str, log: str | Path, **arguments: Any) -> pd.DataFrame:
    """Return a playtest log's figures beside each bot's.

    `attrs` has each bot's `verdicts`, and the `seconds_per_turn`.
    """
    return _frame(game, arguments, lambda request: workbench_plans.calibrate_plan(request, Path(log)))


def figure(frame: pd.DataFrame, table: str | None = None) -> Figure:
    """Draw the chart of a frame that a study returned, or of another of its tables."""
    charts = frame.attrs.get("charts", {})
    name = table or next(iter(charts), "")
    if name not in charts:
        raise InputError(f"This frame has no chart '{name}': {suggest(name, charts)}")
    with themed():
        return draw(Chart(**charts[name]), frame.attrs["tables"][name])
