"""Reading `--vary`, and measuring the headline figures over the grid that it gives."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from playtest.reports.experiment import Experiment
from playtest.reports.findings import RATE, Finding, Row
from playtest.reports.headlines import figure_estimate, largest_seat_gap, read_figures
from playtest.reports.lab import Lab
from playtest.reports.stats import critical_value, estimate_in, verdict
from playtest.simulator.errors import InputError
from playtest.simulator.options import spell
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules

MAX_POINTS = 400
Vary = Mapping[str, Sequence[Any]]


def _values(text: str) -> list[Any]:
    """Split at the commas outside brackets. `2..5` and `2-5` are ranges."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter == "[") - (letter == "]")
        parts[-1:] = [parts[-1], ""] if letter == "," and depth == 0 else [parts[-1] + letter]
    values: list[Any] = []
    for part in filter(None, map(str.strip, parts)):
        ends = re.fullmatch(r"(-?\d{1,9})\s*(?:\.\.|-)\s*(-?\d{1,9})", part)
        values += range(int(ends[1]), int(ends[2]) + 1)[: MAX_POINTS + 1] if ends else [part]
    return values


def read_vary(texts: Sequence[str]) -> dict[str, list[Any]]:
    vary: dict[str, list[Any]] = {}
    for text in texts:
        key, _, listing = text.partition("=")
        if not _values(listing) or key.strip() in vary:
            raise InputError(f"Write --vary once for each option, as KEY=1,2,3 or KEY=1..3, not '{text}'.")
        vary[key.strip()] = _values(listing)
    return vary


def grid(rules: Rules, vary: Vary) -> list[tuple[Row, Rules]]:
    """Each point's values, as the rules read them, and its rules."""
    if math.prod(map(len, vary.values())) > MAX_POINTS:
        raise InputError(f"The grid has more than the limit of {MAX_POINTS} points: vary fewer values.")
    points = {}
    for values in itertools.product(*vary.values()):
        changed = rules.changed(dict(zip(vary, values, strict=True)))
        shown = {key: spell(changed.values.get(key, raw)) for key, raw in zip(vary, values, strict=True)}
        points[tuple(shown.values())] = shown, changed
    whole = [key for key in vary if all(re.fullmatch(r"-?\d+", point[key]) for point, _ in points.values())]
    return [({**point, **{key: int(point[key]) for key in whole}}, changed) for point, changed in points.values()]


def measure_grid(
    lab: Lab, points: Sequence[tuple[Row, Rules]], levels: Sequence[Player], seconds: float, seed: int | None = None
) -> list[Row]:
    plans = []
    for (point, rules), player in itertools.product(points, levels):
        experiment = Experiment()
        figures = read_figures(lab, experiment, rules, player, seed)
        for figure in figures.values():
            if figure.unit == RATE:
                experiment.watch(figure.quantity)
        plans.append(({**point, "players": rules.players, "strategy": player.name}, experiment, figures))
    lab.play([experiment for _, experiment, _ in plans], seconds)
    rows = []
    for keys, experiment, figures in plans:
        gap = largest_seat_gap(experiment, figures)
        values = {"seat_gap": ("largest gap from a fair share", RATE, gap)}
        values |= {name: (each.label, each.unit, figure_estimate(experiment, each)) for name, each in figures.items()}
        for name, (label, unit, estimate) in values.items():
            reference = {"seat_gap": 0.0, "seat_0": 1 / keys["players"]}.get(name)
            axis = "in 100 games" if unit == RATE else unit
            shown = {"verdict": verdict(gap, lab.tolerance), "unit": unit, "axis": axis, "reference": reference}
            rows.append({**keys, "figure": name, "label": label, **estimate.row(), **shown})
    return rows


def charted_figures(rows: Sequence[Row]) -> list[str]:
    """All but the later seats, and figures that never leave zero."""
    names = {row["figure"]: None for row in rows if row["estimate"] >= 0.001 or row["figure"] != "no_winner"}
    return [name for name in names if not re.fullmatch(r"seat_[1-9]", name)]


def range_finding(rows: Sequence[Row], figure: str) -> Finding:
    """Of rows that have a `setting`."""
    ordered = sorted((row for row in rows if row["figure"] == figure), key=lambda row: row["estimate"])
    least, most = ordered[0], ordered[-1]
    scale, unit = (100, "in 100") if least["unit"] == RATE else (1, least["unit"])
    label = least["label"][0].upper() + least["label"][1:]
    widening = critical_value(math.comb(len(ordered), 2)) / critical_value()  # any two could have been the ends
    if most["estimate"] - least["estimate"] <= widening * math.hypot(
        estimate_in(least).margin, estimate_in(most).margin
    ):
        return Finding(
            f"{label}: about {scale * (least['estimate'] + most['estimate']) / 2:.1f} {unit} throughout,"
            " with no clear change."
        )
    ends = [f"{scale * row['estimate']:.1f} {unit} with {row['setting']}" for row in (least, most)]
    return Finding(f"{label}: from {ends[0]} to {ends[1]}.")
