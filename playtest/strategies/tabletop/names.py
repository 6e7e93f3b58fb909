"""The keys by which a network knows the parts of a game. They come from names, so they outlast edits to the rest."""

import hashlib

import numpy as np

from playtest.simulator.jit import record_type
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.assembly import TabletopGame
from playtest.simulator.tabletop.running.codes import word
from playtest.simulator.tabletop.running.core import MAX_CARDS, MAX_FIELDS, MAX_PILES, MAX_STORES
from playtest.simulator.tabletop.writing.deck import MAX_COLUMNS, Cell

MOST_CHANGES = 64
NAMES = record_type(
    fields=("i8", MAX_FIELDS),
    piles=("i8", MAX_PILES),
    stores=("i8", MAX_STORES),
    cards=("i8", MAX_CARDS),
    cells=(record_type(count="i8", keys=("i8", MAX_COLUMNS)), MAX_CARDS),  # what each card's columns hold
    change_count="i8",
    changes=("i8", MOST_CHANGES),  # how a study has varied the rules
    reads_turn="?",
    has_secrets="?",
    has_keeping="?",  # each seat has several piles, so it is worth counting its cards in all of them together
)


def key_of(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8], "little", signed=True)


def _number(cell: Cell) -> float:
    if isinstance(cell, str):
        return word(cell)
    return int(cell) if isinstance(cell, bool) else cell


def changes_in(rules: Rules) -> list[int]:
    """List a key for each option and each card's cell in which a study's variation differs from the user's rules."""
    home = rules.at_home
    keys = [key_of("option", name, value) for name, value in rules.values.items() if value != home.values[name]]
    before = {card.id: card for card in home.deck}
    for card in rules.deck:
        if card != before.get(card.id):
            keys.append(key_of("card", card.id, card.copies, card.cells))
    return keys[:MOST_CHANGES]


def names_of(rules: Rules) -> np.ndarray:
    game, names = rules.game, np.zeros(1, NAMES)
    assert isinstance(game, TabletopGame) and game.telling
    layout, record = game.layout, names[0]
    record["fields"][: len(layout.numbers)] = [key_of("field", field.name) for field in layout.numbers]
    record["piles"][: len(layout.piles)] = [key_of("pile", field.name) for field, _ in layout.piles]
    record["stores"][: len(layout.stores)] = [key_of("store", field.name) for field, _ in layout.stores]
    for kind, card in enumerate(rules.deck):
        cells = layout.columns.cells_of(card).items()
        keys = [key_of("cell", name, _number(cell)) for name, cell in cells if cell]
        record["cards"][kind], record["cells"][kind]["count"] = key_of("card", card.id), len(keys)
        record["cells"][kind]["keys"][: len(keys)] = keys
    changes = changes_in(rules)
    record["change_count"], record["changes"][: len(changes)] = len(changes), changes
    record["reads_turn"], record["has_secrets"] = game.reads_turn, game.telling.has_secrets
    record["has_keeping"] = sum(seat == 0 for _, seat in layout.piles) > 1
    return names
