"""A seat's observation, as the network's inputs. The other seats are counted on from it.

Cards go in as counts of each kind, for each pile and each owner. A number goes in twice: as its size, which lets the
network see a trend, and as one of a row of steps, which lets it see a threshold.
"""

from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.native import lowest_bit, wrapping_add
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.running.core import MAX_CARDS, NONE, SEVERAL
from playtest.simulator.tabletop.running.history import is_a_card
from playtest.simulator.tabletop.running.lists import extent
from playtest.simulator.tabletop.running.look_ahead import Halt
from playtest.simulator.tabletop.running.numbers import seen_by, slot_in
from playtest.simulator.tabletop.running.observation import unknown_cards
from playtest.simulator.tabletop.running.parts import part_at, part_count, wording_of
from playtest.simulator.tabletop.running.piles import next_run
from playtest.strategies.tabletop.keys import Topic, answer_key, key, note_amount, pile_key, seats_on
from playtest.strategies.tabletop.names import NAMES
from playtest.strategies.tabletop.network import LISTING, note
from playtest.strategies.tabletop.stored_features import note_stores

_MOST_COPIES = 12
_LATEST_ANSWERS, _DEEPEST = 4, 8
_FEW_DICE = 3
_KINDS_A_WORD = 32

OBSERVER = record_type(
    features=LISTING,
    names=NAMES,
    # The rest is scratch, for counting cards of each kind.
    kinds=("i8", MAX_CARDS // _KINDS_A_WORD + 1),  # masks of those that have been counted
    copies=("i2", MAX_CARDS),
    kept=(record_type(copies=("i2", MAX_CARDS)), MAX_PLAYERS),
)


@inlined
def _note_copies(features: Record, subject: int, copies: int) -> None:
    note(features, subject, 1.0 * copies)
    if copies > 1:
        note(features, key(Topic.STEP, subject, min(copies, _MOST_COPIES)), 1.0)


@inlined
def _note_dice(game: Record, features: Record, about: Record, seat: int, subject: int) -> None:
    """Dice go in as a count of each face. A few may each stand for something, so they also go in one by one."""
    for index in range(about.width):
        face, earlier = slot_in(game, about, seat, index).value, 0
        for other in range(index):
            earlier += slot_in(game, about, seat, other).value == face
        note(features, key(Topic.FACE, key(Topic.FACE, subject, face), earlier), 1.0)
        if 1 < about.width <= _FEW_DICE:
            note(features, key(Topic.MARK, key(Topic.MARK, subject, index), face), 1.0)


@compiled
def _note_field(game: Record, observer: Record, me: int, field: int, seat: int) -> None:
    about, features = game.settings.fields[field], observer.features
    subject = key(Topic.MARK, observer.names.fields[field], seats_on(game, me, seat) if about.per_seat else 0)
    if about.sides:
        _note_dice(game, features, about, seat, subject)
        return
    for index in range(about.width):
        value, cell = slot_in(game, about, seat, index).value, wrapping_add(subject, index)
        if value == NONE:
            continue
        if about.holds == Sort.NUMBER:
            note_amount(features, cell, value)
        else:
            note(features, key(Topic.MARK, cell, seats_on(game, me, value) if about.holds == Sort.SEAT else value), 1.0)


@compiled
def _note_fields(game: Record, observer: Record, me: int, are_seen: bool) -> None:
    for field in range(game.settings.field_count):
        about = game.settings.fields[field]
        for seat in range(game.session.players if about.per_seat else 1):
            if (seen_by(about, seat) >> me & 1) == are_seen:
                _note_field(game, observer, me, field, seat)


@inlined
def _count_cards(observer: Record, kind: int, copies: int) -> None:
    observer.kinds[kind // _KINDS_A_WORD] |= 1 << kind % _KINDS_A_WORD
    observer.copies[kind] += copies


@compiled
def _note_counted_cards(game: Record, observer: Record, subject: int, owner: int) -> None:
    """Note the cards that have been counted, in an order that does not tell how they lie, and begin a new count."""
    for word in range(game.settings.kind_count // _KINDS_A_WORD + 1):
        while observer.kinds[word]:
            kind = word * _KINDS_A_WORD + lowest_bit(observer.kinds[word])
            observer.kinds[word] &= observer.kinds[word] - 1
            copies, observer.copies[kind] = observer.copies[kind], 0
            _note_copies(observer.features, key(Topic.CARDS, subject, observer.names.cards[kind]), copies)
            if owner >= 0 and observer.names.has_keeping:
                observer.kept[owner].copies[kind] += copies


@inlined
def _note_order(game: Record, observer: Record, me: int, pile: Record, subject: int) -> None:
    """Note the top card of a face-up pile, and the cards that the seat knows near either end of a hidden one."""
    depths = 0 if pile.sight == Sight.PRIVATE else 1 if pile.sight == Sight.PUBLIC else _DEEPEST
    for depth in range(min(depths, pile.count)):
        card = game.cards[pile.cards[pile.count - 1 - depth]]
        if card.known >> me & 1:
            note(observer.features, key(Topic.FROM_TOP, subject + depth, observer.names.cards[card.kind]), 1.0)
    if pile.sight == Sight.HIDDEN and pile.count and game.cards[pile.cards[0]].known >> me & 1:
        note(observer.features, key(Topic.BOTTOM, subject, observer.names.cards[game.cards[pile.cards[0]].kind]), 1.0)


@inlined
def _count_mixes(game: Record, observer: Record, unknown: Record, place: int, position: int) -> None:
    """Count the cards of the mixes that lie wholly in one place; or, if that is SEVERAL, of the mix at `position`."""
    for index in range(unknown.count):
        mix = unknown.mix_of[index]
        is_counted = (mix == position) if place == SEVERAL else (unknown.mixes[mix].pile == place)
        if is_counted:
            _count_cards(observer, game.cards[unknown.tokens[index]].kind, 1)


@compiled
def _note_piles(game: Record, observer: Record, me: int, unknown: Record) -> None:
    """Note each pile's size, and the cards that the seat knows to be in it, whether or not it knows their order."""
    for place in range(game.pile_count):
        pile = game.piles[place]
        if pile.owner >= game.session.players:
            continue
        subject, known, index, kind = pile_key(game, observer.names, me, place), 0, 0, NONE
        note_amount(observer.features, subject, pile.count)
        while index < pile.count:
            kind, copies = next_run(game, place, index, kind, 1)
            if game.cards[pile.cards[index]].known >> me & 1:
                _count_cards(observer, kind, copies)
                known += copies
            index += copies
        if known < pile.count:
            _count_mixes(game, observer, unknown, place, 0)
        _note_counted_cards(game, observer, subject, pile.owner)
        _note_order(game, observer, me, pile, subject >> 1)


@compiled
def _note_cards(game: Record, observer: Record, me: int) -> None:
    unknown, names = unknown_cards(game, me), observer.names
    _note_piles(game, observer, me, unknown)
    for position in range(unknown.mix_count):
        mix, subject = unknown.mixes[position], 0
        if mix.pile == SEVERAL:
            for place in range(game.pile_count):
                subject ^= pile_key(game, names, me, place) if mix.piles >> place & 1 else 0
            _count_mixes(game, observer, unknown, SEVERAL, position)
            _note_counted_cards(game, observer, key(Topic.MIX, subject, 0), mix.owner)
    for card in game.cards[: game.card_count]:
        if card.pile < 0 and card.known >> me & 1:
            note(observer.features, key(Topic.OUT_OF_PLAY, card.pile, names.cards[card.kind]), 1.0)
    for seat in range(game.session.players if names.has_keeping else 0):
        kept = observer.kept[seat].copies
        for kind in range(game.settings.kind_count):
            if kept[kind]:
                subject = key(Topic.KEEPING, seats_on(game, me, seat), names.cards[kind])
                _note_copies(observer.features, subject, kept[kind])
                kept[kind] = 0


@inlined
def _entry_key(game: Record, names: Record, me: int, entry: Record, is_known: bool) -> int:
    asked = entry.question * MAX_PLAYERS + seats_on(game, me, entry.seat)
    if not is_known:
        return key(Topic.SECRET, asked, 0)
    return key(Topic.LATEST, asked, answer_key(game, names, me, entry.holds, entry.answer))


@inlined
def _is_worth_recalling(game: Record, entry: Record, me: int) -> bool:
    """Say whether an earlier turn's answer tells more than the table does. A card that was kept is counted there."""
    if not entry.question or not entry.seen >> me & 1:
        return False
    if not is_a_card(entry):
        return bool(entry.holds != Sort.CARD)
    place = game.cards[entry.token].pile
    return bool(place < 0 or (game.piles[place].owner < 0 and game.piles[place].sight == Sight.PUBLIC))


@compiled
def _note_history(game: Record, observer: Record, me: int) -> None:
    """Note the latest answers in their order, and count the rest.

    The rules may hold this turn's answers in variables, where the State does not show them. Those of earlier turns
    matter only if they can give something away.
    """
    names, features = observer.names, observer.features
    first = 0 if names.has_secrets else game.history_before_turn
    if game.halted == Halt.TURN_OVER and not names.has_secrets:
        return
    for index in range(first, game.history_count):
        entry, age = game.history[index], game.history_count - 1 - index
        is_this_turn = index >= game.history_before_turn
        if age < _LATEST_ANSWERS or is_this_turn or _is_worth_recalling(game, entry, me):
            subject = _entry_key(game, names, me, entry, entry.seen >> me & 1)
            if age < _LATEST_ANSWERS:
                note(features, key(Topic.LATEST, subject, age), 1.0)
            if is_this_turn or _is_worth_recalling(game, entry, me):
                note(features, key(Topic.ANSWERS_THIS_TURN if is_this_turn else Topic.EARLIER_ANSWERS, subject, 0), 1.0)


@inlined
def part_key(game: Record, names: Record, me: int, parts: int, index: int) -> int:
    """Return a number that stands for one part of an option, in its place among the others."""
    sort, value = part_at(game, parts, index)
    answer = game.cards[value].kind if sort == Sort.CARD and value != NONE else value
    return key(Topic.PART, game.visible.question + index, answer_key(game, names, me, sort, answer))


@compiled
def _note_wording(game: Record, features: Record, wording: int) -> None:
    """Note the values in the question's f-string. They may be all that shows of a running total."""
    for index in range(1, part_count(game, wording)):
        sort, value = part_at(game, wording, index)
        subject = key(Topic.WORDING, game.visible.question, index)
        if sort == Sort.NUMBER:
            note_amount(features, subject, value)
        else:
            note(features, key(Topic.MARK, subject, value), 1.0)


@compiled
def _note_options(game: Record, observer: Record, me: int) -> None:
    for option in game.lists[extent(game, game.offered)]:
        answer = game.cards[option].kind if game.offered_sort == Sort.CARD and option != NONE else option
        subject = answer_key(game, observer.names, me, game.offered_sort, answer)
        note(observer.features, key(Topic.OFFERED, game.visible.question, subject), 1.0)


@compiled
def note_observation(game: Record, observer: Record, me: int, is_asked: bool) -> None:
    """List what a seat knows, when it is asked a question or where its look-ahead has halted."""
    features, names, view = observer.features, observer.names, game.visible
    note(features, key(Topic.ALWAYS, 0, 0), 1.0)
    note(features, key(Topic.TABLE, game.session.players, me), 1.0)
    note(features, key(Topic.MOVER, 1 if game.is_set_up else 0, seats_on(game, me, view.mover)), 1.0)
    for change in names.changes[: names.change_count]:
        note(features, change | 1, 1.0)
    if names.reads_turn:
        note_amount(features, key(Topic.TURN, 0, 0), view.turn)
    for seat in range(game.session.players if game.out else 0):
        if game.out >> seat & 1:
            note(features, key(Topic.OUT, seats_on(game, me, seat), 0), 1.0)
    if is_asked or game.halted == Halt.QUESTION:
        note(features, key(Topic.QUESTION, view.question, seats_on(game, me, view.seat)), 1.0)
    if is_asked and wording_of(game, view.question) != NONE:
        _note_wording(game, features, game.wording)
    if not is_asked:
        note(features, key(Topic.HALT, game.halted, 0), 1.0)
    elif game.offered_sort < Sort.CARD and game.offered_parts == NONE:  # cards and cells are on the table already
        _note_options(game, observer, me)
    _note_history(game, observer, me)
    _note_fields(game, observer, me, True)
    note_stores(game, observer, me, True)
    if game.card_count:
        _note_cards(game, observer, me)


@compiled
def note_secrets(game: Record, observer: Record, me: int) -> None:
    """List what a seat does not know, for the critic alone. A card that nobody has looked at is still chance."""
    names, features = observer.names, observer.features
    _note_fields(game, observer, me, False)
    note_stores(game, observer, me, False)
    for card in game.cards[: game.card_count]:
        if not card.known >> me & 1 and not card.shuffle:
            note(features, key(Topic.SECRET, pile_key(game, names, me, card.pile), names.cards[card.kind]), 1.0)
    for entry in game.history[game.history_before_turn : game.history_count]:
        if not entry.seen >> me & 1:
            note(features, key(Topic.SECRET, _entry_key(game, names, me, entry, True), 1), 1.0)
