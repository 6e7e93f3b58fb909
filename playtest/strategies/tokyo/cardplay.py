"""Using kept cards: each decision weighs what it gains against what it costs, in points."""

from typing import Any

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import count_dice, one_die, showing
from playtest.simulator.tokyo.kept_cards import find_card
from playtest.simulator.tokyo.powers import attack_targets, rivals, smashes
from playtest.simulator.tokyo.state import FACES, NO_CARD, Action, Face
from playtest.strategies.generic.choices import NEVER, consider, no_favourite
from playtest.strategies.tokyo.buying import keeping_worth, spending_loss
from playtest.strategies.tokyo.values import WIN, appraise, energy_worth, heart_worth, roll_worth, time_left
from playtest.strategies.tokyo.winning import counts_on_turn_end, felled_by
from playtest.strategies.tokyo.workspace import card_space_of, lasting_worth

_SLIGHT = 1e-6
_CHARGE_WORTH = 0.5
_CURE_WORTH = 3


@compiled
def _gains_from_throwing(view: Record, bot: Record) -> Record:
    """Fill `by_face` with what the active monster gains, on average, if one die of that face is thrown again."""
    table, rates, roll = card_space_of(bot), appraise(view, bot), count_dice(view)
    now = roll_worth(view, roll, rates, bot.weights)
    shown = 0
    for face in range(FACES):
        shown |= int(showing(roll, face) > 0) << face
        table.by_face[face] = 0.0
    while shown:
        before, shown, gain = lowest_bit(shown), shown & shown - 1, 0.0
        for other in range(FACES - 1):
            after = other + (other >= before)
            gain += roll_worth(view, roll - one_die(before) + one_die(after), rates, bot.weights) - now
        table.by_face[before] = gain / FACES
    return table


@compiled
def dweller(view: Record, choices: Any, bot: Record) -> int:
    """Keep 3s that make a set or may still become one."""
    if showing(count_dice(view), Face.THREE) >= 2 and view.rerolls_left:
        return 0
    return int(_gains_from_throwing(view, bot).by_face[Face.THREE] > _SLIGHT)


@compiled
def extra_roll(view: Record, choices: Any, bot: Record) -> int:
    gain, time, gains = 0.0, time_left(view), _gains_from_throwing(view, bot).by_face
    for die in range(view.dice_count):
        gain += max(gains[view.dice[die]], 0.0)
    favourite = consider(bot, no_favourite(), 0, _SLIGHT)
    for index in range(1, len(choices)):
        cost = choices[index].cost
        loss = spending_loss(view, cost, bot, time) if cost else _CHARGE_WORTH * time
        favourite = consider(bot, favourite, index, gain - loss)
    return favourite[0]


@compiled
def probe(view: Record, choices: Any, bot: Record) -> int:
    """Spoil the die that the roller would miss most, or one that is about to eliminate this monster."""
    me = view.monsters[view.seat]
    fatal = attack_targets(view, view.active) >> view.seat & 1 and smashes(view, count_dice(view)) == me.hearts
    risk = bot.weights.worth_psychic_probe * time_left(view) / FACES
    gains = _gains_from_throwing(view, bot).by_face
    favourite = consider(bot, no_favourite(), 0, _SLIGHT)
    for index in range(1, len(choices)):
        face = choices[index].face
        harm = -gains[face] / count_bits(rivals(view, view.seat))
        favourite = consider(bot, favourite, index, harm - risk + WIN * (fatal and face == Face.SMASH))
    return favourite[0]


@compiled
def change_die(view: Record, choices: Any, bot: Record) -> int:
    time, rates, roll = time_left(view), appraise(view, bot), count_dice(view)
    now = roll_worth(view, roll, rates, bot.weights)
    favourite = consider(bot, no_favourite(), 0, _SLIGHT)
    for index in range(1, len(choices)):
        choice = choices[index]
        loss = spending_loss(view, choice.cost, bot, time) + choice.discards * lasting_worth(bot, choice.card) * time
        gain = roll_worth(view, roll - one_die(view.dice[choice.slot]) + one_die(choice.face), rates, bot.weights) - now
        favourite = consider(bot, favourite, index, gain - max(loss, 0.0))
    return favourite[0]


