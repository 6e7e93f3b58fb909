"""The headline figures of a rule set, and how far they move from one rule set to another on shared luck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports import readings
from playtest.reports.catalogue import studies_of
from playtest.reports.experiment import Experiment, Quantity
from playtest.reports.findings import RATE, Finding, Row, across_levels
from playtest.reports.lab import SEARCH_SPEED, Lab
from playtest.reports.prose import with_range
from playtest.reports.stats import Estimate, estimate_in, seat_gaps, worst_gap
from playtest.simulator.game import ordinal
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules

LENGTH_TOLERANCE = 0.05
"""A change of length matters if it is more than this share."""


@dataclass(frozen=True)
class Figure:
    label: str
    unit: str
    quantity: Quantity


def _weaker_rung(lab: Lab, player: Player) -> Player | None:
    ladder = lab.roster.ladder
    below = ladder[: ladder.index(lab.roster.default)] if lab.roster.default in ladder else ()
    return lab.player(below[-1]) if below and below[-1] != player.name else None


def read_figures(
    lab: Lab, experiment: Experiment, rules: Rules, player: Player, seed: int | None = None
) -> dict[str, Figure]:
    """Skill and the game's own figures take further games, so only the main strategy gives them."""
    job, read = lab.alike(rules, player, seed=lab.seed if seed is None else seed), experiment.read
    figures = {
        f"seat_{seat}": Figure(f"{ordinal(seat)} player's wins", RATE, read(job, readings.seat_won, seat))
        for seat in range(rules.players)
    }
    figures["no_winner"] = Figure("games with no winner", RATE, read(job, readings.nobody_won))
    figures["length"] = Figure("average length", lab.game.length_unit, read(job, readings.column, "length"))
    if player.name == lab.main.name and player.speed >= SEARCH_SPEED:
        if weaker := _weaker_rung(lab, player):
            contest = lab.one_among(rules, player, weaker, seed=job.seed)
            figures["skill"] = Figure(
                f"wins of {player.name} against {weaker.name}", RATE, experiment.win_share(contest, player.name)
            )
        for name, (label, effect) in studies_of(lab.game).effects.items():
            figures[name] = Figure(label, RATE, effect(experiment, job))
    return figures


def largest_seat_gap(experiment: Experiment, figures: Mapping[str, Figure]) -> Estimate:
    seats = [figure for name, figure in figures.items() if name.startswith("seat_")]
    return worst_gap(seat_gaps([experiment.total(figure.quantity) for figure in seats]))


def figure_estimate(experiment: Experiment, figure: Figure) -> Estimate:
    plain_rate = figure.unit == RATE and len(figure.quantity.terms) == 1
    return experiment.rate(figure.quantity) if plain_rate else experiment.mean(figure.quantity)


def measure_shifts(
    lab: Lab, changes: Sequence[tuple[Rules, Mapping[str, Rules]]], seconds: float, seed: int | None = None
) -> list[Row]:
    """Each figure's change from a base to each of its named variants, at each skill level; the largest first."""
    plans = []
    for base, variants in changes:
        for player in lab.levels(base, search=False):
            experiment = Experiment(6 if player.name == lab.main.name else 1)
            before = read_figures(lab, experiment, base, player, seed)
            for variant, rules in variants.items():
                for name, after in read_figures(lab, experiment, rules, player, seed).items():
                    keys = {"players": base.players, "strategy": player.name, "change": variant, "figure": name}
                    plans.append((experiment, keys, before[name], after, len(before) * len(variants)))
                    if after.unit == RATE:
                        experiment.watch(after.quantity - before[name].quantity)
    lab.play(list({id(plan[0]): plan[0] for plan in plans}.values()), seconds)
    rows = [_shift_row(lab, *plan) for plan in plans]
    return sorted(rows, key=lambda row: (-row["sure_size"], -row["size"]))


def _shift_row(lab: Lab, experiment: Experiment, keys: Row, before: Figure, after: Figure, comparisons: int) -> Row:
    change = experiment.mean(after.quantity - before.quantity, comparisons)
    old, new = (experiment.mean(figure.quantity).value for figure in (before, after))
    notable = max(lab.tolerance if before.unit == RATE else LENGTH_TOLERANCE * old, 1e-6)
    return {
        **keys,
        "label": before.label,
        **change.row(),
        "before": old,
        "after": new,
        "unit": before.unit,
        "axis": "change, in 100 games" if before.unit == RATE else f"change, in {before.unit}",
        "moved": change.sign != 0,
        "notable": notable,
        "size": abs(change.value) / notable,
        "sure_size": max(change.low, -change.high, 0) / notable,
        "variance_saved": experiment.variance_saved(before.quantity, after.quantity),
        "reference": 0.0,
    }


def shift_text(row: Row) -> str:
    change = estimate_in(row)
    scale = 100 if row["unit"] == RATE else 1
    unit = "in 100" if row["unit"] == RATE else row["unit"]
    ends = f"from {row['before'] * scale:.1f} to {row['after'] * scale:.1f} {unit}"
    return (
        f"{row['label']} with {row['players']} players: {ends}, a change of {with_range(change * scale, signed=True)}"
    )


def shift_across_levels(text: str, row: Row, rows: Sequence[Row]) -> Finding:
    same = [each for each in rows if all(each[key] == row[key] for key in ("players", "change", "figure"))]
    answers = {}
    for each in sorted(same, key=lambda each: each["strategy"]):
        change = estimate_in(each)
        slight = max(change.high, -change.low) <= each["notable"] and row["sure_size"] > 1
        answers[each["strategy"]] = "slight" if slight else {1: "up", -1: "down", 0: None}[change.sign]
    return across_levels(text, answers)


def pairing_note(saved: float) -> str:
    return f"Sharing luck between the two sides removed {max(saved, 0):.0%} of the variance (the random noise)."
