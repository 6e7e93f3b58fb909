"""Listing the legal moves of the seat whose turn it is, into `state.moves`."""

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import clear, copy_record, count_bits, lowest_bit, mask_at_least
from playtest.simulator.monkey.state import BOMB, MONKEY, NUMBERS, BeatsBombs, Form, Passing

_MOST_OF_A_KIND = 127


@inlined
def _start_move(state: Record, form: int, rank: int, span: int, tiles: int) -> Record:
    """Begin the next free move and return it. It joins the list only when `move_count` is raised."""
    move = state.moves[state.move_count]
    clear(move)
    move.form = form
    move.rank = rank
    move.span = span
    move.tiles = tiles
    return move


@inlined
def _most_monkeys(view: Record, tiles: int) -> int:
    """Return how many monkeys may join a play of this size."""
    alone = view.rules.monkeys_alone and tiles >= 2
    return min(int(view.hand[MONKEY]), tiles if alone else tiles - 1)


@inlined
def _offer_set(state: Record, form: int, kind: int, tiles: int) -> None:
    """Offer every way to play this many tiles as one kind."""
    view = state.visible
    for monkeys in range(max(0, tiles - int(view.hand[kind])), _most_monkeys(view, tiles) + 1):
        move = _start_move(state, form, kind, 1, tiles)
        move.uses[kind] = tiles - monkeys
        move.uses[MONKEY] = monkeys
        move.monkeys = monkeys
        state.move_count += 1


@compiled
def _add_spare_monkeys(state: Record, plainest: int, most: int) -> None:
    """List each way of using more monkeys than a move needs, by replacing its tiles rank by rank."""
    lowest = int(state.moves[plainest].rank)
    for kind in range(lowest, lowest + state.moves[plainest].span):
        for index in range(plainest, state.move_count):
            original = state.moves[index]
            for replaced in range(1, min(int(original.uses[kind]), most - original.monkeys) + 1):
                move = state.moves[state.move_count]
                copy_record(move, original)
                move.uses[kind] -= replaced
                move.uses[MONKEY] += replaced
                move.monkeys += replaced
                state.move_count += 1


@compiled
def _offer_sequence(state: Record, form: int, rank: int, span: int, tiles: int) -> None:
    """Offer every way to play a run, pairs or a new shape from a rank."""
    view = state.visible
    move = _start_move(state, form, rank, span, tiles)
    width = 1 if form == Form.RUN else 2
    missing = 0
    for offset in range(span):
        needed = view.rules.new_shapes[form - Form.NEW].counts[offset] if form >= Form.NEW else width
        own = min(needed, int(view.hand[rank + offset]))
        move.uses[rank + offset] = own
        missing += needed - own
    most = _most_monkeys(view, tiles)
    if missing <= most:
        move.uses[MONKEY] = missing
        move.monkeys = missing
        state.move_count += 1
        if missing < most:
            _add_spare_monkeys(state, state.move_count - 1, most)


@inlined
def _ranks_reaching(view: Record, tiles: int) -> int:
    """Return a mask of the ranks of which this many tiles can be played, with the help of monkeys."""
    own = min(tiles - _most_monkeys(view, tiles), _MOST_OF_A_KIND)
    return mask_at_least(view.hand, own) & ((2 << view.rules.ranks) - 2)


@inlined
def _offer_sets(state: Record, form: int, tiles: int) -> bool:
    ranks = _ranks_reaching(state.visible, tiles)
    found = ranks != 0
    while ranks:
        _offer_set(state, form, lowest_bit(ranks), tiles)
        ranks &= ranks - 1
    return found


@inlined
def _offer_melds(state: Record, longer_than: int) -> None:
    if state.visible.rules.meld:
        tiles = max(state.visible.rules.min_meld, longer_than + 1)
        while _offer_sets(state, Form.MELD, tiles):
            tiles += 1


@inlined
def _offer_sequences(state: Record, form: int, width: int, shortest: int) -> None:
    """Offer runs (width 1) or pairs (width 2) of every length."""
    view = state.visible
    monkeys = int(view.hand[MONKEY])
    ones = mask_at_least(view.hand, 1) & NUMBERS
    twos = mask_at_least(view.hand, 2) & NUMBERS if width == 2 else 0
    # Without monkeys only ranks that begin a full sequence are worth trying.
    full = twos if width == 2 else ones
    starts = full & (full >> 1) & (full >> (shortest - 1)) if monkeys == 0 else NUMBERS
    starts &= (2 << max(0, view.rules.ranks - shortest + 1)) - 2
    while starts:
        rank = lowest_bit(starts)
        starts &= starts - 1
        for span in range(shortest, view.rules.ranks - rank + 2):
            window = ((1 << span) - 1) << rank
            if width * span - count_bits(ones & window) - count_bits(twos & window) > monkeys:
                break
            _offer_sequence(state, form, rank, span, width * span)


@compiled
def list_leads(state: Record) -> None:
    view = state.visible
    rules = view.rules
    state.move_count = 0
    if rules.single:
        _offer_sets(state, Form.SINGLE, 1)
    if rules.pair:
        _offer_sets(state, Form.PAIR, 2)
    _offer_melds(state, 0)
    if rules.run:
        _offer_sequences(state, Form.RUN, 1, rules.min_run)
    if rules.pairs:
        _offer_sequences(state, Form.PAIRS, 2, rules.min_pairs)
    for shape in range(rules.new_shape_count):
        pattern = rules.new_shapes[shape]
        for rank in range(1, rules.ranks - pattern.span + 2):
            _offer_sequence(state, Form.NEW + shape, rank, pattern.span, pattern.tiles)
    if rules.lead_bombs:
        for tiles in range(1, int(view.hand[BOMB]) + int(view.hand[MONKEY]) + 1):
            _offer_set(state, Form.BOMBS, BOMB, tiles)


@inlined
def is_set(form: int) -> bool:
    return form == Form.SINGLE or form == Form.PAIR or form == Form.MELD


@inlined
def step_ranks(rules: Record, play: Record) -> tuple[int, int]:
    """Return the lowest and highest rank at which a step may answer a play."""
    if rules.wrap and play.rank == rules.ranks and is_set(play.form):
        return 1, min(rules.max_step, rules.ranks - 1)
    return int(play.rank) + 1, min(play.rank + rules.max_step, rules.ranks - play.span + 1)


@inlined
def _offer_steps(state: Record) -> None:
    table = state.visible.table
    lowest, highest = step_ranks(state.visible.rules, table)
    for rank in range(lowest, highest + 1):
        if is_set(table.form):
            _offer_set(state, table.form, rank, int(table.tiles))
        else:
            _offer_sequence(state, table.form, rank, int(table.span), int(table.tiles))


@compiled
def list_answers(state: Record) -> None:
    """List the legal answers to the play on the table. The pass, where it is legal, comes last."""
    rules, table = state.visible.rules, state.visible.table
    tiles = int(table.tiles)
    state.move_count = 0
    if table.form != Form.BOMBS:
        _offer_steps(state)
        _offer_set(state, Form.BOMBS, BOMB, tiles)
        _offer_melds(state, tiles if table.form == Form.MELD else 0)
    elif rules.beats_bombs == BeatsBombs.MELD:
        _offer_melds(state, tiles)
    elif rules.beats_bombs == BeatsBombs.BOMBS:
        _offer_set(state, Form.BOMBS, BOMB, tiles)
    if rules.passing == Passing.FREE or state.move_count == 0:
        _start_move(state, Form.PASS, 0, 0, 0)
        state.move_count += 1
