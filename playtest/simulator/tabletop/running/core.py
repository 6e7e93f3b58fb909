"""The start of a game's state, which is the same in every game. So the bots compile once for all of them."""

import numpy as np

from playtest.simulator.engine.streams import STREAM
from playtest.simulator.jit import Record, inlined, record_type
from playtest.simulator.jit.marks import offset_of
from playtest.simulator.jit.native import address_of, record_at
from playtest.simulator.model.records import CHOICE_TRIAL, MAX_PLAYERS, SESSION, row_type

MAX_CARDS = 2000
MAX_PILES = 64
MAX_FIELDS = 64
MAX_STORES, MAX_STORED, MAX_PARTS = 64, 4096, 8
MAX_FIGURES = 32
MAX_CHOICES = 2048
MAX_HISTORY = 2048
LIST_ROOM = 1 << 18
NONE = -(1 << 62)
"""This stands for Python's None in place of a number, a word, a seat or a card."""
EVERYONE = (1 << MAX_PLAYERS) - 1
IN_THE_BOX, IN_THE_AIR = -1, -2
"""A card that is in no pile is in the box if it was removed from one, and in the air if it was drawn."""
NUMBER_BYTES = 8


CARD = record_type(
    kind="u2",  # its row of the deck
    pile="i1",
    seen="u1",  # a mask of the seats to which it lies face up
    known="u1",  # a mask of the seats that know its face, by sight or from memory
    shed="?",  # it was removed from a hand, and is shown at the end of the turn
    shuffle="u2",  # the shuffle that put it here, until a player or a rule has looked at it; then 0
    mixes=("u2", MAX_PLAYERS),  # for each seat, the cards that it cannot tell this one from; 0 if it knows the face
)
PILE = record_type(count="i8", owner="i1", sight="i1", cards=("u2", MAX_CARDS))
FIELD = record_type(
    start="i8",  # in bytes, as is the next
    shown_at="i8",  # where the view has the deciding seat's part of a private field
    width="i8",  # numbers for each seat
    per_seat="?",
    sight="i1",
    holds="i1",
    sides="i8",  # of its dice, if it is dice
    rows="i8",  # these two if it is a grid
    columns="i8",
    initial="i8",
    head_starts="i8",  # where an option has what each seat adds to it, or 0
    samples="i8",  # a list of what it held in random games, if it is secret
)
STORE = record_type(count="i8", numbers=("i8", MAX_STORED))
"""A store holds a collection between turns: the parts of each entry, end to end. A dictionary's key comes first."""
STORE_SHAPE = record_type(
    form="i1",
    owner="i1",  # its seat, or -1 if the seats share it
    sight="i1",
    key_has_parts="?",  # it is a tuple or a record
    value_has_parts="?",
    sorts=("i1", MAX_PARTS),
    may_be_none=("i1", MAX_PARTS),
    key_width="i8",
    width="i8",
    initial="i8",  # a list of the numbers with which it starts
    samples="i8",  # if it is secret, a list of a list of its numbers in each of some random games
)
FIGURE = record_type(name="i8", start="i8", is_by_seat="?")
SHOWN = record_type(
    is_read="?",
    piles="i8",  # this and the next are masks
    stores="i8",
    copies="?",
    possible="?",
    history="?",
    parts="?",
)
"""This says what users' bots may read of the view, and so what must be copied there before each question."""
SETTINGS = record_type(
    max_turns="i8",
    teams=("i8", MAX_PLAYERS),
    team_count="i8",
    most_paid="i8",  # 0 unless the game is played for payouts
    extra_points=("i8", MAX_PLAYERS),  # for each seat's final score
    shown=SHOWN,
    piles_shown_at="i8",
    history_shown_at="i8",
    parts_shown_at="i8",
    kind_count="i8",
    designs="i8",  # a dictionary from each card's name to its row of the deck
    constants="i8",  # how much of the room for lists they take
    kinds=(record_type(copies="i2", pile="i1", for_each_seat="?"), MAX_CARDS),  # where each row of the deck starts
    vocabulary="i8",  # a list of lists: every word in rising order, and then the answers to each query about them
    sample_turns="i8",  # a list of the turns after which the secret fields were sampled, in rising order
    field_count="i8",
    fields=(FIELD, MAX_FIELDS),
    store_count="i8",
    stores=(STORE_SHAPE, MAX_STORES),
    stores_shown_at="i8",
    figure_count="i8",
    figures=(FIGURE, MAX_FIGURES),
)
ANSWER = record_type(
    question="i8",  # 0 for the roll of a die
    answer="i8",  # a card is given by its row of the deck
    holds="i2",
    seat="i1",
    seen="u1",  # a mask of the seats that know the answer
    token="u2",  # these two if a card was picked: which one, and where it lay
    pile="i1",
)
MIX = record_type(
    number="i8",
    piles="i8",  # a mask of the piles in which its cards lie
    pile="i8",  # the one place in which they all lie, or SEVERAL
    owner="i8",  # the one seat that keeps them all, or a negative number
)
SEVERAL = -3
UNKNOWN_CARDS = record_type(
    count="i8", tokens=("u2", MAX_CARDS), mix_of=("u2", MAX_CARDS), mix_count="i8", mixes=(MIX, MAX_CARDS)
)
"""This lists the cards whose faces one seat does not know, each with the position of its mix in `mixes`."""
INDEXES, INDEX_ROOM = 13, 1 << 14
INDEX = record_type(
    handle="i8",  # of the list that it is for
    searches="i8",  # since that list last lost an item
    count="i8",  # of the list's items that it covers
    mask="i8",  # one less than the number of its slots in use, or 0 if it has yet to be built
    slots=("u2", INDEX_ROOM),  # each has a position in the list plus 1, or 0
)
"""This is a hash table over a long set, or a long dictionary's keys."""
HEAD = record_type(seat="i8", question="i8", mover="i8", turn="i8")
"""Every view starts with these fields."""
SHOWN_PILE = record_type(
    count="i2", seen="i2", cards=("i2", MAX_CARDS), copies=("i2", MAX_CARDS), possible=("i2", MAX_CARDS)
)
SHOWN_HISTORY = record_type(
    count="i8", answers=(record_type(seat="i8", question="i8", answer="i8", is_known="?"), MAX_HISTORY)
)
SHOWN_PARTS = np.dtype(("i8", (MAX_CHOICES, MAX_PARTS)))
MAX_HANDS, MAX_GIFTS, MAX_GAUGES = 256, 4, 48
GIFT = record_type(
    kind="i8",  # a row of the deck, or NONE
    shop="i8",  # the shared pile from which it is taken, or -1 if it is dealt
    is_declined="i8",  # the player must pass when it is offered, and so only loses the chance to take something else
    stage="i8",
)
GAUGE = record_type(reads="i8", place="i8", start="i8", stride="i8")
"""A gauge is a number that a player can read off the table: see `gauges.py`."""
INTERVENTION = record_type(
    untested=("i1", MAX_CARDS),
    substitutes=("i2", MAX_CARDS),  # for each row, 1 more than the row to take instead if it is forbidden; or 0
    is_forcing="?",  # the trial of a card makes a player take it, rather than go without
    choices=CHOICE_TRIAL,
    hand_count="i8",
    gifts=(GIFT, MAX_GIFTS * MAX_HANDS),  # the first seat gets each hand of these in turn
    gauge_count="i8",
    gauges=(GAUGE, MAX_GAUGES),  # these are noted with each choice, when a bot's play is to be imitated
)
"""A study sets this for all the games of a job."""
MEDDLING = record_type(
    is_on="?",
    kind="i8",  # a row of the deck, wherever it is offered from a shared pile; or NONE
    option="i8",  # the code of one option of one question, or 0
    barred="i8",  # a mask of the seats that may not take either
    forced="i8",  # a mask of the seats that must take that kind of card when they next can
    gifts=(GIFT, MAX_GIFTS),
)
"""This is how a study is meddling with one game."""
SHARED_FIELDS = {
    "session": SESSION,
    "intervention": INTERVENTION,
    "meddling": MEDDLING,
    "settings": SETTINGS,
    "lists": ("i8", LIST_ROOM),
    "choices": ("i8", MAX_CHOICES),
    "unknown": UNKNOWN_CARDS,  # scratch
    "scratch": ("u2", MAX_CARDS),
    "indexes": (INDEX, INDEXES),
    "opened": ("i8", MAX_STORES),  # the list, set or dictionary that stands for each store in this turn
    "luck": STREAM,
    **dict.fromkeys(("lists_used", "steps", "asks", "next_mover", "mixes", "airborne", "shed"), "i8"),
    **dict.fromkeys(("offered", "offered_sort"), "i8"),  # the list that is being chosen from
    "offered_count": "i8",  # its length, and one more if the player may pass
    "offered_parts": "i8",  # if each option has parts, a list of a list of them for each; otherwise NONE
    "wording": "i8",  # a list of the latest f-string's template and then its parts, or NONE
    **dict.fromkeys(("swap_targets", "swap_sources"), "i8"),  # masks of the piles in a swap that is under way
    "swap_holders": ("i1", MAX_PILES),  # the pile that now holds each pile's cards, during that
    "live_indexes": "i8",  # a mask of those that have been used in this turn
    "open_stores": "i8",  # a mask of those that the rules have used in this turn
    "is_dealt_afresh": "?",  # the secrets have changed since the rules last read them
    "depth": "i8",  # of calls of functions that call themselves
    "is_set_up": "?",
    "out": "i8",  # a mask of seats
    "looking_ahead": "i8",  # in a bot's fork, its seat's bit: play halts where that seat's knowledge ends
    "halted": "i8",
    "next_stratum": "i8",  # in a critic's fork, which of its samples of luck is to be drawn; 0 otherwise
    "stratum": "i8",  # the same, once the fork has left the real game
    "met_chance": "?",  # that fork has used some luck
    "is_observed": "?",  # some bot or person reads what the seats know, so it must be kept up to date
    "plays_blindly": "?",  # in a bot's fork: nobody will read that once the fork has been dealt afresh
    "unsure_which": "i8",  # a mask of the seats that cannot tell which card the rules pick out in this turn
    "unsure_where": "i8",  # a mask of those that cannot even tell where in a hidden pile a card comes or goes
    **dict.fromkeys(("shuffles", "shuffles_before_turn"), "i8"),
    "ending": "i8",
    "because": "i8",
    "is_scored": "?",  # it ended by `finish`, and no tie-break decided it
    "winners": "i8",  # a mask of seats
    "real_choices": "i8",
    "scores": ("i8", MAX_PLAYERS),
    "payoffs": ("f4", MAX_PLAYERS),
    "fell_at": ("i4", MAX_PLAYERS),
    "picks": ("i8", MAX_PLAYERS),  # secret answers, until everyone has given one
    **dict.fromkeys(("history_count", "history_before_turn"), "i8"),
    "history": (ANSWER, MAX_HISTORY),
    "recorded_count": "i8",
    "recorded": ("i8", MAX_FIGURES * MAX_PLAYERS),
    "card_count": "i8",
    "pile_count": "i8",
    "in_order": "i8",  # a mask of the face-up, shared piles that lie as they were unpacked, less some cards
    "stock_count": "i8",
    "stock": ("i2", MAX_CARDS),  # for each row of the deck, its copies in such a pile
    "cards": (CARD, MAX_CARDS),
    "piles": (PILE, MAX_PILES),
    "stores": (STORE, MAX_STORES),
}
CORE = record_type(**SHARED_FIELDS, visible=HEAD)
_VIEW_OFFSET = offset_of(CORE, "visible")


def row_recording(count: int) -> np.dtype:
    """Return the type of a game's result, with room for so many of the author's own numbers."""
    return row_type(
        real_choices="i4",
        won=("i1", MAX_PLAYERS),
        eliminated_turn=("i4", MAX_PLAYERS),
        score=("i8", MAX_PLAYERS),
        recorded=record_type(because="i8", numbers=("i8", max(count, 1))),
    )


LARGEST_ROW = row_recording(MAX_FIGURES * MAX_PLAYERS)
_NUMBER, _FRACTION = record_type(value="i8"), record_type(value="f8")


@inlined
def core_of(state: Record) -> Record:
    return record_at(address_of(state), CORE)


@inlined
def core_behind(view: Record) -> Record:
    """Return the state that a view is part of. Only playtest's own bots may, since it holds every secret."""
    return record_at(address_of(view) - _VIEW_OFFSET, CORE)


@inlined
def slot(core: Record, start: int, index: int) -> Record:
    """Return the slot at `index` among the numbers that begin `start` bytes into the state."""
    return record_at(address_of(core) + start + index * NUMBER_BYTES, _NUMBER)


@inlined
def fraction_slot(core: Record, start: int, index: int) -> Record:
    return record_at(address_of(slot(core, start, index)), _FRACTION)
