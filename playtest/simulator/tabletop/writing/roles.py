"""How a word of the kit is declared: by the role of each parameter, and of its result.

A role says how a value of the rules becomes the whole numbers that the compiled functions in `running` take, or how it
comes back from one. `calling.py` does that for the author's Python, and `translating/verbs.py` for compiled rules.
"""

import functools
import inspect
import typing
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any


class Takes(Enum):
    STATE = auto()
    """The word's function takes nothing for this. Its first argument is always the game's memory."""
    WHOLE = auto()
    WHOLE_OR_NONE = auto()
    FLAG = auto()
    WORDS = auto()
    """This is any text, or an f-string."""
    FIGURE = auto()
    """This is a word that must be written out in the call."""
    CARD = auto()
    PILE = auto()
    PILE_FOR_EACH_SEAT = auto()
    NUMBERS = auto()
    NUMBER_OR_NUMBERS = auto()
    CARD_OR_CARDS = auto()
    OPTIONS = auto()
    """This becomes a list, the sort of its items, and whether they are dice that the other seats cannot see."""
    OPTIONS_BY_SEAT = auto()
    """This becomes a list of a list for each seat, and the sort of their items."""
    SCORES = auto()
    """This becomes a list, and whether each of its items is itself a list, of tie-breaks."""
    ROW = auto()
    """A grid or dice becomes its field's place, and its seat."""
    GRID_SHAPE = auto()
    """This becomes only the field's place."""
    CELL_CONTENTS = auto()


class Gives(Enum):
    NOTHING = auto()
    NUMBER = auto()
    FLAG = auto()
    CARD_OR_NONE = auto()
    COUNT_BY_CARD = auto()
    SEATS = auto()
    CELL = auto()
    CELLS = auto()
    OPTION = auto()
    OPTIONS = auto()
    OPTION_BY_SEAT = auto()


class Does(Enum):
    READS = auto()
    CHANGES = auto()
    SHOWS = auto()
    """It asks a player or ends the game, so the State must be up to date for all to see."""


@dataclass(frozen=True, eq=False)
class Verb:
    declaration: Callable[..., Any]
    """This has the word's name, its parameters and their roles, and no body."""
    function: Callable[..., Any]
    """This does the work, whether compiled or not."""
    does: Does

    @functools.cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.declaration)

    @functools.cached_property
    def takes(self) -> dict[str, Takes]:
        return {name: typing.get_args(each.annotation)[1] for name, each in self.signature.parameters.items()}

    @functools.cached_property
    def gives(self) -> Gives:
        result = self.signature.return_annotation
        return Gives.NOTHING if result is None else Gives(typing.get_args(result)[1])


def called_wrongly(function: Callable[..., Any], signature: inspect.Signature, error: TypeError) -> str:
    expected = ", ".join(name for name in signature.parameters if name != "self")
    return f"{function.__name__}({expected}) is called wrongly: {error}"


NOT_THE_STATE = "the first argument must be s, the game's state"
NO_HANDS = "a pile for each seat is needed here, as in deal(s.deck, s.hand, 5)"


def no_words(name: str) -> str:
    if name == "question":
        return 'a few words for the question must come before the options, as in choose(s, me, "play", ...)'
    return f"{name} must be a few words in quotes"
