"""What a roll, a yield or a purchase would make of a sketch. It is quick, and leaves rarer cards to the network."""

from typing import Any

from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import lowest_bit
from playtest.simulator.model.records import NOBODY
from playtest.simulator.tokyo.attack import STINGS
from playtest.simulator.tokyo.card_rules import Deed, When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.conditions import effects_total, holds_among
from playtest.simulator.tokyo.faces import showing
from playtest.simulator.tokyo.powers import (
    SET_SIZE,
    alters_rolls,
    attack_targets,
    entering_points,
    first_in_tokyo,
    neighbours,
    number_points,
    places_in_tokyo,
    smashes,
    with_smashes,
)
from playtest.simulator.tokyo.state import OWN_RULES, Enter, Face, Place
from playtest.strategies.tokyo.master.sketch import sketch_keeping

_NUMBERS = (1 << Face.THREE + 1) - 1  # as quantities that a rule tests
_RESCUES = 1 << Effect.CAMOUFLAGE | 1 << Effect.IT_HAS_A_CHILD
_REACTIONS = 1 << Effect.CAMOUFLAGE | 1 << Effect.WINGS | 1 << Effect.WERE_ONLY_MAKING_IT_STRONGER
"""With one of these, or an attacker's `STINGS`, a wound is not the end of the matter."""


@inlined
def _may_be_saved(monster: Record, figure: Record) -> bool:
    wings, healing = monster.powers[Effect.WINGS], monster.powers[Effect.RAPID_HEALING]
    return figure.effects & _RESCUES != 0 or 0 < wings <= figure.energy or 0 < healing <= figure.energy


@compiled
def _sketch_deeds(view: Record, sketch: Record, seat: int, deeds: Any, attacker: int) -> None:
    """Apply a monster's deeds to the sketch. The roller stays in the sketch even at 0 hearts."""
    owner = sketch.monsters[seat]
    owner.points = max(owner.points + deeds[Deed.POINTS] - deeds[Deed.LOSE_POINTS], 0)
    owner.energy = max(owner.energy + deeds[Deed.ENERGY] - deeds[Deed.LOSE_ENERGY], 0)
    owner.hearts = min(owner.hearts + deeds[Deed.HEAL], owner.max_hearts)
    owner.saved_smashes += deeds[Deed.SAVED_SMASHES]
    owner.saved_dice += deeds[Deed.SAVED_DICE]
    owner.saved_rerolls += deeds[Deed.SAVED_REROLLS]
    for other in range(view.rules.players):
        figure, is_rival = sketch.monsters[other], other != seat
        to_rival = deeds[Deed.DAMAGE_OTHERS] + deeds[Deed.DAMAGE_ATTACKER] * (other == attacker)
        figure.hearts -= to_rival if is_rival else deeds[Deed.DAMAGE_SELF]
        figure.points = max(figure.points - deeds[Deed.OTHERS_LOSE_POINTS] * is_rival, 0)
        figure.energy = max(figure.energy - deeds[Deed.OTHERS_LOSE_ENERGY] * is_rival, 0)
        if figure.hearts <= 0 and other != sketch.roller and not _may_be_saved(view.monsters[other], figure):
            sketch.alive &= ~(1 << other)


@inlined
def _own_rule(view: Record, sketch: Record, index: int) -> Record:
    return view.rules.card_rules[OWN_RULES + sketch.ruled_cards[index]]


@rarely
def sketch_rules(view: Record, sketch: Record, seat: int, acting: int) -> None:
    """Apply to the sketch those of a monster's own rules that are in the mask `acting`."""
    while acting:
        index, acting = lowest_bit(acting), acting & acting - 1
        deeds = _own_rule(view, sketch, index).deeds
        _sketch_deeds(view, sketch, seat, deeds, int(sketch.roller))
        sketch.monsters[seat].own_rules &= ~(int(deeds[Deed.DISCARD]) << index)


