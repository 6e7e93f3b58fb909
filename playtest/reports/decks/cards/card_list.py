"""Every card on a line of its own, at each player count."""

from collections.abc import Sequence

from playtest.reports.decks.card_record import TOO_CHEAP, TOO_DEAR, WORTHLESS
from playtest.reports.findings.prose import listed, number
from playtest.reports.findings.sections import Finding, Row, Section, rows_where
from playtest.reports.measure.cards import Card
from playtest.reports.statistics.intervals import estimate_in

_COUNTS_IN_FULL = 2
_UNSEEN = "never face up"


def _cells(row: Row | None, in_full: bool) -> list[str]:
    if not row:
        return [_UNSEEN, "", "", ""] if in_full else [_UNSEEN]
    if not in_full:
        return [f"{row['verdict']}, {number(100 * row['estimate'], signed=True)}"]
    taken = f"{100 * row.get('pick_rate', 0):.0f}%" if row["buy_rate"] else "never"
    worth = f"{number(100 * row['estimate'], signed=True)} \u00b1{number(100 * estimate_in(row).margin)}"
    return [row["verdict"], worth, f"{100 * row['reach_rate']:.0f}%", taken]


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
        "too cheap": [
            name
            for name, row, usual in both
            if row["verdict"] == TOO_CHEAP != usual["verdict"] and row["low"] > usual["high"]
        ],
        "hardly ever bought": [
            name
            for name, row, usual in both
            if row["verdict"] in dead and usual["verdict"] not in dead and row["buy_rate_high"] < usual["buy_rate_low"]
        ],
    }
    parts = [
        f"{listed(names, 6)} {'is' if len(names) == 1 else 'are'} {what}" for what, names in lists.items() if names
    ]
    if not parts:
        return Finding(f"With {other} players, no card is shown to be mispriced that is not so with {first}.")
    return Finding(f"With {other} players, and not with {first}: {'; '.join(parts)}.")


def card_list(cards: Sequence[Card], rows: Sequence[Row], counts: Sequence[int], buyer: str) -> Section:
    """List the cards, from the main strategy's rows of the table."""
    found, in_full = {(row["card"], row["players"]): row for row in rows}, len(counts) <= _COUNTS_IN_FULL
    further = ["worth", "in reach", "taken"] if in_full else []
    headings = [each for count in counts for each in [f"{count} players", *further]]
    lines = [
        [
            card.name,
            str(card.cost),
            _power(found.get((card.id, counts[0]))),
            *(cell for count in counts for cell in _cells(found.get((card.id, count)), in_full)),
        ]
        for card in sorted(cards, key=lambda card: card.name.casefold())
    ]
    key = f"Power is the extra wins in 100 from starting with the card for nothing, with {counts[0]} players."
    key += " Worth is the extra wins from being able to buy it at its price."
    if in_full:
        key += (
            " It is in reach in that share of the games in which it shows, and then taken in that share by the first"
            f" {buyer} that can afford it."
        )
    findings = [_differences(rows, counts[0], other) for other in counts[1:]]
    return Section(
        "cards-by-players",
        "How does each card fare" + (", at each player count?" if counts[1:] else "?"),
        [*findings, Finding(key)],
        list(rows),
        listing=[["card", "cost", "power", *headings], *lines],
    )
