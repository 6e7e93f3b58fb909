"""The critic measures the luck of each throw and each card turned up, for use as a control variate.

Luck is the network's chances after the event, less their mean before it. That mean is exact for dice, and a fair
sample's for cards. So luck averages zero whoever plays, whatever the network believes.
"""

from playtest.simulator.engine.session import Luck, luck
from playtest.simulator.engine.streams import derive
from playtest.simulator.jit import Entry, Record, compiled, inlined, rarely, record_type
from playtest.simulator.jit.lanes import load, zeros_like
from playtest.simulator.jit.native import address_of, copy_record, count_bits, lowest_bit, multiply_high, record_at
from playtest.simulator.model.records import BY_SEAT, NOBODY
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import count_dice, count_kept, one_die
from playtest.simulator.tokyo.powers import price
from playtest.simulator.tokyo.state import FACES, NO_CARD, STATE, Event
from playtest.strategies.learning.network import add_features, certain, conclude, no_features
from playtest.strategies.learning.samples import count_luck, remember, write_returns_for_winner
from playtest.strategies.tokyo.master.cards import last_alive
from playtest.strategies.tokyo.master.features import (
    note_board,
    note_for_next,
    note_for_roller,
    note_market,
    note_roller,
)
from playtest.strategies.tokyo.master.outcomes import sketch_moves, sketch_purchase, sure_winner
from playtest.strategies.tokyo.master.plan import appraise_outcome, appraise_roll, chances_with, plan_for
from playtest.strategies.tokyo.master.rerolls import number_of
from playtest.strategies.tokyo.master.sketch import Moment, draw_sketch
from playtest.strategies.tokyo.master.space import BOOTSTRAPPING, SPACE

_MOST_CAMOUFLAGE = 24  # dice that are judged
_FAITH_IN_CARDS = 0.8  # results move by this share of what the network makes of a card that is turned up
_CARDS_SAMPLED = 12  # the whole deck would take a fifth of the time, to remove little more luck
_OWN_STREAM = 1 << 20  # far from those of the studies
_NOTES = record_type(top_card_seen="?", buyer="i1", is_buying="?", bought="i2")
"""The critic keeps this record in a game's `critics_note`."""


@inlined
def _notes(state: Record) -> Record:
    return record_at(address_of(state.session.critics_note), _NOTES)


@inlined
def _look(state: Record, space: Record, moment: int) -> None:
    """Sketch the game. A network that learned against others is told that its own seat is the first entrant's."""
    seat = 0
    while state.session.entrants[seat]:
        seat += 1
    draw_sketch(state.visible, space, moment, seat)


@compiled
def _count_luck_of_throw(state: Record, space: Record, roll: int, thrown: int) -> None:
    view, kept = state.visible, count_kept(state.visible, thrown)
    _look(state, space, Moment.ROLLED)
    chances = plan_for(view, space, view.rerolls_left).handfuls
    after, before = chances[number_of(space.plan, roll)], chances[number_of(space.plan, kept)]
    count_luck(state.session, space.brain, load(after.seats) - load(before.seats))


@compiled
def _count_luck_of_one_die(state: Record, space: Record, before: int, after: int) -> None:
    view, mean = state.visible, zeros_like(space.chances.seats)
    others = count_dice(view) - one_die(before)
    _look(state, space, Moment.ROLLED)
    for face in range(FACES):
        mean = mean + load(chances_with(view, space, others + one_die(face)).seats) * (1 / FACES)
    count_luck(state.session, space.brain, load(chances_with(view, space, others + one_die(after)).seats) - mean)


@compiled
def _appraise_if_open(view: Record, space: Record, sketch: Record, chances: Record) -> None:
    """Fill in the chances for a sketch in which the roller may have fallen, or the game may be over."""
    if count_bits(sketch.alive) < 2:
        certain(chances, lowest_bit(sketch.alive) if sketch.alive else NOBODY)
    else:
        sketch.roller = last_alive(sketch.alive, sketch.roller)
        appraise_outcome(view, space, sketch, chances)


