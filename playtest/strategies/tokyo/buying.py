"""The buying policies. A card is valued from its numbers and effects, never from its name."""

from typing import Any

from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import EFFECTS, Effect, Stacking
from playtest.simulator.tokyo.powers import entering_points, price, rivals
from playtest.simulator.tokyo.state import NO_CARD, Action, Place
from playtest.simulator.tokyo.triggers import HOARD
from playtest.strategies.generic.choices import NEVER, consider, no_favourite
from playtest.strategies.tokyo.values import WIN, Buying, energy_worth, heart_worth, point_worth, progress_of, time_left
from playtest.strategies.tokyo.winning import counts_on_turn_end
from playtest.strategies.tokyo.workspace import lasting_worth

_EARLY = 0.5
_ADDING_UP = sum((spec.stacking == Stacking.ADDS) << effect for effect, spec in enumerate(EFFECTS.values()))


@inlined
def adds_something(monster: Record, card: Record) -> bool:
    """Say whether a card would give the monster anything new. A second copy of a mere ability is worthless."""
    return (card.effect_mask & (_ADDING_UP | ~monster.effects) != 0) | (card.when != When.NEVER)


@rarely
def _best_to_copy(view: Record, bot: Record) -> float:
    best = 0.0
    for kept in view.kept[: view.kept_count]:
        card = view.rules.deck[kept.card]
        if not card.powers[Effect.MIMIC] and adds_something(view.monsters[view.seat], card):
            best = max(best, lasting_worth(bot, kept.card))
    return best


@inlined
def keeping_worth(view: Record, card: int, bot: Record, time: float) -> float:
    text = view.rules.deck[card]
    copied = _best_to_copy(view, bot) if text.powers[Effect.MIMIC] else 0.0
    return (lasting_worth(bot, card) + copied) * time * adds_something(view.monsters[view.seat], text)


@rarely
def _harm_to_rivals(view: Record, card: Record, weights: Record) -> float:
    others = survivors = rivals(view, view.seat)
    share, worth = 1 / max(count_bits(others), 1), 0.0
    while others:
        seat = lowest_bit(others)
        others &= others - 1
        rival = view.monsters[seat]
        progress = progress_of(view, rival)
        worth += min(card.others_lose_points, rival.points) * weights.setback * (share + progress * progress)
        worth += card.powers[Effect.VAST_STORM] * (rival.energy // 2) * weights.energy * share
        if card.damage_others >= rival.hearts:
            worth += weights.kill
            survivors ^= 1 << seat
        else:
            worth += card.damage_others * weights.blast * (share + 1 / rival.hearts)
    return worth if survivors else WIN


@inlined
def hearts_after(monster: Record, card: Record) -> int:
    return min(monster.hearts + card.heal, monster.max_hearts + card.powers[Effect.EVEN_BIGGER]) - card.damage_self


@inlined
def points_from(view: Record, card: Record) -> int:
    me = view.monsters[view.seat]
    enters = card.powers[Effect.DEATH_FROM_ABOVE] * (me.place == Place.OUTSIDE)
    return card.points + me.powers[Effect.MEDIA_FRIENDLY] + entering_points(view.rules) * enters


@inlined
def risks_win(view: Record, card: int) -> bool:
    """Say whether buying a card could lose the points that were about to win.

    That can happen when it spends a hoard, or makes a Herbivore do harm.
    """
    points = view.monsters[view.seat].points
    return counts_on_turn_end(view) and points + points_from(view, view.rules.deck[card]) < view.rules.points_to_win


@inlined
def card_worth(view: Record, card: int, bot: Record, time: float, point: float) -> float:
    """Return a card's worth in points, before its price."""
    me, text, weights = view.monsters[view.seat], view.rules.deck[card], bot.weights
    hearts, points = hearts_after(me, text), points_from(view, text)
    if text.damage_self and hearts <= me.poison:
        return NEVER
    worth = keeping_worth(view, card, bot, time) + points * point
    worth += WIN * (me.points + points >= view.rules.points_to_win) + text.powers[Effect.FRENZY] * weights.extra_turn
    if hearts != me.hearts:
        worth += (hearts - me.hearts) * heart_worth(view, (hearts + me.hearts) / 2, weights) * weights.card_heart
    if text.damage_others | text.others_lose_points | text.powers[Effect.VAST_STORM]:
        worth += _harm_to_rivals(view, text, weights)
    return worth


@inlined
def spending_loss(view: Record, cost: int, bot: Record, time: float) -> float:
    me, weights = view.monsters[view.seat], bot.weights
    worth = (weights.thrift + weights.early_thrift * time) * cost * (weights.comfort / max(me.energy, weights.comfort))
    if me.powers[Effect.ENERGY_HOARDER]:
        worth += me.powers[Effect.ENERGY_HOARDER] * (me.energy // HOARD - (me.energy - cost) // HOARD) * (1 + 3 * time)
    return worth if energy_worth(view, me, weights, time) > 0 else 0.0


@inlined
def net_cost(view: Record, card: int) -> int:
    me, text = view.monsters[view.seat], view.rules.deck[card]
    return price(me, text) - text.energy - me.powers[Effect.FRIEND_OF_CHILDREN] * (text.energy > 0)


@rarely
def _best_on_show(view: Record, bot: Record, time: float) -> float:
    best, point = 0.0, point_worth(view, view.monsters[view.seat], bot.weights)
    for slot in range(view.rules.market_size):
        if view.market[slot] != NO_CARD:
            best = max(best, card_worth(view, view.market[slot], bot, time, point))
    return best


@rarely
def _simple_appeal(view: Record, choice: Record, worth: float, bot: Record, time: float) -> float:
    """Score a purchase for the policies that follow one rule of thumb. None of them buys its own elimination."""
    policy, text = bot.weights.buy, view.rules.deck[choice.card]
    if worth == NEVER or policy == Buying.NEVER:
        return NEVER
    if policy == Buying.CHEAPEST:
        return 1 / (1 + choice.cost)
    if policy == Buying.SAVE:
        return worth if worth >= _best_on_show(view, bot, time) else NEVER
    wanted = text.keep if policy == Buying.KEEP_EARLY and time > _EARLY else text.points > 0
    return worth if wanted or worth > WIN / 2 else NEVER


@inlined
def sweeps(view: Record, choices: Any, bot: Record) -> bool:
    rich = view.monsters[view.seat].energy - view.rules.sweep_cost >= bot.weights.sweep_reserve
    hoards = view.monsters[view.seat].powers[Effect.ENERGY_HOARDER] > 0
    return rich and not hoards and choices[len(choices) - 1].action == Action.SWEEP


@compiled
def buy(view: Record, choices: Any, bot: Record) -> int:
    """Choose what to buy, both in the market phase and as an Opportunist."""
    time, point, policy = time_left(view), point_worth(view, view.monsters[view.seat], bot.weights), bot.weights.buy
    favourite = consider(bot, no_favourite(), 0, 1e-9)
    for index in range(1, len(choices)):
        choice = choices[index]
        if choice.action == Action.BUY and not risks_win(view, choice.card):
            worth = card_worth(view, choice.card, bot, time, point)
            if policy > Buying.BEST_VALUE:
                worth = _simple_appeal(view, choice, worth, bot, time)
            else:
                worth -= spending_loss(view, net_cost(view, choice.card), bot, time)
            favourite = consider(bot, favourite, index, worth)
    if favourite[0] == 0 and policy == Buying.SWEEPING and sweeps(view, choices, bot):
        return len(choices) - 1
    return favourite[0]
