"""The 66 cards, as data.

A card's numbers act once, when it is bought. Anything else is a named effect with an amount, declared in the row of
the first card that has it. An effect acts by its rule, through a trigger of the same name, or where the game reads
`powers`. A designer's card may also have a rule of its own.
"""

import hashlib
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from playtest.simulator.files.columns import simplified
from playtest.simulator.tokyo.card_rules import NO_RULE, CardRule
from playtest.simulator.tokyo.rule_words import read_rule, rule_text

NUMBER_COLUMNS = ("points", "energy", "heal", "damage_self", "damage_others", "others_lose_points", "charges")


class Stacking(IntEnum):
    """This says what owning an effect twice does."""

    ADDS = 0
    LARGEST = 1
    CHEAPEST = 2
    """The amount is a price."""
    INSTANT = 3
    """It is never owned: it acts once, when bought."""


@dataclass(frozen=True)
class EffectSpec:
    text: str
    """In this text, `{n}` stands for the amount. Without it, the amount is always 1."""
    amount: int = 1
    stacking: Stacking = Stacking.ADDS
    name: str = ""
    """If this is empty, the effect is named by the id of its card."""
    rule: CardRule = NO_RULE
    """The effect does this for each 1 of its amount."""


@dataclass(frozen=True)
class Card:
    id: str
    name: str
    cost: int
    keep: bool
    copies: int = 1
    points: int = 0
    energy: int = 0
    heal: int = 0
    damage_self: int = 0
    damage_others: int = 0
    others_lose_points: int = 0
    charges: int = 0
    effects: tuple[tuple[str, int], ...] = ()
    rule: CardRule = NO_RULE

    @property
    def does_nothing(self) -> bool:
        return not self.effects and not self.rule.deeds and not any(getattr(self, column) for column in NUMBER_COLUMNS)


EFFECTS: dict[str, EffectSpec] = {}


def _card(name: str, cost: int, keep: bool, specs: tuple[EffectSpec, ...], numbers: dict[str, Any]) -> Card:
    card_id = simplified(name)
    named = {spec.name or card_id: spec for spec in specs}
    EFFECTS.update(named)
    effects = tuple((effect, spec.amount) for effect, spec in named.items())
    return Card(card_id, name, cost, keep, effects=effects, **numbers)


def _keep(name: str, cost: int, *effects: EffectSpec, **numbers: int) -> Card:
    return _card(name, cost, True, effects, numbers)


def _discard(name: str, cost: int, *effects: EffectSpec, **numbers: int) -> Card:
    return _card(name, cost, False, effects, numbers)


def _adds(amount: int, text: str) -> EffectSpec:
    return EffectSpec(text, amount, Stacking.ADDS)


def _rule(when: str, tests: str, deed: str, text: str, name: str = "") -> EffectSpec:
    """Make an effect from a rule, written in the words of a deck's `when`, `if` and `do` columns."""
    rule = read_rule(when, tests, deed)
    ((kind, amount),) = rule.deeds
    return EffectSpec(text, amount, Stacking.ADDS, name, replace(rule, deeds=((kind, 1),)))


def _ability(text: str, amount: int = 1) -> EffectSpec:
    return EffectSpec(text, amount, Stacking.LARGEST)


def _priced(amount: int, text: str) -> EffectSpec:
    return EffectSpec(text, amount, Stacking.CHEAPEST)


def _instant(text: str) -> EffectSpec:
    return EffectSpec(text, 1, Stacking.INSTANT)


_EACH_NUMBER = "1 one and 1 two and 1 three"
_EVERY_FACE = f"{_EACH_NUMBER} and 1 heart die and 1 energy die and 1 smash"