@compiled
def _appraise_hit(view: Record, space: Record, seat: int, damage: int) -> None:
    """Fill in `space.chances` for after a hit. A monster that is wounded in Tokyo yields if that suits it."""
    after, before = space.other_sketch, space.sketch.monsters[seat]
    for yields in range(1 + (before.inside and seat != view.active and 0 < damage < before.hearts)):
        copy_record(after, space.sketch)
        after.monsters[seat].hearts, after.attacked = before.hearts - damage, 1
        after.alive &= ~(int(damage >= before.hearts) << seat)
        if seat != view.active:
            sketch_moves(view, after, 1, yields << seat)
        _appraise_if_open(view, space, after, space.by_way[yields])
        if not yields or space.by_way[yields].seats[seat] > space.chances.seats[seat]:
            copy_record(space.chances, space.by_way[yields])


@rarely
def _count_luck_of_camouflage(state: Record, space: Record, seat: int, cancelled: int, dice: int) -> None:
    view, gain = state.visible, zeros_like(space.chances.seats)
    others = FACES - 1 - (view.monsters[seat].powers[Effect.BACKGROUND_DWELLER] > 0)  # faces that are no heart
    _look(state, space, Moment.ROLLED)
    chance = 1.0
    for _ in range(dice):
        chance *= others / (others + 1)
    for hearts in range(dice + 1):
        _appraise_hit(view, space, seat, dice - hearts)
        gain = gain + load(space.chances.seats) * ((hearts == cancelled) - chance)
        chance *= (dice - hearts) / ((hearts + 1) * others)
    count_luck(state.session, space.brain, gain)


@compiled
def _remember_roll(state: Record, space: Record) -> None:
    _look(state, space, Moment.ROLLED)
    if appraise_roll(state.visible, space, count_dice(state.visible), space.chances):
        remember(space.brain, space.position, space.chances, BOOTSTRAPPING)


@compiled
def _sketch_reveal(state: Record, space: Record, slot: int) -> bool:
    """Sketch the game with the market's slot still empty, and return whether the game is still open."""
    view, sketch, notes = state.visible, space.sketch, _notes(state)
    _look(state, space, Moment.UNSHOPPED if view.turn else Moment.OVER)
    sketch.extra_turn = view.turn > 0 and state.this_turn.froze_time + state.owed_count > 0
    if notes.is_buying:  # the market is filled before the card acts
        sketch_purchase(view, sketch, int(notes.buyer), int(notes.bought))
    if count_bits(sketch.alive) < 2 or sure_winner(view, sketch) != NOBODY:
        return False
    sketch.market[slot] = NO_CARD
    sketch.roller = last_alive(sketch.alive, view.active if view.turn else view.rules.players - 1)
    return True


@rarely
def _foresee_purchase(view: Record, space: Record, slot: int, without: float) -> None:
    """If the roller would buy this card at once, set `space.chances` to what follows.

    That is surer than the network's value from the card's features.
    """
    after, card = space.other_sketch, int(space.sketch.market[slot])
    copy_record(after, space.sketch)
    after.monsters[view.active].energy -= price(view.monsters[view.active], view.rules.deck[card])
    after.monsters[view.active].points += view.monsters[view.active].powers[Effect.MEDIA_FRIENDLY]
    after.market[slot] = NO_CARD
    sketch_purchase(view, after, int(view.active), card)
    _appraise_if_open(view, space, after, space.taken)
    if space.taken.seats[view.active] > without:
        copy_record(space.chances, space.taken)


@inlined
def _roller_can_buy(view: Record, sketch: Record, card: Record) -> bool:
    monster = view.monsters[view.active]
    can_buy = price(monster, card) <= sketch.monsters[view.active].energy and card.kind != monster.shuns
    return can_buy and view.turn > 0 and sketch.roller == view.active


