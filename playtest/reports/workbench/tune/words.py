"""The page on whether tuning helped, and the file of weights."""

import contextlib
import os
import re
from pathlib import Path

from playtest.reports.findings.prose import changes_text, counted, listed
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Chart, Finding, Row, Section
from playtest.reports.workbench.tune.measure import Fit, Gain, Tuning
from playtest.simulator.batch.estimates import Estimate
from playtest.strategies.loading.weight_files import weights_text
from playtest.strategies.tuning import POPULATION

WEIGHTS_FILE = "weights.toml"


def _row(gain: Gain) -> Row:
    scale, rules = Scale(gain.rules.game.objective), changes_text(gain.rules) or "default rules"
    row = {"players": gain.rules.players, "rules": rules, "against": gain.against, **scale.columns(gain.estimate)}
    return {**row, "before": scale.span * gain.before, "after": scale.span * gain.after, "reference": 0.0}


def _origin_from(folder: Path, origin: str) -> str:
    """A weights file names a strategy file from its own folder."""
    file = re.fullmatch(r"(?is)(.+\.py)(:\w+)?", origin)
    if not file:
        return origin
    path = Path(file[1]).resolve()
    with contextlib.suppress(ValueError):  # on another drive
        path = Path(os.path.relpath(path, folder.resolve()))
    return path.as_posix() + (file[2] or "")


def page(tuning: Tuning, seed: int, fit: Fit, gain: Estimate) -> Section:
    recipe, scale, gains = tuning.recipe, Scale(tuning.recipe.game.objective), fit.gains
    method = (
        f"{counted(len(fit.weights), 'weights')}, searched for {counted(tuning.generations, 'generations')}"
        f" of {POPULATION} candidates, with {counted(fit.games, 'games')} for each."
    )
    title = {
        1: f"Tuning made {recipe.name} stronger",
        0: f"Tuning made no clear difference to {recipe.name}",
        -1: f"Tuning made {recipe.name} weaker, so the old weights were kept",
    }[gain.sign]
    rivals = listed(list(dict.fromkeys(each.against for each in gains)))
    text = f"{title}: {scale.change(gain)} on fresh deals, against {rivals}."
    values = {name: recipe.values[name] for name in recipe.adjustable if name != "mistakes" or recipe.values[name]}
    values |= fit.weights if gain.sign >= 0 else {}
    origin, comments = _origin_from(tuning.folder, recipe.origin), [f"Made by: {tuning.command} --seed {seed}", text]
    label = "$players players, $rules, against $against"
    return Section(
        "tune",
        "Did tuning help?",
        [Finding(text), Finding("Play it by passing the weights file to -s.")],
        [_row(each) for each in gains],
        Chart("rows", title, f"change in {scale.objective.unit or 'wins'}, in 100 games", label, reference="no change"),
        method=method,
        data={"weights": values},
        files={WEIGHTS_FILE: weights_text(recipe.game.name, origin, {**recipe.habits, **values}, comments)},
    )
