"""The features of Monkey's network: a seat's own view of an afterstate or, for the critic, every hand.

Seats are counted from the one that is moving. Each size of game has rows of its own.
"""

import numpy as np

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import count_bits, lowest_bit, mask_left
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.monkey.moves import is_set, step_ranks
from playtest.simulator.monkey.pile import unseen
from playtest.simulator.monkey.state import BOMB, KINDS, MAX_NEW_SHAPES, MONKEY, NUMBERS, Form
from playtest.strategies.learning.features import FeatureSet
from playtest.strategies.learning.network import note
from playtest.strategies.monkey.hands import Rivals, answering_tiles, left_of, plays_needed, ranks_left, read_rest

_SIZES = 4  # of game: two, three, four, and more players
_SHAPES = 10 + MAX_NEW_SHAPES
_MOST_HELD, _MOST_UNSEEN, _MOST_TILES, _MOST_PLAYS, _MOST_ROUNDS, _MOST_RULE = 4, 12, 16, 8, 16, 12
_RIVALS_READ, _FRESH_DRAWS = 3, 3
_FEW_PLAYS, _GRADES = 4, 12
_WINDOW = 3  # ranks
_CRITICS_STACKS = MAX_PLAYERS - 1

FEATURE_SET = FeatureSet(stacks=_CRITICS_STACKS + MAX_PLAYERS - 1)
_ALWAYS = FEATURE_SET.kinds("always", 1)
_RULE = FEATURE_SET.amounts("rule", 2, 10, _MOST_RULE + 1)
_HELD = FEATURE_SET.amounts("held", _SIZES, KINDS, _MOST_HELD)
_NEIGHBOURS = FEATURE_SET.kinds("neighbours", _SIZES, KINDS, 1 << _WINDOW - 1)
_PLAYS = FEATURE_SET.amounts("plays", _SIZES, 3, _MOST_PLAYS + 1)
_UNSEEN = FEATURE_SET.amounts("unseen", _SIZES, KINDS, _MOST_UNSEEN + 1)
_TILES = FEATURE_SET.amounts("tiles", _SIZES, MAX_PLAYERS, _MOST_TILES + 1)
_PILE = FEATURE_SET.amounts("rounds_of_draws", _SIZES, _MOST_ROUNDS + 1)
_TABLE = FEATURE_SET.kinds("table", _SIZES, _SHAPES, KINDS)
_OWNER = FEATURE_SET.kinds("owner", _SIZES, MAX_PLAYERS, _SHAPES)
_WAITING = FEATURE_SET.amounts("yet_to_answer", _SIZES, 2, MAX_PLAYERS)
_STEPS = FEATURE_SET.amounts("steps", _SIZES, 3, 4, _MOST_HELD + 2)
_WAY_OUT = FEATURE_SET.kinds("way_out", _SIZES, _RIVALS_READ, 3)
_LACKS = FEATURE_SET.kinds("lacks", _SIZES, _RIVALS_READ, KINDS, _FRESH_DRAWS)
_LACKS_STEP = FEATURE_SET.kinds("lacks_step", _SIZES, _RIVALS_READ, 2, _FRESH_DRAWS)
_MAKE_UP = FEATURE_SET.amounts("make_up", _SIZES, _FEW_PLAYS + 1, 3, _MOST_HELD + 1)
_DRAWS = FEATURE_SET.amounts("helpful_draws", _SIZES, _FEW_PLAYS + 1, 2, _GRADES + 1)
_RISK = FEATURE_SET.amounts("risk", _SIZES, _FEW_PLAYS + 1, 2, 2, _GRADES + 1)
_PLACES = 2 + 3 + MAX_PLAYERS
_OPEN_HELD = FEATURE_SET.amounts("open_held", _PLACES, KINDS, _MOST_HELD)
_OPEN_PLAYS = FEATURE_SET.amounts("open_plays", _PLACES, 3, _MOST_PLAYS + 1)
_OPEN_TILES = FEATURE_SET.amounts("open_tiles", _PLACES, _MOST_TILES + 1)
_OPEN_DRAWS = FEATURE_SET.amounts("open_draws", 2, _MOST_ROUNDS + 1)


@inlined
def _size(view: Record) -> int:
    return min(view.rules.players - 2, _SIZES - 1)


