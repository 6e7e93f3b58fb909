"""The page on what one energy is worth."""

from collections.abc import Sequence

from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import wins, with_range
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.request import Request
from playtest.reports.statistics.rows import grouped, where
from playtest.reports.studies.headlines.words import pairing_note
from playtest.reports.tokyo.exchange.measure import GIFT, NO_CUBES, ResourceValue

_QUESTION = "What is one energy worth?"


def _finding(values: Sequence[ResourceValue]) -> Finding:
    """Give one strategy's figure at one player count. It is a rate of exchange, so it has no verdict."""
    energy, *others = values
    text = f"With {energy.players} players, one more energy at the start is worth {wins(energy.estimate)}."
    if equals := [
        with_range(each.energy_in_these, f"{each.resource}s", 2)
        for each in others
        if each.energy_in_these and each.energy_in_these.sign
    ]:
        text += f" That is as much as {', or '.join(equals)}."
    return Finding(text)


def _row(value: ResourceValue) -> Row:
    row = {"players": value.players, "strategy": value.strategy, "resource": value.resource, **value.estimate.row()}
    if value.energy_in_these:
        row |= value.energy_in_these.row("energy_in_these")
    return {**row, "reference": 0.0, "unit": RATE}


def pages(request: Request, values: Sequence[ResourceValue]) -> list[Section]:
    if not values:
        return [Section("exchange", _QUESTION, [Finding(f"Not measured: {NO_CUBES}.")], joins="energy")]
    bots, main = request.bots, request.bots.main.name
    rows, templates = bots.titled([_row(each) for each in values]), ("one $resource", "$level play", "$players players")
    answer, *details = map(
        _finding, reversed(grouped(where(values, strategy=main), lambda each: each.players).values())
    )
    title, axis = "What one energy, point or heart adds at the start", "extra wins in 100"
    return [
        Section(
            "exchange",
            _QUESTION,
            [answer],
            rows,
            Chart("rows", title, axis, *templates, reference="no effect", only={"strategy": bots.shown}),
            method=(
                f"One monster starts with up to {GIFT} more energy, more points or fewer hearts, and the effect is"
                " divided by that number. These are values at the start of a game, and may differ later in it."
                f" {pairing_note([each.variance_saved for each in where(values, resource='energy')])}"
            ),
            advice="Use these rates for a first guess at a new card's price.",
            listing=listing_by_players(rows_where(rows, strategy=main), "one $resource", axis),
            details=details,
            joins="energy",
        )
    ]
