"""The smashes of a roll: who is hit, who yields, and what yielding sets off."""

from playtest.simulator.engine.log import log
from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.choices import wants_to_yield
from playtest.simulator.tokyo.damage import settle, settle_blows, wound
from playtest.simulator.tokyo.powers import attack_targets, first_after, first_in_tokyo, neighbours
from playtest.simulator.tokyo.reactions import react
from playtest.simulator.tokyo.resources import move_to, note
from playtest.simulator.tokyo.state import MAX_AMOUNT, Ask, Cause, Event, Place

STINGS = 1 << Effect.POISON_SPIT | 1 << Effect.SHRINK_RAY
_FIRE = 1 << Effect.FIRE_BREATHING


@inlined
def _yields(state: Record, seat: int, decision: int) -> bool:
    if not wants_to_yield(state, seat, decision):
        log(state.session, Event.STAY, seat, 0, decision)
        return False
    move_to(state.visible, seat, Place.OUTSIDE)
    log(state.session, Event.YIELD, seat, 0, decision)
    return True


@rarely
def _give_tokens(state: Record, seat: int) -> None:
    attacker, victim = state.visible.monsters[state.visible.active], state.visible.monsters[seat]
    poison, shrink = int(attacker.powers[Effect.POISON_SPIT]), int(attacker.powers[Effect.SHRINK_RAY])
    victim.poison = min(victim.poison + poison, MAX_AMOUNT)
    victim.shrink = min(victim.shrink + shrink, MAX_AMOUNT)
    note(state, Event.POISON, seat, poison, 0)
    note(state, Event.SHRINK, seat, shrink, 0)


@rarely
def _hit_with_cards(state: Record, seat: int, smashes: int, fire: int, stings: int) -> tuple[bool, bool]:
    """Land a hit that cards may change. Return whether the monster may now yield, and whether Jets took it away."""
    view, victim = state.visible, state.visible.monsters[seat]
    view.hit = smashes + fire
    has_jets = victim.powers[Effect.JETS] != 0 and smashes > 0 and victim.place != Place.OUTSIDE
    if has_jets and _yields(state, seat, Ask.JETS):
        return False, True
    lost = wound(state, seat, view.hit, int(view.active), Cause.ATTACK if smashes else Cause.FIRE)
    if lost and smashes and stings:
        _give_tokens(state, seat)
    return lost > 0 and smashes > 0 and not has_jets, False


@inlined
def _land_hits(state: Record, smashes: int) -> tuple[int, int]:
    """Hit every target. Return masks of the monsters that may now yield, and of those that Jets already took away."""
    view = state.visible
    active = int(view.active)
    attacker = view.monsters[active]
    targets, effects = attack_targets(view, active), attacker.effects & (STINGS | _FIRE)
    fire = int(attacker.powers[Effect.FIRE_BREATHING])
    burnt = neighbours(view, active) if fire else 0
    waiting = targets | burnt
    may_yield = jetted = 0
    someone_fell = False
    while waiting:
        seat = first_after(waiting, active)
        waiting &= ~(1 << seat)
        victim = view.monsters[seat]
        if effects | victim.powers[Effect.JETS]:
            hit, burn = smashes * (targets >> seat & 1), fire * (burnt >> seat & 1)
            is_hurt, is_away = _hit_with_cards(state, seat, hit, burn, effects & STINGS)
            may_yield, jetted = may_yield | int(is_hurt) << seat, jetted | int(is_away) << seat
        else:
            view.hit = smashes
            may_yield |= int(wound(state, seat, smashes, active, Cause.ATTACK) > 0) << seat
        someone_fell |= victim.hearts <= 0
    if someone_fell or state.this_turn.blows:
        settle(state)
    return may_yield & int(view.in_tokyo) * (view.alive >> active & 1), jetted


@rarely
def _react_to_yielding(state: Record, yielded: int) -> None:
    active = int(state.visible.active)
    while yielded:
        seat = first_after(yielded, active)
        yielded &= ~(1 << seat)
        react(state, seat, When.YIELD, (0, active, 1))
        settle_blows(state)


@inlined
def attack(state: Record, smashes: int) -> None:
    view = state.visible
    log(state.session, Event.ATTACK, view.active, smashes, 0)
    may_yield, yielded = _land_hits(state, smashes)
    while may_yield:
        seat = first_in_tokyo(view, may_yield)
        may_yield &= ~(1 << seat)
        yielded |= int(_yields(state, seat, Ask.LEAVE)) << seat
    if view.kept_count and yielded:
        _react_to_yielding(state, yielded)