@inlined
def _note_rules(rules: Record, for_critic: int, position: Record) -> None:
    settings = (
        np.int64(rules.passing),
        np.int64(not rules.reenter),
        np.int64(not rules.lead_bombs),
        np.int64(rules.beats_bombs),
        np.int64(rules.monkeys_alone),
        np.int64(rules.wrap),
        np.int64(rules.empty_pile),
        np.int64(rules.box[BOMB]),
        np.int64(rules.box[MONKEY]),
        rules.players,
    )
    note(position, _ALWAYS[0])
    for index in range(len(settings)):
        if settings[index]:
            note(position, _RULE[for_critic, index, min(settings[index], _MOST_RULE)])


@inlined
def _rounds_of_draws(view: Record) -> int:
    return min((view.pile_size + view.rules.players - 1) // view.rules.players, _MOST_ROUNDS)


@inlined
def _after(view: Record, seat: int, places: int) -> int:
    return seat + places - view.rules.players * (seat + places >= view.rules.players)


@compiled
def note_view(view: Record, hunch: Record, position: Record) -> None:
    """Begin a position with all that is the same after every move."""
    size = _size(view)
    position.stack, position.outputs, position.count = _CRITICS_STACKS + view.rules.players - 2, 1, 0
    position.seats[0] = view.seat
    _note_rules(view.rules, 0, position)
    note(position, _PILE[size, _rounds_of_draws(view)])
    for kind in range(KINDS):
        if view.rules.box[kind]:
            note(position, _UNSEEN[size, kind, min(unseen(view, kind), _MOST_UNSEEN)])
    for place in range(1, view.rules.players):
        seat = _after(view, view.seat, place)
        note(position, _TILES[size, place, min(view.hand_sizes[seat], _MOST_TILES)])
        for kind in range(KINDS if place <= _RIVALS_READ else 0):
            if hunch.rivals[seat].drawn_since[kind] < _FRESH_DRAWS:
                note(position, _LACKS[size, place - 1, kind, hunch.rivals[seat].drawn_since[kind]])


@inlined
def _shape(play: Record) -> int:
    """Return the number of a play's shape.

    The order is single, pair, two kinds of meld, pairs, three kinds of run, two of bombs, and then the designer's own.
    """
    if is_set(play.form):
        return min(play.tiles, 4) - 1
    if play.form == Form.RUN:
        return 2 + min(max(play.tiles, 3), 5)
    if play.form == Form.PAIRS:
        return 4
    if play.form == Form.BOMBS:
        return 7 + min(play.tiles, 2)
    return 10 + play.form - Form.NEW


@inlined
def _note_steps(view: Record, move: Record, table: Record, hunch: Record, position: Record) -> None:
    """Note the tiles that could answer the table, those that could answer them, and so on."""
    size, (lowest, highest) = _size(view), step_ranks(view.rules, table)
    width, top = min(table.tiles, 3) - 1, lowest + table.span - 1
    ranks = highest >= lowest, top < view.rules.ranks, top + 1 < view.rules.ranks
    counts = (
        1 + unseen(view, top) if ranks[0] else 0,
        1 + left_of(view, move, top) if ranks[0] else 0,
        1 + left_of(view, move, top + 1) if ranks[1] else 0,
        1 + unseen(view, top + 2) if ranks[2] else 0,
    )
    for step in range(len(counts)):
        note(position, _STEPS[size, width, step, min(counts[step], _MOST_HELD + 1)])
    for place in range(min(view.rules.players - 1, _RIVALS_READ) if ranks[0] else 0):
        drawn = hunch.rivals[_after(view, view.seat, place + 1)].drawn_since[top]
        if drawn < _FRESH_DRAWS:
            note(position, _LACKS_STEP[size, place, min(width, 1), drawn])


@inlined
def _note_table(view: Record, move: Record, hunch: Record, position: Record) -> None:
    size, passes, players = _size(view), move.form == Form.PASS, view.rules.players
    table = view.table if passes else move
    owner = _after(view, view.table_seat, players - view.seat) if passes else 0
    passed = view.passed | 1 << view.seat if passes else view.passed * (not view.rules.reenter)
    note(position, _TABLE[size, _shape(table), table.rank])
    note(position, _OWNER[size, owner, _shape(table)])
    note(position, _WAITING[size, int(passes), players - 1 - count_bits(passed)])
    for place in range(min(players - 1, _RIVALS_READ)):
        spare = view.hand_sizes[_after(view, view.seat, place + 1)] - table.tiles
        if spare < 2:
            note(position, _WAY_OUT[size, place, max(spare + 1, 0)])
    if table.form != Form.BOMBS:
        _note_steps(view, move, table, hunch, position)


@inlined
def _plays_and_specials(view: Record, move: Record) -> tuple[int, int, int]:
    plays, ranks, _, _ = read_rest(view, move)
    return min(plays, _MOST_PLAYS), min(left_of(view, move, MONKEY), 2), ranks


@inlined
def _grade(share: float) -> int:
    """Round a share up to a grade, so that only nothing at all gets 0."""
    return min(int(share * _GRADES + 0.99), _GRADES)


@inlined
def _note_draws(view: Record, move: Record, each: float, position: Record) -> int:
    """Note how likely the next tile is to save a play, and to need no play of its own.

    Return the number of plays that the hand needs, up to `_FEW_PLAYS`.
    """
    ones, twos, threes = ranks_left(view, move)
    plays, lone = plays_needed(view.rules, ones, twos, threes)
    size, few, saving, joining = _size(view), min(plays, _FEW_PLAYS), 0, 0
    near = (ones | ones << 1 | ones >> 1) & NUMBERS if few < _FEW_PLAYS else 0
    while near:
        bit, copies, near = near & -near, unseen(view, lowest_bit(near)), near & near - 1
        after = plays_needed(view.rules, ones | bit, twos | ones & bit, threes | twos & bit)[0]
        saving, joining = saving + copies * (after < plays), joining + copies * (after <= plays)
    note(position, _DRAWS[size, few, 0, _grade(3 * saving * each)])
    note(position, _DRAWS[size, few, 1, _grade(1.5 * joining * each)])
    counts = count_bits(lone), left_of(view, move, BOMB), left_of(view, move, MONKEY)
    for kind in range(len(counts)):
        note(position, _MAKE_UP[size, few, kind, min(counts[kind], _MOST_HELD)])
    return few


@inlined
def _note_risk(view: Record, move: Record, plays: int, held_share: float, position: Record) -> None:
    """Note how many tiles the rivals may be expected to hold that step on a play, and how many that bomb it."""
    counts = answering_tiles(view, move)
    for kind in range(len(counts)):
        note(position, _RISK[_size(view), plays, int(move.tiles > 1), kind, _grade(counts[kind] * held_share / 2.5)])


@compiled
def note_move(view: Record, move: Record, hunch: Record, rivals: Rivals, position: Record) -> None:
    """Note a move's afterstate: the hand and the table that it leaves."""
    size, kinds = _size(view), mask_left(view.hand, move.uses, 1)
    plays, monkeys, ranks = _plays_and_specials(view, move)
    note(position, _TILES[size, 0, min(view.hand_sizes[view.seat] - move.tiles, _MOST_TILES)])
    note(position, _PLAYS[size, monkeys, plays])
    _note_table(view, move, hunch, position)
    held_share, each, _, _ = rivals
    few = _note_draws(view, move, each, position)
    if move.form != Form.PASS:
        _note_risk(view, move, few, held_share, position)
    while kinds:
        kind, kinds = lowest_bit(kinds), kinds & kinds - 1
        note(position, _HELD[size, kind, min(left_of(view, move, kind), _MOST_HELD) - 1])
        above = ranks >> kind + 1 & (1 << _WINDOW - 1) - 1
        if above:
            note(position, _NEIGHBOURS[size, kind, above])


@compiled
def note_open_game(view: Record, leader: int, draws_to_come: int, position: Record) -> None:
    """Begin a position for the critic, between two rounds. Each hand follows, by `note_open_hand`."""
    position.stack, position.outputs, position.count = view.rules.players - 2, view.rules.players, 0
    for place in range(view.rules.players):
        position.seats[place] = _after(view, leader, place)
    _note_rules(view.rules, 1, position)
    note(position, _OPEN_DRAWS[0, _rounds_of_draws(view)])
    note(position, _OPEN_DRAWS[1, min(draws_to_come, _MOST_ROUNDS)])


@compiled
def note_open_hand(holder: Record, nothing: Record, place: int, position: Record) -> None:
    """Note one hand for the critic.

    `holder` is a view with the rules and the hand in it, and `nothing` is a move that uses no tile.
    """
    players, kinds, tiles = holder.rules.players, mask_left(holder.hand, nothing.uses, 1), 0
    row = place + (0 if players == 2 else 2 if players == 3 else 2 + 3)
    plays, monkeys, _ = _plays_and_specials(holder, nothing)
    note(position, _OPEN_PLAYS[row, monkeys, plays])
    while kinds:
        kind, kinds = lowest_bit(kinds), kinds & kinds - 1
        note(position, _OPEN_HELD[row, kind, min(holder.hand[kind], _MOST_HELD) - 1])
        tiles += holder.hand[kind]
    note(position, _OPEN_TILES[row, min(tiles, _MOST_TILES)])
