"""Shuffling, dealing and drawing, and the tile swap by which studies value a tile."""

from playtest.simulator.engine.log import log
from playtest.simulator.engine.session import Luck, luck
from playtest.simulator.engine.streams import derive, random_below, random_fraction, random_word, take_digit
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import clear
from playtest.simulator.monkey.state import BOMB, KINDS, MAX_SWAPS, SAME_TILE, EmptyPile, Event

_DRAWS_PER_WORD = 4  # each takes at most 11 of the word's 64 bits
_REDRAWS = 6


@compiled
def shuffle_pile(state: Record) -> None:
    word = 0
    for last in range(state.visible.pile_size - 1, 0, -1):
        if last % _DRAWS_PER_WORD == 0 or last == state.visible.pile_size - 1:
            word = random_word(state.deal)
        other, word = take_digit(word, last + 1)
        state.pile[last], state.pile[other] = state.pile[other], state.pile[last]


@inlined
def stack(state: Record, kind: int, count: int) -> None:
    size = state.visible.pile_size
    for place in range(size, size + count):
        state.pile[place] = kind
    state.visible.pile_size = size + count


@rarely
def _reshuffle(state: Record) -> None:
    view = state.visible
    for kind in range(KINDS):
        stack(state, kind, int(view.played[kind]))
        view.played[kind] = 0
    shuffle_pile(state)
    if view.pile_size:
        log(state.session, Event.RESHUFFLE, view.seat, view.pile_size, 0)


@inlined
def take_tile(state: Record, seat: int) -> int:
    view = state.visible
    view.pile_size -= 1
    kind = int(state.pile[view.pile_size])
    state.hands[seat].tiles[kind] += 1
    view.hand_sizes[seat] += 1
    return kind


@inlined
def draw(state: Record, seat: int) -> None:
    view = state.visible
    if view.pile_size == 0 and view.rules.empty_pile == EmptyPile.RESHUFFLE:
        _reshuffle(state)
    if view.pile_size:
        log(state.session, Event.DRAW, seat, take_tile(state, seat), 0)


@compiled
def deal(state: Record) -> None:
    """Shuffle, and deal one tile each in turn, so that a change to one hand's size leaves the others as they were."""
    view = state.visible
    rules = view.rules
    state.deal.counter = luck(state.session, Luck.DEAL)
    view.pile_size = 0
    for kind in range(KINDS):
        stack(state, kind, int(rules.box[kind]))
    shuffle_pile(state)
    largest = 0
    for seat in range(rules.players):
        clear(state.hands[seat])
        view.hand_sizes[seat] = 0
        largest = max(largest, rules.opening_hand[seat])
    for held in range(largest):
        for seat in range(rules.players):
            if held < rules.opening_hand[seat]:
                take_tile(state, seat)


@inlined
def unseen(view: Record, kind: int) -> int:
    """Count the tiles of a kind that are in the pile or in other hands."""
    return int(view.rules.box[kind]) - int(view.hand[kind]) - int(view.played[kind])


@inlined
def _deal_rival(state: Record, seat: int, luck_stream: Record) -> None:
    """Deal a rival's hand afresh. Its first tiles stand for those that it drew last, of which a hunch says nothing."""
    view, hunch, tiles = state.visible, state.hunch, state.visible.hand_sizes[seat]
    clear(state.hands[seat])
    view.hand_sizes[seat] = 0
    for held in range(tiles):
        top = view.pile_size - 1
        for _ in range(_REDRAWS):
            if held < hunch.rivals[seat].drawn_since[state.pile[top]] or random_fraction(luck_stream) >= hunch.trust:
                break
            other = random_below(luck_stream, view.pile_size)
            state.pile[top], state.pile[other] = state.pile[other], state.pile[top]
        take_tile(state, seat)


@compiled
def redeal(state: Record, luck_stream: Record) -> None:
    """Shuffle the tiles that the deciding seat has not seen, and deal them to the other hands and the pile."""
    view = state.visible
    view.pile_size = 0
    for kind in range(KINDS):
        stack(state, kind, unseen(view, kind))
    shuffle_pile(state)
    for seat in range(view.rules.players):
        if seat != view.seat:
            _deal_rival(state, seat, luck_stream)


@compiled
def _random_number_tile(hand: Record, word: int) -> int:
    """Return the rank of one number tile of a hand, each tile being equally likely, or 0 if it has none."""
    numbers = 0
    for rank in range(1, BOMB):
        numbers += int(hand.tiles[rank])
    chosen, _ = take_digit(word, numbers)
    for rank in range(1, BOMB):
        chosen -= int(hand.tiles[rank])
        if chosen < 0:
            return rank
    return 0


@compiled
def _random_place(state: Record, kind: int, word: int) -> int:
    """Return where one random tile of a kind lies in the pile, or -1 if there is none."""
    found, seen = -1, 0
    for place in range(state.visible.pile_size):
        if state.pile[place] == kind:
            seen += 1
            if take_digit(derive(word, seen), seen)[0] == 0:
                found = place
    return found


@rarely
def swap_tiles(state: Record) -> None:
    """Exchange random number tiles of one hand with tiles from the pile, counting the swaps that are possible."""
    hand = state.hands[state.intervention.swap_seat]
    key = luck(state.session, Luck.STUDY)
    for swap in range(MAX_SWAPS):
        wanted = state.intervention.swap_for[swap]
        given = _random_number_tile(hand, derive(key, 2 * swap))
        if wanted == 0 or given == 0:
            return
        taken = given if wanted == SAME_TILE else wanted
        place = _random_place(state, taken, derive(key, 2 * swap + 1))
        if place < 0:
            return
        state.pile[place] = given
        hand.tiles[given] -= 1
        hand.tiles[taken] += 1
        state.counters.swaps += 1
