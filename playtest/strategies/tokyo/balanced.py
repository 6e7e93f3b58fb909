"""The heuristic's dice and yielding: keep each die that is worth more than throwing it again."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import count_bits
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import count_dice, dice_showing, first_dice, one_die, showing
from playtest.simulator.tokyo.powers import SET_SIZE, card_points, entering_points, holding_points, number_points
from playtest.simulator.tokyo.state import FACES, MAX_DICE, Face
from playtest.strategies.tokyo.values import appraise, hearts_wanted, is_duel, may_win, time_left, turns_before
from playtest.strategies.tokyo.winning import reroll_after_winning, wins_game
from playtest.strategies.tokyo.workspace import card_space_of

_REROLLS = 4
_SET_BONUSES = 1 << Effect.GOURMET | 1 << Effect.FREEZE_TIME | 1 << Effect.POISON_QUILLS

Worths = tuple[float, float, float, float]
"""This tuple holds the worth of a smash, a heart, an energy, and a die thrown again."""


def _at_least(needed: int, dice: int, rerolls: int) -> float:
    missing, every = (FACES - 1) ** rerolls, FACES**rerolls  # whole numbers, which every machine rounds alike
    ways = (
        math.comb(dice, hits) * (every - missing) ** hits * missing ** (dice - hits) for hits in range(needed, dice + 1)
    )
    return float(sum(ways) / every**dice)


@functools.cache
def _collecting(missing: int, dice: int, rerolls: int, unthrown: int = 0) -> float:
    """Return the chance of throwing each of the missing faces, die by die, keeping every new one."""
    if missing == 0 or missing > dice:
        return float(missing == 0)
    if unthrown == 0:
        return _collecting(missing, dice, rerolls - 1, dice) if rerolls else 0.0
    hit = _collecting(missing - 1, dice - 1, rerolls, unthrown - 1)
    miss = _collecting(missing, dice, rerolls, unthrown - 1)
    return miss + (hit - miss) * missing / FACES


def _by_rerolls(chance: Callable[[int, int, int], float], most: int) -> np.ndarray:
    return np.array(
        [
            [[chance(wanted, dice, rerolls) for dice in range(MAX_DICE)] for wanted in range(most + 1)]
            for rerolls in range(_REROLLS)
        ]
    )


_CHANCE = _by_rerolls(_at_least, MAX_DICE)
_COLLECTING = _by_rerolls(_collecting, FACES)


@inlined
def _chance_of(view: Record, needed: int, dice: int) -> float:
    """Return the chance that `needed` of the dice in a mask come to show one face, with the rerolls that are left."""
    return _CHANCE[min(max(view.rerolls_left, 0), _REROLLS - 1), min(max(needed, 0), MAX_DICE), count_bits(dice)]


@rarely
def _set_bonus(view: Record, me: Record, face: int, weights: Record) -> float:
    """Return what the monster's cards add to the worth of three of a number."""
    points = card_points(view, SET_SIZE * one_die(face)) - card_points(view, 0)
    if face == Face.ONE and me.powers[Effect.FREEZE_TIME]:
        return points + weights.extra_turn
    return points + (face == Face.TWO) * me.powers[Effect.POISON_QUILLS] * weights.smash


@inlined
def _take_aim(view: Record, bot: Record) -> None:
    """Work out what holds for every throw of the turn."""
    me, weights, rates, aims = view.monsters[view.seat], bot.weights, appraise(view, bot), card_space_of(bot).aims
    has_target = rates.weakest > 0
    aims.smash = rates.smash - me.powers[Effect.HERBIVORE] * has_target * weights.chase / 2
    aims.lethal_smash = has_target * (weights.winning if is_duel(view) else weights.kill) / max(rates.weakest, 1)
    aims.points_needed = view.rules.points_to_win - me.points
    aims.hearts_wanted = hearts_wanted(me)
    for face in range(Face.THREE + 1):
        aims.set_points[face] = face + 1
    if me.effects & _SET_BONUSES | me.own_moments >> When.ROLL & 1:
        for face in range(Face.THREE + 1):
            aims.set_points[face] += _set_bonus(view, me, face, weights)


@inlined
def _numbers_to_keep(view: Record, bot: Record, loose: int, fresh_die: float) -> tuple[int, float, bool]:
    """Return the dice of the set most worth chasing, if any is, what that gains, and whether it would win the game."""
    weights, space = bot.weights, card_space_of(bot)
    best, best_gain, wins = 0, 0.0, False
    for face in range(Face.THREE + 1):
        dice = dice_showing(view, face)
        count = count_bits(dice)
        in_set = min(count, SET_SIZE)
        points = space.aims.set_points[face] + (count - in_set)
        would_win = points >= space.aims.points_needed
        worth = (points + weights.set_growth) * space.rates.point + (weights.winning if would_win else 0.0)
        chance = _chance_of(view, SET_SIZE - in_set, loose & ~dice)
        gain = chance * (worth * space.set_appeal[in_set]) - count * fresh_die
        better = gain > best_gain
        best, wins, best_gain = dice if better else best, would_win if better else wins, gain if better else best_gain
    return best, best_gain, wins


