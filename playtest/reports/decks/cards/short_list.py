"""The cards to reprice first."""

from collections.abc import Sequence

from playtest.reports.decks.card_record import TOO_CHEAP, TOO_DEAR, WORTHLESS
from playtest.reports.decks.card_table import WORTH_AXIS
from playtest.reports.decks.cards.card_words import card_finding
from playtest.reports.decks.cards.judge import CardVerdict
from playtest.reports.findings.prose import cell, listed, number
from playtest.reports.findings.sections import Chart, Finding, Recommendation, Row, Section, commands, rows_where
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.rows import where

_SHORT_LIST = {TOO_CHEAP: 5, TOO_DEAR: 3, WORTHLESS: 2}
_FIRST_STEPS = {
    TOO_CHEAP: "Raise the price of {} first",
    TOO_DEAR: "Lower the price of {} first",
    WORTHLESS: "No price mends {}: change what it does",
}
_RECOMMENDED = 3


def _short_list(own: Sequence[CardVerdict]) -> list[CardVerdict]:
    """Pick a few of each kind, with the surest first."""

    def doubt(each: CardVerdict) -> float:
        return -each.value.estimate.low if each.verdict == TOO_CHEAP else each.value.buy_rate.high

    return [each for kind, most in _SHORT_LIST.items() for each in sorted(where(own, verdict=kind), key=doubt)[:most]]


def _line(row: Row) -> list[str]:
    there = ["", "", ""]
    if row["second_verdict"]:
        worth = cell({**estimate_in(row, "at_second_cost").row(), "unit": row["unit"]}, signed=True)
        there = [str(row["second_cost"]), row["second_verdict"], worth]
    return [row["name"], str(row["cost"]), row["verdict"], cell(row, signed=True), *there]


def _recommendations(short: Sequence[Row]) -> list[Recommendation]:
    """Recommend only prices that were played, and at which the card is clearly worth less but still gets bought."""
    tried = [row for row in short if row["verdict"] == TOO_CHEAP and row["second_verdict"] not in (None, TOO_DEAR)]
    if not (raised := [row for row in tried if row["at_second_cost_high"] < row["estimate"]][:_RECOMMENDED]):
        return []
    before, after = (listed([number(100 * row[key], 0) for row in raised]) for key in ("estimate", "at_second_cost"))
    effect = (
        f"The extra wins in 100 from being able to buy {'them' if raised[1:] else 'it'} fall from {before} to {after}."
    )
    if still := [row["name"] for row in raised if row["second_verdict"] == TOO_CHEAP]:
        effect += f" {listed(still)} {'are' if still[1:] else 'is'} then still cheap."
    return [
        Recommendation(
            " ".join(f"{row['name']} costs {row['second_cost']}, not {row['cost']}." for row in raised), effect
        )
    ]


def reprice_section(request: Request, own: Sequence[CardVerdict], table: Sequence[Row]) -> list[Section]:
    if not (judged := _short_list(own)):
        return []
    short = [rows_where(table, players=each.value.players, card=each.value.card.id)[0] for each in judged]
    shown = [
        {**row, "moment": moment, **estimate_in(row, moment).row()}
        for row in short
        for moment in ("early", "late")
        if moment in row
    ]
    title = _FIRST_STEPS[short[0]["verdict"]].format(short[0]["name"])
    command = request.follow_up("reprice", [short[0]["players"]])
    keys = ("card", "name", "cost", "verdict", "estimate", "break_even")
    return [
        Section(
            "reprice",
            "What should be repriced?",
            [Finding(f"{title}.")],
            shown,
            Chart(
                "rows",
                title,
                WORTH_AXIS,
                "$name ($cost)",
                "within reach $moment",
                reference="no gain",
                tolerance=request.tolerance,
            ),
            method=(
                "Late means that someone is at least halfway to winning on points. Each of these cards is also played"
                " at a second price. If it is too cheap at only one of the two, prices between them are played to find"
                " the limit. No figure is given beyond the prices played."
            ),
            advice="Prices act on each other, so reprice the whole deck before you print it.",
            data={"reprice": [{key: row[key] for key in keys} for row in short]},
            listing=[
                ["card", "cost", "verdict", "worth", "tried at", "verdict there", "worth there"],
                *map(_line, short),
            ],
            details=[card_finding(each, request) for each in judged],
            commands=commands({"Get the whole deck back with new prices": command}),
            joins="cards",
            recommendations=_recommendations(short),
            proposes=True,
        )
    ]
