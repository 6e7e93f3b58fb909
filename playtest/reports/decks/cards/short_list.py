"""The cards to reprice first."""

from collections.abc import Collection, Sequence

from playtest.reports.decks.card_record import ABOUT_RIGHT, BORDERLINE, SITUATIONAL, TOO_CHEAP, TOO_DEAR, WORTHLESS
from playtest.reports.decks.card_table import WORTH_AXIS
from playtest.reports.decks.cards.card_words import card_finding
from playtest.reports.decks.cards.judge import CardVerdict
from playtest.reports.findings.prose import cell, number, quoted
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
_MENDED = (ABOUT_RIGHT, BORDERLINE, SITUATIONAL)


def _short_list(own: Sequence[CardVerdict]) -> list[CardVerdict]:
    """Pick a few of each kind: those that other skill levels confirm, and then the surest."""

    def doubt(each: CardVerdict) -> tuple[bool, float]:
        unsure = -each.value.estimate.low if each.verdict == TOO_CHEAP else each.value.buy_rate.high
        return not each.claim.is_confirmed, unsure

    return [each for kind, most in _SHORT_LIST.items() for each in sorted(where(own, verdict=kind), key=doubt)[:most]]


def _line(row: Row) -> list[str]:
    there = ["", "", ""]
    if row["second_verdict"]:
        worth = cell({**estimate_in(row, "at_second_cost").row(), "unit": row["unit"]}, signed=True)
        there = [str(row["second_cost"]), row["second_verdict"], worth]
    return [row["name"], str(row["cost"]), row["verdict"], cell(row, signed=True), *there]


def _recommendations(
    short: Sequence[Row], table: Sequence[Row], confirmed: Collection[str], play: str
) -> list[Recommendation]:
    """Recommend a price only for a card that is confirmed to be too cheap, and only if it was played and mends that."""
    raised = [
        row
        for row in rows_where(short, verdict=TOO_CHEAP)
        if row["card"] in confirmed and row["second_verdict"] in _MENDED and row["at_second_cost_high"] < row["low"]
    ]
    recommendations = []
    for row in raised[:_RECOMMENDED]:
        before, after = (number(100 * row[key], 0) for key in ("estimate", "at_second_cost"))
        effect = f"In {play}, the extra wins in 100 from being able to buy it then fall from {before} to {after}."
        others = [each for each in rows_where(table, card=row["card"]) if each["players"] != row["players"]]
        for each in others:
            is_cheap = each["verdict"] == TOO_CHEAP
            effect += f" With {each['players']} players it is {'also' if is_cheap else 'not shown to be'} too cheap"
            effect += ", but the new price was not tried there." if is_cheap else "."
        new, old = (f"{row['name']} costs {row[key]}." for key in ("second_cost", "cost"))
        recommendations.append(Recommendation(f"If most games have {row['players']} players: {new}", effect, old))
    return recommendations


def _first_step(row: Row, is_confirmed: bool) -> Finding:
    text = _FIRST_STEPS[row["verdict"]].format(row["name"]) + ("." if is_confirmed else ", if your own games agree.")
    if row["second_verdict"]:
        text += f" We also played it at {row['second_cost']} in place of {row['cost']}, where its verdict is"
        text += f" {quoted(row['second_verdict'])}."
    return Finding(text)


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
    confirmed = {each.value.card.id for each in judged if each.claim.is_confirmed}
    keys = ("card", "name", "cost", "verdict", "estimate", "break_even")
    return [
        Section(
            "reprice",
            "What should be repriced?",
            [_first_step(short[0], judged[0].claim.is_confirmed)],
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
                [
                    "card",
                    "price",
                    "verdict",
                    "worth",
                    "new price tried",
                    "verdict at that price",
                    "worth at that price",
                ],
                *map(_line, short),
            ],
            caption="The most clearly mispriced cards, each also played at another price",
            details=[card_finding(each, request) for each in judged],
            commands=commands({"Get the whole deck back with new prices": command}),
            joins="cards",
            recommendations=_recommendations(short, table, confirmed, request.bots.play),
            proposes=True,
        )
    ]
