"""The features that a stored network of format 1 reads. It knows each by the number of its row.

Such a network has no policy: it only values afterstates. The master lists these features beside its own for one, and
for any network that has trained on from one.
"""

import functools
from dataclasses import dataclass

import numpy as np

from playtest.simulator.engine.streams import derive
from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.model.declaration import Game
from playtest.simulator.tabletop.assembly import TabletopGame
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.running.core import MAX_FIELDS, MAX_PILES, NONE
from playtest.simulator.tabletop.running.look_ahead import Halt
from playtest.simulator.tabletop.running.numbers import seen_by, slot_in
from playtest.simulator.tabletop.writing.layout import Field
from playtest.strategies.learning.features import MAX_FEATURES, NO_PARENT, FeatureSet
from playtest.strategies.tabletop import network
from playtest.strategies.tabletop.keys import Topic, key, seats_on

_EXACT, _STEPS, _DOUBLINGS, _NEGATIVES = 112, 8, 8, 24
_POSITIVES = _EXACT + _STEPS * _DOUBLINGS
_AMOUNTS = _POSITIVES + _NEGATIVES
_STRIDE = 8
_SIZES, _MARKS, _SHARED_ROWS = 64, 16, 1 << 12
_STACKS = 2
_KINDS = 250  # of card, beyond which they share rows
_RECALLED = 8

ROWS = record_type(
    **dict.fromkeys(("always", "shared", "turn", "box"), "i8"),  # `turn` is 0 if the rules never ask for it
    fields=("i8", MAX_FIELDS),
    **dict.fromkeys(("sizes", "cards", "tops"), ("i8", MAX_PILES)),
)
"""This record holds the row at which each thing's features begin.

A pile for each seat has them in the order of play.
"""

# Features that have no rows of their own share some, by a hash that begins with one of these.
_TABLE, _MOVER, _OUT, _HALT, _RECENT, _FIELD = range(6)


def _parent(row: int) -> int:
    """Return the parent of an amount's row, which is the next amount towards 0.

    Every eighth row steps further, to keep the chains short.
    """
    if row >= _POSITIVES:
        return 0 if row == _POSITIVES else row - 1
    return NO_PARENT if row == 0 else row - (1 if row % _STRIDE else _STRIDE)


_PARENTS = tuple(map(_parent, range(_AMOUNTS)))


@dataclass(frozen=True)
class Encoding:
    feature_set: FeatureSet
    rows: np.ndarray
    """This array holds one `ROWS` record."""


def _field_rows(feature_set: FeatureSet, field: Field, seats: int, room: int) -> int:
    """Declare a field's own rows, and return where they begin.

    Return 0 if the field shares hashed rows instead, as it must when the network has no room for more.
    """
    shape, name = field.shape, f"field.{field.name}"
    is_an_amount = shape.is_single and shape.holds == Sort.NUMBER
    needed = seats * (_AMOUNTS if is_an_amount else shape.width * _MARKS)
    if shape.sight == Sight.HIDDEN or shape.sides or shape.holds == Sort.WORD or needed > room:
        return 0
    if is_an_amount:
        return int(feature_set.related(name, seats, parents=_PARENTS).flat[0])
    return int(feature_set.kinds(name, seats, shape.width, _MARKS).flat[0])


@functools.cache
def encoding_of(game: Game) -> Encoding:
    assert isinstance(game, TabletopGame)
    feature_set, rows, layout = FeatureSet(_STACKS), np.zeros(1, ROWS), game.layout
    rows["always"], rows["shared"] = feature_set.kinds("always", 1)[0], feature_set.kinds("shared", _SHARED_ROWS)[0]
    rows["turn"] = feature_set.related("turn", parents=_PARENTS)[0] if game.reads_turn else 0
    rows["box"] = feature_set.kinds("box", _KINDS)[0] if layout.piles else 0
    piles_left = len(layout.piles)
    for field in (field for field in layout.fields if not field.shape.collection):
        seats = layout.seats if field.shape.per_seat else 1
        if not field.shape.is_pile:
            seen = 1 if field.shape.sight == Sight.PRIVATE else seats
            room = MAX_FEATURES - feature_set.count - piles_left * (_SIZES + 2 * _KINDS)
            rows["fields"][0, field.place] = _field_rows(feature_set, field, seen, room)
            continue
        places, piles_left = slice(field.place, field.place + seats), piles_left - seats
        rows["sizes"][0, places] = feature_set.amounts(f"sizes.{field.name}", seats, _SIZES)[:, 0]
        for part in ("cards", "tops"):
            rows[part][0, places] = feature_set.kinds(f"{part}.{field.name}", seats, _KINDS)[:, 0]
    return Encoding(feature_set, rows)


@inlined
def note(position: Record, row: int) -> None:
    network.note(position, key(Topic.FORMAT_ONE, row, 0), 1.0)


