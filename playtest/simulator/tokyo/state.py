"""The records of a game of King of Tokyo."""

from enum import IntEnum

import numpy as np

from playtest.simulator.engine.streams import STREAM
from playtest.simulator.jit import record_type
from playtest.simulator.model.records import CHOICE_TRIAL, PLAYER_AID, SESSION, row_type
from playtest.simulator.tokyo.card_rules import Deed, Quantity, When
from playtest.simulator.tokyo.cards import EFFECTS, NUMBER_COLUMNS

MAX_MONSTERS = 6
MAX_DICE = 16
MAX_CARDS = 256
MAX_MARKET = 8
MAX_CARD_EFFECTS = 4
MAX_CHOICES = 320
MAX_HANDS = 256
MAX_SCRIPTED_TURNS = 64
MAX_START_CARDS = 8 * MAX_MONSTERS
MAX_AMOUNT = 1_000_000
"""Points, energy and tokens stop here, far beyond any real game, so that no counter can overflow."""

EFFECT_COUNT = len(EFFECTS)
OWN_RULES = EFFECT_COUNT
"""Rules are numbered by effect, and from here on by the card whose own rule it is."""
FACES = 6
NO_CARD = -1
BAY_NEEDS = 5


class Face(IntEnum):
    ONE = 0
    TWO = 1
    THREE = 2
    HEART = 3
    ENERGY = 4
    SMASH = 5


class Place(IntEnum):
    OUTSIDE = 0
    CITY = 1
    BAY = 2


class Enter(IntEnum):
    ALWAYS = 0
    ON_SMASH = 1


class Ending(IntEnum):
    POINTS = 1
    ELIMINATION = 2
    NO_SURVIVOR = 3
    UNFINISHED = 4


class Ask(IntEnum):
    """These are the points at which a monster decides something."""

    REROLL = 0
    LEAVE = 1
    MARKET = 2
    DWELLER = 3
    EXTRA_ROLL = 4
    PROBE = 5
    CHANGE_DIE = 6
    HEART_DIE = 7
    JETS = 8
    WINGS = 9
    RAPID_HEALING = 10
    OPPORTUNIST = 11
    MIMIC = 12
    METAMORPH = 13


class Action(IntEnum):
    """An action is what a choice does. Where doing nothing is legal, it is choice 0."""

    NOTHING = 0
    YIELD = 1
    BUY = 2
    SWEEP = 3
    REROLL = 4
    PAY = 5
    SET_DIE = 6
    HEAL = 7
    CURE_POISON = 8
    CURE_SHRINK = 9
    HEAL_RIVAL = 10
    COPY = 11
    SELL = 12


class Event(IntEnum):
    TURN = 0
    ROLL = 1
    REROLL = 2
    SCRIPTED_ROLL = 3
    CHANGE_DIE = 4
    POINTS = 5
    ENERGY = 6
    SPEND = 7
    HEAL = 8
    ATTACK = 9
    DAMAGE = 10
    BLOCK = 11
    POISON = 12
    SHRINK = 13
    YIELD = 14
    ENTER = 15
    MOVE = 16
    REVEAL = 17
    BUY = 18
    SWEEP = 19
    DISCARD = 20
    COPY = 21
    USE = 22
    EXTRA_TURN = 23
    REBORN = 24
    ELIMINATED = 25
    END = 26
    RESOLVE = 27
    """The dice are final. Only a critic needs telling."""
    RULE = 28
    """A card's own rule acts."""
    START_CARD = 29
    CAMOUFLAGE = 30
    """This tells how many of Camouflage's dice showed hearts, out of how many. It too is only for a critic."""
    KEEP = 31
    """This tells which dice are not thrown in the reroll that follows."""
    STAY = 32


class Feat(IntEnum):
    """A game's most extreme turns are measured by these."""

    POINTS = 0
    DAMAGE = 1
    PURCHASES = 2
    TURNS_IN_A_ROW = 3


