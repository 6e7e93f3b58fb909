"""Every seat's chances for every way that a turn's dice can go, worked back exactly from the network's values.

A plan is known by its sketch, so the bots and the critic share it, and a fork cannot leave a wrong one behind.
"""

from typing import Any

from playtest.simulator.engine.streams import scramble
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.lanes import load, store
from playtest.simulator.jit.native import copy_record, count_bits
from playtest.simulator.model.records import NOBODY
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.state import FACES, Face
from playtest.strategies.learning.network import add_features, answer_all, appraise, certain, enquire, no_features
from playtest.strategies.tokyo.lookahead import MOST_REROLLS, handful
from playtest.strategies.tokyo.master.features import note_board, note_market, note_roller, note_sketch
from playtest.strategies.tokyo.master.outcomes import (
    ACTING,
    SMASHES,
    Gains,
    gains_of,
    in_deciding_order,
    sketch_attack,
    sketch_moves,
    sketch_rules,
    sure_winner,
    tells_numbers_apart,
)
from playtest.strategies.tokyo.master.rerolls import (
    allow_throwing_a_die,
    allow_turning_a_die,
    average_over_throws,
    keep_best_parts,
    number_of,
)
from playtest.strategies.tokyo.master.sketch import sketch_key
from playtest.strategies.tokyo.master.space import MEMO_SIZE, SHARED_SUMS

_STAMPS = 1 << 30
_GAIN_BITS = 12


@inlined
def _add_gains(sketch: Record, before: Record, gains: Gains) -> None:
    _, _, points, healed, energy, sketch.extra_turn, sketch.heart_dice = gains
    roller = sketch.monsters[sketch.roller]
    roller.points, roller.energy = before.points + points, before.energy + energy
    roller.hearts = min(before.hearts + healed, before.max_hearts)


@inlined
def ways_for(holders: int) -> int:
    return 1 << count_bits(holders)


@compiled
def yielders(view: Record, holders: int, way: int) -> int:
    first, second = in_deciding_order(view, holders)
    return (1 << first if way & 1 else 0) | (1 << second if way & 2 else 0)


@inlined
def _prefers(by_way: Any, seat: int, yielding: int, staying: int) -> int:
    return yielding if by_way[yielding].seats[seat] > by_way[staying].seats[seat] else staying


@inlined
def chosen_way(view: Record, holders: int, by_way: Any) -> int:
    """Return the way of yielding that is chosen. Each holder does what suits it, and the first foresees the second."""
    if not holders:
        return 0
    first, second = in_deciding_order(view, holders)
    if second == NOBODY:
        return _prefers(by_way, first, 1, 0)
    return _prefers(by_way, first, _prefers(by_way, second, 3, 1), _prefers(by_way, second, 2, 0))


@compiled
def appraise_outcome(view: Record, space: Record, sketch: Record, chances: Record) -> bool:
    """Fill in the chances for a sketch.

    Return whether that took the network, in which case `space.position` holds its inputs.
    """
    winner = sure_winner(view, sketch)
    if winner == NOBODY:
        note_sketch(view, sketch, space.position)
        appraise(space.brain.network, space.position, chances)
    else:
        certain(chances, winner)
    return winner == NOBODY


@compiled
def _sketch_board(view: Record, board: Record, before: Record, gains: Gains, yielding: int) -> int:
    copy_record(board, before)
    if gains[ACTING]:
        sketch_rules(view, board, int(board.roller), gains[ACTING])
    holders = sketch_attack(view, board, gains[SMASHES], yielding)
    sketch_moves(view, board, gains[SMASHES], yielding)
    return holders


@compiled
def appraise_roll(view: Record, space: Record, roll: int, chances: Record) -> bool:
    """Fill in the chances if the dice end as `roll`, from `space.sketch`. Return what `appraise_outcome` does."""
    after, gains = space.other_sketch, gains_of(view, space.sketch, roll)
    holders, appraised = _sketch_board(view, after, space.sketch, gains, 0), False
    ways = ways_for(holders) if holders else 0
    for step in range(ways + 1):  # the chosen way comes again at the end
        way = step if step < ways else chosen_way(view, holders, space.by_way)
        _sketch_board(view, after, space.sketch, gains, yielders(view, holders, way))
        _add_gains(after, after.monsters[after.roller], gains)
        appraised = appraise_outcome(view, space, after, space.by_way[way] if step < ways else chances)
    return appraised


