"""What a game declares about its cards, so that the deck workshop can value and price them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Reducer, Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.listening import Listener
from playtest.simulator.files.sheets import Sheet
from playtest.simulator.jit import Entry, record_type
from playtest.simulator.model.decks import SheetOfCards
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.model.rules import Rules

Card = Any
"""A card is one row of a game's deck. In a game with a `Market` it is a dataclass with `cost` and `does_nothing`."""
Hand = tuple[str, ...]
"""The first seat starts with the cards that have these ids."""

OFFER = record_type(
    shown="?",  # the card was face up
    buyers="u1",  # a mask of the seats that bought it in any way, before they had won
    made="?",
    late="?",  # in the game, by its own measure
    picked="?",  # then or later
    seat="i1",
    copies="i2",  # that this seat took, if it can take several
    passing="f4",  # if it was picked: the seat's payoff without it, less any luck that a critic measured
)
"""A watcher notes this of one kind of card in one game."""
DRAW = record_type(dealt="i4", excess=("f4", MAX_PLAYERS + 1))
"""A listener or a watcher notes this of one kind of card in one game.

Whenever chance deals a seat a card, the seat's `excess` of that kind grows by 1. Its excess of each kind that the card
might have been falls by the chance of that. The last place holds what is not yet known to be any seat's.
"""
FORBID, SWAP = "forbid", "swap"


@dataclass(frozen=True)
class DeckRoles:
    """This says which column is the price, and how cards reach the players. Cards are given by their ids.

    By default every card has a cost, and is chosen from one market.
    """

    price: str = "cost"
    """This is empty if no column is a price."""
    unpriced: frozenset[str] = frozenset()
    dealt: frozenset[str] = frozenset()
    """These come by chance. The others are chosen."""
    turned_up: frozenset[str] = frozenset()
    """Among those, these are shown to the whole table rather than dealt to a player."""
    drafted: frozenset[str] = frozenset()
    """These are also in `dealt`. Players pick from a hand of them, and pass the rest on."""
    decks: Mapping[str, str] = field(default_factory=dict)
    shops: Mapping[str, int] = field(default_factory=dict)
    """Each card that is chosen is taken from the pile with this number."""
    staples: frozenset[str] = frozenset()
    """The game runs on these: players take several of each. Going without one says little about its price."""
    powers: Mapping[str, Estimate] = field(default_factory=dict)
    substitutes: Mapping[str, str] = field(default_factory=dict)
    """A player who is forbidden one of these cards does better to take the other than the bot's next choice."""
    forks: float = 2
    """The forks of one game take so many games' work, with every card tested."""

    def deck_of(self, card: Card) -> str:
        return self.decks.get(card.id, "deck")

    def trial_of(self, card: Card) -> str:
        return SWAP if card.id in self.dealt else FORBID

    def prices_in(self, rules: Rules) -> dict[str, int]:
        rows = rules.deck_rows() if self.price else []
        return {row["id"]: int(row[self.price]) for row in rows if row["id"] not in self.unpriced}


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
    """This is how the first seat is given cards for nothing, to see what they are worth alone and together."""

    most: int
    """One job can deal so many hands in turn."""
    dealing: Callable[[Job, DeckRoles, Sequence[Hand], int], Job]
    """It makes a job do so, given also the size of the largest hand with which these will be compared.

    The job's intervention must include `hand_count`.
    """
    how: str
    """These words say how a card is given, and follow "the first player"."""
    option: str = ""
    """If an option takes a list of hands by seat, this names it. A game with a hand can then be replayed."""
    order: Callable[[Card], Any] = lambda card: 0
    """The two cards of a pair are given in the order of this key."""
    most_kinds: int = 10**9
    """Cards can be given only from a deck with no more rows than this."""
    feats: Sequence[Extremity] = ()
    """A followed game's row has `feats`, with the `most` of each and its `turn`."""


@dataclass(frozen=True)
class Original:
    """This is one of the designer's own sheets, as it was read."""

    sheet: Sheet
    cards: SheetOfCards[Card]
    cells: Callable[[tuple[Card, ...]], list[dict[str, Any]]]
    """It gives each of the sheet's cards by column."""
    read_again: Callable[[Path, bytes], "Original"]
    """It reads the same table from a file with other content."""
    is_whole_deck: bool = True
    needed_with: Callable[[set[str]], set[str]] = lambda columns: set()
    """Given some columns, it names any others without which the sheet's would not be read."""


@dataclass(frozen=True)
class DeckSurvey:
    """A game whose rules do not say how its cards reach the players has some games watched to find that out."""

    watcher: Entry
    count: Reducer
    roles: Callable[[Tally, Rules, DeckRoles], DeckRoles]
    """It fills in the roles, which so far say only what is priced."""


@dataclass(frozen=True)
class CardTrial:
    """This values a game's cards. The state has `intervention.untested`, with a flag for each row of the deck."""

    watcher: Callable[[Rules], Entry]
    """The watcher's notes have `offers`, with an `OFFER` for each row."""
    hands: StartingHands
    originals: Callable[[Rules], list[Original]]
    """It reads the designer's sheets from which the deck came, if there are any."""
    pricing: Callable[[Rules, str], DeckRoles] = lambda rules, column: DeckRoles()
    """It says which cards have a price, given the name of a column or else "". It refuses an unfit column."""
    most_price: int = 10**9
    slack: float = 1
    """A card that is chosen is too cheap if each copy is worth over so many times the tolerance."""
    survey: DeckSurvey | None = None
    listener: Callable[[Rules], Listener] | None = None
    """A game that deals cards has this. The listener's notes have `draws`, with a `DRAW` for each row."""
    drafter: Callable[[Rules], Entry] | None = None
    """A game that may draft cards has this. It is a watcher that picks some at random, and notes `draws` likewise."""
    can_force: bool = False
    """With `intervention.is_forcing`, a fork has the seat take a card that it passed over at its first offer.

    Such a game also has `intervention.substitutes`.
    """


@dataclass(frozen=True)
class Market:
    """A game declares this if all of its cards are bought from one market."""

    buyer: str
    """Sentences call a player this."""
    is_open: Callable[[Rules], bool]
    """Under some rules no cards are sold at all."""
    closed: str
    """A refusal gives this as the reason then."""
    never_buy: tuple[str, ...] = ()
    """These skill levels are left out of the studies of cards."""
