"""Cards in play: who keeps them, what Mimic copies, and the powers that follow from both."""

from playtest.simulator.engine.log import log
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import copy_record
from playtest.simulator.tokyo.cards import Effect, Stacking
from playtest.simulator.tokyo.state import EFFECT_COUNT, NO_CARD, Event

NOT_KEPT = -1


@inlined
def amount_on(view: Record, kept: Record, effect: int) -> int:
    """Return how much of an effect a kept card gives, counting what it copies."""
    copied = int(view.rules.deck[kept.copying].powers[effect]) if kept.copying != NO_CARD else 0
    return int(view.rules.deck[kept.card].powers[effect]) + copied


@inlined
def effects_in_play(view: Record) -> int:
    """Return a mask of the effects that any monster owns."""
    effects = 0
    for seat in range(view.rules.players):
        effects |= view.monsters[seat].effects
    return effects


@compiled
def find_card(view: Record, card: int) -> int:
    for index in range(view.kept_count):
        if view.kept[index].card == card:
            return index
    return NOT_KEPT


@compiled
def find_effect(view: Record, seat: int, effect: int, start: int) -> int:
    """Return the index of the next kept card, from `start`, that gives a monster an effect, or else NOT_KEPT."""
    for index in range(start, view.kept_count):
        if view.kept[index].owner == seat and amount_on(view, view.kept[index], effect):
            return index
    return NOT_KEPT


@compiled
def grant(view: Record, monster: Record, card: Record) -> None:
    for effect in card.effects[: card.effect_count]:
        amount, held = int(card.powers[effect]), int(monster.powers[effect])
        stacking = view.rules.stacking[effect]
        if stacking == Stacking.ADDS:
            monster.powers[effect] = held + amount
        elif stacking == Stacking.LARGEST:
            monster.powers[effect] = max(held, amount)
        elif stacking == Stacking.CHEAPEST:
            monster.powers[effect] = min(held, amount) if held else amount
        monster.effects |= int(stacking != Stacking.INSTANT) << int(effect)
        monster.moments |= 1 << int(view.rules.card_rules[effect].when)
    monster.own_moments |= 1 << int(card.when)
    monster.moments |= monster.own_moments
    monster.doing |= card.doing
    monster.max_hearts = view.rules.hearts + monster.powers[Effect.EVEN_BIGGER]


@inlined
def forget_powers(view: Record, monster: Record) -> None:
    for effect in range(EFFECT_COUNT):
        monster.powers[effect] = 0
    monster.cards = monster.effects = monster.moments = monster.own_moments = monster.doing = 0
    monster.max_hearts = view.rules.hearts


@rarely
def recount_powers(view: Record, seat: int) -> None:
    monster = view.monsters[seat]
    forget_powers(view, monster)
    for kept in view.kept[: view.kept_count]:
        if kept.owner == seat:
            monster.cards += 1
            grant(view, monster, view.rules.deck[kept.card])
            if kept.copying != NO_CARD:
                grant(view, monster, view.rules.deck[kept.copying])
    monster.hearts = min(monster.hearts, monster.max_hearts)


@compiled
def charge(view: Record, kept: Record, card: Record) -> None:
    """Load a kept card with the charges of its own text, or of the one it copies."""
    if card.charges:
        kept.charges = min(int(card.charges), view.bank) if card.powers[Effect.BATTERY_MONSTER] else card.charges
        view.bank -= kept.charges if card.powers[Effect.BATTERY_MONSTER] else 0


@compiled
def drain(view: Record, kept: Record) -> None:
    if amount_on(view, kept, Effect.BATTERY_MONSTER):
        view.bank += kept.charges
    kept.charges = 0


@compiled
def keep_card(view: Record, seat: int, card: int) -> None:
    kept = view.kept[view.kept_count]
    view.kept_count += 1
    kept.card = card
    kept.owner = seat
    kept.copying = NO_CARD
    kept.charges = 0
    charge(view, kept, view.rules.deck[card])
    view.monsters[seat].cards += 1
    grant(view, view.monsters[seat], view.rules.deck[card])


@rarely
def give_up(view: Record, index: int) -> None:
    """Take a card from its owner. A Mimic that copies it carries on."""
    owner = int(view.kept[index].owner)
    drain(view, view.kept[index])
    view.kept_count -= 1
    for later in range(index, view.kept_count):
        copy_record(view.kept[later], view.kept[later + 1])
    recount_powers(view, owner)


@inlined
def add_to_discards(view: Record, card: int) -> None:
    view.discards[view.discard_count] = card
    view.discard_count += 1


@rarely
def discard(state: Record, index: int) -> None:
    view = state.visible
    card = int(view.kept[index].card)
    log(state.session, Event.DISCARD, view.kept[index].owner, card, 0)
    give_up(view, index)
    add_to_discards(view, card)
    for mimic in view.kept[: view.kept_count]:
        if mimic.copying == card:
            drain(view, mimic)
            mimic.copying = NO_CARD
            recount_powers(view, int(mimic.owner))


@compiled
def discard_all(state: Record, seat: int) -> None:
    for index in range(state.visible.kept_count - 1, -1, -1):
        if state.visible.kept[index].owner == seat:
            discard(state, index)