@rarely
def _sum_attack(view: Record, space: Record, attack: Record, gains: Gains) -> None:
    attack.stamp, attack.smashes, attack.acting = space.plan.stamp, gains[SMASHES], gains[ACTING]
    network = space.brain.network
    attack.holders = _sketch_board(view, attack.boards[0].sketch, space.sketch, gains, 0)
    for way in range(ways_for(attack.holders)):
        board = attack.boards[way]
        if way:
            _sketch_board(view, board.sketch, space.sketch, gains, yielders(view, attack.holders, way))
        copy_record(board.roller, board.sketch.monsters[board.sketch.roller])
        if board.sketch.alive != 1 << board.sketch.roller:
            note_board(view, board.sketch, board.position)
            store(board.sums.cells, add_features(network, no_features(network), board.position, 0))


@rarely
def _sum_market(view: Record, space: Record, sketch: Record, market: Record, energy: int) -> None:
    market.stamp, market.energy, space.position.count = space.plan.stamp, energy, 0
    note_market(view, sketch, space.position)
    copy_record(market.reach, sketch.reach)
    store(market.sums.cells, add_features(space.brain.network, no_features(space.brain.network), space.position, 0))


@inlined
def _ask_about_board(view: Record, space: Record, board: Record, gains: Gains, chances: Record) -> None:
    _add_gains(board.sketch, board.roller, gains)
    winner, network = sure_winner(view, board.sketch), space.brain.network
    if winner != NOBODY:
        certain(chances, winner)
        return
    energy = board.sketch.monsters[board.sketch.roller].energy
    market = space.plan.markets[energy & SHARED_SUMS - 1]
    if market.stamp != space.plan.stamp or market.energy != energy:
        _sum_market(view, space, board.sketch, market, energy)
    copy_record(board.sketch.reach, market.reach)
    space.position.count = 0
    note_roller(view, board.sketch, space.position)
    sums = add_features(network, load(board.sums.cells) + load(market.sums.cells), space.position, 0)
    enquire(network, sums, board.position, chances)


