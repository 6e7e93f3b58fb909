"""The luck of each throw and each card turned up: the network's chances after it, less their exact mean before.

It averages zero whoever plays and whatever the network believes. Camouflage's dice are not counted.
"""

from playtest.simulator.jit import Entry, Record, compiled, inlined
from playtest.simulator.jit.lanes import load, zeros_like
from playtest.simulator.jit.native import count_bits
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import count_dice, one_die
from playtest.simulator.tokyo.state import FACES, NO_CARD, STATE, Event
from playtest.strategies.learning.lessons import count_luck, look_back, remember
from playtest.strategies.learning.network import add_facts, conclude, no_facts
from playtest.strategies.tokyo.master.cards import last_alive
from playtest.strategies.tokyo.master.facts import note_board, note_for_next, note_market, note_roller
from playtest.strategies.tokyo.master.plan import appraise_roll, chances_with, number_of, plan_for
from playtest.strategies.tokyo.master.sketch import Moment, draw_sketch
from playtest.strategies.tokyo.master.space import SPACE, TRUST, side_of

_TOP_CARD_SEEN = 1
_ROLL_REMEMBERED = 2


@inlined
def _learners_seat(session: Record) -> int:
    seat = 0
    while session.entrants[seat]:
        seat += 1
    return seat


@compiled
def _judge_throw(state: Record, space: Record, roll: int, thrown: int, is_first: bool) -> None:
    view, session, brain, kept = state.visible, state.session, space.brain, 0
    for die in range(view.dice_count):
        kept += one_die(view.dice[die]) * (1 - (thrown >> die & 1))
    draw_sketch(view, space.sketch, Moment.ROLLED, side_of(space, _learners_seat(session)))
    chances = plan_for(view, space, view.rerolls_left).handfuls
    after, before = chances[number_of(space.plan, roll)], chances[number_of(space.plan, kept)]
    count_luck(session, brain, load(after.seats) - load(before.seats))
    if brain.lessons:  # only a turn's last roll is a lesson, and this may be it
        brain.count -= not is_first and session.judges_note & _ROLL_REMEMBERED != 0
        count = brain.count
        if appraise_roll(view, space, roll, space.chances):
            remember(brain, space.position, space.chances, TRUST)
        session.judges_note = session.judges_note & ~_ROLL_REMEMBERED | _ROLL_REMEMBERED * (brain.count > count)


@compiled
def _judge_one_die(state: Record, space: Record, before: int, after: int) -> None:
    view, mean = state.visible, zeros_like(space.chances.seats)
    others = count_dice(view) - one_die(before)
    draw_sketch(view, space.sketch, Moment.ROLLED, side_of(space, _learners_seat(state.session)))
    for face in range(FACES):
        mean = mean + load(chances_with(view, space, others + one_die(face)).seats) * (1 / FACES)
    count_luck(state.session, space.brain, load(chances_with(view, space, others + one_die(after)).seats) - mean)


@compiled
def _judge_reveal(state: Record, space: Record, card: int, slot: int) -> None:
    view, network, sketch, position = state.visible, space.brain.network, space.sketch, space.position
    draw_sketch(
        view, sketch, Moment.UNSHOPPED if view.turn else Moment.OVER, side_of(space, _learners_seat(state.session))
    )
    sketch.market[slot], sketch.roller = NO_CARD, view.active if view.turn else view.rules.players - 1
    sketch.roller = last_alive(sketch.alive, sketch.roller)
    note_board(view, sketch, position)
    rest, mean = add_facts(network, no_facts(network), position, 0), zeros_like(space.chances.seats)
    for index in range(view.deck_size + 1):  # the card itself comes last
        sketch.market[slot], position.count = state.deck[index] if index < view.deck_size else card, 0
        note_for_next(view, sketch, view.rules.deck[sketch.market[slot]], position)
        note_market(view, sketch, position)
        note_roller(view, sketch, position)
        conclude(network, add_facts(network, rest, position, 0), position, space.chances)
        mean = mean + load(space.chances.seats) * (1 / (view.deck_size + 1))
    count_luck(state.session, space.brain, load(space.chances.seats) - mean)


@compiled
def _judge(state: Record, space: Record, kind: int, seat: int, amount: int, detail: int) -> int:
    session, contested = state.session, count_bits(state.visible.alive) > 1
    if (kind == Event.ROLL or kind == Event.REROLL) and contested:
        _judge_throw(state, space, amount, detail, kind == Event.ROLL)
    elif kind == Event.CHANGE_DIE and (detail == Effect.PSYCHIC_PROBE or detail == Effect.BACKGROUND_DWELLER):
        _judge_one_die(state, space, amount // FACES, amount % FACES)
    elif kind == Event.REVEAL:
        if contested and not session.judges_note & _TOP_CARD_SEEN:  # or someone may have acted on it already
            _judge_reveal(state, space, amount, detail)
        session.judges_note &= ~_TOP_CARD_SEEN
    elif kind == Event.END:
        look_back(space.brain, seat)
    if state.visible.rules.cards and state.peeked != NO_CARD:
        session.judges_note |= _TOP_CARD_SEEN
    return 0


JUDGE = Entry(_judge, STATE, SPACE, int, int, int, int)
