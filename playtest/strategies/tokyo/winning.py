"""Whether a roll wins the game this turn, however the rivals answer its attack."""

from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import count_dice, dice_showing, one_die, showing
from playtest.simulator.tokyo.powers import (
    SET_SIZE,
    attack_targets,
    card_points,
    entering_points,
    neighbours,
    number_points,
    places_in_tokyo,
    rivals,
    smashes,
)
from playtest.simulator.tokyo.state import FACES, MAX_AMOUNT, MAX_MONSTERS, Enter, Face, Place
from playtest.simulator.tokyo.triggers import HOARD

_EVERY_SET = sum(SET_SIZE * one_die(face) for face in Face)
"""On this roll, every printed card adds all that it can."""
_ON_A_ROLL = 1 << When.ROLL | 1 << When.ATTACK


@inlined
def _through_armor(monster: Record, damage: int) -> int:
    return damage * (damage > monster.powers[Effect.ARMOR_PLATING])


@inlined
def _may_survive(monster: Record, damage: int) -> bool:
    powers = monster.powers
    if powers[Effect.CAMOUFLAGE] or 0 < powers[Effect.WINGS] <= monster.energy:
        return True
    payments = monster.energy // powers[Effect.RAPID_HEALING] if powers[Effect.RAPID_HEALING] else 0
    return monster.hearts + payments * (1 + powers[Effect.REGENERATION]) > _through_armor(monster, damage)


@rarely
def felled_by(view: Record, hits: int) -> int:
    """Return a mask of the rivals that the active monster's attack is sure to bring to 0 hearts."""
    active = int(view.active)
    targets, fire = attack_targets(view, active), int(view.monsters[active].powers[Effect.FIRE_BREATHING])
    burnt, felled = neighbours(view, active) if fire else 0, 0
    for seat in range(view.rules.players):
        rival, attacked = view.monsters[seat], targets >> seat & 1
        damage = hits * attacked + fire * (burnt >> seat & 1)
        jets_away = attacked == 1 and rival.place != Place.OUTSIDE and rival.powers[Effect.JETS] > 0
        felled |= int(hits > 0 and damage > 0 and not jets_away and not _may_survive(rival, damage)) << seat
    return felled


@inlined
def _survives_turn(view: Record, roll: int, may_yield: int) -> bool:
    """Say whether the active monster survives its poison, and the parting damage of the rivals in a mask."""
    me = view.monsters[view.active]
    heart_dice = showing(roll, Face.HEART) * (me.place == Place.OUTSIDE)
    cured = min(heart_dice, me.poison)
    hearts = min(me.hearts + max(heart_dice - cured - me.shrink, 0), me.max_hearts)
    for seat in range(view.rules.players):
        hearts -= _through_armor(me, view.monsters[seat].powers[Effect.PARTING_DAMAGE] * (may_yield >> seat & 1))
    return hearts > _through_armor(me, me.poison - cured)


@inlined
def _scores_at_turn_end(monster: Record) -> bool:
    return monster.powers[Effect.ENERGY_HOARDER] | monster.powers[Effect.HERBIVORE] != 0


@inlined
def _turn_end_points(monster: Record, energy: int, peaceful: bool) -> int:
    return monster.powers[Effect.ENERGY_HOARDER] * (energy // HOARD) + monster.powers[Effect.HERBIVORE] * peaceful


@inlined
def _points_beyond_dice(view: Record, roll: int, hits: int, felled: int, alive: int) -> int:
    """Return the points that are sure to be scored for felling rivals, for entering Tokyo and as the turn ends."""
    me = view.monsters[view.active]
    places = places_in_tokyo(view.rules, alive)
    may_enter = me.place == Place.OUTSIDE and (hits > 0 or view.rules.enter == Enter.ALWAYS)
    points = entering_points(view.rules) * (may_enter and count_bits(view.in_tokyo & ~felled) < places)
    points += me.powers[Effect.EATER_OF_THE_DEAD] * count_bits(felled)
    energy_dice = showing(roll, Face.ENERGY)
    gained = min(energy_dice + me.powers[Effect.FRIEND_OF_CHILDREN] * (energy_dice > 0), view.bank)
    peaceful = hits == 0 or attack_targets(view, view.active) | me.powers[Effect.FIRE_BREATHING] == 0
    return points + _turn_end_points(me, me.energy + gained, peaceful)


@rarely
def wins_game(view: Record, roll: int) -> bool:
    """Say whether the active monster is sure to win this turn, if these are its final dice."""
    me = view.monsters[view.active]
    points, hits = me.points + number_points(roll) + card_points(view, roll), smashes(view, roll)
    felled, alive = felled_by(view, hits), int(view.alive)
    for seat in range(view.rules.players):
        if felled >> seat & 1 and not view.monsters[seat].powers[Effect.IT_HAS_A_CHILD]:
            alive ^= 1 << seat
    points += _points_beyond_dice(view, roll, hits, felled, alive)
    may_yield = attack_targets(view, view.active) & int(view.in_tokyo) & ~felled if hits else 0
    return (points >= view.rules.points_to_win or count_bits(alive) == 1) and _survives_turn(view, roll, may_yield)


@inlined
def shortfall(view: Record) -> tuple[int, int]:
    """Return the fewest points from numbers, and the fewest smash dice, with which a roll might win.

    A roll must reach one of the two, so few rolls need `wins_game`.
    """
    me, others = view.monsters[view.active], rivals(view, view.active)
    if me.own_moments & _ON_A_ROLL:  # a designer's card may ask for any dice at all
        return 0, 0
    points = view.rules.points_to_win - me.points - entering_points(view.rules)
    any_rival = view.monsters[lowest_bit(others | 1 << MAX_MONSTERS - 1)]  # a position may have none
    hits, fire = any_rival.hearts, me.powers[Effect.FIRE_BREATHING]
    hits += MAX_AMOUNT * ((attack_targets(view, view.active) != others) & (fire == 0))
    points -= card_points(view, _EVERY_SET) + me.powers[Effect.EATER_OF_THE_DEAD] * count_bits(others)
    hits -= smashes(view, _EVERY_SET) - SET_SIZE + fire
    if _scores_at_turn_end(me):
        points -= _turn_end_points(me, me.energy + view.dice_count + me.powers[Effect.FRIEND_OF_CHILDREN], True)
    return points, hits


@rarely
def reroll_after_winning(view: Record) -> int:
    """Return the dice to throw again when the roll already wins.

    There are none, unless a Psychic Probe may yet spoil a die. Then the faces that the win does not need try for a
    spare.
    """
    probes = 0
    for seat in range(view.rules.players):
        probes += view.monsters[seat].powers[Effect.PSYCHIC_PROBE] * (seat != view.active)
    kept, thrown = count_dice(view), 0
    for face in range(FACES if probes else 0):
        rest, more = kept - showing(kept, face) * one_die(face), thrown | dice_showing(view, face)
        as_smashes = rest + count_bits(more) * one_die(Face.SMASH)  # the one face that can undo a win
        if wins_game(view, rest) and wins_game(view, as_smashes):
            kept, thrown = rest, more
    return thrown


@inlined
def counts_on_turn_end(view: Record) -> bool:
    """Say whether the deciding monster, with its dice resolved, lacks only the points its cards give as it stops."""
    me = view.monsters[view.seat]
    if not _scores_at_turn_end(me) or view.seat != view.active or me.hearts <= me.poison:
        return False
    coming = _turn_end_points(me, me.energy, smashes(view, count_dice(view)) == 0)
    return me.points < view.rules.points_to_win <= me.points + coming
