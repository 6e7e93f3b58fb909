"""The rules and decks that Tokyo's shipped network practises."""

import dataclasses
import random
from pathlib import Path

from playtest.simulator.engine.player import ControlVariate
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import CARDS, EFFECTS, NUMBER_COLUMNS, Card, each_copy
from playtest.simulator.tokyo.rule_words import MAX_NUMBER
from playtest.simulator.tokyo.state import MAX_CARDS
from playtest.strategies.learning.curriculum import Curriculum, Variety
from playtest.strategies.tokyo.master.critic import CRITIC, OUTLOOK
from playtest.strategies.tokyo.master.features import FEATURE_SET
from playtest.strategies.tokyo.master.inventions import invent_card, pick

_VARIED_DECKS, _INVENTED_DECKS, _HEAD_STARTS = 0.4, 0.15, 0.25
_VARIED_NUMBERS = 0.1
_REPRICED_CARDS = (0.1, 0.3, 0.8)
_INVENTED_CARDS = (4, 8, 16, 24)
_PRICE_RISE, _NUMBER_REACH = 5, 1
_MOST_STRANGE_CARDS = 0.05
"""A deck with no more than this share of unpractised cards plays much as it did, and forks show what they do."""


def _near(number: int, luck: random.Random) -> int:
    return max(1, pick(range(number - _NUMBER_REACH, number + _NUMBER_REACH + 1), luck))


def _vary_card(card: Card, repriced: float, luck: random.Random) -> Card:
    if luck.random() < repriced:
        prices = range(card.cost + 1 + _PRICE_RISE * (luck.random() < 0.4))
        card = dataclasses.replace(card, cost=min(pick(prices, luck), MAX_NUMBER))
    if luck.random() >= _VARIED_NUMBERS * repriced:
        return card
    numbers = {name: _near(getattr(card, name), luck) for name in NUMBER_COLUMNS if getattr(card, name)}
    effects = tuple((name, _near(n, luck) if "{n}" in EFFECTS[name].text else n) for name, n in card.effects)
    return dataclasses.replace(card, effects=effects, **numbers)  # type: ignore[arg-type]


def _head_starts(deck: tuple[Card, ...], players: int, luck: random.Random) -> tuple[tuple[str, ...], ...]:
    """Give the seats some keep cards to start with. Otherwise a card that is seldom bought would never be learned."""
    kept = [card.id for card in deck if card.keep and card.copies]
    cards = list(dict.fromkeys(pick(kept, luck) for _ in range(players))) if kept else []
    seats = [pick(range(players), luck) for _ in cards]
    return tuple(tuple(card for card, at in zip(cards, seats, strict=True) if at == seat) for seat in range(players))


def _vary_cards(rules: Rules, luck: random.Random, widely: bool) -> Rules:
    if not rules["cards"]:
        return rules
    deck = rules.deck
    if luck.random() < _VARIED_DECKS:
        repriced = pick(_REPRICED_CARDS, luck)
        deck = tuple(_vary_card(card, repriced, luck) for card in deck)
    if widely and luck.random() < _INVENTED_DECKS:
        count = min(pick(_INVENTED_CARDS, luck), MAX_CARDS - max(len(each_copy(deck)), len(deck)))
        deck += tuple(invent_card(f"invention_{number}", luck) for number in range(count))
    given = _head_starts(deck, rules.players, luck) if luck.random() < _HEAD_STARTS else ()
    return dataclasses.replace(rules, deck=deck, values={**rules.values, "start_cards": given})


def _resembles(card: Card, printed: Card) -> bool:
    amounts, usual = dict(card.effects), dict(printed.effects)
    pairs = [(getattr(card, name), getattr(printed, name)) for name in NUMBER_COLUMNS]
    pairs += [(amounts.get(name, 0), usual.get(name, 0)) for name in {*amounts, *usual}]
    alike = all(abs(new - old) <= _NUMBER_REACH and bool(new) == bool(old) for new, old in pairs)
    return alike and (card.keep, card.rule) == (printed.keep, printed.rule) and card.cost <= printed.cost + _PRICE_RISE


def _deck_basis(rules: Rules) -> tuple[Card, ...]:
    if not rules["cards"] or not rules.deck_is_edited:
        return CARDS
    size, usual_size = (sum(card.copies for card in deck) for deck in (rules.deck, CARDS))
    familiar = sum(min(card.copies, 2) for card in rules.deck if any(_resembles(card, each) for each in CARDS))
    return CARDS if size - familiar <= _MOST_STRANGE_CARDS * size and size >= usual_size / 2 else rules.deck


CURRICULUM = Curriculum(
    FEATURE_SET,
    ControlVariate(CRITIC, OUTLOOK, slowing=1.4, worth=(6,)),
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
    fixed={"max_turns": 1000, "start_cards": ()},
    samples_a_round=24_000,
    steps_a_round=100,
    rate=7e-4,  # at three times this, most units die within ten minutes
    revival=1.5e-5,
    vary_cards=_vary_cards,
    deck_basis=_deck_basis,
)
