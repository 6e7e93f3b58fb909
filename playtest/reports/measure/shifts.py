"""How far the headline figures move from one rule set to another, on shared luck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.claims import Band, Claim, Wording, by_level
from playtest.reports.findings.prose import capitalised, number, with_range
from playtest.reports.findings.sections import RATE, Finding, Row, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.figures import LENGTH_TOLERANCE, Figure, Topic, not_measured
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.sample import Sample
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import can_play

_MAIN_WEIGHT = 6
_MATTERS = Wording("up by enough to matter", "down by enough to matter", "no change that matters", "not clear yet")
_MOVES = Wording("up", "down", "unchanged", "not clear yet")


@dataclass(frozen=True)
class Change:
    base: Rules
    variants: Mapping[str, Rules]
    """By name."""


@dataclass(frozen=True)
class _Shift:
    keys: Row
    before: Figure
    after: Figure


class _Shifts(Experiment):
    def __init__(self, request: Request, change: Change, player: Player, topic: Topic, families: int) -> None:
        """Its intervals hold together, and with those of `families` such experiments."""
        effort = max(map(topic.effort, (change.base, *change.variants.values())))
        bots = request.bots
        weight = max(bots.weight(player), _MAIN_WEIGHT) if player.name == bots.main.name else 1
        super().__init__(weight, effort=effort, counts_as=effort)

        def read(rules: Rules) -> Mapping[str, Figure]:
            return topic.read(self, bots.with_control_variate(alike(rules, player, request.seed), paired=True), bots)

        before = read(change.base)
        self.shifts = []
        for variant, rules in change.variants.items():
            keys = {"players": rules.players, "strategy": player.name, "change": variant, "measured_in": topic.name}
            after = read(rules)
            self.shifts += [
                _Shift({**keys, "figure": name}, before[name], after[name]) for name in after if name in before
            ]
        self._tolerance, self._comparisons = request.tolerance, len(self.shifts) * families

    def _row(self, sample: Sample, shift: _Shift) -> Row | None:
        before, after = shift.before, shift.after
        change = sample.difference(after.statistic, before.statistic, before.limits, self._comparisons)
        old, new = before.estimate(sample), after.estimate(sample)
        if not (change and old and new):
            return None
        scale = 1 if before.unit == RATE else before.scale
        notable = max(self._tolerance * scale if scale else LENGTH_TOLERANCE * old.value, 1e-6)
        return {
            **shift.keys,
            "label": before.label,
            **change.row(),
            "before": old.value,
            "after": new.value,
            "unit": before.unit,
            "axis": "change, in 100" if before.unit == RATE else f"change, in {before.unit}",
            "moved": change.sign != 0,
            "notable": notable,
            "size": abs(change.value) / notable,
            "sure_size": max(change.low, -change.high, 0) / notable,
            "variance_saved": sample.variance_saved(before.statistic, after.statistic),
            "reference": 0.0,
        }

    def rows(self, sample: Sample) -> list[Row]:
        return [row for shift in self.shifts if (row := self._row(sample, shift))]

    def lacking(self, sample: Sample) -> dict[str, str]:
        return {each.before.label: each.before.lacking for each in self.shifts if not self._row(sample, each)}


@dataclass(frozen=True)
class Shifts:
    rows: list[Row]
    """The surest first."""
    caveats: list[Finding]
    comparisons: int
    """How many of the main strategy's intervals hold together."""


def measure_shifts(
    request: Request, size: Size, play: Play, changes: Sequence[Change], topics: Sequence[Topic]
) -> Shifts:
    """The first topic at each fast skill level, and the others for the main strategy alone."""
    main = request.bots.main
    experiments = [
        _Shifts(request, change, player, topic, len(changes) * len(topics))
        for change in changes
        for player in request.bots.levels(change.base, search=False)
        if player.name == main.name or all(can_play(player, rules) for rules in change.variants.values())
        for topic in (topics if player.name == main.name else topics[:1])
    ]
    results = play(experiments, size)
    rows = sorted(results.rows(), key=lambda row: (-row["sure_size"], -row["size"]))
    lacking = {label: why for each in experiments for label, why in each.lacking(results[each]).items()}
    return Shifts(rows, not_measured(lacking), len(rows_where(rows, strategy=main.name)))


def is_slight(row: Row) -> bool:
    return bool(max(row["high"], -row["low"]) <= row["notable"])


def shift_text(row: Row) -> str:
    """To follow "moves"."""
    scale, unit = (100, "in 100") if row["unit"] == RATE else (1, row["unit"])
    before, after = (number(scale * row[side]) for side in ("before", "after"))
    return f"the {row['label']} from {before} to {after} {unit} with {row['players']} players"


def shift_claim(opening: str, row: Row, rows: Sequence[Row]) -> Claim:
    """That the figure moves by enough to matter, if the games show as much; or else just that it moves."""
    same = rows_where(rows, **{key: row[key] for key in ("players", "change", "figure")})
    levels = by_level(sorted(same, key=lambda each: each["strategy"]))
    scale, unit = (100, "in 100") if row["unit"] == RATE else (1, row["unit"])
    matters = row["sure_size"] > 1
    return Claim(
        f"{opening}{row['label'] if opening else capitalised(row['label'])} with {row['players']} players:",
        _MATTERS if matters else _MOVES,
        levels,
        row["strategy"],
        Band.around(row["notable"] * matters),
        f", from {number(scale * row['before'])} to {number(scale * row['after'])} {unit},"
        f" a change of {with_range(estimate_in(row) * scale, signed=True)}.",
        row["unit"],
        "The change",
    )


def pairing_note(saved: Sequence[float]) -> str:
    removed = max(sum(saved) / len(saved), 0)
    return f"Sharing luck between the two sides removed {removed:.0%} of the variance (the random noise)."