@rarely
def _collection(view: Record, faces: int, kept: int, points: int, fresh_die: float, bot: Record) -> tuple[int, float]:
    """Return the dice to keep as well, for points from one of each of the first faces, and what that gains."""
    dice, me = 0, view.monsters[view.seat]
    for face in range(faces):
        dice |= first_dice(dice_showing(view, face), 1)
    loose = view.dice_count - count_bits(kept | dice)
    chance = _COLLECTING[min(view.rerolls_left, _REROLLS - 1), faces - count_bits(dice), loose]
    wins = me.points + points >= view.rules.points_to_win
    worth = points * card_space_of(bot).rates.point + bot.weights.winning * wins
    return dice & ~kept, chance * worth - count_bits(dice & ~kept) * fresh_die


@inlined
def _symbols_worth(view: Record, dice: int, worths: Worths) -> float:
    smash, heart, energy, _ = worths
    worth = smash * count_bits(dice & dice_showing(view, Face.SMASH))
    worth += heart * count_bits(dice & dice_showing(view, Face.HEART))
    return worth + energy * count_bits(dice & dice_showing(view, Face.ENERGY))


@rarely
def _with_collections(view: Record, kept: int, set_gain: float, worths: Worths, bot: Record) -> int:
    """Return the dice to keep: `kept`, unless collecting different faces for a card is worth more."""
    powers, fresh_die = view.monsters[view.seat].powers, max(worths[3], 0.0)
    numbers = dice_showing(view, Face.ONE) | dice_showing(view, Face.TWO) | dice_showing(view, Face.THREE)
    gain = set_gain + _symbols_worth(view, kept, worths) - count_bits(kept & ~numbers) * fresh_die
    points = int(powers[Effect.DETRITIVORE])
    if points:
        dice, further_gain = _collection(view, Face.THREE + 1, kept, points, fresh_die, bot)
        if further_gain > 0:
            kept, gain = kept | dice, gain + further_gain
    if powers[Effect.COMPLETE_DESTRUCTION]:
        dice, other_gain = _collection(view, FACES, 0, points + powers[Effect.COMPLETE_DESTRUCTION], fresh_die, bot)
        if other_gain + _symbols_worth(view, dice, worths) > gain:
            return dice
    return kept


@rarely
def _has_won(view: Record, rates: Record) -> bool:
    roll = count_dice(view)
    return may_win(rates, number_points(roll), showing(roll, Face.SMASH)) and wins_game(view, roll)


@compiled
def reroll(view: Record, dice: Any, bot: Record) -> int:
    me, weights, rates, aims = view.monsters[view.seat], bot.weights, card_space_of(bot).rates, card_space_of(bot).aims
    if bot.filled_for != view.turn:
        bot.filled_for = view.turn
        _take_aim(view, bot)
    every_die, smashing = (1 << len(dice)) - 1, dice_showing(view, Face.SMASH)
    # No die scores more than 1.
    if may_win(rates, len(dice), count_bits(smashing)) and _has_won(view, rates):
        return reroll_after_winning(view)
    smash = aims.smash + aims.lethal_smash * _chance_of(
        view, rates.weakest - count_bits(smashing), every_die ^ smashing
    )
    heart, energy = rates.heart, rates.energy * weights.appetite
    share = (weights.hope if view.rerolls_left > 1 else 1.0) * weights.gamble * (1 / FACES)
    fresh_die = (heart + energy + weights.loose_numbers + smash) * share
    kept = smashing * (smash > fresh_die) | dice_showing(view, Face.ENERGY) * (energy > fresh_die)
    kept |= first_dice(dice_showing(view, Face.HEART), aims.hearts_wanted) * (heart > fresh_die)
    numbers, set_gain, wins = _numbers_to_keep(view, bot, every_die ^ kept, max(fresh_die, 0.0))
    kept = numbers if wins & (count_bits(numbers) == SET_SIZE - 1) else kept | numbers
    if me.powers[Effect.DETRITIVORE] | me.powers[Effect.COMPLETE_DESTRUCTION]:
        kept = _with_collections(view, kept, set_gain, (smash, heart, energy, fresh_die), bot)
    return every_die ^ kept


@compiled
def _should_yield(view: Record, hearts: int, weights: Record) -> int:
    me, attacker, rules = view.monsters[view.seat], view.monsters[view.active], view.rules
    if attacker.points + entering_points(rules) >= rules.points_to_win and hearts > 0:
        return 0
    waiting = turns_before(view, view.seat)
    if me.points + holding_points(rules) >= rules.points_to_win and hearts > waiting * weights.daring:
        return 0
    lead, time = (me.points - attacker.points) / rules.points_to_win, time_left(view)
    if is_duel(view):
        limit = weights.duel_yield + weights.duel_yield_rival * attacker.hearts + weights.duel_yield_lead * lead
        limit += weights.duel_yield_early * time
    else:
        limit = weights.yield_at + weights.yield_per_turn * waiting + weights.yield_lead * lead
        limit += weights.yield_early * time
    return int(hearts - me.poison <= max(limit, 0.0))


@compiled
def leave(view: Record, choices: Any, bot: Record) -> int:
    return _should_yield(view, int(view.monsters[view.seat].hearts), bot.weights)


@compiled
def jets(view: Record, choices: Any, bot: Record) -> int:
    """Decide whether to yield by Jets. Yielding now also saves the hit, so it is worth doing sooner."""
    return _should_yield(view, int(view.monsters[view.seat].hearts - 2 * view.hit), bot.weights)
