"""The cards in which two decks differ. One card seldom moves the headline figures, so its own worth is shown too."""

from collections.abc import Collection, Sequence

from playtest.reports.decks.card_table import WORTH_AXIS, card_table
from playtest.reports.decks.comparison.measure import BothDecks, differing
from playtest.reports.findings.prose import capitalised, counted, listed, wins
from playtest.reports.findings.sections import Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.cards import Market
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import estimate_in
from playtest.simulator.model.rules import Rules

_TOLD = 6
_SELDOM_BOUGHT = 0.02
QUESTION = "What are the changed cards worth?"


def closed(market: Market) -> Finding:
    return Finding(f"{capitalised(market.closed)}, so the change to the deck was not played.")


def _seldom_bought(rows: Sequence[Row]) -> list[Finding]:
    most = {row["name"]: max(each.get("pick_rate", 0) for each in rows_where(rows, card=row["card"])) for row in rows}
    if not (names := [name for name, rate in most.items() if rate < _SELDOM_BOUGHT]):
        return []
    rate = 100 * max(most[name] for name in names)
    deed, took = ("hardly ever bought", f"at most {rate:.1f} in 100") if rate else ("did not buy", "none")
    return [
        Finding(
            f"This bot, {rows[0]['strategy']}, {deed} {listed(names)}: it took {took} of its offers."
            f" So the headline figures say little about {'that card' if len(names) == 1 else 'those cards'}."
        )
    ]


def _never_offered(rule_sets: Sequence[Rules], ids: Collection[str], rows: Sequence[Row]) -> list[Finding]:
    cards = {card.id: card.name for rules in rule_sets for card in rules.deck if card.id in ids and card.copies}
    names = [name for card, name in cards.items() if not rows_where(rows, card=card)]
    return [Finding(f"Never face up, so the bot did not buy: {listed(names)}.")] if names else []


def _surest_change(row: Row) -> float:
    """A new card's whole worth is its change."""
    change = estimate_in(row, "change" if "change" in row else "")
    return max(change.low, -change.high)


def _card_finding(new: Row, rows: Sequence[Row], several_counts: bool) -> Finding:
    opening = f"With {new['players']} players, being" if several_counts else "Being"
    text = (
        f"{opening} able to buy {new['name']} is now worth {wins(estimate_in(new))}: {new['verdict']}."
        f" It is bought in {100 * new['buy_rate']:.0f} of 100 games that show it."
    )
    for old in rows_where(rows, players=new["players"], card=new["card"], rules="before"):
        text += f" Before, that was {100 * old['buy_rate']:.0f}"
        text += f"; the worth changed by {wins(estimate_in(new, 'change'))}." if "change" in new else "."
    return Finding(text)


def caveats(rule_sets: Sequence[Rules], ids: Collection[str], rows: Sequence[Row]) -> list[Finding]:
    return _seldom_bought(rows) + _never_offered(rule_sets, ids, rows)


def _table(found: BothDecks) -> list[Row]:
    before, after = map(card_table, found.values)
    changes = {card: change.row("change") for card, change in found.changes.items()}
    after = [{**row, "rules": "after", **changes.get(row["card"], {})} for row in after]
    return [*({**row, "rules": "before"} for row in before), *after]


def page(request: Request, found: Sequence[BothDecks]) -> Section:
    ids = differing(found[0].rules)
    rows = [row for each in found for row in _table(each) if row["card"] in ids]
    after = rows_where(rows, rules="after")
    after.sort(key=_surest_change, reverse=True)
    findings = [_card_finding(row, rows, len(found) > 1) for row in after[:_TOLD]]
    if len(after) > _TOLD:
        findings.append(
            Finding(f"These are the {_TOLD} surest changes. The table has all {counted(len(ids), 'cards')}.")
        )
    findings += caveats(found[0].rules, ids, rows)
    chart = Chart(
        "rows",
        f"The worth of {counted(len({row['card'] for row in rows}), 'changed cards')}, before and after",
        WORTH_AXIS,
        "$name",
        "$rules",
        reference="no gain",
        tolerance=request.tolerance,
        only={"players": [rows[0]["players"]] if rows else []},
    )
    method = "Each card is valued as in the cards study. Both decks meet the same deals and dice."
    findings = findings or [Finding("The changed cards are not in the new deck.")]
    return Section("changed-cards", QUESTION, findings, rows, chart if rows else None, method)