@rarely
def _rules_acting(view: Record, sketch: Record, seat: int, when: int, detail: int) -> int:
    figure, acting = sketch.monsters[seat], 0
    for index in range(sketch.ruled_count):
        rule = _own_rule(view, sketch, index)
        if figure.own_rules >> index & 1 and rule.when == when:
            acting |= int(holds_among(sketch.monsters, sketch.alive, seat, figure.inside != 0, rule, detail)) << index
    return acting


@inlined
def _sketch_reaction(view: Record, sketch: Record, seat: int, when: int, detail: int) -> None:
    if sketch.monsters[seat].own_rules and sketch.monsters[seat].hearts > 0:
        sketch_rules(view, sketch, seat, _rules_acting(view, sketch, seat, when, detail))


@compiled
def sketch_attack(view: Record, sketch: Record, hits: int, yielding: int) -> int:
    """Land a roll's smashes, unless Jets takes a yielding monster away first. Return a mask of those who may yield.

    A monster that a card might save stays in the sketch at 0 hearts, and the network learns what becomes of it.
    """
    roller, holders = view.monsters[sketch.roller], 0
    targets, fire = attack_targets(view, sketch.roller), int(roller.powers[Effect.FIRE_BREATHING])
    burnt = neighbours(view, sketch.roller) if fire else 0
    for seat in range(view.rules.players if hits else 0):
        monster, figure, is_target = view.monsters[seat], sketch.monsters[seat], targets >> seat & 1
        damage, has_jets = hits * is_target + fire * (burnt >> seat & 1), monster.powers[Effect.JETS] > 0
        holders |= (is_target & figure.inside & has_jets) << seat
        if damage > monster.powers[Effect.ARMOR_PLATING] and not (has_jets and yielding >> seat & 1):
            figure.hearts, sketch.attacked = max(figure.hearts - damage, 0), 1
            figure.wounded = (
                is_target and (figure.effects & _REACTIONS | sketch.monsters[sketch.roller].effects & STINGS) != 0
            )
            holders |= (is_target & figure.inside & (figure.hearts > 0)) << seat
            if figure.hearts == 0 and not _may_be_saved(monster, figure):
                sketch.alive &= ~(1 << seat)
            _sketch_reaction(view, sketch, seat, When.HIT, damage)
    return holders & int(sketch.alive)


@compiled
def sketch_moves(view: Record, sketch: Record, hits: int, yielding: int) -> None:
    """Move the yielding monsters out of Tokyo, and the roller in if there is room."""
    rules, roller, inside = view.rules, sketch.monsters[sketch.roller], 0
    for seat in range(rules.players):
        if yielding >> seat & 1:
            sketch.monsters[seat].inside = 0
            roller.hearts -= view.monsters[seat].powers[Effect.PARTING_DAMAGE]
            _sketch_reaction(view, sketch, seat, When.YIELD, 0)
        inside += sketch.monsters[seat].inside * (sketch.alive >> seat & 1)
    room = places_in_tokyo(rules, sketch.alive)
    if not roller.inside and inside < room and (rules.enter == Enter.ALWAYS or hits > 0):
        roller.inside = 1
        roller.points += entering_points(rules)
        roller.energy += rules.two_player_variant and rules.cards
        _sketch_reaction(view, sketch, int(sketch.roller), When.ENTER, 0)


@inlined
def _sketch_instant_effects(view: Record, sketch: Record, seat: int, powers: Any) -> None:
    buyer, lands = sketch.monsters[seat], powers[Effect.DEATH_FROM_ABOVE] > 0
    sketch.extra_turn |= powers[Effect.FRENZY] > 0 and seat == sketch.roller
    buyer.points += entering_points(view.rules) * (lands and not buyer.inside)
    for other in range(view.rules.players):
        figure = sketch.monsters[other]
        figure.inside = other == seat if lands else figure.inside != 0
        figure.energy -= figure.energy // 2 * (powers[Effect.VAST_STORM] > 0 and other != seat)


