"""What a roll is worth to a monster, and whom it hits. Nothing here changes the game, so bots may call it all."""

from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.tokyo.card_rules import Deed, When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.conditions import has_rule, may_do, rules_total
from playtest.simulator.tokyo.faces import FROM_CARDS, one_die, showing
from playtest.simulator.tokyo.state import BAY_NEEDS, Face, Place

SET_SIZE = 3
_MOST_SHOWN = 100  # of one face in a roll


@inlined
def alters_rolls(monster: Record) -> bool:
    return has_rule(monster, When.ROLL) | has_rule(monster, When.ATTACK)


@inlined
def with_smashes(roll: int, count: int) -> int:
    """Return the roll with its smashes set to `count`, since smashes from cards count as rolled."""
    added = min(count, _MOST_SHOWN) - showing(roll, Face.SMASH)
    return roll + added * (one_die(Face.SMASH) + one_die(FROM_CARDS))


@rarely
def _smashes_with_cards(view: Record, roll: int, count: int) -> int:
    count += rules_total(view, int(view.active), When.ROLL, Deed.SMASHES, roll)
    return count + rules_total(view, int(view.active), When.ATTACK, Deed.SMASHES, roll) if count else 0


@inlined
def smashes(view: Record, roll: int) -> int:
    """Return the smashes that a roll gives the active monster, counting those from its cards."""
    count = showing(roll, Face.SMASH) + view.added_smashes
    return _smashes_with_cards(view, roll, count) if may_do(view.monsters[view.active], Deed.SMASHES) else count


@rarely
def _points_from_cards(view: Record, roll: int) -> int:
    seat, hits = int(view.active), smashes(view, roll)
    points = rules_total(view, seat, When.ROLL, Deed.POINTS, with_smashes(roll, hits))
    return points + (rules_total(view, seat, When.ATTACK, Deed.POINTS, with_smashes(roll, hits)) if hits else 0)


@inlined
def card_points(view: Record, roll: int) -> int:
    """Return the points that the active monster's cards score for a roll."""
    monster = view.monsters[view.active]
    return _points_from_cards(view, roll) if may_do(monster, Deed.POINTS) & alters_rolls(monster) else 0


@inlined
def number_points(roll: int) -> int:
    points = 0
    for face in range(Face.THREE + 1):
        beyond_set = showing(roll, face) - SET_SIZE
        points += (face + 1 + beyond_set) * (beyond_set >= 0)
    return points


@inlined
def price(monster: Record, card: Record) -> int:
    return max(0, int(card.cost) - int(monster.powers[Effect.ALIEN_ORIGIN]))


@inlined
def rivals(view: Record, seat: int) -> int:
    """Return a mask of the other living monsters."""
    return int(view.alive) & ~(1 << seat)


@inlined
def first_after(seats: int, seat: int) -> int:
    """Return the first seat of a mask, clockwise from just after `seat`."""
    later = seats >> seat + 1 << seat + 1
    return lowest_bit(later if later else seats)


@inlined
def attack_targets(view: Record, seat: int) -> int:
    if view.monsters[seat].powers[Effect.NOVA_BREATH]:
        return rivals(view, seat)
    inside = int(view.in_tokyo)
    return inside ^ int(view.alive) * (inside >> seat & 1)  # the other side of Tokyo's border


@compiled
def neighbours(view: Record, seat: int) -> int:
    others = rivals(view, seat)
    if others == 0:
        return 0
    before = after = first_after(others, seat)
    while first_after(int(view.alive), before) != seat:
        before = first_after(int(view.alive), before)
    return 1 << before | 1 << after


@inlined
def entering_points(rules: Record) -> int:
    return int(rules.enter_points * (not rules.two_player_variant))


@inlined
def holding_points(rules: Record) -> int:
    return int(rules.hold_points * (not rules.two_player_variant))


@inlined
def places_in_tokyo(rules: Record, alive: int) -> int:
    """Count the places in Tokyo, given a mask of the living monsters."""
    return 1 + int(rules.bay and count_bits(alive) >= BAY_NEEDS)


@inlined
def bay_is_open(view: Record) -> bool:
    return places_in_tokyo(view.rules, view.alive) > 1


@inlined
def tokyo_has_room(view: Record) -> bool:
    return count_bits(view.in_tokyo) < places_in_tokyo(view.rules, view.alive)


@inlined
def first_in_tokyo(view: Record, seats: int) -> int:
    """Return the seat that decides first, from a mask of one or two. The City decides before the Bay."""
    seat = lowest_bit(seats)
    others = seats & seats - 1
    return lowest_bit(others) if others and view.monsters[seat].place == Place.BAY else seat
