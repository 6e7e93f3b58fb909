"""The numbers that stand for words, endings, events and sorts of value in a compiled game."""

import zlib
from enum import Enum, IntEnum

from playtest.simulator.errors import RuleError


class Sight(IntEnum):
    PUBLIC = 0
    PRIVATE = 1
    HIDDEN = 2


class Sort(IntEnum):
    """A sort says what a number stands for. A grid's cells are `CELL` plus the grid's place among the fields."""

    NUMBER = 0
    FLAG = 1
    WORD = 2
    SEAT = 3
    CARD = 4
    FRACTION = 5
    PARTS = 6
    CELL = 7


class Form(IntEnum):
    """These are the forms of a collection in the State."""

    LIST = 0
    SET = 1
    DICT = 2
    COUNTER = 3
    PER_CARD = 4
    ONE = 5
    """It holds one card, tuple or record, or else None."""


class Ending(IntEnum):
    WON = 1
    SHARED = 2
    DRAWN = 3
    LOST = 4
    UNFINISHED = 5
    LAST_ONE_LEFT = 6


class Event(IntEnum):
    TURN = 0
    CHOICE = 1
    ROLL = 2
    CHANGE = 3
    MOVE = 4
    SHUFFLE = 5
    REVEAL = 6
    OUT = 7
    END = 8
    # These are never told. A critic needs them, and ANSWER also shows that a choice was not forced.
    START = 9
    QUESTION = 10
    ANSWER = 11
    # These are told with the event that follows: PART with a CHOICE, and WORDING with a CHOICE, SAYING or END.
    WORDING = 12
    PART = 13
    # A collection has changed, and an event for each of its numbers comes before this one.
    STORED = 14
    STORED_NUMBER = 15
    # One of these for each part of each seat's score comes before an END on the scores.
    SCORE = 16
    SAYING = 17
    # Chance has settled which card this is, by a shuffle or a blind pick. Only the study of cards needs this.
    DEALT = 18


_texts: dict[int, str] = {0: ""}
_for_readers: dict[int, str] = {}


def word(text: str) -> int:
    """Return the number that stands for a text in a view or among a bot's choices."""
    number = zlib.crc32(text.encode(errors="replace"))
    if _texts.setdefault(number, text) != text:
        raise RuleError(f"playtest cannot tell '{text}' from '{_texts[number]}': change one of them")
    return number


def text_of(number: int) -> str:
    return _texts[number]


def word_of_member(member: Enum) -> int:
    """Return the number that stands for the text of an Enum's member. Readers get `Place.OLD_MILL` as "Old mill"."""
    if isinstance(member, str):
        return word(member.value)
    number = word(str(member))
    if type(member).__str__ is Enum.__str__:
        _for_readers[number] = member.name.replace("_", " ").capitalize()
    return number


def text_for_readers(number: int) -> str:
    return _for_readers.get(number) or _texts[number]
