"""The first player gets the lead and pays for it with a larger hand. What is each worth?"""

from playtest.reports import readings
from playtest.reports.catalogue import usual_players
from playtest.reports.experiment import Experiment
from playtest.reports.findings import RATE, Chart, Finding, Row, Section, effect_across_levels
from playtest.reports.headlines import pairing_note
from playtest.reports.lab import Lab
from playtest.reports.prose import wins
from playtest.reports.stats import estimate_in
from playtest.simulator.errors import InputError
from playtest.simulator.monkey.options import opening_hands

_PARTS = {"lead": "the lead, with equal hands", "extra_tile": "the hands as dealt", "together": "both together"}


def _findings(lab: Lab, rows: list[Row], players: int, hands: list[int]) -> list[Finding]:
    at = {(row["strategy"], row["part"]): estimate_in(row) for row in rows if row["players"] == players}
    texts = {
        "lead": f"With {players} players and equal hands, the lead is worth {wins(at[lab.main.name, 'lead'])}.",
        "extra_tile": (
            f"Starting with {hands[0]} tiles against {hands[1]} is worth {wins(at[lab.main.name, 'extra_tile'])}."
        ),
    }
    return [
        effect_across_levels(
            text, {level: effect for (level, each), effect in at.items() if each == part}, lab.tolerance
        )
        for part, text in texts.items()
        if part == "lead" or len(set(hands)) > 1
    ]


def study(lab: Lab, seconds: float) -> list[Section]:
    plans, tables = [], []
    for rules in lab.tables(usual_players(lab.game)):
        try:
            equal = rules.changed({"first_hand": rules["hand"], "extra_tiles": 0})
        except InputError:  # too few tiles to deal equal hands
            continue
        tables.append(rules)
        for player in lab.levels(rules, search=False):
            experiment, level = Experiment(lab.share_of_time(player)), lab.alike(equal, player)
            dealt, even = (experiment.read(job, readings.seat_won, 0) for job in (lab.alike(rules, player), level))
            fair = sum((experiment.read(level, readings.seat_won, seat) for seat in range(1, rules.players)), even) * (
                1 / rules.players
            )
            parts = {"lead": even - fair, "extra_tile": dealt - even, "together": dealt - fair}
            plans.append(
                (
                    rules.players,
                    player.name,
                    experiment,
                    {name: experiment.watch(part) for name, part in parts.items()},
                    (dealt, even),
                )
            )
    if not plans:
        return []
    lab.play([plan[2] for plan in plans], seconds)
    rows = [
        {
            "players": players,
            "strategy": strategy,
            "part": name,
            "label": _PARTS[name],
            **experiment.mean(part).row(),
            "reference": 0.0,
            "unit": RATE,
        }
        for players, strategy, experiment, parts, _ in plans
        for name, part in parts.items()
    ]
    main = {
        row["part"]: 100 * row["estimate"]
        for row in rows
        if (row["players"], row["strategy"]) == (tables[0].players, lab.main.name)
    }
    title = (
        f"With {tables[0].players} players the lead is worth {main['lead']:+.1f} wins in 100,"
        f" and the hands as dealt {main['extra_tile']:+.1f}"
    )
    return [
        Section(
            "lead",
            "Does the extra tile pay for the lead?",
            [finding for rules in tables for finding in _findings(lab, rows, rules.players, opening_hands(rules))],
            rows,
            Chart(
                "rows",
                title,
                "first player's extra wins in 100",
                "$label",
                "$strategy",
                "$players players",
                reference="no effect",
            ),
            method=(
                "Each deal is played with the hands as dealt and with equal hands."
                f" {pairing_note(plans[0][2].variance_saved(*plans[0][4]))}"
            ),
        )
    ]
