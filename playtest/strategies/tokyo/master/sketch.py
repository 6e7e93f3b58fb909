"""A sketch: the part of a view that the network is told about, in a form that a bot may change to ask "what if?"."""

from enum import IntEnum

from playtest.simulator.engine.streams import scramble
from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.native import clear, count_bits, lowest_bit, wrapping_add
from playtest.simulator.model.records import NOBODY
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import showing
from playtest.simulator.tokyo.powers import SET_SIZE, attack_targets, card_points, neighbours, number_points, smashes
from playtest.simulator.tokyo.state import BAY_NEEDS, MAX_MARKET, MAX_MONSTERS, NO_CARD, Enter, Face, Place


class Moment(IntEnum):
    ROLLED = 0
    """The dice have done what they show, and those in Tokyo have stayed or yielded."""
    UNSHOPPED = 1
    """The turn is over, except that the roller may still shop. A card that is not known yet is left out."""
    OVER = 2


FIGURE = record_type(
    **dict.fromkeys(("hearts", "points", "energy", "inside", "poison", "shrink", "charges", "wounded"), "i4"),
    effects="i8",  # a mask
)
REACH = record_type(points="i4", price_in_hearts="i4", damage="i4")
"""The most points, and the most damage, that the roller can buy with one card."""
SKETCH = record_type(
    reach=REACH,
    moment="i4",
    roller="i4",
    alive="i4",
    own_seat="i4",  # NOBODY, unless the network is one-sided
    extra_turn="i4",
    attacked="i4",
    heart_dice="i4",  # if they can do more than heal
    market=("i4", MAX_MARKET),
    monsters=(FIGURE, MAX_MONSTERS),
)

_AMPLE_BANK = 1000
_RESCUES = 1 << Effect.CAMOUFLAGE | 1 << Effect.IT_HAS_A_CHILD
_REACTIONS = 1 << Effect.CAMOUFLAGE | 1 << Effect.WINGS | 1 << Effect.WERE_ONLY_MAKING_IT_STRONGER
_STINGS = 1 << Effect.POISON_SPIT | 1 << Effect.SHRINK_RAY
"""With one of these two kinds of card, a wound is not the end of the matter."""


@inlined
def effects_of(card: Record) -> int:
    mask = 0
    for effect in card.effects[: card.effect_count]:
        mask |= 1 << effect
    return mask


@compiled
def draw_sketch(view: Record, sketch: Record, moment: int, own_seat: int) -> None:
    clear(sketch)
    sketch.moment, sketch.roller, sketch.alive, sketch.own_seat = moment, view.active, view.alive, own_seat
    for seat in range(view.rules.players):
        monster, figure = view.monsters[seat], sketch.monsters[seat]
        figure.hearts, figure.points, figure.energy = monster.hearts, monster.points, monster.energy * view.rules.cards
        figure.inside, figure.poison, figure.shrink = monster.place != Place.OUTSIDE, monster.poison, monster.shrink
    for slot in range(MAX_MARKET):
        sketch.market[slot] = view.market[slot]
    for kept in view.kept[: view.kept_count]:
        owner = sketch.monsters[kept.owner]
        owner.charges += kept.charges
        owner.effects |= effects_of(view.rules.deck[kept.card])
        if kept.copying != NO_CARD:
            owner.effects |= effects_of(view.rules.deck[kept.copying])


@compiled
def sketch_key(view: Record, sketch: Record) -> int:
    """Equal for two moments of one game's rules only if each roll would be worth the same."""
    key = scramble(sketch.roller + MAX_MONSTERS * (sketch.own_seat + (MAX_MONSTERS + 1) * view.dice_count))
    key = _mixed(key, min(view.bank, _AMPLE_BANK), sketch.alive)
    for slot in range(view.rules.market_size * view.rules.cards):
        key = _mixed(key, sketch.market[slot], 0)
    for seat in range(view.rules.players):
        figure = sketch.monsters[seat]
        key = _mixed(
            _mixed(key, figure.hearts, figure.points), figure.energy, 2 * view.monsters[seat].shuns + figure.inside
        )
        if figure.effects | figure.poison | figure.shrink:
            key = _mixed(_mixed(key, figure.poison, figure.shrink), figure.charges, seat) ^ figure.effects
            effects = figure.effects
            while effects:
                key, effects = _mixed(key, view.monsters[seat].powers[lowest_bit(effects)], 0), effects & effects - 1
    return key


@inlined
def _mixed(key: int, low: int, high: int) -> int:
    return scramble(wrapping_add(key, int(high) << 32 ^ int(low)))


@inlined
def _may_be_saved(monster: Record, figure: Record) -> bool:
    wings, healing = monster.powers[Effect.WINGS], monster.powers[Effect.RAPID_HEALING]
    return figure.effects & _RESCUES != 0 or 0 < wings <= figure.energy or 0 < healing <= figure.energy


