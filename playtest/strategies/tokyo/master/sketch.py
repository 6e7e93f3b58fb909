"""A sketch: the part of a view that the network is told about, in a form that a bot may change to ask "what if?"."""

from enum import IntEnum

from playtest.simulator.engine.streams import scramble
from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.native import address_of, array_at, clear, lowest_bit, wrapping_add
from playtest.simulator.model.records import NOBODY
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.state import MAX_CARDS, MAX_MARKET, MAX_MONSTERS, NO_CARD, Place
from playtest.strategies.tokyo.master.traits import TRAITS


class Moment(IntEnum):
    ROLLED = 0
    """The dice have done what they show, and those in Tokyo have stayed or yielded."""
    UNSHOPPED = 1
    """The turn is over, except that the roller may still shop. A card that is not known yet is left out."""
    OVER = 2


_OWN_RULES_TOLD = 24

FIGURE = record_type(
    **dict.fromkeys(("hearts", "max_hearts", "points", "energy", "inside", "poison", "shrink", "charges"), "i4"),
    **dict.fromkeys(("wounded", "saved_smashes", "saved_dice", "saved_rerolls"), "i4"),
    own_rules="i8",  # a mask of the sketch's `ruled_cards`
    effects="i8",  # a mask
)
REACH = record_type(points="i4", price_in_hearts="i4", damage="i4")
"""This record holds the most points, and the most damage, that the roller can buy with one card."""
SKETCH = record_type(
    reach=REACH,
    moment="i4",
    roller="i4",
    alive="i4",
    own_seat="i4",  # NOBODY, unless the network is one-sided
    extra_turn="i4",
    attacked="i4",
    heart_dice="i4",  # if they can do more than heal
    ruled_count="i4",
    ruled_cards=("i2", _OWN_RULES_TOLD),  # in play, with a rule of their own
    traits="i8",  # address
    market=("i4", MAX_MARKET),
    monsters=(FIGURE, MAX_MONSTERS),
)

_AMPLE_BANK = 1000


@inlined
def traits_at(sketch: Record, card: int) -> Record:
    return array_at(sketch.traits, TRAITS, MAX_CARDS)[card]


@compiled
def sketch_keeping(view: Record, sketch: Record, seat: int, card: int) -> None:
    """Give a monster a card's effects and rule, but not yet its charges."""
    owner, text = sketch.monsters[seat], view.rules.deck[card]
    owner.effects |= text.effect_mask
    if text.when > When.BUY and sketch.ruled_count < _OWN_RULES_TOLD:
        owner.own_rules |= 1 << sketch.ruled_count
        sketch.ruled_cards[sketch.ruled_count] = card
        sketch.ruled_count += 1


@inlined
def _draw_figure(monster: Record, figure: Record, has_market: bool) -> None:
    figure.hearts, figure.max_hearts, figure.points = monster.hearts, monster.max_hearts, monster.points
    figure.inside, figure.poison, figure.shrink = monster.place != Place.OUTSIDE, monster.poison, monster.shrink
    figure.energy, figure.saved_smashes = monster.energy * has_market, monster.saved_smashes
    figure.saved_dice, figure.saved_rerolls = monster.saved_dice, monster.saved_rerolls


@compiled
def draw_sketch(view: Record, space: Record, moment: int, seat: int) -> None:
    """Draw the view into `space.sketch`, for the network as it plays a seat."""
    sketch = space.sketch
    clear(sketch)
    sketch.moment, sketch.roller, sketch.alive = moment, view.active, view.alive
    sketch.own_seat, sketch.traits = seat if space.brain.network.one_sided else NOBODY, address_of(space.traits)
    for each in range(view.rules.players):
        _draw_figure(view.monsters[each], sketch.monsters[each], view.rules.cards)
    for slot in range(MAX_MARKET):
        sketch.market[slot] = view.market[slot]
    for kept in view.kept[: view.kept_count]:
        sketch.monsters[kept.owner].charges += kept.charges
        sketch_keeping(view, sketch, int(kept.owner), int(kept.card))
        if kept.copying != NO_CARD:
            sketch_keeping(view, sketch, int(kept.owner), int(kept.copying))


@inlined
def has_belongings(figure: Record) -> bool:
    saved = figure.saved_smashes | figure.saved_dice | figure.saved_rerolls
    return figure.effects | figure.own_rules | figure.poison | figure.shrink | saved != 0


@compiled
def sketch_key(view: Record, sketch: Record) -> int:
    """Return a key that is equal for two moments under the same rules only if each roll would be worth the same."""
    key = scramble(sketch.roller + MAX_MONSTERS * (sketch.own_seat + (MAX_MONSTERS + 1) * view.dice_count))
    key = _mixed(key, min(view.bank, _AMPLE_BANK), sketch.alive + (view.added_smashes << MAX_MONSTERS))
    for card in sketch.ruled_cards[: sketch.ruled_count]:
        key = _mixed(key, card, 1)
    for slot in range(view.rules.market_size * view.rules.cards):
        key = _mixed(key, sketch.market[slot], 0)
    for seat in range(view.rules.players):
        figure = sketch.monsters[seat]
        key = _mixed(
            _mixed(key, figure.hearts, figure.points), figure.energy, 2 * view.monsters[seat].shuns + figure.inside
        )
        if has_belongings(figure):
            key = _mixed(_mixed(key, figure.saved_smashes, figure.saved_dice), figure.saved_rerolls, figure.own_rules)
            key = _mixed(_mixed(key, figure.poison, figure.shrink), figure.charges, seat) ^ figure.effects
            effects = figure.effects
            while effects:
                key, effects = _mixed(key, view.monsters[seat].powers[lowest_bit(effects)], 0), effects & effects - 1
    return key


@inlined
def _mixed(key: int, low: int, high: int) -> int:
    return scramble(wrapping_add(key, int(high) << 32 ^ int(low)))
