"""The network's features for a sketch. A card is known only by its effects, numbers, rule and price.

Monsters are listed in the order of their turns, from the roller on. The features come in three parts, so that the many
ways a roll can fall share most of their sum: the board, the market as the roller's energy reaches it, and the roller.
"""

import math

import numpy as np

from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import clear, count_bits, lowest_bit
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import EFFECTS, NUMBER_COLUMNS, Effect
from playtest.simulator.tokyo.powers import first_after, price
from playtest.simulator.tokyo.state import EFFECT_COUNT, MAX_AMOUNT, MAX_MONSTERS, NO_CARD
from playtest.strategies.learning.features import NO_PARENT, FeatureSet
from playtest.strategies.learning.network import note
from playtest.strategies.tokyo.incomes import INCOMES
from playtest.strategies.tokyo.master.sketch import Moment, has_belongings, traits_at
from playtest.strategies.tokyo.master.traits import FAMILIAR_RULES, STRANGE

_DUELLISTS = 2
_PLACES = _DUELLISTS + MAX_MONSTERS  # a duel has places of its own
_PRINTED, _MORE, _MUCH_MORE, _LESS = range(4)
_REACHES = 6
_ROLLER_NOW, _ROLLER_SOON, _ROLLER_LATER, _NEXT_NOW, _NEXT_SOON, _ROLLER_PASSED = range(_REACHES)
"""These say when a card in the market is within reach, and of whom.

A card that was passed over is no longer the roller's asset.
"""
_MOST_HEARTS, _MOST_NEEDED, _MOST_ENERGY, _MOST_TOKENS, _MOST_NUMBER, _MOST_RULE = 24, 48, 20, 6, 12, 24
_MOST_INCOME, _INCOME_STEPS = 12, 4

FEATURE_SET = FeatureSet(stacks=MAX_MONSTERS - 1)
_ALWAYS = FEATURE_SET.kinds("always", 1)
_RULE = FEATURE_SET.amounts("rule", 10, _MOST_RULE + 1)
_MOMENT = FEATURE_SET.kinds("moment", len(Moment), 2)
_EXTRA_TURN = FEATURE_SET.kinds("extra_turn", len(Moment))
_HEART_DICE = FEATURE_SET.amounts("heart_dice", _MOST_TOKENS + 1)
_HEARTS = FEATURE_SET.amounts("hearts", _PLACES, 2, _MOST_HEARTS + 1)
_NEEDED = FEATURE_SET.amounts("points_needed", _PLACES, 2, _MOST_NEEDED + 1)
_ENERGY = FEATURE_SET.amounts("energy", _PLACES, _MOST_ENERGY + 1)
_TOKENS = FEATURE_SET.amounts("tokens", _PLACES, 6, _MOST_TOKENS)
_WOUNDED = FEATURE_SET.kinds("wounded", _PLACES, 2)
_OWN_SEAT = FEATURE_SET.kinds("own_seat", _PLACES)
_OWNED = FEATURE_SET.related("owned", _PLACES, EFFECT_COUNT, parents=(NO_PARENT, _PRINTED, _MORE, _PRINTED))
_FOR_SALE = FEATURE_SET.kinds("effect_for_sale", _REACHES, EFFECT_COUNT)
_NUMBER = FEATURE_SET.amounts("number_for_sale", _REACHES, len(NUMBER_COLUMNS), _MOST_NUMBER)
_PRICE = FEATURE_SET.amounts("price", _REACHES, _MOST_NUMBER + 1)
_NEEDED_AFTER_BUYING = FEATURE_SET.amounts("points_needed_after_buying", 2, _MOST_NUMBER + 1)
_HEARTS_AFTER_BLAST = FEATURE_SET.amounts("hearts_after_blast", _PLACES, _MOST_TOKENS + 1)
_INCOME = FEATURE_SET.amounts("income", _PLACES, INCOMES, _MOST_INCOME + 1)
_INCOME_FOR_SALE = FEATURE_SET.amounts("income_for_sale", _REACHES, INCOMES, _MOST_INCOME + 1)
_ACTS_AT = FEATURE_SET.kinds("acts_at", _PLACES, len(When))
_FAMILIAR = FEATURE_SET.kinds("familiar_rule", _PLACES, FAMILIAR_RULES)
_FAMILIAR_FOR_SALE = FEATURE_SET.kinds("familiar_rule_for_sale", _REACHES, FAMILIAR_RULES)

