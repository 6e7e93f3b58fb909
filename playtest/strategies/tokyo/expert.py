"""The expert: it values every way that its dice can fall, and every purchase, by the position that follows."""

from typing import Any

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import lowest_bit
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import count_dice, one_die, showing
from playtest.simulator.tokyo.powers import (
    SET_SIZE,
    attack_targets,
    card_points,
    entering_points,
    number_points,
    rivals,
    smashes,
    tokyo_has_room,
)
from playtest.simulator.tokyo.state import Action, Enter, Face, Place
from playtest.strategies.generic.choices import consider, no_favourite
from playtest.strategies.generic.maths import exp, log
from playtest.strategies.tokyo.buying import hearts_after, keeping_worth, net_cost, points_from, risks_win, sweeps
from playtest.strategies.tokyo.lookahead import best_reroll, handful, look_ahead, rerolls_planned
from playtest.strategies.tokyo.outlook import (
    Standing,
    cards_worth,
    health,
    odds,
    race,
    standing,
    standing_of,
    together,
    wealth,
)
from playtest.strategies.tokyo.values import Buying, turns_before
from playtest.strategies.tokyo.winning import reroll_after_winning, wins_game
from playtest.strategies.tokyo.workspace import TABULATED, search_space

_TINY = 1e-200
_MOST_CARD_POINTS = 16
_ROLLING = 1 << When.ROLL | 1 << When.ATTACK


@compiled
def _yielding(
    view: Record, seat: int, staying: int, leaving: int, others: Standing, bot: Record
) -> tuple[bool, Standing]:
    """Return whether a monster in Tokyo does better to yield, given its hearts either way, and its standing then."""
    holder, attacker = view.monsters[seat], view.monsters[view.active]
    stays = standing(view, seat, staying, holder.points, True, bot)
    leaves = standing(view, seat, leaving, holder.points, False, bot)
    inside = attacker.place != Place.OUTSIDE
    shut_out = standing(view, view.active, attacker.hearts, attacker.points, inside, bot)
    points = attacker.points + entering_points(view.rules) * (not inside)
    let_in = standing(view, view.active, attacker.hearts, points, True, bot)
    if odds(leaves, together(let_in, others)) > odds(stays, together(shut_out, others)):
        return True, leaves
    return False, stays


@compiled
def _foresee_attack(view: Record, hits: int, outcome: Record, bot: Record) -> None:
    me, others, targets = view.monsters[view.seat], rivals(view, view.seat), attack_targets(view, view.seat)
    outside, holders = me.place == Place.OUTSIDE, int(view.in_tokyo)
    damage = hits + me.powers[Effect.FIRE_BREATHING] * (hits > 0)
    enters = outside and tokyo_has_room(view) and (hits > 0 or view.rules.enter == Enter.ALWAYS)
    challenged = holders & -holders if outside and hits else 0
    total = standing_of(view, others ^ challenged, targets, damage, 0, bot)
    if challenged:
        holder = view.monsters[lowest_bit(challenged)]
        hearts = holder.hearts - damage
        yields, after = _yielding(
            view, lowest_bit(challenged), hearts, holder.hearts if holder.powers[Effect.JETS] else hearts, total, bot
        )
        total, enters = together(total, after), enters or yields or hearts <= 0
    outcome.force, outcome.body, outcome.frailty = total
    outcome.inside = enters or not outside
    outcome.points = entering_points(view.rules) * enters + me.powers[Effect.HERBIVORE] * (hits == 0 or targets == 0)


@compiled
def _tabulate_self(view: Record, table: Record, inside: bool, bot: Record) -> None:
    me, weights, dice = view.monsters[view.seat], bot.weights, view.dice_count
    most_points = min(2 * dice + entering_points(view.rules) + _MOST_CARD_POINTS * (me.cards > 0), TABULATED)
    speed, waiting = 0.0, turns_before(view, view.seat)
    for points in range(TABULATED):
        speed = race(view, me.points + points, inside, waiting, weights) if points <= most_points else speed
        table.race[points] = speed
    for count in range(dice + 1):
        usable = count * (me.place == Place.OUTSIDE)
        cured = min(usable, me.poison + me.shrink)
        healed = usable - cured + me.powers[Effect.REGENERATION] * (usable > cured)
        hearts = min(me.hearts + healed, me.max_hearts) - max(me.poison - cured, 0)
        body, table.frailty[count] = health(view, hearts, inside, waiting, weights)
        table.body[count] = body * wealth(view, 0, weights.token * cured, weights) if cured else body


