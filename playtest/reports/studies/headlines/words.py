"""Sentences and table rows for the headline figures."""

import re
from collections.abc import Mapping, Sequence

from playtest.reports.findings.badges import Titles, Wording, stated
from playtest.reports.findings.prose import capitalised, counted, listed, number, with_players, with_range
from playtest.reports.findings.sections import RATE, Finding, Row
from playtest.reports.measure.figures import FigureValue
from playtest.reports.measure.grid import SEAT_GAP, GridValue
from playtest.reports.measure.shifts import Shift
from playtest.reports.statistics.claims import Claim
from playtest.reports.statistics.intervals import verdict
from playtest.reports.studies.headlines.judge import FigureRange

_SELDOM = 0.001
_MATTERS = Wording("up by enough to matter", "down by enough to matter", "no change that matters", "not clear yet")
_MOVES = Wording("up", "down", "unchanged", "not clear yet")


def printed_as(value: FigureValue) -> tuple[int, str]:
    """Return what a figure is multiplied by when it is printed, and its unit then."""
    return (100, "in 100") if value.unit == RATE else (1, value.unit)


def figure_row(value: FigureValue) -> Row:
    keys = {"players": value.players, "strategy": value.strategy, "figure": value.figure, "label": value.label}
    return {**keys, **value.estimate.row(), "unit": value.unit, "axis": printed_as(value)[1]}


def not_measured(reasons: Mapping[str, str]) -> list[Finding]:
    """Say why each figure is missing, given the reasons by its label."""
    return [Finding(f"Not measured where {reason}: {label}.") for label, reason in reasons.items()]


def pairing_note(saved: Sequence[float]) -> str:
    removed = max(sum(saved) / len(saved), 0)
    return f"Playing both on the same luck removed {removed:.0%} of the random noise."


def shift_row(shift: Shift) -> Row:
    keys = {"players": shift.players, "strategy": shift.strategy, "change": shift.change, "measured_in": shift.topic}
    row = {**keys, **figure_row(shift), "before": shift.before, "after": shift.after, "moved": shift.moved}
    row |= {"notable": shift.notable, "size": shift.size, "sure_size": shift.sure_size}
    axis = "change, in 100" if shift.unit == RATE else f"change, in {shift.unit}"
    return {**row, "axis": axis, "variance_saved": shift.variance_saved, "reference": 0.0}


def effect_text(shift: Shift) -> str:
    """Say what a change does, in words that can follow "it".

    Only the difference is given. Other pages have the figure itself, from other deals, and so a little different.
    """
    (factor, unit), is_up = printed_as(shift), shift.estimate.value > 0
    size, players = abs(shift.estimate.value), with_players([shift.players])
    if shift.figure == "length" and shift.before:
        return f"makes a game about {size / shift.before:.0%} {'longer' if is_up else 'shorter'} {players}"
    return f"{'raises' if is_up else 'lowers'} the {shift.label} by about {number(factor * size)} {unit} {players}"


def shift_finding(shift: Shift, claim: Claim, titles: Titles) -> Finding:
    factor, unit = printed_as(shift)
    subject = f"{capitalised(shift.label)} with {counted(shift.players, 'players')}:"
    evidence = (
        f", from {number(factor * shift.before)} to {number(factor * shift.after)} {unit},"
        f" a change of {with_range(shift.estimate * factor, signed=True)}."
    )
    return stated(claim, subject, _MATTERS if shift.matters else _MOVES, evidence, titles=titles, factor=factor)


def grid_row(value: GridValue, tolerance: float) -> Row:
    row = {**value.point.values, "setting": value.point.setting, **figure_row(value)}
    if value.seating:
        references = {SEAT_GAP: 0.0, "seat_0": value.seating.standings[0].fair}
        row |= {"verdict": verdict(value.seating.largest_gap, tolerance), "reference": references.get(value.figure)}
    return row


def charted_figures(rows: Sequence[GridValue]) -> list[str]:
    """Name all the figures but the later seats, and games with no winner if there hardly are any."""
    names = {row.figure: None for row in rows if row.estimate.value >= _SELDOM or row.figure != "no_winner"}
    return [name for name in names if not re.fullmatch(r"seat_[1-9]", name)]


def _end_text(value: str, settings: Sequence[str]) -> str:
    text = f"{value} with {settings[0]}"
    if settings[1:]:
        text += f" (or {listed(settings[1:], 3)}, too close to tell)"
    return text


def range_finding(found: FigureRange) -> Finding:
    (factor, unit), label, spread = printed_as(found.figure), capitalised(found.figure.label), found.spread
    least, most = (f"{number(factor * each)} {unit}" for each in (found.least, found.most))
    if found.settings == 1:
        return Finding(f"{label}: {least} with {found.figure.point.setting}.")
    if spread.clear:
        return Finding(f"{label}: from {_end_text(least, spread.lowest)} to {_end_text(most, spread.highest)}.")
    if found.is_slight:
        change = "with no change that matters"
    else:
        change = f"but a change of up to {number(factor * spread.most)} is not ruled out"
    return Finding(f"{label}: about {number(factor * (found.least + found.most) / 2)} {unit} throughout, {change}.")