_PRINTED_AMOUNTS = np.array([spec.amount for spec in EFFECTS.values()])


@inlined
def _note_rules(rules: Record, position: Record) -> None:
    settings = (
        rules.enter_points,
        rules.hold_points,
        rules.rolls,
        rules.dice,
        rules.hearts,
        rules.enter,
        int(rules.two_player_variant),
        int(rules.bay),
        int(rules.cards),
        rules.sweep_cost,
    )
    for index in range(len(settings)):
        note(position, _RULE[index, min(settings[index], _MOST_RULE)])


@inlined
def _note_standing(view: Record, figure: Record, place: int, position: Record) -> None:
    needed = min(max(view.rules.points_to_win - figure.points, 0), _MOST_NEEDED)
    note(position, _HEARTS[place, figure.inside, min(max(figure.hearts, 0), _MOST_HEARTS)])
    note(position, _NEEDED[place, figure.inside, needed])
    if figure.energy:
        note(position, _ENERGY[place, min(figure.energy, _MOST_ENERGY)])


@inlined
def _note_belongings(monster: Record, figure: Record, place: int, position: Record) -> None:
    tokens = figure.poison, figure.shrink, figure.charges, figure.saved_smashes, figure.saved_dice, figure.saved_rerolls
    for kind in range(len(tokens)):
        if tokens[kind] > 0:
            note(position, _TOKENS[place, kind, min(tokens[kind], _MOST_TOKENS) - 1])
    effects = figure.effects
    while effects:
        effect, effects = lowest_bit(effects), effects & effects - 1
        amount, printed = monster.powers[effect], _PRINTED_AMOUNTS[effect]
        size = _MUCH_MORE if amount > 2 * printed else _MORE if amount > printed else _LESS * (0 < amount < printed)
        note(position, _OWNED[place, effect, size])


@inlined
def _size_of(income: float) -> int:
    return min(int(_INCOME_STEPS * math.sqrt(income)), _MOST_INCOME)


@rarely
def _note_own_rules(view: Record, sketch: Record, own_rules: int, place: int, position: Record) -> None:
    for deed in range(INCOMES):
        income = 0.0
        for index in range(sketch.ruled_count):
            income += traits_at(sketch, sketch.ruled_cards[index]).income[deed] * (own_rules >> index & 1)
        if income:
            note(position, _INCOME[place, deed, _size_of(income)])
    while own_rules:
        card, own_rules = sketch.ruled_cards[lowest_bit(own_rules)], own_rules & own_rules - 1
        note(position, _ACTS_AT[place, view.rules.deck[card].when])
        if traits_at(sketch, card).familiar != STRANGE:
            note(position, _FAMILIAR[place, traits_at(sketch, card).familiar])


@rarely
def _note_rule_for_sale(traits: Record, reach: int, position: Record) -> None:
    for deed in range(INCOMES):
        if traits.income[deed]:
            note(position, _INCOME_FOR_SALE[reach, deed, _size_of(float(traits.income[deed]))])
    if traits.familiar != STRANGE:
        note(position, _FAMILIAR_FOR_SALE[reach, traits.familiar])


@compiled
def _note_card(card: Record, traits: Record, cost: int, reach: int, position: Record) -> None:
    if card.when:
        _note_rule_for_sale(traits, reach, position)
    note(position, _PRICE[reach, min(cost, _MOST_NUMBER)])
    for effect in card.effects[: card.effect_count]:
        note(position, _FOR_SALE[reach, effect])
    numbers = (
        card.points,
        card.energy,
        card.heal,
        card.damage_self,
        card.damage_others,
        card.others_lose_points,
        card.charges,
    )
    for column in range(len(numbers)):
        if numbers[column] > 0:
            note(position, _NUMBER[reach, column, min(numbers[column], _MOST_NUMBER) - 1])


@inlined
def _price(view: Record, seat: int, card: Record) -> int:
    """Return a card's price for a seat. A card that a study forbids is beyond any monster's means."""
    return MAX_AMOUNT if card.kind == view.monsters[seat].shuns else price(view.monsters[seat], card)


