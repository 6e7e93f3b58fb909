"""What a roll is worth to a monster, and whom it hits. Nothing here changes the game, so bots may call it all."""

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import showing
from playtest.simulator.tokyo.hooks import Hook
from playtest.simulator.tokyo.state import BAY_NEEDS, Face, Place

SET_SIZE = 3


@inlined
def _has_each_number(roll: int) -> bool:
    return min(showing(roll, Face.ONE), showing(roll, Face.TWO), showing(roll, Face.THREE)) > 0


adds_smashes = Hook(adds=True)


@adds_smashes
def acid_attack(monster: Record, roll: int, amount: int) -> int:
    return amount


@adds_smashes
def burrowing(monster: Record, roll: int, amount: int) -> int:
    return amount if monster.place != Place.OUTSIDE else 0


@adds_smashes
def poison_quills(monster: Record, roll: int, amount: int) -> int:
    return amount if showing(roll, Face.TWO) >= SET_SIZE else 0


boosts_attack = Hook(adds=True)


@boosts_attack
def spiked_tail(monster: Record, roll: int, amount: int) -> int:
    return amount


@boosts_attack
def urbavore(monster: Record, roll: int, amount: int) -> int:
    return amount if monster.place != Place.OUTSIDE else 0


_added_smashes = adds_smashes.chain
_attack_boost = boosts_attack.chain


@compiled
def _smashes_with_cards(monster: Record, roll: int) -> int:
    count = showing(roll, Face.SMASH) + _added_smashes(monster, roll, monster)
    return count + _attack_boost(monster, roll, monster) if count else 0


@inlined
def smashes(monster: Record, roll: int) -> int:
    return _smashes_with_cards(monster, roll) if monster.cards else showing(roll, Face.SMASH)


scores_roll = Hook(adds=True)


@scores_roll
def alpha_monster(monster: Record, roll: int, amount: int) -> int:
    return amount if smashes(monster, roll) else 0


@scores_roll
def complete_destruction(monster: Record, roll: int, amount: int) -> int:
    symbols = min(showing(roll, Face.HEART), showing(roll, Face.ENERGY), smashes(monster, roll))
    return amount if symbols and _has_each_number(roll) else 0


@scores_roll
def detritivore(monster: Record, roll: int, amount: int) -> int:
    return amount if _has_each_number(roll) else 0


@scores_roll
def gourmet(monster: Record, roll: int, amount: int) -> int:
    return amount if showing(roll, Face.ONE) >= SET_SIZE else 0


_roll_bonus = scores_roll.chain


@inlined
def card_points(monster: Record, roll: int) -> int:
    return _roll_bonus(monster, roll, monster) if monster.cards else 0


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
    """A mask of the other living monsters."""
    return int(view.alive) & ~(1 << seat)


@inlined
def first_after(seats: int, seat: int) -> int:
    """The first seat of a mask, clockwise from just after `seat`."""
    later = seats >> seat + 1 << seat + 1
    return lowest_bit(later if later else seats)


@inlined
def attack_targets(view: Record, seat: int) -> int:
    monster = view.monsters[seat]
    if monster.cards and monster.powers[Effect.NOVA_BREATH]:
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
def bay_is_open(view: Record) -> bool:
    return view.rules.bay and count_bits(view.alive) >= BAY_NEEDS


@inlined
def tokyo_has_room(view: Record) -> bool:
    return count_bits(view.in_tokyo) < 1 + bay_is_open(view)
