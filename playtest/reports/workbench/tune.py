"""Fitting a strategy's weights to a set of rules, and checking the fit on fresh deals."""

import contextlib
import fnmatch
import itertools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from playtest.reports.experiment import Experiment
from playtest.reports.findings import RATE, Chart, Finding, Row, Section
from playtest.reports.grids import Vary, grid
from playtest.reports.lab import Lab
from playtest.reports.prose import changes_text, listed, wins
from playtest.reports.stats import combined, estimate_in, round_count
from playtest.simulator.errors import InputError, suggest
from playtest.simulator.job import fresh_seed
from playtest.simulator.runner import nominal_seconds
from playtest.strategies.loading import Recipe, can_play
from playtest.strategies.tuning import POPULATION, Contest, fit_weights
from playtest.strategies.weightfiles import weights_text

WEIGHTS_FILE = "weights.toml"
_SEARCH_SECONDS, _CHECK_SECONDS = 80, 8
_FEWEST_GAMES = 100


def _tunable(recipe: Recipe, patterns: Sequence[str]) -> list[str]:
    """A pattern such as `duel_*` picks weights, and one that starts with `!` leaves them out."""
    names = [name for name, weight in recipe.adjustable.items() if weight.step]
    for pattern in patterns:
        if not fnmatch.filter(names, pattern.lstrip("!")):
            raise InputError(f"{recipe.name} has no weight '{pattern}' to tune: {suggest(pattern, names)}")
    picks = [pattern for pattern in patterns if not pattern.startswith("!")] or ["*"]
    left_out = {name for pattern in patterns if pattern.startswith("!") for name in fnmatch.filter(names, pattern[1:])}
    chosen = [name for name in names if name not in left_out and any(fnmatch.fnmatch(name, pick) for pick in picks)]
    if not chosen:
        raise InputError(f"{recipe.name} has no weights to tune: choose another strategy, or give it WEIGHTS.")
    return chosen


def _check(lab: Lab, recipe: Recipe, fitted: dict[str, float], contests: Sequence[Contest]) -> list[Row]:
    before, after, seed = recipe.player(), recipe.player(fitted), fresh_seed(lab.seed, "tune")
    plans = []
    for contest in contests:
        experiment = Experiment()
        old, new = (
            experiment.win_share(job, job.players[0].name)
            for job in (contest.job(player, before, seed) for player in (before, after))
        )
        plans.append((contest, experiment, old, new))
        experiment.watch(new - old)
    with lab.asking(games=None):
        lab.play([plan[1] for plan in plans], _CHECK_SECONDS)
    return [
        {
            "players": contest.rules.players,
            "rules": changes_text(contest.rules) or "default rules",
            "against": (contest.rival or before).name,
            **experiment.mean(new - old).row(),
            "before": experiment.mean(old).value,
            "after": experiment.mean(new).value,
            "reference": 0.0,
            "unit": RATE,
        }
        for contest, experiment, old, new in plans
    ]


def _origin_from(folder: Path, origin: str) -> str:
    """A weights file names a strategy file from its own folder."""
    file = re.fullmatch(r"(?is)(.+\.py)(:\w+)?", origin)
    if not file:
        return origin
    path = Path(file[1]).resolve()
    with contextlib.suppress(ValueError):  # on another drive
        path = Path(os.path.relpath(path, folder.resolve()))
    return path.as_posix() + (file[2] or "")


def tune(lab: Lab, recipe: Recipe, vary: Vary, only: Sequence[str], generations: int) -> list[Section]:
    names, start = _tunable(recipe, only), recipe.player()
    rivals = lab.request.strategies or (None,)
    with lab.asking(strategies=()):
        tables = [changed for rules in lab.tables() for _, changed in grid(rules, vary)]
    contests = [
        Contest(rules, rival)
        for rules, rival in itertools.product(tables, rivals)
        if not rival or can_play(rival, rules)
    ]
    contests = contests or [Contest(tables[0], rivals[0])]  # which then says why it cannot be played
    game_seconds = sum(nominal_seconds(each.job(start, start, 0)) / each.rules.players for each in contests) / len(
        contests
    )
    usual = _SEARCH_SECONDS * lab.request.effort / generations / POPULATION / game_seconds
    games = lab.request.games or round_count(max(usual, _FEWEST_GAMES))
    fitted = fit_weights(
        lab.runner, recipe, names, contests, seed=lab.seed, generations=generations, games=games,
        during=lambda generation: lab.portion(0.9 * generation / generations, 0.9 * (generation + 1) / generations),
    )  # fmt: skip
    lab.games += games * generations * POPULATION
    with lab.portion(0.9, 1):
        rows = _check(lab, recipe, fitted, contests)
    gain = combined([estimate_in(row) for row in rows]) * (1 / len(rows))
    title = {
        1: f"Tuning made {recipe.name} stronger",
        0: f"Tuning made no clear difference to {recipe.name}",
        -1: f"Tuning made {recipe.name} weaker, so the old weights were kept",
    }[gain.sign]
    text = (
        f"{title}: {wins(gain)} on fresh deals, against {listed(list(dict.fromkeys(row['against'] for row in rows)))}."
    )
    values = {name: recipe.values[name] for name in recipe.adjustable if name != "mistakes" or recipe.values[name]}
    values |= fitted if gain.sign >= 0 else {}
    origin = _origin_from(lab.destination, recipe.origin)
    comments = [f"Made by: {lab.command}", text]
    return [
        Section(
            "tune",
            "Did tuning help?",
            [Finding(text), Finding(f"Play it by passing {WEIGHTS_FILE} to -s.")],
            rows,
            Chart(
                "rows",
                title,
                "change in wins, in 100 games",
                "$players players, $rules, against $against",
                reference="no change",
            ),
            method=(
                f"{len(names)} weights were searched for {generations} generations of {POPULATION} candidates,"
                f" with {games:,} games for each."
            ),
            data={"weights": values},
            files={WEIGHTS_FILE: weights_text(lab.game.name, origin, {**recipe.habits, **values}, comments)},
        )
    ]
