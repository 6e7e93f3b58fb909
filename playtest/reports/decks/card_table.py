"""The table of what cards are worth."""

from collections.abc import Sequence

from playtest.reports.decks.card_record import STAPLE
from playtest.reports.decks.offers import CardValue
from playtest.reports.findings.sections import RATE, Row
from playtest.reports.measure.cards import FORBID
from playtest.reports.statistics.rows import grouped
from playtest.simulator.batch.estimates import Estimate

WORTH_AXIS = "extra wins in 100 from being able to buy it"


def _row(value: CardValue, peers: Sequence[CardValue]) -> Row:
    """A card could have any rank in its own deck from its best to its worst."""
    row = {"players": value.players, "card": value.card.id, "name": value.card.name, "strategy": value.strategy}
    row |= {"deck": value.deck, "trial": value.trial, "cost": value.price, "copies": value.card.copies}
    row |= value.estimate.row()
    if value.trial == FORBID:
        further = {moment: each.worth_within_reach() for moment, each in value.by_moment.items()}
        further |= {"wanted": value.record.worth_when_taken(), "reach_rate": value.record.reach_rate()}
        further |= {"pick_rate": value.pick_rate, "buy_rate": value.buy_rate}
        row |= {key: figure for name, each in further.items() if each.games for key, figure in each.row(name).items()}
    row |= {"verdict": value.verdict, "reference": 0.0, "unit": RATE}
    row["best_rank"] = 1 + sum(other.estimate.low > value.estimate.high for other in peers)
    row["worst_rank"] = sum(other.estimate.high >= value.estimate.low for other in peers)
    return row


def power_columns(power: Estimate | None) -> Row:
    return power.row("power") if power else dict.fromkeys(("power", "power_low", "power_high"))


def _group(value: CardValue) -> tuple[object, ...]:
    """Staples are ranked apart from the rest of their deck."""
    return value.players, value.strategy, value.deck, value.verdict == STAPLE


def card_table(values: Sequence[CardValue]) -> list[Row]:
    peers = grouped(values, _group)
    return [_row(each, peers[_group(each)]) for each in values]
