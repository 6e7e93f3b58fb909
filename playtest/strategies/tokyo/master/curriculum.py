"""The rules and decks that Tokyo's shipped network practises."""

import dataclasses
import random
from pathlib import Path

from playtest.simulator.engine.player import Judge
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import CARDS, EFFECTS, NUMBER_COLUMNS, Card
from playtest.strategies.learning.curriculum import Curriculum, Variety
from playtest.strategies.tokyo.master.facts import SENSES
from playtest.strategies.tokyo.master.judge import JUDGE

_VARIED_DECKS = 0.4
_VARIED_CARDS = 0.3
_PRICE_REACH, _NUMBER_REACH = 3, 1
_MOST_STRANGE_CARDS = 0.05
"""A deck with no more than this share of unpractised cards plays much as it did, and forks show what they do."""


def _near(number: int, reach: int, least: int, luck: random.Random) -> int:
    return max(least, number - reach + int(luck.random() * (2 * reach + 1)))


def _vary_card(card: Card, luck: random.Random) -> Card:
    numbers = {
        name: _near(getattr(card, name), _NUMBER_REACH, 1, luck) for name in NUMBER_COLUMNS if getattr(card, name)
    }
    effects = tuple(
        (name, _near(n, _NUMBER_REACH, 1, luck) if "{n}" in EFFECTS[name].text else n) for name, n in card.effects
    )
    changes = {**numbers, "effects": effects} if luck.random() < _VARIED_CARDS else {}
    return dataclasses.replace(card, cost=_near(card.cost, _PRICE_REACH, 0, luck), **changes)  # type: ignore[arg-type]


def _vary_deck(rules: Rules, luck: random.Random) -> tuple[Card, ...]:
    if luck.random() >= _VARIED_DECKS:
        return rules.deck
    return tuple(_vary_card(card, luck) if luck.random() < _VARIED_CARDS else card for card in rules.deck)


def _resembles(card: Card, printed: Card) -> bool:
    amounts, usual = dict(card.effects), dict(printed.effects)
    pairs = [(getattr(card, name), getattr(printed, name)) for name in NUMBER_COLUMNS]
    pairs += [(amounts.get(name, 0), usual.get(name, 0)) for name in {*amounts, *usual}]
    alike = all(abs(new - old) <= _NUMBER_REACH and bool(new) == bool(old) for new, old in pairs)
    return alike and card.keep == printed.keep and abs(card.cost - printed.cost) <= _PRICE_REACH


def _deck_basis(rules: Rules) -> tuple[Card, ...]:
    if not rules["cards"] or not rules.deck_is_edited:
        return CARDS
    size, usual_size = (sum(card.copies for card in deck) for deck in (rules.deck, CARDS))
    familiar = sum(min(card.copies, 2) for card in rules.deck if any(_resembles(card, each) for each in CARDS))
    return CARDS if size - familiar <= _MOST_STRANGE_CARDS * size and size >= usual_size / 2 else rules.deck


CURRICULUM = Curriculum(
    SENSES,
    Judge(JUDGE, slowing=1.2, worth=(7,)),
    Path(__file__).parent,
    players={2: 0.22, 3: 0.22, 4: 0.26, 5: 0.15, 6: 0.15},
    varieties={
        "start_energy": Variety((0, 1, 2, 3, 4, 5, 6), 0.2, minor=True),
        "start_points": Variety((0, 0, 1, 2, 3, 4), 0.1, minor=True),
        "start_damage": Variety((0, 0, 1, 2, 3), 0.05, minor=True),
        "cards": Variety((False,), 0.15),
        "points_to_win": Variety(tuple(range(10, 26)), 0.12),
        "hearts": Variety((8, 9, 11, 12), 0.05),
        "rolls": Variety((2, 4, 4), 0.05),
        "enter_points": Variety((0, 0, 2), 0.07),
        "hold_points": Variety((0, 0, 1, 3), 0.07),
        "enter": Variety(("on_smash",), 0.05),
        "two_player_variant": Variety((True,), 0.08),
        "bay": Variety((False,), 0.08),
        "energy_bank": Variety((50,), 0.02),
        "sweep_cost": Variety((1, 3), 0.03),
        "market_size": Variety((2, 4), 0.03),
    },
    fixed={"max_turns": 1000},
    lessons_a_round=48_000,
    steps_a_round=100,
    rate=1e-3,
    vary_deck=_vary_deck,
    deck_basis=_deck_basis,
)
