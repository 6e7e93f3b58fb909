"""Cards and piles. A card is known by its back: a fresh deal changes the faces of the unseen ones, and moves none."""

from playtest.simulator.engine.log import log
from playtest.simulator.errors import RuleError
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import address_of, clear, copy_bytes
from playtest.simulator.tabletop.running import dicts
from playtest.simulator.tabletop.running.chance import chance_below
from playtest.simulator.tabletop.running.checks import position_in
from playtest.simulator.tabletop.running.codes import Event, Sight
from playtest.simulator.tabletop.running.core import EVERYONE, IN_THE_AIR, IN_THE_BOX, NONE, PILE
from playtest.simulator.tabletop.running.lists import (
    HEADER_WORDS,
    append,
    item,
    length,
    new_list,
    with_length,
)
from playtest.simulator.tabletop.running.look_ahead import Halt, is_looking_ahead, look, stop_look_ahead
from playtest.simulator.tabletop.running.observation import follow, label, learn, lose_track, pile_bit, pin, seen_in

PLACE_BITS = 8
"""A MOVE's detail has three parts of this many bits: where from and where to, less IN_THE_AIR, and who saw it."""
_TOKEN_BYTES = PILE["cards"].base.itemsize


@inlined
def _card(core: Record, token: int) -> Record:
    if token == NONE:
        raise RuleError("there is no card here, only None: a pile was empty, or a player passed")
    return core.cards[token]


@inlined
def face_of(core: Record, token: int) -> int:
    """Return the card's row of the deck."""
    card = _card(core, token)
    if card.known != EVERYONE:
        look(core, card.known)
        pin(core, token, card.pile)
    return int(card.kind)


@inlined
def _show(core: Record, card: Record, seats: int) -> None:
    """Set the seats to which a card lies face up.

    A look-ahead learns no new card, so what it makes of a draw does not depend on which one came.
    """
    card.seen = seats & ~core.looking_ahead if core.looking_ahead & ~card.known and is_looking_ahead(core) else seats


@inlined
def is_in_order(core: Record, pile: int) -> bool:
    """Say whether a pile's tokens rise from the bottom up, so that the copies of each card lie in one run."""
    return bool(core.in_order & pile_bit(pile))


@inlined
def _disorder(core: Record, pile: int) -> None:
    core.in_order &= ~pile_bit(pile)


@inlined
def next_run(core: Record, pile: int, index: int, last_kind: int, step: int) -> tuple[int, int]:
    """Return the kind of the card at a position, and how many cards from there can be read as one.

    So rules that look through a supply take one step for each kind of card, and not for each copy. `step` is 1 going
    up the pile and -1 going down. `last_kind` is that of the run before, or NONE. The next run is mostly of the next
    kind, and to try that first saves waiting for the card to be read.
    """
    if not is_in_order(core, pile):
        return int(core.cards[core.piles[pile].cards[index]].kind), 1
    kind = last_kind + step
    if last_kind == NONE or not core.stock[kind] or core.settings.kinds[kind].pile != pile:
        kind = int(core.cards[core.piles[pile].cards[index]].kind)
    return kind, int(core.stock[kind])


@compiled
def _lift_from_a_supply(core: Record, pile: Record, token: int) -> None:
    position, span = 0, pile.count
    while span > 1:  # a binary search
        half = span // 2
        position += half * (pile.cards[position + half] <= token)
        span -= half
    pile.count -= 1
    core.stock[core.cards[token].kind] -= 1
    gap = address_of(pile.cards) + position * _TOKEN_BYTES
    copy_bytes(gap, gap + _TOKEN_BYTES, (pile.count - position) * _TOKEN_BYTES)


@inlined
def _lift(core: Record, token: int) -> None:
    card = _card(core, token)
    core.airborne -= card.pile == IN_THE_AIR
    if card.pile < 0:
        return
    pile = core.piles[card.pile]
    if is_in_order(core, card.pile):
        _lift_from_a_supply(core, pile, token)
        return
    pile.count -= 1
    above = pile.cards[pile.count]
    for index in range(pile.count - 1, -1, -1):
        if above == token:
            break
        above, pile.cards[index] = pile.cards[index], above


