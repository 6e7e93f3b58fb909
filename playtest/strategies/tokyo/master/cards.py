"""The master's other choices. It tries each in a fork to the end of the turn, so it sees what a card really does."""

from typing import Any

from playtest.simulator.engine.forks import force, imagine, play_on
from playtest.simulator.engine.streams import random_below, random_word
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import copy_record, count_bits, record_at
from playtest.simulator.model.records import UNDER_WAY
from playtest.simulator.tokyo.state import MAX_MONSTERS, NO_CARD, STATE, Action, Ending
from playtest.strategies.generic.choices import NEVER
from playtest.strategies.learning.network import appraise, certain
from playtest.strategies.learning.samples import count_exploration, explores, remember
from playtest.strategies.tokyo.master.features import note_sketch
from playtest.strategies.tokyo.master.sketch import Moment, draw_sketch, sketch_keeping
from playtest.strategies.tokyo.master.space import BOOTSTRAPPING, space_of

_EXPLORING = 0.06


@inlined
def last_alive(alive: int, seat: int) -> int:
    """Return that seat if it is alive, or else the nearest living one before it."""
    before = seat
    while not alive >> before & 1:
        before = before - 1 if before else MAX_MONSTERS - 1
    return before


@compiled
def _appraise_sketch(view: Record, space: Record) -> None:
    """Fill in `space.chances` from the network's value of `space.sketch`. At least two monsters must be alive."""
    space.sketch.roller = last_alive(space.sketch.alive, space.sketch.roller)
    note_sketch(view, space.sketch, space.position)
    appraise(space.brain.network, space.position, space.chances)


@compiled
def _try(view: Record, choice: int, moment: int, bot: Record) -> bool:
    """Play a choice to the end of the turn in a fork, and fill in `space.chances` for its afterstate.

    Return whether that took the network, in which case `space.position` holds its inputs.
    """
    space, fork = space_of(bot), imagine(bot)
    force(fork, choice)
    winner, game = play_on(fork, view.turn), record_at(fork.state, STATE)
    if game.ending != UNDER_WAY and (game.ending != Ending.UNFINISHED or count_bits(game.visible.alive) < 2):
        certain(space.chances, winner)
        return False
    after, sketch = game.visible, space.sketch
    draw_sketch(after, space, moment, view.seat)
    sketch.roller, sketch.extra_turn = view.active, after.active == view.active
    for slot in range(view.rules.market_size):
        if sketch.market[slot] != view.market[slot]:
            sketch.market[slot] = NO_CARD
    _appraise_sketch(after, space)
    return True


@compiled
def _choose(view: Record, count: int, declining: int, accepting: int, bot: Record) -> int:
    """Take the choice with the best afterstate, or now and then explore while training.

    `declining` is the moment that choice 0 leads to, and `accepting` the one that any other leads to.
    """
    space = space_of(bot)
    explored = random_below(bot, count) if explores(space.brain, bot, _EXPLORING) else -1
    taken, best, is_sample = 0, NEVER, False
    for index in range(count):
        appraised = _try(view, index, accepting if index else declining, bot)
        is_best = space.chances.seats[view.seat] > best
        if is_best:
            best = space.chances.seats[view.seat]
            copy_record(space.best, space.chances)
        if index == explored or (is_best and explored < 0):
            taken, is_sample = index, appraised
            copy_record(space.taken, space.chances)
            copy_record(space.taken_position, space.position)
    random_word(bot)  # so that the next forks have other luck
    count_exploration(space.brain, space.taken, space.best)
    if is_sample:
        remember(space.brain, space.taken_position, space.taken, BOOTSTRAPPING)
    return taken


@compiled
def react(view: Record, choices: Any, bot: Record) -> int:
    """Make any decision that comes before the roller is done with the market."""
    return _choose(view, len(choices), Moment.UNSHOPPED, Moment.UNSHOPPED, bot)


@compiled
def market(view: Record, choices: Any, bot: Record) -> int:
    return _choose(view, len(choices), Moment.OVER, Moment.UNSHOPPED, bot)


@compiled
def metamorph(view: Record, choices: Any, bot: Record) -> int:
    return _choose(view, len(choices), Moment.OVER, Moment.OVER, bot)


@compiled
def _sketch_switch(view: Record, sketch: Record, choice: Record) -> None:
    """Change the sketch so that a monster's Mimics give up what they copy, and one takes up another card."""
    me, card = sketch.monsters[view.seat], view.rules.deck[choice.card]
    me.energy, me.charges, me.effects, me.own_rules = me.energy - choice.cost, max(me.charges, card.charges), 0, 0
    for kept in view.kept[: view.kept_count]:
        if kept.owner == view.seat:
            sketch_keeping(view, sketch, int(view.seat), int(kept.card))
    sketch_keeping(view, sketch, int(view.seat), int(choice.card))


@compiled
def mimic(view: Record, choices: Any, bot: Record) -> int:
    """Choose what a Mimic copies.

    A change at the start of a turn is valued before the dice, whose luck would drown it in a fork.
    """
    if choices[0].action == Action.COPY or count_bits(view.alive) < 2:  # a card may just have felled the last rival
        return react(view, choices, bot)
    space, favourite, best = space_of(bot), 0, NEVER
    for index in range(len(choices)):
        draw_sketch(view, space, Moment.OVER, view.seat)
        space.sketch.roller = (view.seat or view.rules.players) - 1
        if index:
            _sketch_switch(view, space.sketch, choices[index])
        _appraise_sketch(view, space)
        if space.chances.seats[view.seat] > best:
            favourite, best = index, space.chances.seats[view.seat]
    return favourite
