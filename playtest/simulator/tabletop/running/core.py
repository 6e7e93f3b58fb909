"""The start of a game's state, which is the same in every game. So the bots compile once for all of them."""

from playtest.simulator.engine.streams import STREAM
from playtest.simulator.jit import Record, inlined, record_type
from playtest.simulator.jit.native import address_of, record_at
from playtest.simulator.model.records import MAX_PLAYERS, SESSION, row_type

MAX_CARDS = 250
MAX_PILES = 64
MAX_FIELDS = 64
MAX_CHOICES = 512
MAX_RECENT = 8
LIST_ROOM = 1 << 18
NONE = -(1 << 62)
"""This stands for Python's None in place of a number, a word, a seat or a card."""
EVERYONE = (1 << MAX_PLAYERS) - 1
IN_THE_BOX, IN_THE_AIR = -1, -2
"""A card that is in no pile is in the box if it was removed from one, and in the air if it was drawn."""
NUMBER_BYTES = 8


CARD = record_type(
    kind="u1",  # its row of the deck
    pile="i1",
    seen="u1",  # a mask of seats
    shed="?",  # it was removed from a hand, and is shown at the end of the turn
    mix="i4",  # cards that nobody can tell apart from their backs share this; 0 if everyone could have followed it
)
PILE = record_type(count="i2", owner="i1", sight="i1", cards=("u1", MAX_CARDS + 2))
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
SETTINGS = record_type(
    max_turns="i8",
    teams=("i8", MAX_PLAYERS),
    team_count="i8",
    most_paid="i8",  # 0 unless the game is played for payouts
    first_pile="i8",
    piles_shown_at="i8",
    constants="i8",  # how much of the room for lists they take
    copies=("i2", MAX_CARDS),
    field_count="i8",
    fields=(FIELD, MAX_FIELDS),
)
RECENT = record_type(question="i8", answer="i8", holds="i2", seat="i1", seen="u1")
HEAD = record_type(seat="i8", question="i8", mover="i8", turn="i8")
"""Every view starts with these fields."""
SHOWN_PILE = record_type(count="i2", seen="i2", cards=("i2", MAX_CARDS))
SHARED_FIELDS = {
    "session": SESSION,
    "intervention": record_type(untested=("i1", MAX_CARDS)),
    "settings": SETTINGS,
    "lists": ("i8", LIST_ROOM),
    "choices": ("i8", MAX_CHOICES),
    "luck": STREAM,
    **dict.fromkeys(("lists_used", "steps", "asks", "next_mover", "mixes", "airborne", "shed"), "i8"),
    **dict.fromkeys(("offered", "offered_sort"), "i8"),  # the list that is being chosen from
    "is_set_up": "?",
    "out": "i8",  # a mask of seats
    "looking_ahead": "i8",  # in a bot's fork, its seat's bit: play halts where that seat's knowledge ends
    "halted": "i8",
    "ending": "i8",
    "winners": "i8",  # a mask of seats
    "real_choices": "i8",
    "scores": ("i8", MAX_PLAYERS),
    "payoffs": ("f4", MAX_PLAYERS),
    "fell_at": ("i4", MAX_PLAYERS),
    "picks": ("i8", MAX_PLAYERS),  # secret answers, until everyone has given one
    "recent_count": "i8",
    "recent": (RECENT, MAX_RECENT),  # this turn's last choices and rolls, in a ring
    "card_count": "i8",
    "pile_count": "i8",
    "cards": (CARD, MAX_CARDS),
    "piles": (PILE, MAX_PILES),
}
CORE = record_type(**SHARED_FIELDS, visible=HEAD)
ROW = row_type(
    real_choices="i4",
    won=("i1", MAX_PLAYERS),
    eliminated_turn=("i4", MAX_PLAYERS),
    score=("i8", MAX_PLAYERS),
)

_NUMBER = record_type(value="i8")


@inlined
def core_of(state: Record) -> Record:
    return record_at(address_of(state), CORE)


@inlined
def slot(core: Record, start: int, index: int) -> Record:
    """Return the slot at `index` among the numbers that begin `start` bytes into the state."""
    return record_at(address_of(core) + start + index * NUMBER_BYTES, _NUMBER)