@compiled
def sketch_purchase(view: Record, sketch: Record, seat: int, card: int) -> None:
    """Apply to the sketch what a card that is already paid for will do, by its numbers and its effects."""
    text, roller = view.rules.deck[card], sketch.monsters[sketch.roller]
    if text.keep:
        sketch_keeping(view, sketch, seat, card)
        sketch.monsters[seat].charges += text.charges
        sketch.monsters[seat].max_hearts += text.powers[Effect.EVEN_BIGGER]
    _sketch_deeds(view, sketch, seat, text.once, NOBODY)
    if text.effect_count:
        _sketch_instant_effects(view, sketch, seat, text.powers)
    if roller.hearts <= 0 and not _may_be_saved(view.monsters[sketch.roller], roller):
        sketch.alive &= ~(1 << sketch.roller)


@inlined
def in_deciding_order(view: Record, holders: int) -> tuple[int, int]:
    """Return the one or two seats of a mask in the order in which they decide. The second may be NOBODY."""
    first = first_in_tokyo(view, holders)
    return first, lowest_bit(holders ^ 1 << first) if holders & holders - 1 else NOBODY


Gains = tuple[int, int, int, int, int, int, int]
"""This tuple holds what a roll gains.

Its items are smashes, a mask of the own rules that act, points, hearts, energy, an extra turn, and heart dice that can
do more than heal. What those rules do is not counted in the other items, except for their smashes.
"""
SMASHES, ACTING, EXTRA_TURN = 0, 1, 5


@compiled
def _what_cards_see(view: Record, sketch: Record, roll: int, hits: int) -> tuple[int, int]:
    """Return a mask of the own rules that act on a roll, and the points that it gets from effects."""
    seat, acting, points = int(view.active), 0, 0
    for when in range(When.ROLL, When.ATTACK + (hits > 0)):
        points += effects_total(view, seat, when, Deed.POINTS, with_smashes(roll, hits))
        if sketch.monsters[seat].own_rules:
            acting |= _rules_acting(view, sketch, seat, when, with_smashes(roll, hits))
    return acting, points


@inlined
def gains_of(view: Record, sketch: Record, roll: int) -> Gains:
    me, hearts, energy = view.monsters[view.active], showing(roll, Face.HEART), showing(roll, Face.ENERGY)
    healed, hits = hearts * (me.place == Place.OUTSIDE), smashes(view, roll)
    if me.cards | me.poison | me.shrink == 0:
        healed, energy = min(healed, me.max_hearts - me.hearts), min(energy * view.rules.cards, view.bank)
        return hits, 0, number_points(roll), healed, energy, 0, 0
    spare = hearts if me.powers[Effect.HEALING_RAY] else healed * (me.poison | me.shrink != 0)
    healed = min(healed + me.powers[Effect.REGENERATION] * (healed > 0), me.max_hearts - me.hearts)
    energy = min(energy + me.powers[Effect.FRIEND_OF_CHILDREN] * (energy > 0), view.bank)
    freezes = int(me.powers[Effect.FREEZE_TIME] > 0 and showing(roll, Face.ONE) >= SET_SIZE)
    acting, points = _what_cards_see(view, sketch, roll, hits) if alters_rolls(me) else (0, 0)
    return hits, acting, number_points(roll) + points, healed, energy, freezes, spare


@inlined
def tells_numbers_apart(view: Record) -> bool:
    """Say whether the roller's gains may depend on more of its numbers than their score."""
    me, rules = view.monsters[view.active], view.rules
    effects, tested = me.effects & (rules.effects_at[When.ROLL] | rules.effects_at[When.ATTACK]), 0
    while effects:
        tested, effects = tested | rules.card_rules[lowest_bit(effects)].tested, effects & effects - 1
    return tested & _NUMBERS | me.powers[Effect.FREEZE_TIME] | me.own_moments != 0


@inlined
def sure_winner(view: Record, sketch: Record) -> int:
    """Return the roller if nothing can stop it from winning any more, and otherwise NOBODY."""
    roller = sketch.monsters[sketch.roller]
    has_won = sketch.alive == 1 << sketch.roller
    has_won |= roller.points >= view.rules.points_to_win and roller.hearts > roller.poison
    return int(sketch.roller) if has_won else NOBODY
