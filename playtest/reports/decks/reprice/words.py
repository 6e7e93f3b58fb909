"""The page on what each card should cost."""

import base64
from collections.abc import Sequence

from playtest.reports.decks.card_record import BLANK, FLAGS, HARDLY_EVER, UNCLEAR
from playtest.reports.decks.card_table import WORTH_AXIS
from playtest.reports.decks.prices.search import ALWAYS
from playtest.reports.decks.prices.sheet import PricedSheet
from playtest.reports.decks.reprice.measure import Look, NewPrices
from playtest.reports.findings.prose import counted, counts_text, listed
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request


def _row(card: Card, price: int, before: Look, after: Look, trouble: str, players: Sequence[int]) -> Row:
    """The figures are for the count at which the card is worth most."""
    count, record = max(
        zip(players, (each.record for each in after.by_card[card.id]), strict=True),
        key=lambda each: each[1].worth().value,
    )
    old, comparisons = before.by_card[card.id][players.index(count)].record, len(after.by_card)
    row = {"players": count, "card": card.id, "name": card.name, "cost": card.cost, "new_cost": price}
    row |= {**record.worth(comparisons).row(), **record.buy_rate(comparisons).row("buy_rate")}
    row |= {"verdict": after.verdict(card.id), "old_verdict": before.verdict(card.id), "trouble": trouble or None}
    row |= {"old_estimate": old.worth().value, "old_buy_rate": old.buy_rate().value}
    return {**row, "charted": price != card.cost and record.shown > 0, "reference": 0.0, "unit": RATE}


def _listing(rows: Sequence[Row]) -> list[list[str]]:
    lines = [
        [
            *(str(row[key]) for key in ("name", "cost", "new_cost", "old_verdict", "verdict")),
            f"{100 * row['old_buy_rate']:.0f}% to {100 * row['buy_rate']:.0f}%",
            f"{100 * row['old_estimate']:+.1f} to {100 * row['estimate']:+.1f}",
        ]
        for row in rows
        if row["new_cost"] != row["cost"]
    ]
    return [["card", "cost", "new cost", "it was", "it is now", "bought", "worth"], *lines] if lines else []


def _findings(rows: Sequence[Row], before: Look, after: Look, request: Request, is_settled: bool) -> list[Finding]:
    rises, cuts = (sum(sign * (row["new_cost"] - row["cost"]) > 0 for row in rows) for sign in (1, -1))
    table = f"{counts_text([each.players for each in request.rule_sets()])} {request.bots.main.name} players"
    change = f"{counted(rises, 'prices')} up and {cuts} down" if rises + cuts else "No price is changed"
    text = f"{change}. On fresh deals with {table}, {len(after.flagged)} of {counted(len(rows), 'cards')}"
    text += (
        f" {'is' if len(after.flagged) == 1 else 'are'} clearly too cheap or too dear; before, {len(before.flagged)}."
    )
    lists = {
        "No price can mend these, so change what they do": [
            f"{row['name']} ({row['trouble']})" for row in rows if row["trouble"]
        ],
        "Still mispriced": [
            f"{row['name']} ({row['verdict']} at {row['new_cost']})"
            for row in rows
            if row["verdict"] in FLAGS and not row["trouble"]
        ],
        "Too few games showed these to judge them": [row["name"] for row in rows if row["verdict"] == UNCLEAR],
    }
    unsettled = "Some prices were still moving in the last round, so they may be a step out."
    return [
        Finding(text),
        *(Finding(f"{label}: {listed(names, 12)}.") for label, names in lists.items() if names),
        *([] if is_settled else [Finding(unsettled)]),
    ]


def pages(request: Request, found: NewPrices, sheet: PricedSheet) -> list[Section]:
    before, after, searches, prices = found.before, found.after, found.searches, found.prices
    players = [rules.players for rules in request.rule_sets()]
    troubles = {
        card: searches[card].trouble if card in searches else BLANK for card in request.rules.deck if card.copies
    }
    rows = [
        {
            **_row(card, prices.get(card.id, card.cost), before, after, trouble, players),
            "strategy": request.bots.main.name,
        }
        for card, trouble in troubles.items()
    ]
    rows.sort(key=lambda row: (row["cost"] - row["new_cost"], row["name"]))
    method = (
        f"The cards were valued as in the cards study, in {counted(found.rounds, 'rounds')}, since each price acts"
        f" on the others. A price rose while being able to buy the card was worth over {100 * request.tolerance:g} wins"
        f" in 100, or it was usually in reach and taken at over {100 * ALWAYS:g} offers in 100. It fell while"
        f" the card was bought in under {100 * HARDLY_EVER:g} of 100 games that showed it."
        f" The new deck is {sheet.name}."
    )
    title = "What each repriced card is now worth"
    chart = Chart(
        "rows",
        title,
        WORTH_AXIS,
        "$name ($cost to $new_cost)",
        "$verdict",
        reference="no gain",
        tolerance=request.tolerance,
        only={"charted": [True]},
    )
    return [
        Section(
            "reprice",
            "What should each card cost?",
            [*_findings(rows, before, after, request, found.is_settled), *map(Finding, sheet.caveats(prices))],
            rows,
            chart if chart.shown(rows) else None,
            method,
            data={
                "mispriced": {"before": len(before.flagged), "after": len(after.flagged)},
                "unmendable": [row["card"] for row in rows if row["trouble"]],
                "settled": found.is_settled,
            },
            attachments={sheet.name: base64.b64encode(sheet.content(prices)).decode()},
            listing=_listing(rows),
        )
    ]
