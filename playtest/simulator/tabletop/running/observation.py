"""What each seat knows of the cards: all that a careful player at the table would, and nothing else.

A seat either knows a card's face, or knows only that the card is in a *mix*. A mix is a group of cards of which the
seat knows all the faces, but not which card has which. A shuffle makes one. So a player who shuffles their discards
knows what is in their deck, and one who is dealt a hand knows which cards are left for the deck and the other hands.

A seat goes on knowing a card when it moves out of sight, for as long as it could follow that card's back. It loses
track if the rules pick one card out of a hand for reasons that it cannot see. What it then knows is the same whichever
card that was.

The rest of the observation is in `history.py`, and in the fields that the seat can see.
"""

from playtest.simulator.engine.log import log
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import wrapping_add
from playtest.simulator.tabletop.running.codes import Event, Sight
from playtest.simulator.tabletop.running.core import NONE, SEVERAL
from playtest.simulator.tabletop.running.history import is_a_card, saw_it_picked, show_the_last_pick
from playtest.simulator.tabletop.running.lists import extent
from playtest.simulator.tabletop.running.numbers import seen_by

_LABELS = (1 << 16) - 1


@inlined
def seen_in(pile: Record) -> int:
    return seen_by(pile, pile.owner)


@inlined
def label(count: int) -> int:
    """Return the label of a mix or a shuffle, given how many there have been. It fits in two bytes, and is never 0."""
    return 1 + count % _LABELS


@inlined
def pin(core: Record, token: int, place: int) -> None:
    """Note that a player or a rule has looked at a card, so that its face is no longer a matter of chance.

    It lies in the pile at `place`, or has just come from there.
    """
    card = core.cards[token]
    if card.shuffle:
        log(core.session, Event.DEALT, 0, token, place)
        card.shuffle, core.met_chance = 0, True


@inlined
def _set_mix(card: Record, seat: int, mix: int) -> None:
    card.mixes[seat] = mix
    card.known = card.known & ~(1 << seat) if mix else card.known | 1 << seat


@rarely
def _merge_mixes(core: Record, seat: int, old: int, new: int) -> None:
    for card in core.cards[: core.card_count]:
        if card.mixes[seat] == old:
            card.mixes[seat] = new


@inlined
def _join_mix(core: Record, card: Record, seat: int, mix: int) -> None:
    """Put a card in a mix. The rest of its old mix comes too, since the seat cannot tell which face has left that."""
    if card.mixes[seat] and card.mixes[seat] != mix:
        _merge_mixes(core, seat, card.mixes[seat], mix)
    _set_mix(card, seat, mix)


@compiled
def lose_track(core: Record, place: int, leaving: int, seats: int) -> None:
    """Make one mix of a pile's cards for these seats, with any card that is `leaving` it."""
    pile = core.piles[place]
    if pile.count + (leaving != NONE) < 2:
        return
    core.mixes += 1
    for seat in range(core.session.players):
        if seats >> seat & 1:
            mix = core.cards[pile.cards[0]].mixes[seat] or label(core.mixes)
            for token in pile.cards[: pile.count]:
                _join_mix(core, core.cards[token], seat, mix)
            if leaving != NONE:
                _join_mix(core, core.cards[leaving], seat, mix)


@compiled
def _mix_has(core: Record, seat: int, mix: int, kind: int) -> bool:
    for card in core.cards[: core.card_count]:
        if card.mixes[seat] == mix and card.kind == kind:
            return True
    return False


@compiled
def _show_from_a_hand(core: Record, card: Record, hand: Record, seat: int) -> None:
    """Allow for a seat that is shown a card's face, but cannot tell which of a hand's cards it was.

    If it remembers such a card there, it takes this to be that one. Otherwise the card may have come from any of the
    hand's mixes that has such a face.
    """
    for token in hand.cards[: hand.count]:
        other = core.cards[token]
        if other.kind == card.kind and (other.known & ~other.seen) >> seat & 1:
            _set_mix(other, seat, card.mixes[seat])
            return
    for token in hand.cards[: hand.count]:
        mix = core.cards[token].mixes[seat]
        if mix and mix != card.mixes[seat] and _mix_has(core, seat, mix, card.kind):
            _merge_mixes(core, seat, mix, card.mixes[seat])


