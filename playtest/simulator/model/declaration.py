"""What a game declares about itself. `Game` gathers five parts, each of which has one job."""

import functools
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from playtest.simulator.files.text_files import TomlFile
from playtest.simulator.jit import Record, compiled
from playtest.simulator.jit.marks import is_trusted
from playtest.simulator.model.objective import Objective
from playtest.simulator.model.options import Option, Whole
from playtest.simulator.model.recorded import Reason, Recorded

Rules: TypeAlias = Any
"""This stands for `rules.Rules`, which cannot be imported here because it is built on this module."""

CUT_SHORT = "unfinished"
"""A game that reaches the cap on its length has the ending of this name. Averages leave such games out."""

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def ordinal(seat: int) -> str:
    return _ORDINALS[seat]


def is_staircase(amounts: Sequence[int]) -> bool:
    """Say whether three or more seats each get the same amount more than the one before, starting from nothing."""
    return len(amounts) > 2 and amounts[1] > 0 and all(each == seat * amounts[1] for seat, each in enumerate(amounts))


@dataclass(frozen=True)
class Decision:
    """A decision is a point at which a strategy is asked. It answers with an index, or with a bit mask if `subset`."""

    name: str
    choice_type: np.dtype
    meaning: str
    subset: bool = False


@dataclass(frozen=True)
class DeckFormat:
    """A game declares this if a designer may edit its cards. A deck is a tuple of whatever the game likes."""

    default: tuple[Any, ...]
    read: Callable[[Path], tuple[Any, ...]]
    rows: Callable[[tuple[Any, ...]], list[dict[str, Any]]]
    """It returns the deck as spreadsheet rows that `read` takes back."""
    edit: Callable[[tuple[Any, ...], str, str, Any], tuple[Any, ...]]
    """It returns the deck with one cell changed, given the card, the column and the value."""
    card_text: Callable[[Any], str]
    effects: Mapping[str, str]
    """This says what each effect that a card may name does."""
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each column that holds a rule, this lists the words that it takes."""


@dataclass(frozen=True)
class Lever:
    """A lever is an option that `balance` may change by seat, with the words for its value in a rule book."""

    option: str
    sentence: Callable[[Rules], str]
    needs: str = ""
    """This names a switch without which the lever can have no effect."""
    also: tuple[str, ...] = ()
    """The lever's sentence also covers these other options."""
    tidy: Callable[[Rules], dict[str, Any]] | None = None
    """It returns the values of all those options that say the same thing most plainly.

    If a lever has this, every seat may be moved at once.
    """
    is_a_head_start: bool = False
    """Some seat must then go without it."""


@dataclass(frozen=True)
class Prompt:
    """A prompt is a decision as it is put to a person."""

    question: str
    choices: Sequence[str]
    scene: Sequence[str] = ()
    """These lines say what the seat can see, beyond the standings."""
    details: Sequence[str] = ()
    """If this is given, it says more of each choice, such as a card's text."""
    alike: Sequence[int] = ()
    """If this is given, it has for each choice the first that comes to the same, so that copies are listed once."""


@dataclass(frozen=True)
class Telling:
    """This is how a person follows a game. An event that only its `seat` may know has other words under `to_others`."""

    step: IntEnum
    """This event begins a turn or a round. It is narrated under its name in lower case."""
    standings: Callable[[Record, Rules, int | None], list[str]]
    """It returns a line for each seat, as the given seat sees things. Given None, it hides nothing."""
    prompt: Callable[[Record, Rules, int, int], Prompt]
    """It puts a decision to a person, given the decision and the number of choices."""
    has_secrets: bool = False
    """If this is set, people who share a screen must take turns to look."""
    table: Callable[[Record, Rules, int | None], list[str]] | None = None
    """It returns lines for what the seats share, as the given seat sees that."""


@compiled
def _only_luck_is_hidden(state: Record, luck: Record) -> None:
    pass


@dataclass(frozen=True)
class Forking:
    """This is what forks need to know about a game's state. A field is named by its path, as in `visible.rules`."""

    redeal: Callable[[Record, Record], None] = _only_luck_is_hidden
    """It is compiled.

    Given a stream, it deals afresh all that `visible.seat` cannot see. Every `STREAM` has already been reseeded.
    """
    left_out: tuple[str, ...] = ()
    """These fields need no copying, as `configure` fills them or they are scratch."""
    counted: Mapping[str, str] = field(default_factory=dict)
    """This maps each long array, or record that ends in one, to the 64-bit field that counts its items in use."""


