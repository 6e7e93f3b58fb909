"""Once no more tiles will be drawn, a hand must go out as it is: find what can still be played, and what surely wins.

Both are searches for a way to split the hand into plays, within an allowance. A play that nobody can answer is free,
so a hand that splits for one `_RISK` goes out from the lead: the risky play comes last.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from playtest.simulator.jit import Record, compiled, inlined, rarely, record_type
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.jit.native import (
    clear,
    copy_counts,
    count_bits,
    lowest_bit,
    mask_at_least,
    mask_left,
    move_counts,
    record_at,
)
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.moves import list_leads, step_ranks
from playtest.simulator.monkey.options import configure
from playtest.simulator.monkey.pile import unseen
from playtest.simulator.monkey.state import BOMB, HAND, MONKEY, NUMBERS, STATE, BeatsBombs, EmptyPile, Form
from playtest.strategies.monkey.hands import in_sequences, left_of

_MOST_TILES = 12  # the search grows exponentially with the hand
_NO_PLAY = -1
_PAIR = 2
_RISK = 1
_ONLY_AN_ANSWER = 2 * _RISK
_ANY_SPLIT = _MOST_TILES * _ONLY_AN_ANSWER
_UNPLAYABLE = _ANY_SPLIT + 1

_STEP = record_type(play="i8", cost="i8")
_RIVALS = record_type(largest="i8", meld="i8")  # their largest hand, and the longest meld that they may hold, or 0
ENDGAME = record_type(rivals=_RIVALS, solved="i8", steps=(_STEP, _MOST_TILES), laid=HAND, lister=STATE)


def endgame_space(rules: Rules, weights: Mapping[str, float], kind: np.dtype = ENDGAME) -> np.ndarray:
    """Return a workspace for the endgame search. `kind` is any record type that begins with an ENDGAME."""
    space = roomy_zeros(1, kind)
    lister = np.ndarray(1, ENDGAME, space).view(np.recarray)[0].lister
    configure(lister, rules)
    lister.visible.rules.lead_bombs = True  # bombs that cannot be led can still leave as answers
    return space


@inlined
def _enough_unseen(view: Record, own: int, tiles: int) -> bool:
    """Say whether the unseen monkeys could make `own` tiles up to a play of this size."""
    return own + unseen(view, MONKEY) >= tiles and (own > 0 or (view.rules.monkeys_alone and tiles > 1))


@compiled
def _size_up(view: Record, rivals: Record) -> None:
    largest = commonest = 0
    for seat in range(view.rules.players):
        largest = max(largest, view.hand_sizes[seat] * (seat != view.seat))
    for rank in range(1, view.rules.ranks + 1):
        commonest = max(commonest, unseen(view, rank))
    meld = min(commonest + unseen(view, MONKEY), largest)
    rivals.largest = largest
    rivals.meld = meld * (view.rules.meld and meld >= view.rules.min_meld and _enough_unseen(view, commonest, meld))


@compiled
def _may_be_stepped_on(view: Record, move: Record) -> bool:
    lowest, highest = step_ranks(view.rules, move)
    for rank in range(lowest, highest + 1):
        own = 0
        for offset in range(move.span):
            is_new = move.form >= Form.NEW
            needed = view.rules.new_shapes[move.form - Form.NEW].counts[offset] if is_new else move.tiles // move.span
            own += min(needed, unseen(view, rank + offset))
        if _enough_unseen(view, own, move.tiles):
            return True
    return False


@inlined
def _may_be_bombed(view: Record, move: Record, rivals: Record) -> bool:
    return move.tiles <= rivals.largest and _enough_unseen(view, unseen(view, BOMB), move.tiles)


@inlined
def _may_be_answered(view: Record, move: Record, rivals: Record) -> bool:
    if move.form == Form.BOMBS:
        if view.rules.beats_bombs == BeatsBombs.MELD:
            return rivals.meld > move.tiles
        return view.rules.beats_bombs == BeatsBombs.BOMBS and _may_be_bombed(view, move, rivals)
    if rivals.meld > move.tiles * (move.form == Form.MELD) or _may_be_bombed(view, move, rivals):
        return True
    return move.tiles <= rivals.largest and _may_be_stepped_on(view, move)


@inlined
def _cost_of(view: Record, play: Record, rivals: Record) -> int:
    if play.form == Form.BOMBS and not view.rules.lead_bombs:
        return _ONLY_AN_ANSWER if play.tiles > 1 or view.rules.single else _UNPLAYABLE
    return _RISK * _may_be_answered(view, play, rivals)


@inlined
def _holds(hand: Any, play: Record) -> bool:
    for kind in range(play.rank, play.rank + play.span):
        if play.uses[kind] > hand[kind]:
            return False
    return play.monkeys <= hand[MONKEY]


@inlined
def _next_play(view: Record, endgame: Record, first: int, allowance: int) -> tuple[int, int]:
    """Return the next listed play that sheds the lowest tile left within the allowance, and its cost."""
    lister = endgame.lister
    lowest = lowest_bit(mask_at_least(lister.visible.hand, 1))
    for index in range(first, lister.move_count):
        play = lister.moves[index]
        if play.uses[lowest] and _holds(lister.visible.hand, play):
            cost = _cost_of(view, play, endgame.rivals)
            if cost <= allowance:
                return index, cost
    return _NO_PLAY, 0


@rarely
def _rest_splits(view: Record, move: Record, endgame: Record, allowance: int) -> bool:
    """Say whether what a move leaves splits into leads within the allowance. The search is depth-first."""
    lister, hand, laid = endgame.lister, endgame.lister.visible.hand, endgame.laid.tiles
    clear(endgame.laid)
    copy_counts(hand, view.hand)
    move_counts(hand, laid, move.uses)
    list_leads(lister)
    depth = first = 0
    while mask_at_least(hand, 1):
        play, cost = _next_play(view, endgame, first, allowance)
        if play != _NO_PLAY:
            move_counts(hand, laid, lister.moves[play].uses)
            endgame.steps[depth].play, endgame.steps[depth].cost = play, cost
            depth, first, allowance = depth + 1, 0, allowance - cost
        elif depth:
            last = endgame.steps[depth - 1]
            move_counts(laid, hand, lister.moves[last.play].uses)
            depth, first, allowance = depth - 1, last.play + 1, allowance + last.cost
        else:
            return False
    return True


@inlined
def enter_endgame(view: Record, bot: Record) -> bool:
    """Prepare for `verdict_on` if the draws are over and the hand is small enough, and return whether that is so."""
    draws = view.rules.draw > 0 and (view.pile_size > 0 or view.rules.empty_pile == EmptyPile.RESHUFFLE)
    if draws or view.hand_sizes[view.seat] > _MOST_TILES:
        return False
    endgame = record_at(bot.workspace, ENDGAME)
    endgame.solved = 0
    _size_up(view, endgame.rivals)
    return True


@inlined
def _strands(view: Record, move: Record, endgame: Record) -> bool:
    """Say whether a move leaves tiles that can never be played.

    Where a set of any size is a play, only monkeys that are left by themselves need a search.
    """
    rules = view.rules
    only_monkeys = left_of(view, move, MONKEY) == view.hand_sizes[view.seat] - move.tiles
    if only_monkeys and not rules.monkeys_alone:
        return True
    any_set = rules.single and rules.pair and rules.meld and rules.min_meld <= _PAIR + 1
    return (only_monkeys or not any_set) and not _rest_splits(view, move, endgame, _ANY_SPLIT)


@inlined
def _monkeys_needed(view: Record, move: Record) -> int:
    """Return the fewest monkeys that could fill the gaps, so that a move leaves only melds and one other play."""
    for_melds = saving = best_saving = 0
    for rank in range(1, view.rules.ranks + 1):
        count = left_of(view, move, rank)
        lacking = max(view.rules.min_meld - count, 0) * (count > 0)
        for_melds += lacking
        saving = max(saving + lacking - (count == 0), 0)  # by the best other play that ends at this rank
        best_saving = max(best_saving, saving)
    return for_melds - best_saving


@compiled
def _may_run_out(view: Record, move: Record, rivals: Record) -> bool:
    """Say whether the hand might surely run out after a move, by a quick test that spares most searches.

    A rival's meld answers any other shape, and its bomb any single.
    """
    monkeys = left_of(view, move, MONKEY)
    if view.rules.new_shape_count:
        return True
    if rivals.meld:
        return _monkeys_needed(view, move) <= monkeys
    ones = mask_left(view.hand, move.uses, 1) & NUMBERS
    lone = ones & ~mask_left(view.hand, move.uses, 2) & ~in_sequences(ones, view.rules.min_run)
    return monkeys > 0 or unseen(view, BOMB) == 0 or count_bits(lone) <= 1


@inlined
def verdict_on(view: Record, move: Record, bot: Record) -> int:
    """Return 1 for the first move that surely runs out. Until then, return -1 for one that strands tiles.

    Stranded tiles can never be played. The first bombs that surely run out get 2, as the line that a person can check
    without counting tiles. Any other move gets 0.
    """
    endgame = record_at(bot.workspace, ENDGAME)
    merit = 1 + (move.form == Form.BOMBS)
    if endgame.solved >= merit or move.tiles == view.hand_sizes[view.seat]:
        return 0
    keeps_lead = move.form != Form.PASS and not _may_be_answered(view, move, endgame.rivals)
    if keeps_lead and _may_run_out(view, move, endgame.rivals) and _rest_splits(view, move, endgame, _RISK):
        endgame.solved = merit
        return merit
    return -int(_strands(view, move, endgame))