@inlined
def _amount(value: int) -> int:
    """Return the row for an amount. It is exact while the amount is small, and then right to within an eighth."""
    if value < 0:
        return _POSITIVES + min(-value, _NEGATIVES) - 1
    if value < _EXACT:
        return value
    row = _EXACT
    while value >= 2 * _EXACT:
        value, row = value // 2, row + _STEPS
    return min(row + (value - _EXACT) * _STEPS // _EXACT, _POSITIVES - 1)


@inlined
def _note_hashed(position: Record, rows: Record, topic: int, first: int, second: int) -> None:
    note(position, rows.shared + (derive(derive(derive(0, topic), first), second) & _SHARED_ROWS - 1))


@compiled
def _note_field(game: Record, rows: Record, me: int, field: int, seat: int, position: Record) -> None:
    about, start = game.settings.fields[field], rows.fields[field]
    place = seats_on(game, me, seat) if about.per_seat else 0
    for index in range(about.width):
        value, topic = slot_in(game, about, seat, index).value, _FIELD + field * MAX_FIELDS + place
        if about.sides:  # as "the second 4", since the dice have no order
            alike = 0
            for earlier in range(index):
                alike += slot_in(game, about, seat, earlier).value == value
            _note_hashed(position, rows, topic, value, alike)
        elif value == NONE:
            continue
        elif not start:
            _note_hashed(position, rows, topic, value, index)
        elif about.holds == Sort.NUMBER and not about.columns:
            note(position, start + place * _AMOUNTS + _amount(value))
        else:
            mark = seats_on(game, me, value) if about.holds == Sort.SEAT else value % _MARKS
            note(position, start + (place * about.width + index) * _MARKS + mark)


@inlined
def _pile_place(game: Record, me: int, place: int) -> int:
    owner = game.piles[place].owner
    return place if owner < 0 else place - owner + seats_on(game, me, owner)


@compiled
def _note_cards(game: Record, rows: Record, me: int, owned: bool, position: Record) -> None:
    for place in range(game.pile_count):
        pile = game.piles[place]
        if pile.owner >= game.session.players or (pile.owner >= 0) != owned:
            continue
        told = _pile_place(game, me, place)
        note(position, rows.sizes[told] + min(pile.count, _SIZES - 1))
        for index in range(pile.count - 1, -1, -1):
            card = game.cards[pile.cards[index]]
            if (card.seen & card.known) >> me & 1:
                note(position, rows.cards[told] + card.kind % _KINDS)
                if index == pile.count - 1 and pile.sight != Sight.PRIVATE:
                    note(position, rows.tops[told] + card.kind % _KINDS)


@compiled
def _note_turn_so_far(game: Record, rows: Record, me: int, position: Record) -> None:
    """Note this turn's choices and rolls. The rules may hold them in variables, where the State does not show them."""
    asked = game.visible.question + seats_on(game, me, game.visible.seat) if game.halted == Halt.QUESTION else 0
    _note_hashed(position, rows, _HALT, game.halted, asked)
    for age in range(min(game.history_count - game.history_before_turn, _RECALLED)):
        entry = game.history[game.history_count - 1 - age]
        answer = entry.answer if entry.seen >> me & 1 else NONE
        if answer != NONE and entry.holds == Sort.SEAT:
            answer = seats_on(game, me, answer)
        _note_hashed(
            position,
            rows,
            _RECENT,
            (entry.question * _RECALLED + age) * _RECALLED + seats_on(game, me, entry.seat),
            answer,
        )


@compiled
def note_game(game: Record, rows: Record, me: int, position: Record) -> None:
    """List what the seat can see where its look-ahead stopped, as the network's inputs."""
    players = game.session.players
    note(position, rows.always)
    _note_hashed(position, rows, _TABLE, players, me)
    _note_hashed(position, rows, _MOVER, game.is_set_up, seats_on(game, me, game.visible.mover))
    if rows.turn:
        note(position, rows.turn + _amount(game.visible.turn))
    for seat in range(players if game.out else 0):
        if game.out >> seat & 1:
            _note_hashed(position, rows, _OUT, 0, seats_on(game, me, seat))
    if game.halted != Halt.TURN_OVER:
        _note_turn_so_far(game, rows, me, position)
    for field in range(game.settings.field_count):
        for seat in range(players if game.settings.fields[field].per_seat else 1):
            if seen_by(game.settings.fields[field], seat) >> me & 1:
                _note_field(game, rows, me, field, seat, position)
    _note_cards(game, rows, me, True, position)
    _note_cards(game, rows, me, False, position)
    for card in game.cards[: game.card_count]:
        if card.pile < 0 and (card.seen & card.known) >> me & 1:
            note(position, rows.box + card.kind % _KINDS)
