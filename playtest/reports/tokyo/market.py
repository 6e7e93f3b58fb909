"""What King of Tokyo declares about its cards, for the deck workshop."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from playtest.reports.measure.cards import CardTrial, DeckRoles, Extremity, Hand, Market, Original, StartingHands
from playtest.reports.tokyo.buy_or_pass import BUY_OR_PASS
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError
from playtest.simulator.files.sheets import read_sheet
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import each_copy
from playtest.simulator.tokyo.deck import read_cards
from playtest.simulator.tokyo.deck_columns import COLUMNS
from playtest.simulator.tokyo.game import GAME
from playtest.simulator.tokyo.rule_words import MAX_NUMBER
from playtest.simulator.tokyo.state import MAX_HANDS, NO_CARD, Feat

_START_CARDS = "start_cards"
_RULE_COLUMNS = {"when", "do"}
"""A sheet needs both before either of them, or `if`, is read."""
_FEATS = {
    Feat.POINTS: ("Most points in one turn", "points", 1),
    Feat.DAMAGE: ("Most damage to rivals in one turn", "hearts", 1),
    Feat.PURCHASES: ("Most cards bought in one turn", "cards", 2),
    Feat.TURNS_IN_A_ROW: ("Most turns in a row", "turns", 2),
}


def _original(path: Path, content: bytes | None = None) -> Original:
    sheet = read_sheet(path, COLUMNS, content)
    assert GAME.deck
    return Original(sheet, read_cards(sheet), GAME.deck.rows, _original, needed_with=_needed_with)


def _needed_with(columns: set[str]) -> set[str]:
    return _RULE_COLUMNS if columns & {"if", *_RULE_COLUMNS} else set()


def _pricing(rules: Rules, column: str) -> DeckRoles:
    if column.lower() not in ("", "cost"):
        raise InputError("In King of Tokyo a card's price is always its cost: leave --column out.")
    return DeckRoles()


def _dealing(job: Job, roles: DeckRoles, hands: Sequence[Hand], largest: int) -> Job:
    ids, numbers = [card.id for card in each_copy(job.rules.deck)], [NO_CARD] * (2 * MAX_HANDS)
    for index, hand in enumerate(hands):
        for place, card in enumerate(hand):
            numbers[2 * index + place] = ids.index(card) + hand[:place].count(card)
    rules = job.rules.nudged({_START_CARDS: [()]})
    return dataclasses.replace(job, rules=rules, intervention={"hand_count": len(hands), "hands": numbers})


CARD_TRIAL = CardTrial(
    lambda rules: BUY_OR_PASS,
    StartingHands(
        MAX_HANDS,
        _dealing,
        "starts with it",
        _START_CARDS,
        order=lambda card: not card.keep,  # a kept card comes first, so that it acts on the other
        feats=[Extremity(feat.name.lower(), *_FEATS[feat]) for feat in Feat],
    ),
    lambda rules: [_original(Path(rules.deck_file))] if rules.deck_file else [],
    _pricing,
    most_price=MAX_NUMBER,
)
MARKET = Market("monster", lambda rules: bool(rules["cards"]), "the rules say cards = false", never_buy=("brawler",))
