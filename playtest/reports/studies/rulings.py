"""Which sentences is the rule sheet missing? Each other reading of the rules, against the present one."""

import contextlib
from collections.abc import Mapping, Sequence

from playtest.reports.catalogue import studies_of, usual_players
from playtest.reports.findings import Chart, Finding, Row, Section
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


def _ranked(shifts: Sequence[Row], main: str) -> list[Row]:
    """By each change's largest shift. For each topic, the chart shows the row that moves most."""
    order = list(dict.fromkeys(row["change"] for row in shifts if row["strategy"] == main))
    rows, charted = [], set()
    for row in shifts:
        topic = "the seat that moves most" if row["figure"].startswith("seat_") else row["label"]
        shown = row["strategy"] == main and row["figure"] != "no_winner" and (row["change"], topic) not in charted
        charted |= {(row["change"], topic)} if shown else set()
        rows.append({"rank": order.index(row["change"]) + 1, **row, "topic": topic, "charted": shown})
    return sorted(rows, key=lambda row: row["rank"])


def _spread(main: Sequence[Row], players: int) -> Finding:
    first = [row for row in main if (row["figure"], row["players"]) == ("seat_0", players)]
    rates = [100 * row[end] for row in first for end in ("before", "after")]
    noise = 100 * max(estimate_in(row).margin for row in first)
    return Finding(
        f"With {players} players, the first player wins from {min(rates):.1f} to {max(rates):.1f} games in 100,"
        f" depending on the reading. Chance alone accounts for at most {noise:.1f} either way."
    )


def _findings(
    rows: Sequence[Row], main: Sequence[Row], meanings: Mapping[str, str]
) -> tuple[str, list[str], list[Finding]]:
    """The title, the changes that matter, and the sentences."""
    by_change = {
        change: [row for row in main if row["change"] == change]
        for change in dict.fromkeys(row["change"] for row in main)
    }
    matter = [change for change, own in by_change.items() if own[0]["sure_size"] > 1]
    slight = [
        change
        for change, own in by_change.items()
        if all(max(row["high"], -row["low"]) <= row["notable"] for row in own)
    ]
    unsure = [change for change in by_change if change not in matter + slight]
    title = f"{len(matter)} of {len(by_change)} other readings of the rules clearly change the game"
    explained = [
        shift_across_levels(
            f"With {change} ({meanings[change]}), the largest shift is in {shift_text(by_change[change][0])}.",
            by_change[change][0],
            rows,
        )
        for change in matter[:_EXPLAINED]
    ]
    most = f" What matters most: {meanings[matter[0]]}." if matter else ""
    findings = [Finding(f"{title}.{most}", explained[0].status if explained else ""), *explained]
    lists = {
        "These matter too": matter[_EXPLAINED:],
        "Too small to matter": slight,
        "Near the limit, or in need of more games": unsure,
    }
    return (
        title,
        matter,
        findings + [Finding(f"{label}: {listed(changes)}.") for label, changes in lists.items() if changes],
    )


def study(lab: Lab, seconds: float) -> list[Section]:
    tables = lab.tables(studies_of(lab.game).ruling_players or usual_players(lab.game))
    changes = [(rules, _variants(lab, rules)) for rules in tables]
    options = {
        name: list(variant.differences(rules)) for rules, variants in changes for name, variant in variants.items()
    }
    meanings = {name: "; ".join(lab.game.option_by_name[key].meaning for key in keys) for name, keys in options.items()}
    rows = _ranked(measure_shifts(lab, changes, seconds), lab.main.name)
    main = [row for row in rows if row["strategy"] == lab.main.name]
    title, matter, findings = _findings(rows, main, meanings)
    unsettled = list(dict.fromkeys(key for change in matter for key in options[change]))
    saved = [row["variance_saved"] for row in main if row["figure"] == "seat_0"]
    return [
        Section(
            "rulings",
            "Which unwritten rules matter?",
            [*findings, _spread(main, tables[0].players)],
            rows,
            Chart("rows", title, "", "$change", panel="$topic", reference="no change", only={"charted": [True]}),
            method=(
                "Each reading meets the same deals as the present rules,"
                f" with {listed([each.players for each in tables])}"
                " players; the chart shows the count at which it moves most. It matters if a win rate surely moves by"
                f" more than {100 * lab.tolerance:g} in 100, or the length by more than {LENGTH_TOLERANCE:.0%}."
                f" The bots were not retuned. {pairing_note(sum(saved) / len(saved))}"
            ),
            advice=f"Make sure that the rule sheet settles {listed(unsettled)}." if matter else "",
            headline=True,
        )
    ]
