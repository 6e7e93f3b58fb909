"""Resolving the final dice: cards' rules, numbers, hearts, energy, then smashes."""

from playtest.simulator.engine.log import log
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.model.records import NOBODY
from playtest.simulator.tokyo.attack import attack
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.choices import decide, offer, offer_nothing
from playtest.simulator.tokyo.damage import settle_blows
from playtest.simulator.tokyo.faces import count_dice, one_die, showing
from playtest.simulator.tokyo.powers import alters_rolls, number_points, rivals, smashes, with_smashes
from playtest.simulator.tokyo.reactions import judge_smashing_rules, react
from playtest.simulator.tokyo.resources import gain_energy, gain_points, heal, lose_energy, note, restore_hearts
from playtest.simulator.tokyo.state import NO_CARD, Action, Ask, Cause, Event, Face, Place
from playtest.simulator.tokyo.triggers import SCORING_A_ROLL, roll_scored


@compiled
def _offer_uses_of_a_heart(state: Record, seat: int, rays: int) -> None:
    view = state.visible
    monster = view.monsters[seat]
    offer_nothing(state)
    if monster.place == Place.OUTSIDE:
        state.choices[0].action = Action.HEAL
        if monster.poison:
            offer(state, Action.CURE_POISON, NO_CARD, 0)
        if monster.shrink:
            offer(state, Action.CURE_SHRINK, NO_CARD, 0)
    fee = int(monster.powers[Effect.HEALING_RAY])
    for other in range(view.rules.players):
        patient = view.monsters[other]
        if fee and rivals(view, seat) >> other & 1 and patient.hearts < patient.max_hearts:
            can_still_pay = max(0, patient.energy - fee * showing(rays, other))
            offer(state, Action.HEAL_RIVAL, NO_CARD, -min(fee, can_still_pay)).seat = other


@rarely
def _allot_hearts(state: Record, seat: int, hearts: int) -> None:
    """Ask what each heart die does.

    Each die acts at once, so that the next choice sees it. Regeneration and each patient's fee come once, afterwards.
    """
    view = state.visible
    monster = view.monsters[seat]
    before = monster.hearts
    rays = 0  # counted by seat, the way a roll is counted by face
    for _ in range(hearts):
        _offer_uses_of_a_heart(state, seat, rays)
        choice = decide(state, seat, Ask.HEART_DIE)
        if choice.action == Action.HEAL:
            restore_hearts(state, seat, 1, Cause.DICE)
        elif choice.action == Action.CURE_POISON:
            monster.poison -= 1
            note(state, Event.POISON, seat, -1, 0)
        elif choice.action == Action.CURE_SHRINK:
            monster.shrink -= 1
            note(state, Event.SHRINK, seat, -1, 0)
        elif choice.action == Action.HEAL_RIVAL:
            restore_hearts(state, int(choice.seat), 1, Effect.HEALING_RAY)
            rays += one_die(choice.seat)
    if monster.hearts > before:
        restore_hearts(state, seat, int(monster.powers[Effect.REGENERATION]), Effect.REGENERATION)
    for other in range(view.rules.players):
        fee = min(showing(rays, other) * int(monster.powers[Effect.HEALING_RAY]), view.monsters[other].energy)
        lose_energy(state, other, fee, Effect.HEALING_RAY)
        gain_energy(state, seat, fee, Effect.HEALING_RAY)


@inlined
def _let_cards_see(state: Record, seat: int, roll: int) -> None:
    if state.visible.monsters[seat].own_moments:
        judge_smashing_rules(state, seat, roll)
    react(state, seat, When.ROLL, (roll, NOBODY, 1))
    if state.this_turn.smashes:
        react(state, seat, When.ATTACK, (roll, NOBODY, 1))
    roll_scored(state, seat, state.visible.monsters[seat])


@inlined
def resolve_dice(state: Record) -> None:
    view = state.visible
    seat, roll = int(view.active), count_dice(view)
    monster = view.monsters[seat]
    log(state.session, Event.RESOLVE, seat, roll, 0)
    state.this_turn.smashes = smashes(view, roll)
    if monster.effects & SCORING_A_ROLL | alters_rolls(monster):
        _let_cards_see(state, seat, with_smashes(roll, state.this_turn.smashes))
    gain_points(state, seat, number_points(roll), Cause.DICE)
    hearts = showing(roll, Face.HEART)
    if monster.poison | monster.shrink | monster.powers[Effect.HEALING_RAY]:
        _allot_hearts(state, seat, hearts)
    else:
        heal(state, seat, hearts * (monster.place == Place.OUTSIDE), Cause.DICE)
    gain_energy(state, seat, showing(roll, Face.ENERGY), Cause.DICE)
    if state.this_turn.smashes:
        attack(state, state.this_turn.smashes)
    settle_blows(state)
