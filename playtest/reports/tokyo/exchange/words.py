"""The page on what one energy is worth."""

from collections.abc import Sequence

from playtest.reports.findings.badges import Wording, stated
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import listed, wins, with_range
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.statistics.claims import Claim
from playtest.reports.statistics.rows import where
from playtest.reports.studies.headlines.words import pairing_note
from playtest.reports.tokyo.exchange.measure import GIFT, NO_CUBES, ResourceValue

_QUESTION = "What is one energy worth?"
_WORTH = Wording("helps", "hurts", "does nothing", "has no clear worth yet")


def _finding(values: Sequence[ResourceValue], players: int, claim: Claim, bots: Bots) -> Finding:
    energy, *others = where(values, players=players, strategy=bots.main.name)
    evidence = f": {wins(energy.estimate)}."
    if equals := [with_range(each.energy_in_these, f"{each.resource}s", 2) for each in others if each.energy_in_these]:
        evidence += f" That is {', or '.join(equals)}."
    if unclear := [f"a {each.resource}" for each in others if not each.energy_in_these]:
        evidence += f" The worth of {listed(unclear)} is too unclear to set beside it."
    return stated(claim, f"With {players} players, one energy", _WORTH, evidence, title=bots.title)


def _row(value: ResourceValue) -> Row:
    row = {"players": value.players, "strategy": value.strategy, "resource": value.resource, **value.estimate.row()}
    if value.energy_in_these:
        row |= value.energy_in_these.row("energy_in_these")
    return {**row, "reference": 0.0, "unit": RATE}


def pages(request: Request, values: Sequence[ResourceValue], claims: dict[int, Claim]) -> list[Section]:
    if not values:
        return [Section("exchange", _QUESTION, [Finding(f"Not measured: {NO_CUBES}.")], joins="energy")]
    bots, main = request.bots, request.bots.main.name
    rows, templates = bots.titled([_row(each) for each in values]), ("one $resource", "$level", "$players players")
    answer, *details = (_finding(values, count, claim, bots) for count, claim in reversed(claims.items()))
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
