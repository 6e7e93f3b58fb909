"""Whether a card's rule holds, and what a monster's rules add up to. Nothing here changes the game."""

from typing import Any

from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.tokyo.card_rules import Deed, Quantity
from playtest.simulator.tokyo.faces import FROM_CARDS, showing
from playtest.simulator.tokyo.state import NO_CARD, OWN_RULES, Place


@inlined
def _holding(monster: Record, quantity: int) -> int:
    if quantity == Quantity.HEARTS or quantity == Quantity.HEARTS_RANK:
        return int(monster.hearts)
    return int(monster.points if quantity == Quantity.POINTS or quantity == Quantity.POINTS_RANK else monster.energy)


@compiled
def _standing(monsters: Any, others: int, seat: int, quantity: int) -> int:
    own, is_lowest, is_highest = _holding(monsters[seat], quantity), True, True
    if quantity < Quantity.HEARTS_RANK:
        return count_bits(others) if quantity == Quantity.RIVALS else own
    while others:
        theirs, others = _holding(monsters[lowest_bit(others)], quantity), others & others - 1
        is_lowest, is_highest = is_lowest and own < theirs, is_highest and own > theirs
    return -1 if is_lowest else int(is_highest)


@inlined
def holds_among(monsters: Any, alive: int, seat: int, inside: bool, rule: Record, detail: int) -> bool:
    """Say whether all of a rule's tests hold for a seat.

    The monsters need only hearts, points and energy. `detail` is the moment's roll, or its damage.
    """
    tested = int(rule.tested)
    while tested:
        quantity, tested = lowest_bit(tested), tested & tested - 1
        if quantity <= Quantity.SMASHES:
            value = showing(detail, quantity)
            if quantity == Quantity.SMASHES and rule.deeds[Deed.SMASHES]:  # or its own smashes would decide its test
                value -= showing(detail, FROM_CARDS)
        elif quantity == Quantity.DAMAGE or quantity == Quantity.IN_TOKYO:
            value = detail if quantity == Quantity.DAMAGE else int(inside)
        else:
            value = _standing(monsters, int(alive) & ~(1 << seat), seat, quantity)
        if not rule.least[quantity] <= value <= rule.most[quantity]:
            return False
    return True


@compiled
def holds(view: Record, seat: int, rule: Record, detail: int) -> bool:
    return holds_among(view.monsters, view.alive, seat, view.monsters[seat].place != Place.OUTSIDE, rule, detail)


@inlined
def has_rule(monster: Record, when: int) -> bool:
    return monster.moments >> when & 1 == 1


@inlined
def may_do(monster: Record, deed: int) -> bool:
    return monster.doing >> deed & 1 == 1


@inlined
def _amount(view: Record, seat: int, number: int, deed: int, detail: int) -> int:
    rule = view.rules.card_rules[number]
    return int(rule.deeds[deed]) if rule.deeds[deed] and holds(view, seat, rule, detail) else 0


@compiled
def effects_total(view: Record, seat: int, when: int, deed: int, detail: int) -> int:
    """Return how much of a deed the rules of a monster's effects would do at a moment."""
    monster, total = view.monsters[seat], 0
    effects = monster.effects & view.rules.effects_at[when]
    while effects:
        effect, effects = lowest_bit(effects), effects & effects - 1
        total += monster.powers[effect] * _amount(view, seat, effect, deed, detail)
    return total


@rarely
def _own_total(view: Record, seat: int, when: int, deed: int, detail: int) -> int:
    total = 0
    for kept in view.kept[: view.kept_count]:
        for card in (kept.card, kept.copying):
            if kept.owner == seat and card != NO_CARD and view.rules.deck[card].when == when:
                total += _amount(view, seat, OWN_RULES + card, deed, detail)
    return total


@compiled
def rules_total(view: Record, seat: int, when: int, deed: int, detail: int) -> int:
    """Return how much of a deed a monster's effects and its cards' own rules would do at a moment."""
    own = _own_total(view, seat, when, deed, detail) if view.monsters[seat].own_moments >> when & 1 else 0
    return own + effects_total(view, seat, when, deed, detail)