@inlined
def _lay(core: Record, token: int, target: int, is_picked_out: bool) -> None:
    """Put a card that has just been lifted in its new place. See `observation.follow` for `is_picked_out`."""
    card = core.cards[token]
    source, seen_before = card.pile, card.seen
    card.pile, card.shed = target, False
    if target >= 0:
        pile = core.piles[target]
        pile.cards[pile.count] = token
        pile.count += 1
        _disorder(core, target)
        _show(core, card, seen_in(pile))
    elif target == IN_THE_AIR:
        core.airborne += 1
        _show(core, card, EVERYONE)
    elif source >= 0 and core.piles[source].sight == Sight.PRIVATE:
        card.shed, core.shed = True, True
    if core.is_observed:
        follow(core, token, source, is_picked_out)
    places = (source - IN_THE_AIR) << PLACE_BITS | (target - IN_THE_AIR)
    log(core.session, Event.MOVE, 0, card.kind, places << PLACE_BITS | seen_before | card.seen)


@compiled
def move(core: Record, token: int, target: int) -> None:
    """Move a card to the top of a pile, into the box or into the air."""
    source = _card(core, token).pile
    is_drawn = source >= 0 and core.piles[source].sight == Sight.HIDDEN and token == top(core, source)
    _lift(core, token)
    _lay(core, token, target, not is_drawn)


@compiled
def add(core: Record, pile: int, token: int) -> None:
    if _card(core, token).pile >= 0:
        raise RuleError("that card is still in a pile, so it would be doubled: remove it first, or use move")
    move(core, token, pile)


@compiled
def put_under(core: Record, pile: int, token: int) -> None:
    """Move a card from wherever it is to the bottom of a pile."""
    move(core, token, pile)
    cards = core.piles[pile].cards
    for index in range(core.piles[pile].count - 1, 0, -1):
        cards[index] = cards[index - 1]
    cards[0] = token


@inlined
def holds(core: Record, pile: int, token: int) -> bool:
    return token != NONE and core.cards[token].pile == pile


@compiled
def remove(core: Record, pile: int, token: int) -> None:
    if _card(core, token).pile != pile:
        raise RuleError("that card is not in this pile")
    move(core, token, IN_THE_BOX)


@inlined
def size(core: Record, pile: int) -> int:
    return int(core.piles[pile].count)


@inlined
def size_or_zero(core: Record, pile: int) -> int:
    return 0 if pile == NONE else size(core, pile)


@inlined
def card_at(core: Record, pile: int, index: int) -> int:
    return int(core.piles[pile].cards[position_in(index, size(core, pile))])


@inlined
def top(core: Record, pile: int) -> int:
    return card_at(core, pile, -1) if size(core, pile) else NONE


@compiled
def draw(core: Record, pile: int) -> int:
    token = top(core, pile)
    if token != NONE:
        move(core, token, IN_THE_AIR)
    return token


@compiled
def draw_to(core: Record, pile: int, target: int, count: int) -> int:
    """Move up to `count` cards from the top of a pile to the target, and return how many there were to draw."""
    source, drawn = core.piles[pile], max(min(count, size(core, pile)), 0)
    _disorder(core, pile)
    for _ in range(drawn):
        source.count -= 1  # the top card needs no search
        _lay(core, int(source.cards[source.count]), target, False)
    return drawn


