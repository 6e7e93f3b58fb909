"""The roll phase, with every card that adds a roll or changes a die."""

from playtest.simulator.engine.decisions import ask_subset
from playtest.simulator.engine.log import log
from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.tokyo.card_rules import Deed, When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.choices import accepts, decide, offer, offer_nothing
from playtest.simulator.tokyo.conditions import rules_total
from playtest.simulator.tokyo.faces import count_dice, count_kept, one_die, pick_up_dice, showing, throw, turn_die
from playtest.simulator.tokyo.kept_cards import NOT_KEPT, discard, effects_in_play, find_card, find_effect
from playtest.simulator.tokyo.powers import first_after, rivals
from playtest.simulator.tokyo.resources import pay_for
from playtest.simulator.tokyo.state import FACES, NO_CARD, Action, Ask, Event, Face

MOST_EXTRA_DICE = 3
_PLOT_TWISTS_OFFERED = 4  # bounds the list of choices; further copies are offered once these are used
_ADDING = 1 << Deed.DICE | 1 << Deed.REROLLS
_PROBE = 1 << Effect.PSYCHIC_PROBE
_CHANGING = 1 << Effect.HERD_CULLER | 1 << Effect.PLOT_TWIST | 1 << Effect.STRETCHY


@rarely
def _log_roll(state: Record, kind: int, detail: int) -> None:
    view = state.visible
    if kind == Event.REROLL:
        log(state.session, Event.KEEP, view.active, count_kept(view, detail), 0)
    log(state.session, kind, view.active, count_dice(view), detail)


@compiled
def _set_die(state: Record, seat: int, die: int, face: int, effect: int) -> None:
    view = state.visible
    log(state.session, Event.CHANGE_DIE, seat, int(view.dice[die]) * FACES + face, effect)
    turn_die(view, die, face)


@rarely
def _background_dweller(state: Record, first_die: int, last_die: int) -> None:
    view = state.visible
    for die in range(first_die, last_die):
        while view.dice[die] == Face.THREE and accepts(state, view.active, Ask.DWELLER, Action.REROLL, 0):
            _set_die(state, view.active, die, random_below(state.card_dice, FACES), Effect.BACKGROUND_DWELLER)


@rarely
def _buys_reroll(state: Record) -> bool:
    view = state.visible
    seat = int(view.active)
    cost = int(view.monsters[seat].powers[Effect.ENERGY_DRINK])
    offer_nothing(state)
    cloud = find_effect(view, seat, Effect.SMOKE_CLOUD, 0)
    while cloud != NOT_KEPT:
        offer(state, Action.REROLL, view.kept[cloud].card, 0)
        cloud = find_effect(view, seat, Effect.SMOKE_CLOUD, cloud + 1)
    if 0 < cost <= view.monsters[seat].energy:
        offer(state, Action.REROLL, view.kept[find_effect(view, seat, Effect.ENERGY_DRINK, 0)].card, cost)
    choice = decide(state, seat, Ask.EXTRA_ROLL)
    if choice.action == Action.NOTHING:
        return False
    if choice.cost:
        pay_for(state, seat, cost, Effect.ENERGY_DRINK)
    else:
        cloud = find_card(view, choice.card)
        log(state.session, Event.USE, seat, 0, Effect.SMOKE_CLOUD)
        view.kept[cloud].charges -= 1
        if view.kept[cloud].charges <= 0:
            discard(state, cloud)
    return True


@rarely
def _after_throw(state: Record, kind: int, chosen: int) -> None:
    view = state.visible
    if state.session.events:
        _log_roll(state, kind, chosen)
    if view.monsters[view.active].powers[Effect.BACKGROUND_DWELLER]:
        _background_dweller(state, 0, view.dice_count)


@inlined
def _roll_and_reroll(state: Record, extra_rerolls: int) -> None:
    view = state.visible
    monster = view.monsters[view.active]
    view.rerolls_left = view.rules.rolls - 1 + extra_rerolls
    chosen, kind = (1 << int(view.dice_count)) - 1, Event.ROLL
    while chosen:
        throw(state, chosen)
        if state.session.events | monster.powers[Effect.BACKGROUND_DWELLER]:
            _after_throw(state, kind, chosen)
        if view.rerolls_left == 0:
            if not (monster.powers[Effect.ENERGY_DRINK] | monster.powers[Effect.SMOKE_CLOUD] and _buys_reroll(state)):
                return
            view.rerolls_left = 1
        view.seat = view.active
        chosen, kind = ask_subset(state.session, view, Ask.REROLL, view.dice, view.dice_count), Event.REROLL
        view.rerolls_left -= 1
    view.rerolls_left = 0


@rarely
def _read_script(state: Record) -> None:
    view = state.visible
    scripted, due = state.script[view.turn - 1], view.dice_count
    view.dice_count = scripted.count
    for die in range(scripted.count):
        turn_die(view, die, scripted.faces[die])
    _log_roll(state, Event.SCRIPTED_ROLL, due)


