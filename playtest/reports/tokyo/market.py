"""What King of Tokyo declares about its cards, for the deck workshop."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playtest.reports.measure.cards import Extremity, Hand, Market, StartingHands
from playtest.simulator.files.sheets import Sheet, read_sheet
from playtest.simulator.model.decks import SheetOfCards
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import Card, each_copy
from playtest.simulator.tokyo.deck import read_cards, read_deck
from playtest.simulator.tokyo.deck_columns import COLUMNS
from playtest.simulator.tokyo.rule_words import MAX_NUMBER
from playtest.simulator.tokyo.state import MAX_HANDS, NO_CARD, Feat

_RULE_COLUMNS = {"when", "do"}
"""A sheet needs both before either of them, or `if`, is read."""
_FEATS = {
    Feat.POINTS: ("Most points in one turn", "points", 1),
    Feat.DAMAGE: ("Most damage to rivals in one turn", "hearts", 1),
    Feat.PURCHASES: ("Most cards bought in one turn", "cards", 2),
    Feat.TURNS_IN_A_ROW: ("Most turns in a row", "turns", 2),
}


def _read_sheet(path: Path) -> tuple[Sheet, SheetOfCards[Card]]:
    sheet = read_sheet(path, COLUMNS)
    return sheet, read_cards(sheet)


def _dealing(rules: Rules, hands: Sequence[Hand]) -> dict[str, Any]:
    ids, numbers = [card.id for card in each_copy(rules.deck)], [NO_CARD] * (2 * MAX_HANDS)
    for index, hand in enumerate(hands):
        for place, card in enumerate(hand):
            numbers[2 * index + place] = ids.index(card) + hand[:place].count(card)
    return {"hand_count": len(hands), "hands": numbers}


MARKET = Market(
    buyer="monster",
    most_price=MAX_NUMBER,
    is_open=lambda rules: bool(rules["cards"]),
    closed="the rules say cards = false",
    read_sheet=_read_sheet,
    read_deck=read_deck,
    needed_with=lambda columns: _RULE_COLUMNS if columns & {"if", *_RULE_COLUMNS} else set(),
    hands=StartingHands(
        "start_cards",
        MAX_HANDS,
        _dealing,
        order=lambda card: not card.keep,  # a kept card comes first, so that it acts on the other
        feats=[Extremity(feat.name.lower(), *_FEATS[feat]) for feat in Feat],
    ),
    never_buy=("brawler",),
)
