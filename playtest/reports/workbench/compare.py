"""What a rule change moves."""

import dataclasses
from collections.abc import Sequence

from playtest.reports.findings.claims import CASUAL, casual_beside
from playtest.reports.findings.prose import changes_text, listed
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.figures import leading_figure
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import Change, Shifts, is_slight, measure_shifts, pairing_note, shift_claim
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in, round_up, sure_to_show
from playtest.reports.studies.catalogue import studies_of, topics_of
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules

SECONDS = 9
_DECK_TIME = 1.2  # on top of the usual
_TOLD = 6


def _what_could_be_missed(rates: Sequence[Row], comparisons: int) -> list[Finding]:
    margins = {
        topic: max(estimate_in(row).margin for row in rows_where(rates, measured_in=topic))
        for topic in sorted({row["measured_in"] for row in rates})
    }
    sizes = [
        f"{min(round_up(100 * sure_to_show(margin, comparisons)), 100):g} in 100 {topic}"
        for topic, margin in margins.items()
        if margin
    ]
    return [Finding(f"A change of less than {', or '.join(sizes)} could have been missed.")] if sizes else []


def _for_casual(rows: Sequence[Row], bots: Bots) -> str:
    if not (casual := casual_beside(rows, bots.main.name)):
        return ""
    found = f"the surest is in {casual[0]['label']}" if casual[0]["moved"] else "no change is shown"
    return f" That is for {bots.title(bots.main.name)} play; for {CASUAL} play, {found}."


def shifts_section(name: str, question: str, shifts: Shifts, bots: Bots, opening: str = "") -> Section:
    main = bots.main.name
    rows = sorted(shifts.rows, key=lambda row: row["strategy"] != main)
    own = rows_where(rows, strategy=main)
    moved = rows_where(own, moved=True)
    mirrored = rows_where(moved, players=2, figure="seat_0") and not rows_where(moved, players=2, figure="no_winner")
    moved = [row for row in moved if not (mirrored and (row["players"], row["figure"]) == (2, "seat_1"))]
    findings = [shift_claim("", row, rows).finding(bots.title) for row in moved[:_TOLD]]
    if further := [f"{row['label']} with {row['players']} players" for row in moved[_TOLD:]]:
        findings.append(Finding(f"These moved too: {listed(further)}."))
    if any(row["low"] < row["high"] for row in own):
        title = f"The surest change is in {moved[0]['label']}" if moved else "No figure is yet shown to move"
        title = "No figure that was measured moves by enough to matter" if all(map(is_slight, own)) else title
        findings += _what_could_be_missed(rows_where(own, unit=RATE), shifts.comparisons)
    else:
        title = "Nothing moves: every difference is exactly zero"
    saved = [row["variance_saved"] for row in rows_where(own, figure=leading_figure(bots.game))]
    templates = ("$label", "$players players", "$axis")
    return Section(
        name,
        question,
        [Finding(f"{opening} {title}.{_for_casual(rows, bots)}".strip()), *findings, *shifts.caveats],
        rows,
        Chart("rows", title, "", *templates, reference="no change", only={"strategy": [main]}),
        method=f"Both rule sets meet the same deals and dice, with {bots.title(main)} play. {pairing_note(saved)}",
    )


def changes_between(pairs: Sequence[tuple[Rules, Rules]]) -> list[Change]:
    return [Change(before, {changes_text(after, before) or "none": after}) for before, after in pairs]


def _without_prices(rules: Rules) -> object:
    return rules.differences(), [{**row, "cost": None} for row in rules.deck_rows()]


def compare(request: Request, size: Size, play: Play, changed: Rules) -> list[Section]:
    """From the request's rules to `changed`."""
    if not request.players and changed.players != request.rules.players:
        raise InputError("The two files have different player counts: choose with --players.")
    # A shipped network has practised many prices, so one learned bot can play both sides.
    if request.bots.roster.ships_a_network and _without_prices(changed) == _without_prices(request.rules):
        changed = dataclasses.replace(changed, home=request.rules)
    pairs = [(rules, changed.changed({"players": rules.players})) for rules in request.rule_sets()]
    change, deck_pages = changes_text(*pairs[0][::-1]), studies_of(request.game).deck_pages
    deck_pages = deck_pages if changed.deck != request.rules.deck else None
    figures_size = dataclasses.replace(size, progress=size.progress / (1 + _DECK_TIME * bool(deck_pages)))
    shifts = measure_shifts(request, figures_size, play, changes_between(pairs), topics_of(request.game))
    opening = f"The change: {change}." if change else "The two rule sets are the same."
    section = shifts_section("compare", "What does the change move?", shifts, request.bots, opening)
    if not deck_pages:
        return [section]
    figures = rows_where(shifts.rows, strategy=request.bots.main.name)
    return [section, *deck_pages(request, figures_size.part(_DECK_TIME), play, pairs, figures)]
