"""Reading hands at a glance: a bot's own, from masks of the ranks that it holds, and what its rivals may hold."""

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import count_bits, mask_left
from playtest.simulator.monkey.moves import is_set, step_ranks
from playtest.simulator.monkey.pile import unseen
from playtest.simulator.monkey.state import BOMB, MAX_TILES, MONKEY, NUMBERS, Form


@inlined
def in_sequences(ranks: int, shortest: int) -> int:
    """Return a mask of those ranks that lie in an unbroken sequence of at least this length."""
    if shortest == 3:  # the usual cases, without a loop
        starts = ranks & ranks >> 1 & ranks >> 2
        return starts | starts << 1 | starts << 2
    if shortest == 2:
        return ranks & (ranks >> 1 | ranks << 1)
    starts = ranks
    for offset in range(1, shortest):
        starts &= ranks >> offset
    return _spread(starts, shortest)


@compiled
def _spread(starts: int, length: int) -> int:
    covered = 0
    for offset in range(length):
        covered |= starts << offset
    return covered


@inlined
def _sequences(ranks: int) -> int:
    return count_bits(ranks & ~(ranks << 1))


@inlined
def _plays_with_sets(rules: Record, ones: int, twos: int, threes: int) -> tuple[int, int]:
    """Return the plays needed if each rank goes as a set, joining neighbouring pairs, and a mask of the lone tiles."""
    chained = in_sequences(twos & ~threes, rules.min_pairs) * rules.pairs
    lone = ones & ~twos
    runs = in_sequences(lone, rules.min_run) * rules.run
    return count_bits(ones & ~chained & ~runs) + _sequences(chained) + _sequences(runs), lone & ~runs


@compiled
def _new_shapes_saving(view: Record, move: Record) -> int:
    """Return the most plays that one of the designer's own shapes would save."""
    saving = 0
    for shape in range(view.rules.new_shape_count):
        pattern, starts, ranks = view.rules.new_shapes[shape], NUMBERS, 0
        for offset in range(pattern.span):
            if pattern.counts[offset]:
                starts &= (mask_left(view.hand, move.uses, pattern.counts[offset]) & NUMBERS) >> offset
                ranks += 1
        saving = max(saving, (ranks - 1) * (starts != 0))
    return saving


@inlined
def ranks_left(view: Record, move: Record) -> tuple[int, int, int]:
    """Return masks of the ranks of which a move leaves at least one, two and three tiles."""
    hand, uses = view.hand, move.uses
    return mask_left(hand, uses, 1) & NUMBERS, mask_left(hand, uses, 2) & NUMBERS, mask_left(hand, uses, 3) & NUMBERS


@inlined
def plays_needed(rules: Record, ones: int, twos: int, threes: int) -> tuple[int, int]:
    """Return about how many plays the tiles need in the printed shapes, and a mask of the ranks left as lone tiles."""
    plays, lone = _plays_with_sets(rules, ones, twos, threes)
    runs = in_sequences(ones, rules.min_run) * rules.run
    if runs & twos:  # a run may be worth breaking a pair for
        rest, rest_lone = _plays_with_sets(rules, ones & ~runs | twos, twos & ~runs | threes, threes & ~runs)
        if rest + _sequences(runs) < plays:
            plays, lone = rest + _sequences(runs), rest_lone
    return plays, lone


@inlined
def read_rest(view: Record, move: Record) -> tuple[int, int, int, int]:
    """Describe the hand that a move leaves.

    Return about how many plays its numbers need, then masks of its ranks, pairs and lone tiles.
    """
    ones, twos, threes = ranks_left(view, move)
    plays, lone = plays_needed(view.rules, ones, twos, threes)
    if view.rules.new_shape_count:
        plays = max(min(plays, count_bits(ones) - _new_shapes_saving(view, move)), int(ones != 0))
    return plays, ones, twos, lone


@inlined
def left_of(view: Record, move: Record, kind: int) -> int:
    return int(view.hand[kind]) - int(move.uses[kind])


@inlined
def specials_left(view: Record, move: Record) -> tuple[int, int]:
    return left_of(view, move, BOMB), left_of(view, move, MONKEY)


@inlined
def answering_tiles(view: Record, move: Record) -> tuple[float, float]:
    """Return how many unseen tiles step on a play at its scarcest rank, and how many could bomb it."""
    if move.form == Form.BOMBS:
        return 0.0, 0.0
    lowest, highest = step_ranks(view.rules, move)
    steps = 0
    for rank in range(lowest, highest + 1):
        steps += unseen(view, rank if is_set(move.form) else rank + move.span - 1)
    return steps + 0.0, unseen(view, BOMB) + unseen(view, MONKEY) * (move.tiles > 1) + 0.0


Rivals = tuple[float, float, int, int]
"""This tuple sums up the rivals.

It holds their share of the unseen tiles, one over the number of unseen tiles, their smallest hand, and a mask of their
hands' sizes.
"""


@inlined
def size_up_rivals(view: Record) -> Rivals:
    held, smallest, sizes = 0, MAX_TILES, 0
    for seat in range(view.rules.players):
        if seat != view.seat:
            held += view.hand_sizes[seat]
            smallest = min(smallest, view.hand_sizes[seat])
            sizes |= 1 << min(view.hand_sizes[seat], 62)
    each = 1 / (held + view.pile_size)
    return held * each, each, smallest, sizes