@compiled
def sketch_attack(view: Record, sketch: Record, hits: int, yielding: int) -> int:
    """Land a roll's smashes, unless Jets takes a yielding monster away first. Returns a mask of those who may yield.

    A monster that a card might save stays in the sketch at 0 hearts, and the network learns what becomes of it.
    """
    roller, holders = view.monsters[sketch.roller], 0
    targets, fire = attack_targets(view, sketch.roller), int(roller.powers[Effect.FIRE_BREATHING])
    burnt = neighbours(view, sketch.roller) if fire else 0
    for seat in range(view.rules.players if hits else 0):
        monster, figure, is_target = view.monsters[seat], sketch.monsters[seat], targets >> seat & 1
        damage, has_jets = hits * is_target + fire * (burnt >> seat & 1), monster.powers[Effect.JETS] > 0
        holders |= (is_target & figure.inside & has_jets) << seat
        if damage > monster.powers[Effect.ARMOR_PLATING] and not (has_jets and yielding >> seat & 1):
            figure.hearts, sketch.attacked = max(figure.hearts - damage, 0), 1
            figure.wounded = (
                is_target and (figure.effects & _REACTIONS | sketch.monsters[sketch.roller].effects & _STINGS) != 0
            )
            holders |= (is_target & figure.inside & (figure.hearts > 0)) << seat
            if figure.hearts == 0 and not _may_be_saved(monster, figure):
                sketch.alive &= ~(1 << seat)
    return holders


@compiled
def sketch_moves(view: Record, sketch: Record, hits: int, yielding: int) -> None:
    """Some monsters yield, and the roller enters Tokyo if there is room."""
    rules, roller, inside = view.rules, sketch.monsters[sketch.roller], 0
    for seat in range(rules.players):
        if yielding >> seat & 1:
            sketch.monsters[seat].inside = 0
            roller.hearts -= view.monsters[seat].powers[Effect.PARTING_DAMAGE]
        inside += sketch.monsters[seat].inside * (sketch.alive >> seat & 1)
    room = 1 + (rules.bay and count_bits(sketch.alive) >= BAY_NEEDS)
    if not roller.inside and inside < room and (rules.enter == Enter.ALWAYS or hits > 0):
        roller.inside = 1
        roller.points += rules.enter_points * (not rules.two_player_variant)
        roller.energy += rules.two_player_variant and rules.cards


@compiled
def sketch_purchase(view: Record, sketch: Record, seat: int, card: Record) -> None:
    """What a card that is already paid for will do, by its numbers and its lasting effects."""
    buyer = sketch.monsters[seat]
    buyer.points, buyer.energy = buyer.points + card.points, buyer.energy + card.energy
    buyer.hearts = min(buyer.hearts + card.heal, view.monsters[seat].max_hearts)
    if card.keep:
        buyer.effects, buyer.charges = buyer.effects | effects_of(card), buyer.charges + card.charges
    for other in range(view.rules.players):
        figure = sketch.monsters[other]
        figure.hearts -= card.damage_self if other == seat else card.damage_others
        figure.points = max(figure.points - card.others_lose_points * (other != seat), 0)
        if figure.hearts <= 0 and not _may_be_saved(view.monsters[other], figure):
            sketch.alive &= ~(1 << other)


@inlined
def in_deciding_order(view: Record, holders: int) -> tuple[int, int]:
    """The one or two seats of a mask, the City's first. The second may be NOBODY."""
    first, others = lowest_bit(holders), holders & holders - 1
    if not others:
        return first, NOBODY
    return (lowest_bit(others), first) if view.monsters[first].place == Place.BAY else (first, lowest_bit(others))


Gains = tuple[int, int, int, int, int, int]
"""Of a roll: smashes, points, hearts, energy, an extra turn, and heart dice that can do more than heal."""
SMASHES, EXTRA_TURN = 0, 4


@inlined
def gains_of(view: Record, roll: int) -> Gains:
    me, hearts, energy = view.monsters[view.active], showing(roll, Face.HEART), showing(roll, Face.ENERGY)
    healed = hearts * (me.place == Place.OUTSIDE)
    if me.cards | me.poison | me.shrink == 0:
        healed, energy = min(healed, me.max_hearts - me.hearts), min(energy * view.rules.cards, view.bank)
        return showing(roll, Face.SMASH), number_points(roll), healed, energy, 0, 0
    spare = hearts if me.powers[Effect.HEALING_RAY] else healed * (me.poison | me.shrink != 0)
    healed = min(healed + me.powers[Effect.REGENERATION] * (healed > 0), me.max_hearts - me.hearts)
    energy = min(energy + me.powers[Effect.FRIEND_OF_CHILDREN] * (energy > 0), view.bank)
    freezes = int(me.powers[Effect.FREEZE_TIME] > 0 and showing(roll, Face.ONE) >= SET_SIZE)
    return smashes(me, roll), number_points(roll) + card_points(me, roll), healed, energy, freezes, spare


@inlined
def sure_winner(view: Record, sketch: Record) -> int:
    """The roller, if nothing can stop it any more."""
    roller = sketch.monsters[sketch.roller]
    has_won = sketch.alive == 1 << sketch.roller
    has_won |= roller.points >= view.rules.points_to_win and roller.hearts > roller.poison
    return int(sketch.roller) if has_won else NOBODY
