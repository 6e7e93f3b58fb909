"""What one energy is worth in points and in hearts: each is given to one monster at the start."""

import dataclasses

import numpy as np

from playtest.reports.catalogue import usual_players
from playtest.reports.experiment import Experiment, Quantity
from playtest.reports.findings import RATE, Chart, Finding, Row, Section, effect_across_levels
from playtest.reports.headlines import pairing_note
from playtest.reports.lab import Lab
from playtest.reports.prose import wins, with_range
from playtest.reports.stats import estimate_in
from playtest.reports.tokyo.offers import buyers
from playtest.simulator.job import Job
from playtest.simulator.options import by_seat

GIFT = 2


def _chosen_won(rows: np.ndarray, job: Job) -> np.ndarray:
    """The gift goes to each seat in turn."""
    return np.asarray(rows["winner"] == rows["game"] % job.rules.players)


def _with_gift(experiment: Experiment, job: Job, **gift: int) -> Quantity:
    return experiment.read(dataclasses.replace(job, intervention=gift), _chosen_won)


def energy_effect(experiment: Experiment, job: Job) -> Quantity:
    return _with_gift(experiment, job, energy=GIFT) - _with_gift(experiment, job)


def _effects(experiment: Experiment, job: Job) -> dict[str, Quantity]:
    """For one of each. Hearts start full, so they are taken away instead."""
    rules, plain = job.rules, _with_gift(experiment, job)
    effects = {"energy": energy_effect(experiment, job) * (1 / GIFT)}
    effects["point"] = (_with_gift(experiment, job, points=GIFT) - plain) * (1 / GIFT)
    if damage := min(GIFT, rules["hearts"] - 1 - max(by_seat(rules["start_damage"], rules.players))):
        effects["heart"] = (plain - _with_gift(experiment, job, damage=damage)) * (1 / damage)
    return {name: experiment.watch(effect) for name, effect in effects.items()}


def _finding(lab: Lab, rows: list[Row], players: int) -> Finding:
    at = [row for row in rows if row["players"] == players]
    main = {row["resource"]: row for row in at if row["strategy"] == lab.main.name}
    text = f"With {players} players, one energy is worth {wins(estimate_in(main['energy']))}."
    for name in [name for name in main if name != "energy"]:
        if main[name].get("energy_in_these") is None:
            text += f" More games are needed to put that in {name}s."
        else:
            text += f" That is {with_range(estimate_in(main[name], 'energy_in_these'), f'{name}s', 2)}."
    return effect_across_levels(
        text, {row["strategy"]: estimate_in(row) for row in at if row["resource"] == "energy"}, lab.tolerance
    )


def study(lab: Lab, seconds: float) -> list[Section]:
    plans, tables = [], lab.tables(usual_players(lab.game))
    for rules in tables:
        for player in buyers(lab, rules):
            experiment, job = Experiment(lab.share_of_time(player)), lab.alike(rules, player)
            plans.append((job, experiment, _effects(experiment, job)))
    lab.play([plan[1] for plan in plans], seconds)
    rows = []
    for job, experiment, effects in plans:
        for name, effect in effects.items():
            rate = experiment.exchange_rate(effects["energy"], effect) if name != "energy" else None
            keys = {"players": job.rules.players, "strategy": job.players[0].name, "resource": name}
            rows.append(
                {
                    **keys,
                    **experiment.mean(effect).row(),
                    **(rate.row("energy_in_these") if rate else {}),
                    "reference": 0.0,
                    "unit": RATE,
                }
            )
    job, experiment, _ = next(plan for plan in reversed(plans) if plan[0].players[0].name == lab.main.name)
    told = {
        row["resource"]: 100 * row["estimate"]
        for row in rows
        if (row["players"], row["strategy"]) == (job.rules.players, lab.main.name)
    }
    title = (
        f"With {job.rules.players} players,"
        f" one energy is worth {told['energy']:+.1f} wins in 100 and one point {told['point']:+.1f}"
    )
    saved = experiment.variance_saved(_with_gift(experiment, job, energy=GIFT), _with_gift(experiment, job))
    return [
        Section(
            "exchange",
            "What is one energy worth?",
            [_finding(lab, rows, rules.players) for rules in reversed(tables)],
            rows,
            Chart(
                "rows",
                title,
                "extra wins in 100",
                "one $resource",
                "$strategy",
                "$players players",
                reference="no effect",
            ),
            method=(
                f"One monster starts with {GIFT} more energy, {GIFT} more points or {GIFT} fewer hearts,"
                f" and the effect is divided by {GIFT}."
                " These are values at the start of a game; a heart is worth more when few are left."
                f" {pairing_note(saved)}"
            ),
        )
    ]