@inlined
def _turn_over(pile: Record) -> None:
    for low in range(pile.count // 2):
        high = pile.count - 1 - low
        pile.cards[low], pile.cards[high] = pile.cards[high], pile.cards[low]


@compiled
def move_from_the_bottom(core: Record, pile: int, target: int, count: int) -> None:
    """Move so many of a pile's lowest cards to the top of another. They keep their order.

    The pile is turned over meanwhile, so that the rest need not slide down as each card leaves.
    """
    if pile != target:
        _turn_over(core.piles[pile])
        draw_to(core, pile, target, count)
        _turn_over(core.piles[pile])


@compiled
def move_all(core: Record, pile: int, target: int) -> None:
    source, count = core.piles[pile], size(core, pile)
    if core.is_observed or pile == target:
        move_from_the_bottom(core, pile, target, count)
        return
    _disorder(core, pile)
    source.count = 0  # nobody looks at the pile as it empties
    for index in range(count):
        _lay(core, int(source.cards[index]), target, False)


@compiled
def shuffle(core: Record, pile: int) -> None:
    cards, count, sight = core.piles[pile].cards, size(core, pile), core.piles[pile].sight
    if sight != Sight.HIDDEN:
        stop_look_ahead(core, Halt.CHANCE)
    _disorder(core, pile)
    for index in range(count):
        other = chance_below(core, index + 1)
        cards[index], cards[other] = cards[other], cards[index]
    if sight != Sight.PUBLIC:
        watchers = seen_in(core.piles[pile])
        core.shuffles += 1
        for token in cards[:count]:
            core.cards[token].seen &= watchers
            core.cards[token].shuffle = label(core.shuffles) if sight == Sight.HIDDEN and count > 1 else 0
        if core.is_observed:
            lose_track(core, pile, NONE, ~watchers)
    log(core.session, Event.SHUFFLE, 0, 0, pile)


@inlined
def cards_in(core: Record, pile: int) -> int:
    """List a pile's cards, from the bottom up."""
    count, cards = size(core, pile), core.piles[pile].cards
    handle = new_list(core, count)
    for index in range(count):
        core.lists[handle + HEADER_WORDS + index] = cards[index]
    return with_length(core, handle, count)


@inlined
def append_run(core: Record, handle: int, pile: int, index: int, step: int, copies: int) -> None:
    """Add some cards of a pile to a list, going up or down from a position."""
    for taken in range(copies):
        append(core, handle, core.piles[pile].cards[index + taken * step])


@inlined
def _kinds_in_a_supply(core: Record, pile: int) -> int:
    """Each kind is met only once, and all its faces are known."""
    most = min(core.settings.kind_count, size(core, pile))
    tokens, counts = new_list(core, most), new_list(core, most)
    found, kind, end = 0, NONE, 0
    while end < size(core, pile):
        kind, copies = next_run(core, pile, end, kind, 1)
        end += copies
        core.lists[tokens + HEADER_WORDS + found] = core.piles[pile].cards[end - 1]
        core.lists[counts + HEADER_WORDS + found] = copies
        found += 1
    return dicts.of_lists(core, with_length(core, tokens, found), with_length(core, counts, found), dicts.ANY_KEY)


@compiled
def kinds_in(core: Record, pile: int) -> int:
    """Return a dictionary from the topmost copy of each kind of card in a pile to the number of its copies there."""
    if is_in_order(core, pile):
        return _kinds_in_a_supply(core, pile)
    table, positions = dicts.new_dict(core), core.scratch
    tokens, counts = dicts.keys(core, table), dicts.values(core, table)
    for token in core.piles[pile].cards[: size(core, pile)]:
        kind = face_of(core, token)
        position = positions[kind]  # which may be left over from anything, until this kind has been met
        if position < length(core, tokens) and core.cards[item(core, tokens, position)].kind == kind:
            dicts.replace(core, table, position, token, item(core, counts, position) + 1)
        else:
            positions[kind] = length(core, tokens)
            dicts.put(core, table, -1, token, 1)
    return table


@compiled
def random_card(core: Record, pile: int) -> int:
    stop_look_ahead(core, Halt.CHANCE)
    if core.is_observed:
        lose_track(core, pile, NONE, ~seen_in(core.piles[pile]))
    if not size(core, pile):
        return NONE
    token = card_at(core, pile, chance_below(core, size(core, pile)))
    if core.piles[pile].sight == Sight.HIDDEN and not core.cards[token].shuffle:  # otherwise `pin` will tell of it
        log(core.session, Event.DEALT, 0, token, pile)
    return token


@compiled
def reveal(core: Record, token: int, seats: int) -> None:
    card = _card(core, token)
    if seats & ~card.seen:
        _show(core, card, card.seen | seats)
        log(core.session, Event.REVEAL, 0, card.kind, seats)
    if seats & card.seen & ~card.known:
        learn(core, token, seats & card.seen, card.pile, core.unsure_which if card.pile >= 0 else 0)


@compiled
def show_shed_cards(core: Record) -> None:
    core.shed = False
    for token in range(core.card_count):
        if core.cards[token].shed:
            core.cards[token].shed = False
            reveal(core, token, EVERYONE)


@compiled
def unpack_cards(core: Record) -> None:
    """Empty the piles, and put every copy of every card into the pile in which it starts."""
    for pile in core.piles[: core.pile_count]:
        pile.count = 0
    token = core.in_order = 0
    core.stock_count = core.settings.kind_count
    for kind in range(core.settings.kind_count):
        start = core.settings.kinds[kind]
        core.stock[kind] = start.copies
        if core.piles[start.pile].sight == Sight.PUBLIC and not start.for_each_seat:
            core.in_order |= pile_bit(start.pile)
        for place in range(start.pile, start.pile + (core.session.players if start.for_each_seat else 1)):
            pile = core.piles[place]
            for _ in range(start.copies):
                card = core.cards[token]
                clear(card)
                # Until the first shuffle the cards are in the order of their ids, which is no secret.
                card.kind, card.pile, card.seen, card.known = kind, place, seen_in(pile), EVERYONE
                pile.cards[pile.count] = token
                pile.count += 1
                token += 1
