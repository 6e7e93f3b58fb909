"""The State's lists, sets and dictionaries, as the network's inputs."""

from playtest.simulator.jit import Record, compiled
from playtest.simulator.tabletop.running.codes import Form, Sort
from playtest.simulator.tabletop.running.core import NONE
from playtest.simulator.tabletop.running.stores import is_known_to, seen_of
from playtest.strategies.tabletop.keys import Topic, answer_key, key, limited, note_amount, pile_key, seats_on
from playtest.strategies.tabletop.network import note

_FIRST_FEW, _LAST_FEW = 8, 4
"""So many of a list's items go in with their positions too."""


@compiled
def _stored_key(game: Record, names: Record, me: int, place: int, start: int, stop: int) -> int:
    """Return a number that stands for some neighbouring parts of a collection's entry."""
    store, shape, both = game.stores[place], game.settings.stores[place], 0
    for index in range(start, stop):
        part, number = index % shape.width, store.numbers[index]
        is_card = shape.sorts[part] == Sort.CARD and number != NONE
        answer = answer_key(game, names, me, shape.sorts[part], game.cards[number].kind if is_card else number)
        both = key(Topic.ENTRY, both, answer)
        if is_card:
            both = key(Topic.ENTRY, both, pile_key(game, names, me, game.cards[number].pile))
    return key(Topic.ENTRY, both, start % shape.width)


@compiled
def marks_on(game: Record, names: Record, me: int, token: int) -> int:
    """Return a number that stands for all that the State's collections say of one card, or 0 if they say nothing."""
    marks = 0
    for place in range(game.settings.store_count):
        store, shape = game.stores[place], game.settings.stores[place]
        is_by_card = shape.key_width == 1 and shape.sorts[0] == Sort.CARD and shape.owner < game.session.players
        for start in range(0, store.count if is_by_card else 0, shape.width):
            if store.numbers[start] == token and is_known_to(game, store, shape, start, me):
                subject = key(
                    Topic.STORE, names.stores[place], seats_on(game, me, shape.owner) if shape.owner >= 0 else 0
                )
                marks ^= key(Topic.MARK, subject, _stored_key(game, names, me, place, start + 1, start + shape.width))
    return marks


@compiled
def _note_entry(game: Record, observer: Record, me: int, place: int, start: int, subject: int) -> None:
    """Note an entry of a collection as a whole, and part by part, so that like entries share what is learned."""
    store, shape, features, names = game.stores[place], game.settings.stores[place], observer.features, observer.names
    middle, end = start + shape.key_width, start + shape.width
    whole = key(Topic.ENTRY, subject, _stored_key(game, names, me, place, start, middle))
    if shape.form == Form.LIST:
        position, from_the_end = start // shape.width, (store.count - start) // shape.width
        if position < _FIRST_FEW:
            note(features, key(Topic.POSITION, whole, position), 1.0)
        if from_the_end <= _LAST_FEW:
            note(features, key(Topic.POSITION, whole, -from_the_end), 1.0)
    note(features, whole, 1.0)
    for index in range(middle, end):
        if shape.sorts[index - start] == Sort.NUMBER and store.numbers[index] != NONE:
            note_amount(features, key(Topic.ENTRY, whole, index - start), store.numbers[index])
            note(features, key(Topic.SIZE, subject, index - start), 1.0 * limited(store.numbers[index]))
        else:
            value = _stored_key(game, names, me, place, index, index + 1)
            note(features, key(Topic.MARK, whole, value), 1.0)
            subject = key(Topic.MARK, subject, value)  # so the key's parts are counted by owner, or the like
            note(features, subject, 1.0)
    for index in range(start, middle if shape.key_width > 1 else start):
        note(features, key(Topic.PART, subject, _stored_key(game, names, me, place, index, index + 1)), 1.0)


@compiled
def note_stores(game: Record, observer: Record, me: int, are_seen: bool) -> None:
    for place in range(game.settings.store_count):
        store, shape = game.stores[place], game.settings.stores[place]
        if shape.owner >= game.session.players or (seen_of(shape) >> me & 1) != are_seen:
            continue
        owner = seats_on(game, me, shape.owner) if shape.owner >= 0 else 0
        subject = key(Topic.STORE, observer.names.stores[place], owner)
        note_amount(observer.features, subject, store.count // shape.width)
        for start in range(0, store.count, shape.width):
            if is_known_to(game, store, shape, start, me):
                _note_entry(game, observer, me, place, start, subject)
