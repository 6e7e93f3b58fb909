"""What a rule change moves."""

from collections.abc import Sequence

from playtest.reports.catalogue import studies_of
from playtest.reports.findings import RATE, Chart, Finding, Row, Section
from playtest.reports.headlines import measure_shifts, pairing_note, shift_across_levels, shift_text
from playtest.reports.lab import Lab
from playtest.reports.prose import changes_text
from playtest.reports.stats import estimate_in
from playtest.simulator.errors import InputError
from playtest.simulator.rules import Rules

_SECONDS = 5
_CARD_SECONDS = 2
_TOLD = 6


def shifts_section(lab: Lab, name: str, question: str, shifts: Sequence[Row], opening: str) -> Section:
    rows = sorted(shifts, key=lambda row: row["strategy"] != lab.main.name)
    main = [row for row in rows if row["strategy"] == lab.main.name]
    moved = [row for row in main if row["moved"] and (row["players"], row["figure"]) != (2, "seat_1")]
    widest = 100 * max(estimate_in(row).margin for row in main if row["unit"] == RATE)
    findings = [
        shift_across_levels(f"{'Moved' if row['size'] > 1 else 'Moved a little'}: {shift_text(row)}.", row, rows)
        for row in moved[:_TOLD]
    ]
    if widest == 0:
        title, rest = "Nothing moves: every difference is exactly zero", ""
    else:
        title = f"The largest change is in {moved[0]['label']}" if moved else "No headline figure clearly moves"
        if all(max(row["high"], -row["low"]) <= row["notable"] for row in main):
            title = "No headline figure moves by enough to matter"
        rest = f"A change of less than about {widest:.2g} wins in 100 could have been missed."
    saved = [row["variance_saved"] for row in main if row["figure"] == "seat_0"]
    return Section(
        name,
        question,
        [Finding(f"{opening} {title}.".strip()), *findings, *([Finding(rest)] if rest else [])],
        rows,
        Chart(
            "rows",
            title,
            "",
            "$label",
            "$players players",
            "$axis",
            reference="no change",
            only={"strategy": [lab.main.name]},
        ),
        method=(
            f"Both rule sets meet the same deals and dice, with {lab.main.name} players."
            f" {pairing_note(sum(saved) / len(saved))}"
        ),
    )


def compare(lab: Lab, changed: Rules) -> list[Section]:
    """From the request's rules to `changed`."""
    if not lab.request.players and changed.players != lab.request.rules.players:
        raise InputError("The two files have different player counts: choose with --players.")
    pairs = [(rules, changed.changed({"players": rules.players})) for rules in lab.tables()]
    change = changes_text(*pairs[0][::-1])
    with lab.portion(0, 0.7):
        shifts = measure_shifts(lab, [(before, {change or "none": after}) for before, after in pairs], _SECONDS)
    opening = f"The change: {change}." if change else "The two rule sets are the same."
    sections = [shifts_section(lab, "compare", "What does the change move?", shifts, opening)]
    if more := studies_of(lab.game).compare:
        with lab.portion(0.7, 1):
            sections += more(lab, *pairs[0], _CARD_SECONDS)
    return sections