@dataclass(frozen=True)
class Generated:
    """This marks a game whose program playtest has made from an author's rules, as `playtest.tabletop` does.

    Such a program never changes once it has loaded, leaves nothing behind between games, and keeps no records of
    its own. None of that is known of a program that a user has written with the low-level kit.
    """

    folder: str
    """Its bots and its studies are in the folders of this name, under `strategies` and `reports`."""
    version: str
    """This changes whenever the author's rules do."""
    shared_view: np.dtype
    """playtest's own bots read only this start of the view, so they compile once for all such games."""
    open_view: Callable[[Record, Container[str]], None]
    """This readies a state for users' bots, given the names by which they might reach into its view."""
    retrace: Callable[[Record, Record], None] | None = None
    """This does in Python what the compiled `play_into` does. If that passes a limit, this raises with the line."""


@dataclass(frozen=True, eq=False)
class _Box:
    """This is what the box says."""

    name: str
    title: str
    _: KW_ONLY
    credit: str = ""
    printed_minutes: tuple[int, int] | None = None
    seconds_per_turn: float = 10
    turn_is_a_round: bool = False
    """Everyone acts in each turn, as its rules are written."""


@dataclass(frozen=True, eq=False)
class _Adjustable:
    """These are the things that a designer may change."""

    player_counts: range
    default_players: int
    options: tuple[Option, ...]
    _: KW_ONLY
    check: Callable[[Rules], None] | None = None
    """It refuses combinations of options that cannot be played."""
    resolve: Callable[[Rules], dict[str, Any]] | None = None
    """It returns the values of those options whose default depends on others."""
    deck: DeckFormat | None = None
    levers: Sequence[Lever] = ()

    @functools.cached_property
    def option_by_name(self) -> dict[str, Option]:
        counts = self.player_counts
        players = Whole("players", self.default_players, "number of players", counts[0], counts[-1])
        return {option.name: option for option in (players, *self.options)}


@dataclass(frozen=True, eq=False)
class _Flow:
    """This is how a game goes: what is decided, how it can end, and what it is played for."""

    decisions: tuple[Decision, ...]
    endings: Mapping[int, str]
    length_unit: str
    _: KW_ONLY
    winnerless: tuple[str, ...] = (CUT_SHORT,)
    """These endings have no winner."""
    objective: Objective = field(default_factory=Objective)
    real_choice: str = "more than one legal move"
    """A row's `real_choices` counts the turns that had this."""

    def winners_in(self, row: Record) -> list[int]:
        if self.objective.can_be_shared:
            return np.flatnonzero(row["won"]).tolist()
        return [int(row["winner"])] if row["winner"] >= 0 else []


@dataclass(frozen=True, eq=False)
class _Runnable:
    """This is what the engine runs. `state_type` needs `session`, and `visible` with a `seat` in it."""

    state_type: np.dtype
    row_type: np.dtype
    configure: Callable[[Record, Rules], None]
    """It runs as Python, and writes the rules into a fresh state."""
    set_up: Callable[[Record], None]
    """It is compiled, and starts a game."""
    play_into: Callable[[Record, Record], None]
    """It is compiled. It plays on to the end, or to `session.turn_limit`, and fills in the row."""
    _: KW_ONLY
    load_position: Callable[[Record, Rules, TomlFile], None] | None = None
    position_seats: str = ""
    """In a position file, this key has one entry for each player."""
    forking: Forking = field(default_factory=Forking)
    cost: Callable[[Rules], float] | None = None
    """It says how much longer a game takes to simulate than the two-player one that bots quote their speed for."""
    recorded: Sequence[Recorded] = ()
    reasons: Sequence[Reason] = ()
    own_columns: Callable[[np.ndarray, Rules], dict[str, Any]] | None = None
    """Given some rows, it returns further columns for their frame."""
    compiles: bool = True
    generated: Generated | None = None
    as_python: "Game | None" = None
    """If the program is a translation, this is the same game as its author's own code plays it."""

    def has_column(self, name: str) -> bool:
        return name in (self.row_type.names or ())

    @property
    def has_users_code(self) -> bool:
        return not (is_trusted(self.set_up) and is_trusted(self.play_into))

    @property
    def is_users_own_program(self) -> bool:
        return self.has_users_code and not self.generated


@dataclass(frozen=True, eq=False)
class _Narration:
    """This is how a game is put into words."""

    narrate: Callable[[Any, Rules], Iterable[dict[str, Any]]]
    """It turns the logged events into dictionaries, each with at least `event` and `text`."""
    snapshot: Callable[[Record, Rules], dict[str, Any]]
    """It returns a state as plain data."""
    describe_choices: Callable[[Record, Rules, int, int], list[str]]
    """It names the choices on offer, given the decision and their number."""
    _: KW_ONLY
    telling: Telling | None = None


@dataclass(frozen=True, eq=False)
class Game(_Narration, _Runnable, _Flow, _Adjustable, _Box):
    """A game is all five parts, and takes their fields as one list of arguments: see examples/pig.py."""


class Draft:
    """A draft becomes a game once the whole of its file has run."""

    def declare(self, where: str, sources: Mapping[str, str]) -> Game:
        raise NotImplementedError