CARDS = (
    _keep("Acid Attack", 6, _rule("roll", "", "+1 smash", "+{n} smash on every roll, with or without smash dice")),
    _keep("Alien Origin", 3, _adds(1, "cards cost you {n} less")),
    _keep("Alpha Monster", 5, _rule("attack", "", "score 1", "score {n} whenever you attack")),
    _keep("Armor Plating", 4, _ability("ignore any hit of up to {n}")),
    _keep("Background Dweller", 4, _ability("reroll your 3s freely")),
    _keep("Battery Monster", 3, _adds(2, "each turn, take {n} of the energy stored here as charges"), charges=6),
    _keep(
        "Burrowing",
        5,
        _rule("roll", "in Tokyo", "+1 smash", "+{n} smash on every roll in Tokyo"),
        _rule("yield", "", "attacker takes 1", "yielding deals {n} to the attacker", "parting_damage"),
    ),
    _keep("Camouflage", 3, _adds(1, "when hit, {n}x: roll a die per damage, and hearts cancel it")),
    _keep("Complete Destruction", 3, _rule("roll", _EVERY_FACE, "score 9", "score {n} for showing all six faces")),
    _keep("Detritivore", 4, _rule("roll", _EACH_NUMBER, "score 2", "score {n} for showing 1, 2 and 3")),
    _keep("Eater of the Dead", 4, _rule("rival falls", "", "score 3", "score {n} whenever a rival falls to 0 hearts")),
    _keep("Energy Drink", 4, _priced(1, "extra rerolls cost {n} energy each")),
    _keep("Energy Hoarder", 3, _adds(1, "as your turn ends, score {n} for every 6 energy held")),
    _keep("Even Bigger", 4, _ability("your heart limit is {n} higher", 2), heal=2),
    _keep("Extra Head", 7, _rule("roll", "", "+1 die", "roll {n} more die"), copies=2),
    _keep("Fire Breathing", 4, _adds(1, "your attacks also deal {n} to both neighbours")),
    _keep("Freeze Time", 5, _ability("three 1s earn another turn, with {n} die fewer")),
    _keep("Friend of Children", 3, _adds(1, "+{n} whenever you gain energy")),
    _keep("Giant Brain", 5, _rule("roll", "", "+1 reroll", "{n} more reroll a turn")),
    _keep("Gourmet", 4, _rule("roll", "3 ones", "score 2", "three 1s score {n} more")),
    _keep("Healing Ray", 4, _ability("your heart dice may heal rivals, who pay up to {n} energy a heart", 2)),
    _keep("Herbivore", 5, _adds(1, "score {n} for a turn in which you hurt nobody")),
    _keep("Herd Culler", 3, _adds(1, "turn {n} die to a 1 each turn")),
    _keep("It Has a Child", 7, _ability("at 0 hearts, start again outside Tokyo with no cards or points")),
    _keep("Jets", 5, _ability("yield before an attack lands, unhurt")),
    _keep("Made in a Lab", 2, _ability("see and buy the top card of the deck")),
    _keep("Media-Friendly", 3, _rule("buy another", "", "score 1", "score {n} for each later purchase")),
    _keep("Metamorph", 3, _ability("as your turn ends, sell kept cards for their printed cost")),
    _keep("Mimic", 8, _priced(1, "copies a kept card in play; switching as your turn starts costs {n} energy")),
    _keep("Nova Breath", 7, _ability("your attacks hit every rival")),
    _keep("Opportunist", 3, _ability("buy cards as they are revealed on rivals' turns")),
    _keep("Parasitic Tentacles", 4, _ability("buy rivals' kept cards from them")),
    _keep("Plot Twist", 3, _ability("discard it to turn a die to any face")),
    _keep("Poison Quills", 3, _rule("roll", "3 twos", "+2 smashes", "three 2s add {n} smashes")),
    _keep("Poison Spit", 4, _adds(1, "monsters that your attack wounds get {n} poison token")),
    _keep("Psychic Probe", 3, _ability("reroll one die of each rival's turn; a heart loses you the card")),
    _keep("Rapid Healing", 3, _priced(2, "heal 1 for {n} energy, even to survive a hit")),
    _keep("Regeneration", 4, _adds(1, "+{n} whenever you heal")),
    _keep(
        "Rooting for the Underdog",
        3,
        _rule("turn end", "fewest points", "score 1", "score {n} for ending your turn alone in last place"),
    ),
    _keep("Shrink Ray", 6, _adds(1, "monsters that your attack wounds get {n} shrink token")),
    _keep("Smoke Cloud", 4, _ability("each charge buys a reroll"), charges=3),
    _keep(
        "Solar Powered",
        2,
        _rule("turn end", "energy = 0", "gain 1 energy", "gain {n} energy for ending your turn with none"),
    ),
    _keep("Spiked Tail", 5, _rule("attack", "", "+1 smash", "+{n} smash whenever you attack")),
    _keep("Stretchy", 3, _priced(2, "turn a die to any face for {n} energy")),
    _keep(
        "Urbavore",
        4,
        _rule("attack", "in Tokyo", "+1 smash", "+{n} smash whenever you attack from Tokyo"),
        _rule("turn start", "in Tokyo", "score 1", "score {n} more for starting a turn in Tokyo", "holding_points"),
    ),
    _keep(
        "We're Only Making It Stronger",
        3,
        _rule("hit", "damage >= 2", "gain 1 energy", "gain {n} energy from any hit of 2 or more"),
    ),
    _keep("Wings", 6, _priced(2, "when hit, pay {n} energy to lose no hearts for the rest of the turn")),
    _discard("Apartment Building", 5, points=3),
    _discard("Commuter Train", 4, points=2),
    _discard("Corner Store", 3, points=1),
    _discard("Death From Above", 5, _instant("clear Tokyo and take the City"), points=2),
    _discard("Energize", 8, energy=9),
    _discard("Evacuation Orders", 7, others_lose_points=5, copies=2),
    _discard("Flame Thrower", 3, damage_others=2),
    _discard("Frenzy", 7, _instant("take an extra turn")),
    _discard("Gas Refinery", 6, points=2, damage_others=3),
    _discard("Heal", 3, heal=2),
    _discard("High Altitude Bombing", 4, damage_self=3, damage_others=3),
    _discard("Jet Fighters", 5, points=5, damage_self=4),
    _discard("National Guard", 3, points=2, damage_self=2),
    _discard("Nuclear Power Plant", 6, points=2, heal=3),
    _discard("Skyscraper", 6, points=4),
    _discard("Tank", 4, points=4, damage_self=3),
    _discard("Vast Storm", 6, _instant("rivals lose half their energy, rounded in their favour"), points=2),
)