@inlined
def _sample_start(state: Record, possible: int) -> int:
    """Return where in the deck the sample of cards starts.

    It comes from a stream that has no part in the game, so each card is as likely to be in the sample as any other.
    """
    stream = derive(luck(state.session, Luck.STUDY), _OWN_STREAM + state.visible.turn)
    return multiply_high(derive(stream, possible), possible)


@compiled
def _count_luck_of_reveal(state: Record, space: Record, card: int, slot: int) -> None:
    """Count the luck of a card that is turned up, against a sample of those that it could have been.

    These positions are too rough to train on: a network that learned from them played worse.
    """
    view, network, sketch, position = state.visible, space.brain.network, space.sketch, space.position
    appraise_outcome(view, space, sketch, space.chances)
    without, board = float(space.chances.seats[view.active]), space.taken_position
    note_board(view, sketch, board)
    note_market(view, sketch, board)
    copy_record(space.reach, sketch.reach)
    rest, mean = add_features(network, no_features(network), board, 0), zeros_like(space.chances.seats)
    possible = view.deck_size + 1  # the card itself comes last
    count, first = min(possible, _CARDS_SAMPLED), _sample_start(state, possible)
    for step in range(count + 1):
        index = (first + step) % possible if step < count else view.deck_size
        sketch.market[slot], position.count = state.deck[index] if index < view.deck_size else card, 0
        note_for_next(view, sketch, int(sketch.market[slot]), position)
        copy_record(sketch.reach, space.reach)
        note_for_roller(view, sketch, int(sketch.market[slot]), position)
        note_roller(view, sketch, position)
        conclude(network, add_features(network, rest, position, 0), board, space.chances)
        if _roller_can_buy(view, sketch, view.rules.deck[sketch.market[slot]]):
            _foresee_purchase(view, space, slot, without)
        mean = mean + load(space.chances.seats) * ((step < count) / count)
    count_luck(state.session, space.brain, (load(space.chances.seats) - mean) * _FAITH_IN_CARDS)


@compiled
def _hear_event(state: Record, space: Record, kind: int, seat: int, amount: int, detail: int) -> int:
    notes, contested = _notes(state), count_bits(state.visible.alive) > 1
    if (kind == Event.ROLL or kind == Event.REROLL) and contested:
        _count_luck_of_throw(state, space, amount, detail)
    elif kind == Event.CHANGE_DIE and (detail == Effect.PSYCHIC_PROBE or detail == Effect.BACKGROUND_DWELLER):
        _count_luck_of_one_die(state, space, amount // FACES, amount % FACES)
    elif kind == Event.CAMOUFLAGE and contested and 0 < detail <= _MOST_CAMOUFLAGE:
        _count_luck_of_camouflage(state, space, seat, amount, detail)
    elif kind == Event.RESOLVE and contested and space.brain.samples:
        _remember_roll(state, space)
    elif kind == Event.BUY or kind == Event.SWEEP or kind == Event.TURN:
        notes.is_buying, notes.buyer, notes.bought = kind == Event.BUY, seat, amount
    elif kind == Event.REVEAL:
        if not notes.top_card_seen and _sketch_reveal(state, space, detail):  # or someone may have acted on it already
            _count_luck_of_reveal(state, space, amount, detail)
        notes.top_card_seen = notes.is_buying = False
    elif kind == Event.END:
        write_returns_for_winner(space.brain, seat)
    notes.top_card_seen |= state.visible.rules.cards and state.peeked != NO_CARD
    return 0


@compiled
def _outlook(state: Record, space: Record, chances: Record) -> int:
    _look(state, space, Moment.OVER)
    space.sketch.roller = (state.visible.active or state.visible.rules.players) - 1
    _appraise_if_open(state.visible, space, space.sketch, chances)
    return 0


CRITIC = Entry(_hear_event, STATE, SPACE, int, int, int, int)
OUTLOOK = Entry(_outlook, STATE, SPACE, BY_SEAT)