class Cause(IntEnum):
    """A cause tells the log why something was gained or lost.

    Values from 0 up are effects, and then cards: see `OWN_RULES`.
    """

    DICE = -1
    ENTERING = -2
    HOLDING = -3
    CARD = -4
    ATTACK = -5
    POISON = -6
    FALLING = -7
    FIRE = -8


DIE = np.dtype("i1")
CHOICE = record_type(
    action="i2",
    card="i2",  # the card bought, used, copied or sold
    seat="i2",  # the rival concerned
    slot="i2",  # the market slot or the die concerned
    face="i1",
    discards="?",  # the card is used up
    amount="i2",  # hearts healed
    cost="i4",  # energy paid; negative if received
)
DEEDS = ("i2", len(Deed))
CARD_RULE = record_type(
    when="i4",
    tested="i4",  # a mask of quantities
    deeds=DEEDS,
    least=("i4", len(Quantity)),
    most=("i4", len(Quantity)),
)
CARD = record_type(
    name="i8",  # its `card_key`
    id="i8",  # likewise
    effect_mask="i8",
    kind="i2",  # its row in the deck, shared by its copies
    cost="i2",
    keep="?",
    **dict.fromkeys(NUMBER_COLUMNS, "i2"),
    once=DEEDS,  # those numbers again, as a rule would have them
    when="i1",  # of its own rule
    doing="i4",  # a mask of the deeds in its own rule and its effects'
    effect_count="i1",
    effects=("i2", MAX_CARD_EFFECTS),
    powers=("i1", EFFECT_COUNT),
)
KEPT = record_type(card="i4", owner="i4", copying="i4", charges="i4")
MONSTER = record_type(
    hearts="i8",
    max_hearts="i8",
    points="i8",
    energy="i8",
    place="i8",
    poison="i8",
    shrink="i8",
    cards="i8",  # how many it keeps
    turns="i8",
    shuns="i8",  # a kind of card that a study forbids it to buy
    effects="i8",  # a mask of those that it owns
    moments="i4",  # a mask of those at which it has a rule
    own_moments="i4",  # the same, without its effects' rules
    doing="i4",  # a mask of the deeds in its rules
    saved_smashes="i4",  # for its next roll, as are the next two
    saved_dice="i4",
    saved_rerolls="i4",
    powers=("i4", EFFECT_COUNT),  # the amount of each effect that it owns
)
RULES = record_type(
    players="i8",
    hearts="i8",
    points_to_win="i8",
    dice="i8",
    rolls="i8",
    enter_points="i8",
    hold_points="i8",
    market_size="i8",
    sweep_cost="i8",
    energy_bank="i8",
    max_turns="i8",
    enter="i8",
    cards="?",
    bay="?",
    two_player_variant="?",
    start_energy=("i8", MAX_MONSTERS),
    start_points=("i8", MAX_MONSTERS),
    start_damage=("i8", MAX_MONSTERS),
    stacking=("i1", EFFECT_COUNT),
    card_count="i8",
    start_card_count="i8",
    effects_at=("i8", len(When)),  # for each moment, a mask of the effects whose rule acts then
    deck=(CARD, MAX_CARDS),
    card_rules=(CARD_RULE, OWN_RULES + MAX_CARDS),
    given=(record_type(seat="i4", card="i4"), MAX_START_CARDS),  # the start cards
)
VIEW = record_type(
    seat="i8",  # who is deciding
    active="i8",  # whose turn it is
    turn="i8",
    alive="i8",  # a mask of seats
    in_tokyo="i8",  # a mask of seats
    winged="i8",  # a mask of the seats that have paid for Wings this turn
    bank="i8",
    dice_count="i8",
    dice=(DIE, MAX_DICE),
    first_dice="i8",  # the same dice by face, eight to a word: read them with `dice_showing`
    further_dice="i8",
    rerolls_left="i8",  # free ones, including the one being decided
    added_smashes="i8",  # that were saved for this roll
    hit="i8",  # the damage that a decision is about
    monsters=(MONSTER, MAX_MONSTERS),
    market=("i8", MAX_MARKET),
    top_card="i8",  # shown only to Made in a Lab, while it shops
    deck_size="i8",
    discard_count="i8",
    kept_count="i8",
    rules=RULES,
    kept=(KEPT, MAX_CARDS),
    discards=("i2", MAX_CARDS),
)