@compiled
def _tabulate(view: Record, space: Record, bot: Record) -> None:
    """Value each part of a roll once. The parts act almost separately, so the rolls are put together from them."""
    me, dice = view.monsters[view.seat], int(view.dice_count)
    most_hits = smashes(view, dice * one_die(Face.SMASH)) + me.powers[Effect.POISON_QUILLS]
    if me.own_moments & _ROLLING:  # a designer's card may give most for any roll
        for index in range(space.lookahead.starts[dice], space.lookahead.starts[dice + 1]):
            most_hits = max(most_hits, smashes(view, handful(space.lookahead, index).roll))
    for hits in range(min(most_hits + 1, TABULATED)):
        _foresee_attack(view, hits, space.by_smashes[hits], bot)
    _tabulate_self(view, space.by_place[0], False, bot)
    _tabulate_self(view, space.by_place[1], True, bot)
    cards = cards_worth(view, view.seat, bot)
    now = wealth(view, me.energy, cards, bot.weights)
    for count in range(dice + 1):
        gained = (count + me.powers[Effect.FRIEND_OF_CHILDREN] * (count > 0)) * (bot.weights.buy != Buying.NEVER)
        space.by_energy[count] = now * exp(
            bot.weights.appetite * log(wealth(view, me.energy + gained, cards, bot.weights) / now)
        )


@compiled
def _value_rolls(view: Record, space: Record, bot: Record) -> None:
    me, lookahead, dice = view.monsters[view.seat], space.lookahead, int(view.dice_count)
    _tabulate(view, space, bot)
    extra_turn = bot.weights.second_wind if me.powers[Effect.FREEZE_TIME] else 1.0
    for index in range(lookahead.starts[dice], lookahead.starts[dice + 1]):
        roll = handful(lookahead, index).roll
        attack = space.by_smashes[min(smashes(view, roll), TABULATED - 1)]
        table, hearts = space.by_place[int(attack.inside)], showing(roll, Face.HEART)
        speed = table.race[min(number_points(roll) + card_points(view, roll) + attack.points, TABULATED - 1)]
        body = table.body[hearts] * space.by_energy[showing(roll, Face.ENERGY)]
        body *= extra_turn if showing(roll, Face.ONE) >= SET_SIZE else 1.0
        chances = odds((body * speed, body, table.frailty[hearts]), (attack.force, attack.body, attack.frailty))
        lookahead.final[index] = chances / (1 + chances)


@compiled
def expert_reroll(view: Record, dice: Any, bot: Record) -> int:
    if wins_game(view, count_dice(view)):
        return reroll_after_winning(view)
    space = search_space(bot)
    if bot.filled_for != view.turn:
        bot.filled_for = view.turn
        _value_rolls(view, space, bot)
        look_ahead(space.lookahead, len(dice), rerolls_planned(view))
    return best_reroll(view, space.lookahead, bot)


@inlined
def _wants_to_yield(view: Record, hit: int, bot: Record) -> int:
    hearts = view.monsters[view.seat].hearts
    others = standing_of(view, rivals(view, view.seat) & ~(1 << view.active), 0, 0, 0, bot)
    return int(_yielding(view, view.seat, hearts - hit, hearts, others, bot)[0])


@compiled
def expert_leave(view: Record, choices: Any, bot: Record) -> int:
    return _wants_to_yield(view, 0, bot)


@compiled
def expert_jets(view: Record, choices: Any, bot: Record) -> int:
    return _wants_to_yield(view, view.hit, bot)


@compiled
def _odds_after_buying(view: Record, card: int, bot: Record) -> float:
    me, text, weights, others = view.monsters[view.seat], view.rules.deck[card], bot.weights, rivals(view, view.seat)
    points = me.points + points_from(view, text)
    inside = me.place != Place.OUTSIDE or text.powers[Effect.DEATH_FROM_ABOVE] > 0
    own = standing(view, view.seat, hearts_after(me, text), points, inside, bot)
    gain = wealth(view, me.energy - net_cost(view, card), keeping_worth(view, card, bot, 1.0), weights)
    gain *= (weights.second_wind if text.powers[Effect.FRENZY] else 1.0) / wealth(view, me.energy, 0.0, weights)
    return gain * odds(own, standing_of(view, others, others, text.damage_others, text.others_lose_points, bot))


@compiled
def expert_buy(view: Record, choices: Any, bot: Record) -> int:
    now = odds(
        standing_of(view, 1 << view.seat, 0, 0, 0, bot), standing_of(view, rivals(view, view.seat), 0, 0, 0, bot)
    )
    favourite = consider(bot, no_favourite(), 0, now * bot.weights.choosiness + _TINY)
    for index in range(1, len(choices)):
        if choices[index].action == Action.BUY and not risks_win(view, choices[index].card):
            favourite = consider(bot, favourite, index, _odds_after_buying(view, choices[index].card, bot))
    return len(choices) - 1 if favourite[0] == 0 and sweeps(view, choices, bot) else favourite[0]