@inlined
def _heart_die_worth(view: Record, choice: Record, weights: Record) -> float:
    me, time = view.monsters[view.seat], time_left(view)
    heart = heart_worth(view, me.hearts, weights)
    if choice.action == Action.HEAL:
        return heart * (me.hearts < me.max_hearts)
    if choice.action == Action.CURE_POISON:
        return heart * (1 + _CURE_WORTH * time)
    if choice.action == Action.CURE_SHRINK:
        return _CURE_WORTH * time * weights.extra_turn / FACES
    if choice.action == Action.HEAL_RIVAL:
        if felled_by(view, smashes(view, count_dice(view))) >> choice.seat & 1:
            return NEVER
        help_given = heart_worth(view, view.monsters[choice.seat].hearts, weights) / count_bits(rivals(view, view.seat))
        return -choice.cost * energy_worth(view, me, weights, time) - help_given
    return 0.0


@compiled
def heart_die(view: Record, choices: Any, bot: Record) -> int:
    favourite = no_favourite()
    for index in range(len(choices)):
        favourite = consider(bot, favourite, index, _heart_die_worth(view, choices[index], bot.weights))
    return favourite[0]


@compiled
def wings(view: Record, choices: Any, bot: Record) -> int:
    hearts = view.monsters[view.seat].hearts
    saved = view.hit * heart_worth(view, hearts - view.hit / 2, bot.weights) * bot.weights.card_heart
    return int(view.hit >= hearts or saved > spending_loss(view, choices[1].cost, bot, time_left(view)))


@compiled
def rapid_healing(view: Record, choices: Any, bot: Record) -> int:
    if counts_on_turn_end(view):
        return 0
    hearts, time = max(view.monsters[view.seat].hearts, 0), time_left(view)
    favourite = consider(bot, no_favourite(), 0, _SLIGHT if hearts else NEVER / 2)
    for index in range(1, len(choices)):
        healed = choices[index].amount
        gain = healed * heart_worth(view, hearts + healed / 2, bot.weights) * bot.weights.card_heart
        favourite = consider(bot, favourite, index, gain - spending_loss(view, choices[index].cost, bot, time))
    return favourite[0]


@compiled
def _worth_of_copy_held(view: Record, bot: Record) -> float:
    for kept in view.kept[: view.kept_count]:
        if kept.owner == view.seat and view.rules.deck[kept.card].powers[Effect.MIMIC]:
            return lasting_worth(bot, kept.copying) if kept.copying != NO_CARD else 0.0
    return 0.0


@compiled
def mimic(view: Record, choices: Any, bot: Record) -> int:
    time, favourite = time_left(view), no_favourite()
    for index in range(len(choices)):
        choice = choices[index]
        if choice.action == Action.COPY:
            worth = keeping_worth(view, choice.card, bot, time) - spending_loss(view, choice.cost, bot, time)
        else:
            worth = _worth_of_copy_held(view, bot) * time + _SLIGHT
        favourite = consider(bot, favourite, index, worth)
    return favourite[0]


@compiled
def metamorph(view: Record, choices: Any, bot: Record) -> int:
    """Sell a card once its price would buy more than it can still earn. Metamorph itself goes last."""
    if counts_on_turn_end(view):
        return 0
    me, time = view.monsters[view.seat], time_left(view)
    favourite = consider(bot, no_favourite(), 0, _SLIGHT)
    for index in range(1, len(choices)):
        card = choices[index].card
        copying = view.kept[find_card(view, card)].copying
        worth = lasting_worth(bot, card if copying == NO_CARD else copying) * time
        if me.cards == 1 or not view.rules.deck[card].powers[Effect.METAMORPH]:
            favourite = consider(bot, favourite, index, -spending_loss(view, choices[index].cost, bot, time) - worth)
    return favourite[0]
