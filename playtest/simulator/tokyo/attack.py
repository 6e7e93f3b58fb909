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


@inlined
def _land_hits(state: Record, smashes: int) -> tuple[int, int]:
    """Returns masks of the monsters that may now yield, and of those that Jets already took away."""
    view = state.visible
    active = int(view.active)
    attacker = view.monsters[active]
    targets = attack_targets(view, active)
    fire = int(attacker.powers[Effect.FIRE_BREATHING])
    burnt = neighbours(view, active) if fire else 0
    leaves_tokens = attacker.powers[Effect.POISON_SPIT] | attacker.powers[Effect.SHRINK_RAY]
    waiting = targets | burnt
    may_yield = jetted = 0
    someone_fell = False
    while waiting:
        seat = first_after(waiting, active)
        waiting &= ~(1 << seat)
        victim, attacked = view.monsters[seat], targets >> seat & 1
        view.hit = smashes * attacked + fire * (burnt >> seat & 1)
        has_jets = victim.powers[Effect.JETS] != 0 and attacked == 1 and victim.place != Place.OUTSIDE
        if has_jets and _yields(state, seat, Ask.JETS):
            jetted |= 1 << seat
        elif wound(state, seat, view.hit, active, Cause.ATTACK if attacked else Cause.FIRE) and attacked:
            may_yield |= int(not has_jets) << seat
            if leaves_tokens:
                _give_tokens(state, seat)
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
