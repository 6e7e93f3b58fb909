"""A card's rule, as data: when it acts, what must be true then, and what it does."""

from dataclasses import dataclass
from enum import IntEnum

UNBOUNDED = 1 << 30


class When(IntEnum):
    NEVER = 0
    BUY = 1
    BUY_ANOTHER = 2
    TURN_START = 3
    ROLL = 4
    ATTACK = 5
    HIT = 6
    YIELD = 7
    ENTER = 8
    TURN_END = 9
    RIVAL_FALLS = 10


class Quantity(IntEnum):
    """A rule may test these quantities. The dice come first, in the order of their faces."""

    ONES = 0
    TWOS = 1
    THREES = 2
    HEART_DICE = 3
    ENERGY_DICE = 4
    SMASHES = 5
    HEARTS = 6
    POINTS = 7
    ENERGY = 8
    RIVALS = 9
    DAMAGE = 10
    IN_TOKYO = 11
    HEARTS_RANK = 12
    """A rank is -1 with fewer than every rival, 1 with more than every rival, and otherwise 0."""
    POINTS_RANK = 13
    ENERGY_RANK = 14


class Deed(IntEnum):
    POINTS = 0
    LOSE_POINTS = 1
    ENERGY = 2
    LOSE_ENERGY = 3
    HEAL = 4
    OTHERS_LOSE_POINTS = 5
    OTHERS_LOSE_ENERGY = 6
    DAMAGE_SELF = 7
    DAMAGE_OTHERS = 8
    DAMAGE_ATTACKER = 9
    SMASHES = 10
    DICE = 11
    REROLLS = 12
    DISCARD = 13
    SAVED_SMASHES = 14
    """This deed and the next two add to the owner's next roll."""
    SAVED_DICE = 15
    SAVED_REROLLS = 16


SAVED = {Deed.SMASHES: Deed.SAVED_SMASHES, Deed.DICE: Deed.SAVED_DICE, Deed.REROLLS: Deed.SAVED_REROLLS}

Test = tuple[Quantity, int, int]
"""A test is a quantity, with the least and the most that it may be."""


@dataclass(frozen=True)
class CardRule:
    when: When = When.NEVER
    tests: tuple[Test, ...] = ()
    deeds: tuple[tuple[Deed, int], ...] = ()

    @property
    def tests_dice(self) -> bool:
        return any(quantity <= Quantity.SMASHES for quantity, _, _ in self.tests)

    def is_saved(self, deed: Deed) -> bool:
        """Say whether a deed adds to a roll, but comes too late or too early for one that is under way."""
        if deed == Deed.SMASHES:
            return self.when not in (When.ROLL, When.ATTACK)
        return deed in SAVED and (self.when != When.ROLL or self.tests_dice)

    @property
    def amounts(self) -> dict[Deed, int]:
        return {SAVED[deed] if self.is_saved(deed) else deed: amount for deed, amount in self.deeds}


NO_RULE = CardRule()