@compiled
def note_for_next(view: Record, sketch: Record, number: int, position: Record) -> None:
    """Note a card for sale if the next monster may afford it, given that it will roll before it shops."""
    seat, card = first_after(int(sketch.alive), int(sketch.roller)), view.rules.deck[number]
    cost = _price(view, seat, card)
    short = cost - sketch.monsters[seat].energy
    if short <= 3:
        _note_card(card, traits_at(sketch, number), cost, _NEXT_NOW if short <= 1 else _NEXT_SOON, position)


@inlined
def note_for_roller(view: Record, sketch: Record, number: int, position: Record) -> None:
    card = view.rules.deck[number]
    cost, reach = _price(view, sketch.roller, card), sketch.reach
    short = cost - sketch.monsters[sketch.roller].energy
    affordable = _ROLLER_PASSED if sketch.moment == Moment.OVER else _ROLLER_NOW
    when = affordable if short <= 0 else _ROLLER_SOON if short <= 2 else _ROLLER_LATER
    _note_card(card, traits_at(sketch, number), cost, when, position)
    if short <= 0 and sketch.moment != Moment.OVER:
        points = card.points + view.monsters[sketch.roller].powers[Effect.MEDIA_FRIENDLY]
        if points > reach.points:
            reach.points, reach.price_in_hearts = points, card.damage_self
        reach.damage = max(reach.damage, card.damage_others)


@inlined
def _first_place(sketch: Record) -> int:
    return 0 if count_bits(sketch.alive) == _DUELLISTS else _DUELLISTS


@compiled
def note_board(view: Record, sketch: Record, position: Record) -> None:
    """Begin a position with all that does not depend on the roller's gains. At least two monsters must be alive."""
    alive, seat = count_bits(sketch.alive), int(sketch.roller)
    position.stack, position.outputs, position.count = alive - _DUELLISTS, alive, 0
    note(position, _ALWAYS[0])
    _note_rules(view.rules, position)
    note(position, _MOMENT[sketch.moment, sketch.attacked])
    for output in range(alive):
        figure, place = sketch.monsters[seat], _first_place(sketch) + output
        position.seats[output] = seat
        if output:
            _note_standing(view, figure, place, position)
        if figure.wounded:
            note(position, _WOUNDED[place, figure.inside])
        if seat == sketch.own_seat:
            note(position, _OWN_SEAT[place])
        if has_belongings(figure):
            _note_belongings(view.monsters[seat], figure, place, position)
        if figure.own_rules:
            _note_own_rules(view, sketch, int(figure.own_rules), place, position)
        seat = first_after(int(sketch.alive), seat)
    for card in sketch.market[: view.rules.market_size]:
        if card != NO_CARD:
            note_for_next(view, sketch, int(card), position)


@compiled
def note_market(view: Record, sketch: Record, position: Record) -> None:
    """Note the market's cards as the roller can afford them. This also finds `sketch.reach`, for `note_roller`."""
    clear(sketch.reach)
    for card in sketch.market[: view.rules.market_size]:
        if card != NO_CARD:
            note_for_roller(view, sketch, int(card), position)


@compiled
def _note_reach(view: Record, sketch: Record, position: Record) -> None:
    reach, roller, seat = sketch.reach, sketch.monsters[sketch.roller], int(sketch.roller)
    if reach.points and reach.price_in_hearts < roller.hearts:
        needed = min(max(view.rules.points_to_win - roller.points - reach.points, 0), _MOST_NUMBER)
        note(position, _NEEDED_AFTER_BUYING[int(_first_place(sketch) > 0), needed])
    for output in range(1, count_bits(sketch.alive) if reach.damage else 0):
        seat = first_after(int(sketch.alive), seat)
        left = min(max(sketch.monsters[seat].hearts - reach.damage, 0), _MOST_TOKENS)
        note(position, _HEARTS_AFTER_BLAST[_first_place(sketch) + output, left])


@inlined
def note_roller(view: Record, sketch: Record, position: Record) -> None:
    _note_standing(view, sketch.monsters[sketch.roller], _first_place(sketch), position)
    if sketch.reach.points | sketch.reach.damage:
        _note_reach(view, sketch, position)
    if sketch.extra_turn:
        note(position, _EXTRA_TURN[sketch.moment])
    if sketch.heart_dice:
        note(position, _HEART_DICE[min(sketch.heart_dice, _MOST_TOKENS)])


@compiled
def note_sketch(view: Record, sketch: Record, position: Record) -> None:
    note_board(view, sketch, position)
    note_market(view, sketch, position)
    note_roller(view, sketch, position)