@compiled
def _psychic_probe(state: Record, seat: int) -> None:
    view = state.visible
    offer_nothing(state)
    for die in range(view.dice_count):
        choice = offer(state, Action.REROLL, NO_CARD, 0)
        choice.slot = die
        choice.face = view.dice[die]
    choice = decide(state, seat, Ask.PROBE)
    if choice.action == Action.NOTHING:
        return
    die, face = int(choice.slot), random_below(state.card_dice, FACES)
    _set_die(state, seat, die, face, Effect.PSYCHIC_PROBE)
    if face == Face.HEART:
        discard(state, find_effect(view, seat, Effect.PSYCHIC_PROBE, 0))
    if view.monsters[view.active].powers[Effect.BACKGROUND_DWELLER]:
        _background_dweller(state, die, die + 1)


@compiled
def _offer_changes(state: Record, index: int, cost: int, faces: int) -> None:
    """Offer to turn one die of each face that shows to each of the first `faces` faces, by the kept card at `index`."""
    view = state.visible
    seen = 0
    for die in range(view.dice_count):
        if not showing(seen, view.dice[die]):
            seen += one_die(view.dice[die])
            for face in range(faces):
                if face != view.dice[die]:
                    choice = offer(state, Action.SET_DIE, view.kept[index].card, cost)
                    choice.slot = die
                    choice.face = face


@rarely
def _change_dice(state: Record) -> None:
    view = state.visible
    seat = int(view.active)
    monster = view.monsters[seat]
    culled = 0
    while True:
        offer_nothing(state)
        if culled < monster.powers[Effect.HERD_CULLER]:
            _offer_changes(state, find_effect(view, seat, Effect.HERD_CULLER, 0), 0, Face.ONE + 1)
        culls = state.choice_count
        twist = -1
        for _ in range(_PLOT_TWISTS_OFFERED):
            twist = find_effect(view, seat, Effect.PLOT_TWIST, twist + 1)
            if twist == NOT_KEPT:
                break
            _offer_changes(state, twist, 0, FACES)
        for index in range(culls, state.choice_count):
            state.choices[index].discards = True
        cost = int(monster.powers[Effect.STRETCHY])
        if 0 < cost <= monster.energy:
            _offer_changes(state, find_effect(view, seat, Effect.STRETCHY, 0), cost, FACES)
        choice = decide(state, seat, Ask.CHANGE_DIE)
        if choice.action == Action.NOTHING:
            return
        culled += _apply_change(state, choice) == Effect.HERD_CULLER


@compiled
def _apply_change(state: Record, choice: Record) -> int:
    seat = int(state.visible.active)
    effect = Effect.PLOT_TWIST if choice.discards else Effect.STRETCHY if choice.cost else Effect.HERD_CULLER
    pay_for(state, seat, choice.cost, effect)
    _set_die(state, seat, int(choice.slot), int(choice.face), effect)
    if choice.discards:
        discard(state, find_card(state.visible, choice.card))
    return effect + 0


@rarely
def _tamper_with_dice(state: Record) -> None:
    view, waiting = state.visible, 0
    for seat in range(view.rules.players):
        waiting |= int(view.monsters[seat].powers[Effect.PSYCHIC_PROBE] > 0) << seat
    waiting &= rivals(view, int(view.active))
    while waiting:
        seat = first_after(waiting, int(view.active))
        waiting &= ~(1 << seat)
        if view.monsters[seat].powers[Effect.PSYCHIC_PROBE]:  # a Mimic's goes with the card that it copied
            _psychic_probe(state, seat)
    if view.monsters[view.active].effects & _CHANGING:
        _change_dice(state)


@rarely
def _take_additions(view: Record) -> tuple[int, int]:
    """Return the dice and the rerolls that cards add to this roll. Their saved smashes go into the view."""
    seat, monster = int(view.active), view.monsters[view.active]
    dice = monster.saved_dice + rules_total(view, seat, When.ROLL, Deed.DICE, 0)
    rerolls = monster.saved_rerolls + rules_total(view, seat, When.ROLL, Deed.REROLLS, 0)
    view.added_smashes = monster.saved_smashes
    monster.saved_smashes = monster.saved_dice = monster.saved_rerolls = 0
    return dice, rerolls


@inlined
def roll_dice(state: Record) -> None:
    view = state.visible
    monster = view.monsters[view.active]
    view.added_smashes = extra_dice = extra_rerolls = 0
    if monster.doing & _ADDING | monster.saved_smashes | monster.saved_dice | monster.saved_rerolls:
        extra_dice, extra_rerolls = _take_additions(view)
    change = extra_dice - monster.shrink - state.dice_penalty
    pick_up_dice(state, max(0, view.rules.dice + min(change, MOST_EXTRA_DICE)))
    if view.turn <= state.scripted_turns:
        _read_script(state)
    elif view.dice_count:
        _roll_and_reroll(state, extra_rerolls)
    if view.kept_count and effects_in_play(view) & _PROBE | monster.effects & _CHANGING:
        _tamper_with_dice(state)