@compiled
def learn(core: Record, token: int, seats: int, place: int, unsure: int) -> None:
    """Let some seats know a card's face. The `unsure` cannot tell which card of the pile at `place` it is."""
    card = core.cards[token]
    for seat in range(core.session.players):
        if (seats & ~card.known) >> seat & 1:
            if unsure >> seat & 1 and core.piles[place].sight == Sight.PRIVATE:
                _show_from_a_hand(core, card, core.piles[place], seat)
            _set_mix(card, seat, 0)
            pin(core, token, place)


@inlined
def _unsure_of_what_left(core: Record, token: int, pile: Record, is_picked_out: bool) -> int:
    """Return a mask of the seats that cannot tell which card has left a pile."""
    if pile.sight == Sight.PUBLIC:
        return 0
    unsure = core.unsure_which if is_picked_out else core.unsure_where * (pile.sight == Sight.HIDDEN)
    unsure &= ~seen_in(pile)
    return unsure & ~saw_it_picked(core, token) if unsure and is_picked_out else unsure


@rarely
def follow(core: Record, token: int, source: int, is_picked_out: bool) -> None:
    """Bring what the seats know up to date, once a card has moved from `source` and been turned up or down.

    A card `is_picked_out` unless everyone can see where in the pile it came from, as when it is drawn from the top.
    """
    card, unsure = core.cards[token], 0
    if source >= 0:
        unsure = _unsure_of_what_left(core, token, core.piles[source], is_picked_out)
        lost = unsure & ~card.seen if core.piles[source].sight == Sight.PRIVATE else unsure
        if lost:
            lose_track(core, source, token, lost)
    if card.seen & ~card.known:
        learn(core, token, card.seen, source, unsure)
    if is_picked_out:
        show_the_last_pick(core, token, card.seen)
    if core.unsure_where and card.pile >= 0 and core.piles[card.pile].sight == Sight.HIDDEN:
        lose_track(core, card.pile, NONE, core.unsure_where)


@inlined
def _hide_a_pick_from(core: Record, place: int, seats: int) -> None:
    if place >= 0 and seats & ~seen_in(core.piles[place]):
        lose_track(core, place, NONE, seats & ~seen_in(core.piles[place]))


@rarely
def pick_in_secret(core: Record, tokens: int, seats: int) -> None:
    """Make some seats lose track of the face-down cards in a list, since they will not be told which is picked."""
    last = -1
    for token in core.lists[extent(core, tokens)]:
        if token != NONE and core.cards[token].pile != last:
            last = core.cards[token].pile
            _hide_a_pick_from(core, last, seats)


@rarely
def hide_waiting_picks(core: Record, seat: int) -> None:
    """Make a seat that is about to choose lose track of any hand from which a card is picked but not yet played.

    The rules hold that card in a variable, so a fork would give it away if the seat knew its face.
    """
    for entry in core.history[core.history_before_turn : core.history_count]:
        if is_a_card(entry) and not entry.seen >> seat & 1 and core.cards[entry.token].pile == entry.pile:
            _hide_a_pick_from(core, entry.pile, 1 << seat)


@inlined
def _position_of_mix(unknown: Record, number: int, place: int, owner: int) -> int:
    for position in range(unknown.mix_count):
        if unknown.mixes[position].number == number:
            return position
    mix = unknown.mixes[unknown.mix_count]
    mix.number, mix.piles, mix.pile, mix.owner = number, 0, place, owner
    unknown.mix_count += 1
    return int(unknown.mix_count - 1)


@compiled
def unknown_cards(core: Record, seat: int) -> Record:
    """List the cards whose faces a seat does not know, and where each of their mixes lies.

    A reader may count the faces in each mix, but must not ask which card has which.
    """
    unknown = core.unknown
    unknown.count = unknown.mix_count = 0
    for token in range(core.card_count):
        card = core.cards[token]
        if card.mixes[seat]:
            owner = core.piles[card.pile].owner if card.pile >= 0 else -1
            position = _position_of_mix(unknown, card.mixes[seat], card.pile, owner)
            mix = unknown.mixes[position]
            mix.piles |= pile_bit(card.pile) if card.pile >= 0 else 0
            mix.pile = mix.pile if mix.pile == card.pile else SEVERAL
            mix.owner = mix.owner if mix.owner == owner else SEVERAL
            unknown.tokens[unknown.count], unknown.mix_of[unknown.count] = token, position
            unknown.count += 1
    return unknown


@inlined
def pile_bit(place: int) -> int:
    """Return a pile's bit in a mask. The last is the sign bit, in Python too."""
    return wrapping_add(1 << place, 0)
