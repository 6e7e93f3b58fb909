"""The headline figures at each point of a grid of options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.findings.prose import capitalised, listed, number
from playtest.reports.findings.sections import RATE, Finding, Row, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.fairness import fair_share, largest_gap
from playtest.reports.measure.figures import LENGTH_TOLERANCE, Figure, Topic, not_measured
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seats
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in, spread_of, verdict
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_SELDOM = 0.001


@dataclass(frozen=True)
class Point:
    keys: Row
    """The columns that name it, with a `setting` in words."""
    rules: Rules


def _row(keys: Row, name: str, label: str, unit: str, estimate: Estimate) -> Row:
    axis = "in 100" if unit == RATE else unit
    return {**keys, "figure": name, "label": label, **estimate.row(), "unit": unit, "axis": axis}


def _figure_rows(keys: Row, figures: dict[str, Figure], sample: Sample) -> list[Row]:
    estimates = {name: figure.estimate(sample) for name, figure in figures.items()}
    return [_row(keys, name, figures[name].label, figures[name].unit, each) for name, each in estimates.items() if each]


class _Games(Seats):
    def __init__(self, request: Request, point: Point, player: Player, topic: Topic) -> None:
        super().__init__(alike(point.rules, player, request.seed), request, request.bots.weight(player))
        self.figures = dict(topic.read(self, self.job, request.bots))
        self._keys = {**point.keys, "players": self.players, "strategy": self.strategy}

    def rows(self, sample: Sample) -> list[Row]:
        if self.job.rules.game.objective.is_cooperative or self.job.rules.game.objective.unit:
            return _figure_rows(self._keys, self.figures, sample)
        standings = self.standings(sample)
        gap = largest_gap(standings)
        references = {"seat_gap": 0.0, "seat_0": fair_share(standings[0].decided, standings[0].players)}
        rows = [_row(self._keys, "seat_gap", "largest gap from a fair share", RATE, gap)]
        return [
            {**row, "verdict": verdict(gap, self._tolerance), "reference": references.get(row["figure"])}
            for row in rows + _figure_rows(self._keys, self.figures, sample)
        ]


class _Further(Experiment):
    def __init__(self, request: Request, point: Point, topic: Topic) -> None:
        main, effort = request.bots.main, topic.effort(point.rules)
        super().__init__(request.bots.weight(main), effort=effort, counts_as=effort)
        self.figures = dict(topic.read(self, alike(point.rules, main, request.seed), request.bots))
        self._keys = {**point.keys, "players": point.rules.players, "strategy": main.name}

    def rows(self, sample: Sample) -> list[Row]:
        return _figure_rows(self._keys, self.figures, sample)


def measure_grid(
    request: Request, size: Size, play: Play, points: Sequence[Point], levels: Sequence[Player], topics: Sequence[Topic]
) -> tuple[list[Row], list[Finding]]:
    """The first topic at each level and the others for the main strategy; and what could not be measured."""
    experiments: list[_Games | _Further] = []
    for point in points:
        experiments += [_Games(request, point, player, topics[0]) for player in levels]
        experiments += [_Further(request, point, topic) for topic in topics[1:]]
    results = play(experiments, size)
    lacking = {
        figure.label: figure.lacking
        for each in experiments
        for figure in each.figures.values()
        if not figure.estimate(results[each])
    }
    return results.rows(), not_measured(lacking)


def charted_figures(rows: Sequence[Row]) -> list[str]:
    """All but the later seats, and games with no winner if there hardly are any."""
    names = {row["figure"]: None for row in rows if row["estimate"] >= _SELDOM or row["figure"] != "no_winner"}
    return [name for name in names if not re.fullmatch(r"seat_[1-9]", name)]


def range_finding(rows: Sequence[Row], figure: str, tolerance: float) -> Finding:
    """Of one strategy's rows at one player count."""
    own = rows_where(rows, figure=figure)
    estimates = {row["setting"]: estimate_in(row) for row in own}
    scale, unit = (100, "in 100") if own[0]["unit"] == RATE else (1, own[0]["unit"])
    label, spread = capitalised(own[0]["label"]), spread_of(estimates)
    least, most = (scale * estimates[ends[0]].value for ends in (spread.lowest, spread.highest))
    if len(own) == 1:
        return Finding(f"{label}: {number(least)} {unit} with {own[0]['setting']}.")
    if spread.clear:
        ends = [
            f"{number(value)} {unit} with {first}" + (f" (or {listed(tied, 3)}, too close to tell)" if tied else "")
            for value, (first, *tied) in ((least, spread.lowest), (most, spread.highest))
        ]
        return Finding(f"{label}: from {ends[0]} to {ends[1]}.")
    slight = spread.most <= (tolerance if own[0]["unit"] == RATE else LENGTH_TOLERANCE * most)
    change = (
        "with no change that matters"
        if slight
        else f"but a change of up to {number(scale * spread.most)} is not ruled out"
    )
    return Finding(f"{label}: about {number((least + most) / 2)} {unit} throughout, {change}.")