@inlined
def _ask_about_gains(view: Record, space: Record, gains: Gains, level: Record, index: int) -> None:
    """Queue the positions that a roll's gains lead to, using the sums that rolls share.

    If anyone may yield, the answers go to a new contest and not to the level.
    """
    plan = space.plan
    attack = plan.attacks[gains[SMASHES] + SHARED_SUMS // 2 * count_bits(gains[ACTING]) & SHARED_SUMS - 1]
    if attack.stamp != plan.stamp or attack.smashes != gains[SMASHES] or attack.acting != gains[ACTING]:
        _sum_attack(view, space, attack, gains)
    contest = plan.contests[plan.contest_count]
    contest.handful, contest.holders = index, attack.holders
    plan.contest_count += attack.holders != 0
    for way in range(ways_for(attack.holders)):
        chances = contest.by_way[way] if attack.holders else level.handfuls[index]
        _ask_about_board(view, space, attack.boards[way], gains, chances)


@inlined
def _first_to_gain(plan: Record, gains: Gains, index: int) -> int:
    """Return the number of an earlier roll that gains the same, or else that of this one."""
    smashes, acting, points, healed, energy, freezes, spare = gains
    code = ((smashes << _GAIN_BITS ^ points) << _GAIN_BITS ^ healed) << _GAIN_BITS ^ energy
    code = code << _GAIN_BITS ^ 2 * spare + freezes
    memo = plan.memo[scramble(code) + acting & MEMO_SIZE - 1]
    if memo.stamp != plan.stamp or memo.gains != code or memo.acting != acting:
        memo.stamp, memo.gains, memo.acting, memo.handful = plan.stamp, code, acting, index
    return int(memo.handful)


@rarely
def _appraise_rolls(view: Record, space: Record, level: Record) -> None:
    """Do for every roll what `appraise_roll` does for one. Many rolls gain the same, and are appraised once."""
    plan, final, by_kin = space.plan, level.handfuls, not tells_numbers_apart(view)
    plan.stamp, plan.contest_count = plan.stamp % _STAMPS + 1, 0
    index, end = plan.starts[view.dice_count], plan.starts[view.dice_count + 1]
    while index < end:
        gains = gains_of(view, space.sketch, handful(plan, index).roll)
        plan.same_as[index] = _first_to_gain(plan, gains, index)
        if plan.same_as[index] == index:
            _ask_about_gains(view, space, gains, level, index)
        index = int(plan.kinships[index].next_first) if by_kin else index + 1
    answer_all(space.brain.network)
    for contest in plan.contests[: plan.contest_count]:
        copy_record(final[contest.handful], contest.by_way[chosen_way(view, contest.holders, contest.by_way)])
    for index in range(plan.starts[view.dice_count], end):
        copy_record(final[index], final[plan.same_as[int(plan.kinships[index].first) if by_kin else index]])


@rarely
def _appraise_after_paying(view: Record, space: Record, energy: int, charges: int, lost_effects: int) -> None:
    """Fill `plan.paid` with every roll's chances, had the roller first paid to use a card."""
    roller = space.sketch.monsters[view.active]
    copy_record(space.plan.unpaid, roller)
    roller.energy, roller.charges = roller.energy - energy, roller.charges - charges
    roller.effects &= ~lost_effects
    _appraise_rolls(view, space, space.plan.paid)
    copy_record(roller, space.plan.unpaid)


@rarely
def _foresee_tampering(view: Record, space: Record) -> None:
    """Let each card that acts after the last roll be used once, the last to act first."""
    plan, dice, seat = space.plan, int(view.dice_count), int(view.active)
    roller, powers = space.sketch.monsters[seat], view.monsters[seat].powers
    if powers[Effect.HERD_CULLER]:
        for index in range(plan.starts[dice], plan.starts[dice + 1]):
            copy_record(plan.paid.handfuls[index], plan.by_rerolls[0].handfuls[index])
        allow_turning_a_die(plan, dice, seat, Face.ONE + 1)
    if powers[Effect.PLOT_TWIST]:
        _appraise_after_paying(view, space, 0, 0, 1 << Effect.PLOT_TWIST)
        allow_turning_a_die(plan, dice, seat, FACES)
    if 0 < powers[Effect.STRETCHY] <= roller.energy:
        _appraise_after_paying(view, space, int(powers[Effect.STRETCHY]), 0, 0)
        allow_turning_a_die(plan, dice, seat, FACES)
    for rival in range(view.rules.players):
        if rival != seat and view.monsters[rival].powers[Effect.PSYCHIC_PROBE]:
            allow_throwing_a_die(plan, dice, rival)
    drinks = 0 < powers[Effect.ENERGY_DRINK] <= roller.energy
    if drinks or (powers[Effect.SMOKE_CLOUD] and roller.charges > 0):
        _appraise_after_paying(view, space, int(powers[Effect.ENERGY_DRINK]) * drinks, 1 - drinks, 0)
        average_over_throws(plan, plan.paid, dice)
        keep_best_parts(plan, plan.paid, plan.by_rerolls[0], dice, seat)


@compiled
def plan_for(view: Record, space: Record, rerolls: int) -> Record:
    """Return the chances by handful with this many rerolls left, from `space.sketch`."""
    plan, key, wanted = space.plan, sketch_key(view, space.sketch), min(rerolls, MOST_REROLLS)
    if plan.key != key or not plan.levels:
        plan.key, plan.levels = key, 1
        _appraise_rolls(view, space, plan.by_rerolls[0])
        if view.kept_count:
            _foresee_tampering(view, space)
        average_over_throws(plan, plan.by_rerolls[0], view.dice_count)
    while plan.levels <= wanted:
        level = plan.by_rerolls[plan.levels]
        keep_best_parts(plan, plan.by_rerolls[plan.levels - 1], level, view.dice_count, view.active)
        average_over_throws(plan, level, view.dice_count)
        plan.levels += 1
    return plan.by_rerolls[wanted]


@compiled
def chances_with(view: Record, space: Record, roll: int) -> Record:
    """Return the chances if the dice showed this now, with whatever rerolls are left. They hold until the next call."""
    if view.rerolls_left:
        return plan_for(view, space, view.rerolls_left).handfuls[number_of(space.plan, roll)]
    appraise_roll(view, space, roll, space.chances)
    return space.chances
