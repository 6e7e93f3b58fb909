"""Every card on a line of its own, at each player count."""

from collections.abc import Sequence

from playtest.reports.decks.card_record import TOO_CHEAP, TOO_DEAR, WORTHLESS
from playtest.reports.decks.cards.measure import CardValues
from playtest.reports.decks.cards.terms import verdict_terms
from playtest.reports.decks.power import power_player
from playtest.reports.findings.prose import cell, listed, number
from playtest.reports.findings.sections import Finding, Row, Section, rows_where
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import estimate_in

_COUNTS_IN_FULL, _MOST_NAMED = 2, 5
_UNSEEN = "never face up"


def _cells(row: Row | None, in_full: bool) -> list[str]:
    if not row:
        return [_UNSEEN, ""] if in_full else [_UNSEEN]
    worth = cell(row, signed=True, margin=in_full)
    return [row["verdict"], worth] if in_full else [f"{row['verdict']}, {worth}"]


def _bought(rows: Sequence[Row]) -> str:
    """Say how often the card was bought, from the least to the most if several strategies played."""
    rates = sorted(round(100 * row["buy_rate"]) for row in rows if "buy_rate" in row)
    return " to ".join(dict.fromkeys(f"{rate}%" for rate in rates[:1] + rates[-1:]))


def _power(row: Row | None) -> str:
    if not row or row["power"] is None:
        return ""
    return f"{number(100 * row['power'], 0, signed=True)} \u00b1{number(100 * estimate_in(row, 'power').margin, 0)}"


def _differences(rows: Sequence[Row], first: int, other: int) -> Finding:
    """Name a card only where the one count's verdict is ruled out at the other."""
    here, there = ({row["name"]: row for row in rows_where(rows, players=count)} for count in (first, other))
    both = [(name, row, here[name]) for name, row in there.items() if name in here]
    dead = (TOO_DEAR, WORTHLESS)
    lists = {
        ("too cheap", "worth clearly less"): [
            name
            for name, row, usual in both
            if row["verdict"] == TOO_CHEAP != usual["verdict"] and row["low"] > usual["high"]
        ],
        ("hardly ever bought", "bought clearly more often"): [
            name
            for name, row, usual in both
            if row["verdict"] in dead and usual["verdict"] not in dead and row["buy_rate_high"] < usual["buy_rate_low"]
        ],
    }
    parts = [
        f"{listed(names[:_MOST_NAMED])} {'are' if names[1:] else 'is'} {what}"
        f" with {other} players, but {otherwise} with {first}."
        for (what, otherwise), names in lists.items()
        if names
    ]
    if not parts:
        return Finding(f"With {other} players, no card is shown to be mispriced that is not so with {first}.")
    return Finding(f"Whether a price is right can depend on the number of players. For example: {' '.join(parts)}")


def card_list(request: Request, values: CardValues, rows: Sequence[Row], others: Sequence[Row]) -> Section:
    """List the cards, from the main strategy's rows of the table and those of the other skill levels."""
    counts, cards = values.counts, sorted(values.cards, key=lambda card: card.name.casefold())
    found, in_full = {(row["card"], row["players"]): row for row in rows}, len(counts) <= _COUNTS_IN_FULL
    headings = ["card", "price"]
    for count in counts:
        headings += (
            [f"verdict, {count} players", f"worth, {count} players"]
            if in_full
            else [f"verdict and worth, {count} players"]
        )
    buyers = {f"bought in {request.bots.play}": rows} | ({"bought by other bots": others} if others else {})
    lines = [
        [
            card.name,
            str(card.cost),
            *(each for count in counts for each in _cells(found.get((card.id, count)), in_full)),
            _power(found.get((card.id, counts[0]))),
            *(_bought(rows_where(own, card=card.id, players=counts[0])) for own in buyers.values()),
        ]
        for card in cards
    ]
    terms = {
        "Worth": f"The extra wins in 100 from being able to buy the card at its price, in {request.bots.play}.",
        "Power": f"The extra wins in 100 from starting with it for nothing, with {counts[0]} players and"
        f" {request.bots.title(power_player(request).name)} play. A card with much power and little worth is strong,"
        " but not worth its price.",
        "Bought": f"The share of the games that show it in which someone buys it, with {counts[0]} players.",
    }
    findings = [_differences(rows, counts[0], other) for other in counts[1:]]
    return Section(
        "cards-by-players",
        "How does each card fare" + (", at each player count?" if counts[1:] else "?"),
        findings or [Finding(f"The table has every card's verdict, in {request.bots.play} with {counts[0]} players.")],
        list(rows),
        advice="Set the prices for the number who usually play." if counts[1:] else "",
        listing=[[*headings, "power", *buyers], *lines],
        terms=terms | verdict_terms({row["verdict"] for row in rows}, 100 * request.tolerance, "wins in 100"),
    )
