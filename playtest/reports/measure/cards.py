"""What a game declares about its cards, so that the deck workshop can value and price them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.files.sheets import Sheet
from playtest.simulator.jit import Entry, record_type
from playtest.simulator.model.decks import SheetOfCards
from playtest.simulator.model.rules import Rules

Card = Any
"""A card is one row of a game's deck. In a game with a `Market` it is a dataclass with `cost` and `does_nothing`."""
Hand = tuple[str, ...]
"""The first seat starts with the cards that have these ids."""

OFFER = record_type(
    shown="?",  # the card was face up
    buyers="i1",  # a mask of the seats that bought it in any way, before they had won
    made="?",
    late="?",  # in the game, by its own measure
    picked="?",  # then or later
    seat="i1",
    passing="f4",  # if it was picked: the seat's payoff without it, less any luck that a critic measured
)
"""A watcher notes this of one kind of card in one game."""


@dataclass(frozen=True)
class CardTrial:
    """This values a game's cards. The state has `intervention.untested`, with a flag for each row of the deck."""

    watcher: Callable[[Rules], Entry]
    """The watcher's notes have `offers`, with an `OFFER` for each row."""
    effort: Callable[[Rules], float]
    """It says how many games' work the forks of one game take, with every card tested."""


@dataclass(frozen=True)
class Extremity:
    """This is one way in which a turn can be extreme, such as the most points."""

    name: str
    label: str
    unit: str
    least: int
    """A smaller amount is not worth telling."""


@dataclass(frozen=True)
class StartingHands:
    """This is how the first seat is given cards as a game starts, to see what they are worth together."""

    option: str
    """This option takes a list of hands by seat."""
    most: int
    """One job can deal so many hands in turn."""
    dealing: Callable[[Rules, Sequence[Hand]], Mapping[str, Any]]
    """It returns the intervention that does so. It must include `hand_count`."""
    order: Callable[[Card], Any]
    """The two cards of a pair are given in the order of this key."""
    feats: Sequence[Extremity]
    """A followed game's row has `feats`, with the `most` of each and its `turn`."""


@dataclass(frozen=True)
class Market:
    buyer: str
    """Sentences call a player this."""
    most_price: int
    is_open: Callable[[Rules], bool]
    """Under some rules no cards are sold at all."""
    closed: str
    """A refusal gives this as the reason then."""
    read_sheet: Callable[[Path], tuple[Sheet, SheetOfCards[Card]]]
    read_deck: Callable[[Path, bytes], tuple[Card, ...]]
    needed_with: Callable[[set[str]], set[str]]
    """Given some columns, it names any others without which a sheet's would not be read."""
    hands: StartingHands
    never_buy: tuple[str, ...] = ()
    """These skill levels are left out of the studies of cards."""
