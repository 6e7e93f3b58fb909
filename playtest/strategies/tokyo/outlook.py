"""The expert's view of a position: a monster's chance is its share of all the monsters' strength.

There are two ways to win. Strength is `body * (race + the rivals' frailty)`: body comes from hearts, energy and
cards, race from the points still needed, and frailty from a last rival's hearts.
"""

import math

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.tokyo.powers import holding_points
from playtest.simulator.tokyo.state import NO_CARD, Place
from playtest.strategies.generic.maths import LIMIT, exp, log
from playtest.strategies.tokyo.values import is_duel, time_left, turns_before
from playtest.strategies.tokyo.workspace import lasting_worth

Standing = tuple[float, float, float]
"""A standing holds body times race, body, and frailty. It is one monster's, or the sum over several."""

_TINY = 1e-200
_USUAL_GOAL = 20
_USEFUL_ENERGY = 12
_USUAL_HEARTS = 12
_ONE_TURN = 3  # points


@inlined
def together(first: Standing, second: Standing) -> Standing:
    return first[0] + second[0], first[1] + second[1], first[2] + second[2]


@inlined
def odds(own: Standing, rivals: Standing) -> float:
    force, body, frailty = own
    rival_force, rival_body, rival_frailty = rivals
    return (force + body * rival_frailty) / (rival_force + rival_body * frailty + _TINY)


@compiled
def race(view: Record, points: int, inside: bool, waiting: int, weights: Record) -> float:
    rules, is_next = view.rules, waiting == 0
    if points >= rules.points_to_win:
        return exp(LIMIT)
    holding = holding_points(rules) * inside
    needed = min(max(rules.points_to_win - points - holding * is_next, 0), 3 * _USUAL_GOAL)
    sprint, brink = log(needed + 1), not is_next and needed <= holding
    if is_duel(view):
        score = inside * (weights.duel_throne + weights.duel_inside_pace * needed) + weights.duel_brink * brink
        score += is_next * (weights.duel_tempo + weights.duel_tempo_inside * inside)
        return exp(score - weights.duel_pace * needed - weights.duel_sprint * sprint)
    score = inside * (weights.throne + weights.inside_pace * needed - weights.siege * waiting) + weights.brink * brink
    score -= weights.delay * waiting / (needed + _ONE_TURN)
    score += is_next * (weights.tempo + weights.tempo_inside * inside)
    return exp(score - weights.pace * needed - weights.sprint * sprint) + exp(weights.melee)


@compiled
def health(view: Record, hearts: int, inside: bool, waiting: int, weights: Record) -> tuple[float, float]:
    """Return the factor that hearts give to a monster's body, and its frailty."""
    if hearts <= 0:
        return 0.0, 0.0
    level, bulk, time = log(hearts), min(hearts, 2 * _USUAL_HEARTS), time_left(view)
    if is_duel(view):
        is_next = waiting == 0
        toughness = weights.toughness - weights.inside_frailty * inside - weights.next_frailty * is_next
        frailty = weights.frailty - weights.next_safety * is_next - toughness * level - weights.padding * bulk
        return exp(weights.duel_health * level + weights.duel_bulk * bulk), exp(frailty)
    exposure = (weights.exposure + weights.crowding * waiting + weights.early_exposure * time) * inside / (hearts + 1)
    return exp(level * (weights.health + weights.early_health * time) + weights.bulk * bulk - exposure), 0.0


@compiled
def wealth(view: Record, energy: int, cards: float, weights: Record) -> float:
    """Return the factor that energy and cards give to a monster's body. `cards` is their worth over a whole game."""
    if not view.rules.cards:
        return 1.0
    time = time_left(view)
    useful = min(energy, _USEFUL_ENERGY) + math.sqrt(max(energy - _USEFUL_ENERGY, 0))
    return exp(useful * (weights.purse + weights.early_purse * time) + cards * time * weights.assets)


@compiled
def cards_worth(view: Record, seat: int, bot: Record) -> float:
    worth = -bot.weights.token * view.monsters[seat].shrink
    for kept in view.kept[: view.kept_count]:
        if kept.owner == seat:
            worth += lasting_worth(bot, kept.card if kept.copying == NO_CARD else kept.copying)
    return worth


@compiled
def standing(view: Record, seat: int, hearts: int, points: int, inside: bool, bot: Record) -> Standing:
    """Return a monster's standing once the active monster's turn is over, if it has these hearts, points and place."""
    monster, weights = view.monsters[seat], bot.weights
    waiting = turns_before(view, seat)
    may_be_cured = hearts > 0 and seat != view.active
    body, frailty = health(view, max(hearts - monster.poison, int(may_be_cured)), inside, waiting, weights)
    body *= wealth(view, monster.energy, cards_worth(view, seat, bot), weights)
    return body * race(view, points, inside, waiting, weights), body, frailty


@compiled
def standing_of(view: Record, seats: int, hit: int, damage: int, lost_points: int, bot: Record) -> Standing:
    """Return the total standing of a mask of seats, after those in `hit` have taken damage and lost points."""
    total = 0.0, 0.0, 0.0
    for seat in range(view.rules.players):
        if seats >> seat & 1:
            monster, struck = view.monsters[seat], hit >> seat & 1
            hearts, points = monster.hearts - damage * struck, max(monster.points - lost_points * struck, 0)
            total = together(total, standing(view, seat, hearts, points, monster.place != Place.OUTSIDE, bot))
    return total
