"""What the network may know of a designer's cards: what each rule is likely to bring, and which rule it is."""

import functools

import numpy as np

from playtest.simulator.jit import record_type
from playtest.simulator.tokyo.card_rules import NO_RULE
from playtest.simulator.tokyo.cards import Card, each_copy
from playtest.simulator.tokyo.records import as_played
from playtest.strategies.tokyo.incomes import INCOMES, income

FAMILIAR_RULES = 48
STRANGE = -1
TRAITS = record_type(income=("f4", INCOMES), familiar="i4")


@functools.lru_cache(maxsize=32)
def traits_of(deck: tuple[Card, ...], home: tuple[Card, ...]) -> np.ndarray:
    """Return the traits of each card.

    Each rule of the deck that is trained for has rows of its own, which the shipped network leaves at 0.
    """
    known = [rule for rule in dict.fromkeys(as_played(card).rule for card in home) if rule != NO_RULE]
    numbers = dict(zip(known, range(FAMILIAR_RULES), strict=False))
    rules = [as_played(card).rule for card in each_copy(deck)]
    return np.array([(income(rule), numbers.get(rule, STRANGE)) for rule in rules], TRAITS)
