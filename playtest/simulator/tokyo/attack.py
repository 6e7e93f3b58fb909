"""The smashes of a roll: who is hit, who yields, and what yielding sets off."""

from playtest.simulator.engine.log import log
from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.jit.native import lowest_bit
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.choices import wants_to_yield
from playtest.simulator.tokyo.damage import hurt, settle, wound
from playtest.simulator.tokyo.powers import attack_targets, first_after, neighbours
from playtest.simulator.tokyo.resources import move_to, note
from playtest.simulator.tokyo.state import MAX_AMOUNT, Ask, Cause, Event, Place


@inlined
def _yields(state: Record, seat: int, decision: int) -> bool:
    if not wants_to_yield(state, seat, decision):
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
    if someone_fell:
        settle(state)
    return may_yield & int(view.in_tokyo), jetted


@inlined
def _first_in_tokyo(view: Record, seats: int) -> int:
    """The City decides before the Bay."""
    seat = lowest_bit(seats)
    others = seats & seats - 1
    return lowest_bit(others) if others and view.monsters[seat].place == Place.BAY else seat


@rarely
def _deal_parting_damage(state: Record, yielded: int) -> None:
    view = state.visible
    while yielded:
        seat = first_after(yielded, int(view.active))
        yielded &= ~(1 << seat)
        damage = int(view.monsters[seat].powers[Effect.PARTING_DAMAGE])
        if damage and view.alive >> view.active & 1:
            hurt(state, int(view.active), damage, seat, Effect.PARTING_DAMAGE)


@inlined
def attack(state: Record, smashes: int) -> None:
    view = state.visible
    log(state.session, Event.ATTACK, view.active, smashes, 0)
    may_yield, yielded = _land_hits(state, smashes)
    while may_yield:
        seat = _first_in_tokyo(view, may_yield)
        may_yield &= ~(1 << seat)
        yielded |= int(_yields(state, seat, Ask.LEAVE)) << seat
    if view.kept_count and yielded:
        _deal_parting_damage(state, yielded)
