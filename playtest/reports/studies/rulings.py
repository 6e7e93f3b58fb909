"""Which sentences is the rule sheet missing? Each other reading of the rules, against the present one."""

import contextlib

from playtest.reports.catalogue import studies_of, usual_players
from playtest.reports.findings import RATE, Chart, Finding, Row, Section
from playtest.reports.headlines import LENGTH_TOLERANCE, measure_shifts, pairing_note, shift_across_levels, shift_text
from playtest.reports.lab import Lab
from playtest.reports.prose import changes_text, listed
from playtest.reports.stats import estimate_in
from playtest.simulator.errors import InputError
from playtest.simulator.rules import Rules
from playtest.strategies.loading import can_play

_EXPLAINED = 4


def check(rules: Rules) -> None:
    if not any(option.readings for option in rules.game.options):
        raise InputError(f"{rules.game.title} declares no rulings: use sweep to vary its options.")


def _variants(lab: Lab, rules: Rules) -> dict[str, Rules]:
    rulings = [option for option in lab.game.options if option.readings]
    changes = [{option.name: value} for option in rulings for value in (option.default, *option.readings)]
    variants = {}
    for change in (*changes, *studies_of(lab.game).ruling_sets):
        with contextlib.suppress(InputError):  # it does not fit the designer's other options
            changed = rules.changed(change)
            if changed.values != rules.values and all(can_play(player, changed) for player in lab.request.strategies):
                variants[changes_text(changed, rules)] = changed
    return variants


def _for_chart(row: Row) -> Row:
    """One panel for fairness, one for length, and one for each other figure, with each change's largest shift."""
    seat = row["figure"].startswith("seat_")
    axis = "change, in 100 games" if row["unit"] == RATE else f"change, in {row['unit']}"
    return {**row, "topic": "the seat that moves most" if seat else row["label"], "axis": axis, "charted": False}


def study(lab: Lab, seconds: float) -> list[Section]:
    tables = lab.tables(studies_of(lab.game).ruling_players or usual_players(lab.game))
    shifts = measure_shifts(lab, [(rules, _variants(lab, rules)) for rules in tables], seconds)
    rows = [_for_chart(row) for row in shifts]
    main = [row for row in rows if row["strategy"] == lab.main.name]
    largest = {row["change"]: row for row in reversed(main)}
    ranked = list(dict.fromkeys(row["change"] for row in main))
    for row in {(row["change"], row["topic"]): row for row in reversed(main)}.values():
        row["charted"] = row["figure"] != "no_winner"
    for row in rows:
        row["rank"] = ranked.index(row["change"]) + 1
    rows.sort(key=lambda row: row["rank"])
    matter = [change for change in ranked if largest[change]["sure_size"] > 1]
    bounds = {
        change: max(max(row["high"], -row["low"]) / row["notable"] for row in main if row["change"] == change)
        for change in ranked
    }
    slight = [change for change in ranked if bounds[change] <= 1]
    unsure = [change for change in ranked if change not in matter + slight]
    title = f"{len(matter)} of {len(ranked)} other readings of the rules clearly change the game"
    explained = [
        shift_across_levels(
            f"With {change}, the largest shift is in {shift_text(largest[change])}.", largest[change], rows
        )
        for change in matter[:_EXPLAINED]
    ]
    overview = f"{title}: {listed(matter, 4)}." if matter else f"{title}."
    findings = [Finding(overview, explained[0].status if explained else ""), *explained]
    findings += [Finding(f"Too small to matter: {listed(slight)}.")] if slight else []
    findings += [Finding(f"Near the limit, or in need of more games: {listed(unsure)}.")] if unsure else []
    first = [row for row in main if row["figure"] == "seat_0" and row["players"] == tables[0].players]
    rates = [100 * row[end] for row in first for end in ("before", "after")]
    noise = 100 * max(estimate_in(row).margin for row in first)
    findings.append(
        Finding(
            f"With {tables[0].players} players, the first player wins from {min(rates):.1f} to {max(rates):.1f} games in 100,"
            f" depending on the reading. Chance alone accounts for at most {noise:.1f} either way."
        )
    )
    return [
        Section(
            "rulings",
            "Which unwritten rules matter?",
            findings,
            rows,
            Chart("rows", title, "", "$change", panel="$topic", reference="no change", only={"charted": [True]}),
            method=(
                f"Each reading is played on the same deals as the present rules, with {listed([rules.players for rules in tables])}"
                f" players; the chart shows the count at which it moves most. It matters if a win rate surely moves by more"
                f" than {100 * lab.tolerance:g} in 100, or the length by more than {LENGTH_TOLERANCE:.0%}. The bots were not retuned."
                f" {pairing_note(sum(row['variance_saved'] for row in first) / len(first))}"
            ),
            advice=f"Make sure that the rule sheet settles {listed(list(dict.fromkeys(change.split(' ')[0] for change in matter)), 4)}."
            if matter
            else "",
            headline=True,
        )
    ]
