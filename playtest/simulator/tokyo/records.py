"""A deck as the records that compiled code reads."""

import dataclasses
import functools
from collections.abc import Mapping

import numpy as np

from playtest.simulator.jit import Record
from playtest.simulator.tokyo.card_rules import NO_RULE, CardRule, Deed, When
from playtest.simulator.tokyo.cards import EFFECTS, NUMBER_COLUMNS, Card, Effect, card_key
from playtest.simulator.tokyo.state import CARD, CARD_RULE

_NUMBERS = {Deed[column.upper()]: column for column in NUMBER_COLUMNS if column.upper() in Deed.__members__}

EFFECTS_AT = [sum((spec.rule.when == when) << at for at, spec in enumerate(EFFECTS.values())) for when in When]


def as_played(card: Card) -> Card:
    """Return the card as it is played.

    A rule that says no more than the number columns could is moved into them, where every bot sees it.
    """
    rule = card.rule
    if rule.when != When.BUY or rule.tests or not all(deed in _NUMBERS for deed in rule.amounts):
        return card
    numbers = {_NUMBERS[deed]: getattr(card, _NUMBERS[deed]) + amount for deed, amount in rule.deeds}
    return dataclasses.replace(card, rule=NO_RULE, **numbers)


def _deeds(amounts: Mapping[Deed, int]) -> list[int]:
    return [amounts.get(deed, 0) for deed in Deed]


@functools.lru_cache(maxsize=4096)
def _rule_record(rule: CardRule) -> Record:
    record = np.zeros(1, CARD_RULE)[0]
    record["when"], record["deeds"] = rule.when, _deeds(rule.amounts)
    for quantity, least, most in rule.tests:
        record["tested"] |= 1 << quantity
        record["least"][quantity], record["most"][quantity] = least, most
    return record


@functools.lru_cache(maxsize=4096)
def _card_record(card: Card) -> Record:
    record = np.zeros(1, CARD)[0]
    record["name"], record["id"], record["when"] = card_key(card.name), card_key(card.id), card.rule.when
    for column in ("cost", "keep", *NUMBER_COLUMNS):
        record[column] = getattr(card, column)
    record["once"] = _deeds({deed: getattr(card, column) for deed, column in _NUMBERS.items()})
    rules = card.rule, *(EFFECTS[name].rule for name, _ in card.effects)
    record["doing"] = sum({1 << deed for rule in rules for deed in rule.amounts})
    record["effect_count"] = len(card.effects)
    for position, (name, amount) in enumerate(card.effects):
        record["effects"][position] = Effect[name.upper()]
        record["effect_mask"] |= 1 << Effect[name.upper()]
        record["powers"][Effect[name.upper()]] = amount
    return record


def _joined(records: list[Record], kind: np.dtype) -> np.ndarray:
    return np.frombuffer(bytearray().join(record.tobytes() for record in records), kind)


@functools.lru_cache(maxsize=32)
def deck_records(deck: tuple[Card, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Return a record for each copy of each card, and a record for each rule, in the order of the rules' numbers."""
    copies = [(kind, as_played(card)) for kind, card in enumerate(deck) for _ in range(card.copies)]
    cards = _joined([_card_record(card) for _, card in copies], CARD)
    cards["kind"] = [kind for kind, _ in copies]
    rules = [*(spec.rule for spec in EFFECTS.values()), *(card.rule for _, card in copies)]
    return cards, _joined(list(map(_rule_record, rules)), CARD_RULE)
