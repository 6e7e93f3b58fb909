"""Hooks: the moments at which cards act. A trigger is a small function named after its effect."""

from collections.abc import Callable
from typing import Any

from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.tokyo.cards import Effect

Trigger = Callable[[Any, int, int], Any]
Chain = Callable[[Any, int, Record], Any]


@inlined
def _no_triggers(state: Record, seat: int, holder: Record) -> None:
    pass


def _then(earlier: Chain, effect: int, trigger: Trigger) -> Chain:
    @inlined
    def run(state: Record, seat: int, holder: Record) -> None:
        earlier(state, seat, holder)
        if holder.powers[effect]:
            trigger(state, seat, int(holder.powers[effect]))

    return run


class Hook:
    """A hook decorates its triggers. `chain` then runs those that a monster or card holds, in the source's order.

    A trigger takes `(state, seat, amount)`.
    """

    def __init__(self) -> None:
        self.chain: Chain = _no_triggers
        self.effects = 0
        """This is a mask of the effects that have a trigger here."""

    def __call__(self, trigger: Trigger) -> Trigger:
        effect = int(Effect[trigger.__name__.upper()])
        self.chain = _then(self.chain, effect, rarely(trigger))
        self.effects |= 1 << effect
        return trigger
