"""Refusing a card's rule whose columns do not fit each other, or that could never act."""

from playtest.simulator.errors import InputError
from playtest.simulator.tokyo.card_rules import NO_RULE, UNBOUNDED, CardRule, Deed, Quantity, When
from playtest.simulator.tokyo.rule_words import VOCABULARY, word_for
from playtest.simulator.tokyo.state import MAX_DICE, MAX_MONSTERS

_ALWAYS: dict[When, dict[Quantity, tuple[int, int, str]]] = {  # the least, the most, and why
    When.NEVER: {
        Quantity.HEARTS: (1, UNBOUNDED, "a monster with no hearts has lost its cards"),
        Quantity.RIVALS: (0, MAX_MONSTERS - 1, f"a game has at most {MAX_MONSTERS} monsters"),
    },
    When.ATTACK: {Quantity.SMASHES: (1, UNBOUNDED, "an attack has at least one smash: use roll")},
    When.HIT: {Quantity.DAMAGE: (1, UNBOUNDED, "a hit does at least 1 damage")},
    When.YIELD: {Quantity.IN_TOKYO: (0, 0, "a monster that has yielded is outside Tokyo")},
    When.ENTER: {Quantity.IN_TOKYO: (1, 1, "a monster that has entered is in Tokyo")},
}
"""These limits always hold at a moment. Those under NEVER hold at every moment."""


def _why_never(rule: CardRule) -> str:
    """Say why a rule's tests cannot all be true at its moment. Return an empty text if they can."""
    limits = {quantity: (least, most) for quantity, least, most in rule.tests}
    for quantity, (lowest, highest, why) in (_ALWAYS[When.NEVER] | _ALWAYS.get(rule.when, {})).items():
        least, most = limits.get(quantity, (lowest, highest))
        if most < lowest or least > highest:
            return why
    if sum(max(least, 0) for quantity, (least, _) in limits.items() if quantity < Quantity.SMASHES) > MAX_DICE:
        return f"a roll has at most {MAX_DICE} dice"
    for noun in ("hearts", "points", "energy"):
        if limits.get(Quantity[f"{noun.upper()}_RANK"], (0, 0))[0] > 0:
            for needed in (Quantity[noun.upper()], Quantity.RIVALS):
                if limits.get(needed, (1, 1))[1] < 1:
                    return f"a monster with no {needed.name.lower()} cannot have the most {noun}"
    return ""


def check_rule(rule: CardRule, name: str, is_kept: bool) -> None:
    """Refuse a rule whose three columns do not fit each other and the card, or that could never act."""
    when, deeds = word_for(rule.when), dict(rule.deeds)
    problems = {
        "says when or if, but has nothing under 'do': say what it does": not deeds and rule != NO_RULE,
        f"does not say when it acts: under 'when', write one of {', '.join(VOCABULARY['when'])}": deeds
        and not rule.when,
        f"is a discard card, so it is gone before '{when}': make it keep, or write buy": (
            not is_kept and rule.when > When.BUY
        ),
        f"tests the dice, but '{when}' has none: use roll or attack": (
            rule.tests_dice and rule.when not in (When.ROLL, When.ATTACK)
        ),
        f"tests damage, but '{when}' has none: use hit": (
            any(quantity == Quantity.DAMAGE for quantity, _, _ in rule.tests) and rule.when != When.HIT
        ),
        f"hurts the attacker, but '{when}' has none: use hit or yield": (
            Deed.DAMAGE_ATTACKER in deeds and rule.when not in (When.HIT, When.YIELD)
        ),
    }
    for problem, applies in problems.items():
        if applies:
            raise InputError(f"{name} {problem}.")
    if why := _why_never(rule):
        raise InputError(f"{name} could never act, since {why}.")