if TYPE_CHECKING:
    Effect: Any
else:
    Effect = IntEnum("Effect", [name.upper() for name in EFFECTS], start=0, module=__name__)

PRINTED_CHARGES = {card.id: card.charges for card in CARDS if card.charges}
"""These effects use charges, and their printed cards come with so many."""
_NUMBER_TEXTS = {
    "points": "score {n}",
    "energy": "gain {n} energy",
    "heal": "heal {n}",
    "damage_self": "take {n} damage",
    "damage_others": "rivals take {n} damage",
    "others_lose_points": "rivals lose {n} points",
    "charges": "comes with {n} charges",
}


def card_text(card: Card) -> str:
    parts = [EFFECTS[effect].text.format(n=amount) for effect, amount in card.effects]
    parts += [text.format(n=getattr(card, name)) for name, text in _NUMBER_TEXTS.items() if getattr(card, name)]
    parts += [rule_text(card.rule)] if card.rule.deeds else []
    return "; ".join(parts) or "does nothing"


def each_copy(deck: tuple[Card, ...]) -> list[Card]:
    """List the physical cards, one for each copy. Compiled code knows a card by its position here."""
    return [card for card in deck for _ in range(card.copies)]


def card_key(name: str) -> int:
    """Turn a card's name or id into a number, for compiled code."""
    return int.from_bytes(hashlib.sha256(simplified(name).encode()).digest()[:7])
