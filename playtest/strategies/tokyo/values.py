"""What hearts, energy, smashes and whole rolls are worth to the heuristic bots, in points."""

from enum import IntEnum

from playtest.simulator.jit import Record, inlined
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import showing
from playtest.simulator.tokyo.powers import SET_SIZE, attack_targets, card_points, number_points, smashes
from playtest.simulator.tokyo.state import Face, Place
from playtest.strategies.tokyo.winning import shortfall, wins_game
from playtest.strategies.tokyo.workspace import card_space_of

WIN = 100.0
_SURE_WIN = 10 * WIN  # above any roll that only looks like a win
_USUAL_GOAL = 20
_LONGEST_GAME = 2.0
_GLUT = 12


class Buying(IntEnum):
    SWEEPING = 0
    BEST_VALUE = 1
    NEVER = 2
    CHEAPEST = 3
    SAVE = 4
    POINTS = 5
    KEEP_EARLY = 6


@inlined
def time_left(view: Record) -> float:
    """Estimate how much of the game is left.

    It is 1 at the start of a game to 20 points, and falls towards 0 as the leader nears the goal.
    """
    most = 0
    for seat in range(view.rules.players):
        most = max(most, int(view.monsters[seat].points) * (view.alive >> seat & 1))
    return min(max(view.rules.points_to_win - most, 1) * (1 / _USUAL_GOAL), _LONGEST_GAME)


@inlined
def is_duel(view: Record) -> bool:
    return count_bits(view.alive) == 2


@inlined
def turns_before(view: Record, seat: int) -> int:
    """Count the other monsters that play between the end of this turn and that seat's next."""
    later, earlier = -2 << int(view.active), (1 << seat) - 1
    return count_bits(view.alive & (later & earlier if seat > view.active else later | earlier))


@inlined
def progress_of(view: Record, monster: Record) -> float:
    """Return the monster's share of the points that win. The division need not wait for the monster to be loaded."""
    return monster.points * (1 / view.rules.points_to_win)


@inlined
def point_worth(view: Record, monster: Record, weights: Record) -> float:
    progress = progress_of(view, monster)
    urgency = weights.duel_urgency if is_duel(view) else weights.urgency
    return 1 + urgency * progress * progress


@inlined
def heart_worth(view: Record, hearts: float, weights: Record) -> float:
    steady, fear = (weights.duel_heart, weights.duel_fear) if is_duel(view) else (weights.heart, weights.fear)
    return steady + fear / max(hearts, 1.0)


@inlined
def energy_worth(view: Record, monster: Record, weights: Record, time: float) -> float:
    if not view.rules.cards or weights.buy == Buying.NEVER:
        return 0.0
    return (weights.energy + weights.early_energy * time) * (_GLUT / max(monster.energy, _GLUT))


@inlined
def smash_worth(view: Record, seat: int, weights: Record) -> tuple[float, int]:
    """Return one smash's worth, and the hearts of the weakest monster that it would hit (0 if it hits nobody)."""
    me, targets = view.monsters[seat], attack_targets(view, seat)
    if targets == 0:
        return weights.smash * view.rules.enter, 0  # `enter` is 1 if entering needs a smash
    if is_duel(view):
        rival = view.monsters[lowest_bit(targets)]
        progress = progress_of(view, rival)
        if me.place != Place.OUTSIDE:
            return (
                weights.duel_smash + weights.duel_finish / rival.hearts + weights.duel_threat * progress,
                rival.hearts,
            )
        pressure = weights.duel_storm_finish / rival.hearts + weights.duel_storm_threat * progress * progress
        return weights.duel_storm + pressure - weights.duel_storm_fear / me.hearts, rival.hearts
    worth, weakest = 0.0, 1 << 30
    while targets:
        target = view.monsters[lowest_bit(targets)]
        targets &= targets - 1
        progress = progress_of(view, target)
        worth += weights.smash + (weights.finish + weights.threat * progress * progress) * (1 / target.hearts)
        weakest = min(weakest, int(target.hearts))
    return worth + (me.place == Place.OUTSIDE) * (weights.storm - weights.storm_fear / me.hearts), weakest


@inlined
def hearts_wanted(monster: Record) -> int:
    return int(monster.max_hearts - monster.hearts + monster.poison + monster.shrink) * (monster.place == Place.OUTSIDE)


@inlined
def appraise(view: Record, bot: Record) -> Record:
    """Work out what each face is worth to the active monster, and return those rates."""
    rates, me, weights = card_space_of(bot).rates, view.monsters[view.active], bot.weights
    point, energy = point_worth(view, me, weights), energy_worth(view, me, weights, time_left(view))
    heart = heart_worth(view, me.hearts - me.poison - me.shrink, weights) * (hearts_wanted(me) > 0)
    kill, short = WIN if is_duel(view) else weights.kill, shortfall(view)
    rates.smash, rates.weakest = smash_worth(view, view.active, weights)  # last, so the rest overlaps its branches
    rates.point, rates.energy, rates.heart, rates.kill = point, energy, heart, kill
    rates.points_short, rates.smashes_short = short
    return rates


@inlined
def may_win(rates: Record, points: int, hits: int) -> bool:
    return (points >= rates.points_short) | (hits >= rates.smashes_short)


@inlined
def roll_worth(view: Record, roll: int, rates: Record, weights: Record) -> float:
    """Return a finished roll's worth, with all that the active monster's cards make of it. All wins are equal."""
    me = view.monsters[view.active]
    hits = smashes(view, roll)
    peaceful = (hits == 0) | (rates.weakest == 0)
    points = number_points(roll) + card_points(view, roll) + me.powers[Effect.HERBIVORE] * peaceful
    if may_win(rates, points, hits) and wins_game(view, roll):
        return _SURE_WIN
    worth = points * rates.point + hits * rates.smash + showing(roll, Face.ENERGY) * rates.energy
    worth += min(showing(roll, Face.HEART), hearts_wanted(me)) * rates.heart
    worth += weights.extra_turn * ((me.powers[Effect.FREEZE_TIME] > 0) & (showing(roll, Face.ONE) >= SET_SIZE))
    worth += rates.kill * (not peaceful and hits >= rates.weakest)
    return worth + WIN * (me.points + points >= view.rules.points_to_win)
