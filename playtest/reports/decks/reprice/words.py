"""The page on what each card should cost."""

import base64
from collections.abc import Sequence

from playtest.reports.decks.card_record import BLANK, FLAGS, HARDLY_EVER, UNCLEAR
from playtest.reports.decks.prices.search import ALWAYS
from playtest.reports.decks.prices.sheet import PricedSheet
from playtest.reports.decks.reprice.measure import Look, NewPrices
from playtest.reports.decks.roles import does_nothing, trial_of
from playtest.reports.findings.prose import counted, counts_text, listed
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request
from playtest.simulator.model.decks import find_card


def _row(card: Card, found: NewPrices, players: Sequence[int], scale: Scale) -> Row:
    """The figures are for the count at which the card is worth most."""
    before, after, best = found.before, found.after, found.after.best(card.id)
    position, record, comparisons = after.by_card[card.id].index(best), best.record, len(after.by_card)
    old, price, span = before.by_card[card.id][position], best.price, scale.objective.payoff_span
    row = {"players": players[position], "card": card.id, "name": card.name, "cost": old.price, "new_cost": price}
    row |= scale.columns(record.worth(comparisons) * span)
    if not record.dealt:
        row |= {**record.buy_rate(comparisons).row("buy_rate"), "old_buy_rate": old.record.buy_rate().value}
    trouble = BLANK if does_nothing(card) else found.troubles.get(card.id)
    row |= {"verdict": after.verdict(card.id), "old_verdict": before.verdict(card.id), "trouble": trouble or None}
    row["old_estimate"] = old.worth.value * span * scale.span
    return {**row, "charted": price != old.price and record.shown > 0, "reference": 0.0}


def best_card_text(request: Request, look: Look) -> str:
    """Name the card that the new prices leave on top. Prices act on each other, so that may be a new bargain."""
    if not (card := look.best_card(request.deck_roles.staples)):
        return ""
    scale, best = Scale(request.game.objective), look.best(card)
    name, worth = find_card(request.rules.deck, card).name, scale.amount(best.worth * scale.objective.payoff_span)
    if best.record.dealt:
        return f"The strongest card is then {name}, which is worth {worth} more than an average one."
    aside = ", apart from the staples," if request.deck_roles.staples else ""
    if not look.is_needed(card):
        return f"No card{aside} is then shown to be one that a player needs."
    return f"The best buy{aside} is then {name}: a player who may not take it loses {worth}."


def _listing(rows: Sequence[Row]) -> list[list[str]]:
    factor = 100 if rows and rows[0]["unit"] == RATE else 1
    lines = [
        [
            *(str(row[key]) for key in ("name", "cost", "new_cost", "old_verdict", "verdict")),
            f"{100 * row['old_buy_rate']:.0f}% to {100 * row['buy_rate']:.0f}%" if "buy_rate" in row else "",
            f"{factor * row['old_estimate']:+.1f} to {factor * row['estimate']:+.1f}",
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
        "These keep their prices, since the game runs on them": [
            row["name"] for row in rows if row["card"] in request.deck_roles.staples
        ],
        "Too few games showed these to judge them": [row["name"] for row in rows if row["verdict"] == UNCLEAR],
    }
    unsettled = "Some prices were still moving in the last round, so they may be a step out."
    return [
        Finding(text),
        *([Finding(best)] if rises + cuts and (best := best_card_text(request, after)) else []),
        *(Finding(f"{label}: {listed(names, 12)}.") for label, names in lists.items() if names),
        *([] if is_settled else [Finding(unsettled)]),
    ]


def _method(request: Request, found: NewPrices, sheet: PricedSheet) -> str:
    trial, scale, roles = trial_of(request.game), Scale(request.game.objective), request.deck_roles
    limit = scale.factor * request.tolerance * scale.objective.payoff_span
    text = f"The cards were valued as in the cards study, in {counted(found.rounds, 'rounds')}, since each price acts"
    text += " on the others."
    if found.before.by_card.keys() - roles.dealt:
        text += (
            f" A price rose while each copy that a player bought was worth over {limit * trial.slack:g} {scale.noun}"
        )
        if not trial.can_force:
            text += f", or the card was usually in reach and taken at over {100 * ALWAYS:g} offers in 100"
        text += f". It fell while the card was bought in under {100 * HARDLY_EVER:g} of 100 games that showed it."
    if found.before.by_card.keys() & roles.dealt:
        text += (
            f" The price of a card that is dealt moved until it was within {limit:g} {scale.noun} of an average one."
        )
    if request.bots.main.is_learned and not request.bots.roster.ships_a_network:
        text += " The bot practised each round's prices, and trained for the last ones in earnest."
    return f"{text} The new deck is {sheet.name}."


def pages(request: Request, found: NewPrices, sheet: PricedSheet) -> list[Section]:
    before, after, prices, scale = found.before, found.after, found.prices, Scale(request.game.objective)
    players = [rules.players for rules in request.rule_sets()]
    cards = [card for card in request.rules.deck if card.id in after.by_card]
    rows = [{**_row(card, found, players, scale), "strategy": request.bots.main.name} for card in cards]
    rows.sort(key=lambda row: (row["cost"] - row["new_cost"], row["name"]))
    title = "What each repriced card is now worth"
    chart = Chart(
        "rows",
        title,
        f"its worth, in {scale.noun}",
        "$name ($cost to $new_cost)",
        "$verdict",
        reference="no gain",
        only={"charted": [True]},
    )
    return [
        Section(
            "reprice",
            "What should each card cost?",
            [*_findings(rows, before, after, request, found.is_settled), *map(Finding, sheet.caveats(prices))],
            rows,
            chart if chart.shown(rows) else None,
            _method(request, found, sheet),
            data={
                "mispriced": {"before": len(before.flagged), "after": len(after.flagged)},
                "unmendable": [row["card"] for row in rows if row["trouble"]],
                "settled": found.is_settled,
            },
            attachments={name: base64.b64encode(content).decode() for name, content in sheet.contents(prices).items()},
            listing=_listing(rows),
        )
    ]