_SEAT_COUNTS = ("energy_earned", "energy_spent", "energy_lost", "sweeps", "cards_bought", "turns_in_tokyo")
LEDGER = record_type(**dict.fromkeys(_SEAT_COUNTS, ("i8", MAX_MONSTERS)), eliminated_turn=("i8", MAX_MONSTERS))
FEATS = record_type(most=("i4", len(Feat)), turn=("i4", len(Feat)), last_seat="i8", in_a_row="i8")
"""Feats are recorded only in a game that is followed."""
TURN = record_type(
    smashes="i8",
    purchases="i8",
    points_before="i8",
    damage_dealt="i8",  # to rivals
    spent_cards="i8",
    blows="i8",  # in the chain that is under way
    hurt_someone="?",
    had_choice="?",
    froze_time="i8",  # the dice penalty of the extra turn that it earned
)
BLOW = record_type(
    **dict.fromkeys(("owner", "holder", "cause", "attacker", "to_self", "to_rivals", "to_attacker"), "i4")
)
"""A blow is a card's damage that is waiting to land."""
_MOST_BLOWS = 2 * MAX_CARDS + EFFECT_COUNT * MAX_MONSTERS  # one for each rule that can be held
SCRIPTED_ROLL = record_type(count="i1", faces=(DIE, MAX_DICE))

STATE = record_type(
    session=SESSION,
    intervention=record_type(
        **dict.fromkeys(("energy", "points", "damage"), "i8"),
        untested=("i1", MAX_CARDS),
        aid=PLAYER_AID,
        choices=CHOICE_TRIAL,
        hand_count="i8",
        hands=("i2", 2 * MAX_HANDS),  # start cards for the first monster, each pair in turn; either may be NO_CARD
    ),
    winner="i8",
    ending="i8",
    shopping="?",
    regular_seat="i8",  # whose turn it would be but for extra turns
    dice_penalty="i8",
    real_choices="i8",
    dice_key="i8",
    dice=STREAM,
    card_dice=STREAM,  # rolls made for cards, kept apart so that they shift no ordinary roll
    deal=STREAM,
    this_turn=TURN,
    ledger=LEDGER,
    feats=FEATS,
    stay_or_yield=(CHOICE, 2),
    visible=VIEW,
    peeked="i8",
    choice_count="i8",
    choices=(CHOICE, MAX_CHOICES),
    blows=(BLOW, _MOST_BLOWS),
    unoffered=("i8", MAX_MONSTERS),  # for each seat, a mask of the new market slots that it has not declined
    deck=("i2", MAX_CARDS),  # in no order: a draw picks one at random
    spent=("i2", MAX_CARDS),  # Discard cards bought this turn
    owed_count="i8",
    owed=("i1", MAX_CARDS),  # the seats that are owed a Frenzy turn
    adds_smashes=("i1", MAX_CARDS),  # for each kept card whose rule can, whether it does so to this roll
    scripted_turns="i8",
    script=(SCRIPTED_ROLL, MAX_SCRIPTED_TURNS),
)

ROW = row_type(
    real_choices="i4",
    hearts=("i2", MAX_MONSTERS),
    points=("i4", MAX_MONSTERS),
    energy_left=("i4", MAX_MONSTERS),
    **dict.fromkeys(_SEAT_COUNTS, ("i8", MAX_MONSTERS)),
    eliminated_turn=("i4", MAX_MONSTERS),
    feats=FEATS,
)
