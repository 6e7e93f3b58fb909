"""The heuristic's dice and yielding: keep each die that is worth more than throwing it again."""

import functools
import math
from typing import Any

import numpy as np

from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import count_bits
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import count_dice, dice_showing, first_dice, one_die
from playtest.simulator.tokyo.powers import SET_SIZE, card_points, number_points
from playtest.simulator.tokyo.state import FACES, MAX_DICE, Face
from playtest.strategies.tokyo.values import appraise, hearts_wanted, is_duel, may_win, time_left, turns_before
from playtest.strategies.tokyo.winning import reroll_after_winning, wins_game
from playtest.strategies.tokyo.workspace import card_space_of

_REROLLS = 4

Worths = tuple[float, float, float, float]
"""Of a smash, a heart, an energy, and a die thrown again."""


def _at_least(needed: int, dice: int, rerolls: int) -> float:
    missing, every = (FACES - 1) ** rerolls, FACES**rerolls  # whole numbers, which every machine rounds alike
    ways = (
        math.comb(dice, hits) * (every - missing) ** hits * missing ** (dice - hits) for hits in range(needed, dice + 1)
    )
    return float(sum(ways) / every**dice)


@functools.cache
def _collecting(missing: int, dice: int, rerolls: int, unthrown: int = 0) -> float:
    """The chance of throwing each of the missing faces, die by die, keeping every new one."""
    if missing == 0 or missing > dice:
        return float(missing == 0)
    if unthrown == 0:
        return _collecting(missing, dice, rerolls - 1, dice) if rerolls else 0.0
    hit = _collecting(missing - 1, dice - 1, rerolls, unthrown - 1)
    miss = _collecting(missing, dice, rerolls, unthrown - 1)
    return miss + (hit - miss) * missing / FACES


_CHANCE = np.fromfunction(np.vectorize(_at_least, otypes=["f8"]), (MAX_DICE + 1, MAX_DICE, _REROLLS), dtype=int)
_COLLECTING = np.fromfunction(np.vectorize(_collecting, otypes=["f8"]), (FACES + 1, MAX_DICE, _REROLLS), dtype=int)


@inlined
def _chance_of(view: Record, needed: int, dice: int) -> float:
    """Of throwing one face on this many more dice, with the rerolls that are left."""
    return _CHANCE[min(max(needed, 0), MAX_DICE), dice, min(view.rerolls_left, _REROLLS - 1)]


@rarely
def _set_bonus(view: Record, me: Record, face: int, weights: Record) -> float:
    """What cards add to three of a number."""
    points = card_points(view, SET_SIZE * one_die(face)) - card_points(view, 0)
    if face == Face.ONE and me.powers[Effect.FREEZE_TIME]:
        return points + weights.extra_turn
    return points + (face == Face.TWO) * me.powers[Effect.POISON_QUILLS] * weights.smash


@inlined
def _numbers_to_keep(
    view: Record, point: float, weights: Record, loose: int, fresh_die: float
) -> tuple[int, float, bool]:
    """The dice of the set most worth chasing, if any is, what that gains, and whether the set would win the game."""
    me = view.monsters[view.seat]
    needed = view.rules.points_to_win - me.points
    has_bonus = me.powers[Effect.GOURMET] | me.powers[Effect.FREEZE_TIME] | me.powers[Effect.POISON_QUILLS]
    has_bonus |= me.own_moments >> When.ROLL & 1
    best, best_gain, wins = 0, 0.0, False
    for face in range(Face.THREE + 1):
        dice = dice_showing(view, face)
        count = count_bits(dice)
        points = face + 1 + max(count - SET_SIZE, 0) + (_set_bonus(view, me, face, weights) if has_bonus else 0.0)
        chance = _chance_of(view, SET_SIZE - count, count_bits(loose & ~dice))
        worth = (points + weights.set_growth) * point + weights.winning * (points >= needed)
        gain = chance * worth * (weights.chase if count < SET_SIZE else 1.0) - count * fresh_die
        better = (gain > best_gain) & (count > 0)
        best, wins = dice if better else best, (points >= needed) if better else wins
        best_gain = gain if better else best_gain
    return best, best_gain, wins


@rarely
def _collection(view: Record, faces: int, kept: int, points: int, fresh_die: float, bot: Record) -> tuple[int, float]:
    """The dice to add to those kept, for points from one of each of the first faces; and what that gains."""
    dice, me = 0, view.monsters[view.seat]
    for face in range(faces):
        dice |= first_dice(dice_showing(view, face), 1)
    loose = view.dice_count - count_bits(kept | dice)
    chance = _COLLECTING[faces - count_bits(dice), loose, min(view.rerolls_left, _REROLLS - 1)]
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
    """The dice to keep instead, if collecting different faces for a card is worth more than the ordinary plan."""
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


@compiled
def reroll(view: Record, dice: Any, bot: Record) -> int:
    me, weights, rates = view.monsters[view.seat], bot.weights, card_space_of(bot).rates
    if bot.filled_for != view.turn:
        bot.filled_for = view.turn
        appraise(view, bot)
    every_die, smashing, weakest = (1 << len(dice)) - 1, dice_showing(view, Face.SMASH), int(rates.weakest)
    points = number_points(count_dice(view)) if rates.points_short <= len(dice) else 0  # no die scores more than 1
    if may_win(rates, points, count_bits(smashing)) and wins_game(view, count_dice(view)):
        return reroll_after_winning(view)
    lethal = _chance_of(view, weakest - count_bits(smashing), len(dice) - count_bits(smashing)) * (weakest > 0)
    smash = rates.smash + lethal * (weights.winning if is_duel(view) else weights.kill) / max(weakest, 1)
    smash -= me.powers[Effect.HERBIVORE] * weights.chase * (weakest > 0) / 2
    heart, energy = rates.heart, rates.energy * weights.appetite
    fresh_die = (smash + heart + energy + weights.loose_numbers) * (weights.hope if view.rerolls_left > 1 else 1.0)
    fresh_die *= weights.gamble / FACES
    kept = smashing * (smash > fresh_die) | dice_showing(view, Face.ENERGY) * (energy > fresh_die)
    kept |= first_dice(dice_showing(view, Face.HEART), hearts_wanted(me)) * (heart > fresh_die)
    numbers, set_gain, wins = _numbers_to_keep(view, rates.point, weights, every_die ^ kept, max(fresh_die, 0.0))
    kept = numbers if wins and count_bits(numbers) == SET_SIZE - 1 else kept | numbers
    if me.powers[Effect.DETRITIVORE] | me.powers[Effect.COMPLETE_DESTRUCTION]:
        kept = _with_collections(view, kept, set_gain, (smash, heart, energy, fresh_die), bot)
    return every_die ^ kept


@compiled
def _should_yield(view: Record, hearts: int, weights: Record) -> int:
    me, attacker, rules = view.monsters[view.seat], view.monsters[view.active], view.rules
    if attacker.points + rules.enter_points >= rules.points_to_win and hearts > 0:
        return 0
    waiting = turns_before(view, view.seat)
    if me.points + rules.hold_points >= rules.points_to_win and hearts > waiting * weights.daring:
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
    """Yielding now also saves the hit, so it is worth doing sooner."""
    return _should_yield(view, int(view.monsters[view.seat].hearts - 2 * view.hit), bot.weights)
