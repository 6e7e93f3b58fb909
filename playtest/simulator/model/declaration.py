"""What a game declares about itself, in one place."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from playtest.simulator.files.text_files import TomlFile
from playtest.simulator.jit import Record, compiled
from playtest.simulator.jit.marks import is_trusted
from playtest.simulator.model.options import Option, Whole

Rules: TypeAlias = Any
"""A `rules.Rules`, which is built on this module."""

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def ordinal(seat: int) -> str:
    return _ORDINALS[seat]


def is_staircase(amounts: Sequence[int]) -> bool:
    """Whether three or more seats each get the same amount more than the one before, from nothing."""
    return len(amounts) > 2 and amounts[1] > 0 and all(each == seat * amounts[1] for seat, each in enumerate(amounts))


@dataclass(frozen=True)
class Decision:
    """A point at which a strategy is asked. It answers with an index, or with a bit mask if `subset`."""

    name: str
    choice_type: np.dtype
    meaning: str
    subset: bool = False


@dataclass(frozen=True)
class DeckFormat:
    """For a game whose cards a designer may edit. A deck is a tuple of whatever the game likes."""

    default: tuple[Any, ...]
    read: Callable[[Path], tuple[Any, ...]]
    rows: Callable[[tuple[Any, ...]], list[dict[str, Any]]]
    """The deck as spreadsheet rows that `read` takes back."""
    edit: Callable[[tuple[Any, ...], str, str, Any], tuple[Any, ...]]
    """Change one cell, given the card, the column and the value."""
    card_text: Callable[[Any], str]
    effects: Mapping[str, str]
    """What each effect that a card may name does."""
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each column that holds a rule, the words that it takes."""


@dataclass(frozen=True)
class Lever:
    """An option that `balance` may change by seat, and the words for its value in a rule book."""

    option: str
    sentence: Callable[[Rules], str]
    needs: str = ""
    """A switch without which it can have no effect."""
    also: tuple[str, ...] = ()
    """Other options that its sentence covers."""
    tidy: Callable[[Rules], dict[str, Any]] | None = None
    """The values of all those options that say the same most plainly. With it, every seat may be moved at once."""


@dataclass(frozen=True)
class Pace:
    """Which of a game's own columns and endings the shared studies read. One that it lacks is passed over."""

    turns: str = ""
    """The number of turns, if `length` counts something else."""
    real_choices: str = ""
    """The number of turns that had a `real_choice`."""
    knocked_out: str = ""
    """For each seat, the `length` at which it left the game, or 0."""
    cut_short: str = "unfinished"
    """The ending at the cap on a game's length. Averages leave such games out."""


@dataclass(frozen=True)
class Prompt:
    """A decision as it is put to a person."""

    question: str
    choices: Sequence[str]
    scene: Sequence[str] = ()
    """What the seat can see, beyond the standings."""


@dataclass(frozen=True)
class Telling:
    """How a person follows a game. An event that only its `seat` may know has other words under `to_others`."""

    step: IntEnum
    """The event that begins a turn or a round. It is narrated under its name in lower case."""
    standings: Callable[[Record, Rules, int | None], list[str]]
    """A line for each seat, as one of them sees it; or with nothing hidden."""
    prompt: Callable[[Record, Rules, int, int], Prompt]
    """Given the decision and the number of choices."""
    has_secrets: bool = False
    """Whether people who share a screen must take turns to look."""


@compiled
def _only_luck_is_hidden(state: Record, luck: Record) -> None:
    pass


@dataclass(frozen=True)
class Forking:
    """What forks need to know about a game's state. A field is named by its path, as in `visible.rules`."""

    redeal: Callable[[Record, Record], None] = _only_luck_is_hidden
    """Compiled: given a stream, deal afresh all that `visible.seat` cannot see. Every `STREAM` is already reseeded."""
    left_out: tuple[str, ...] = ()
    """Fields that need no copying, as `configure` fills them or they are scratch."""
    counted: Mapping[str, str] = field(default_factory=dict)
    """Long arrays, each with the 64-bit field that counts its items in use."""


@dataclass(frozen=True, eq=False)
class Game:
    """See docs/low-level-kit.md. `state_type` needs `session`, and `visible` with a `seat` in it."""

    name: str
    title: str
    player_counts: range
    default_players: int
    options: tuple[Option, ...]
    decisions: tuple[Decision, ...]
    endings: Mapping[int, str]
    length_unit: str
    state_type: np.dtype
    row_type: np.dtype
    configure: Callable[[Record, Rules], None]
    """Python: write the rules into a fresh state."""
    set_up: Callable[[Record], None]
    """Compiled: start a game."""
    play_into: Callable[[Record, Record], None]
    """Compiled: play on to the end, or to `session.turn_limit`, and fill in the row."""
    narrate: Callable[[Any, Rules], Iterable[dict[str, Any]]]
    """The logged events as dictionaries with at least `event` and `text`."""
    snapshot: Callable[[Record, Rules], dict[str, Any]]
    """A state as plain data."""
    describe_choices: Callable[[Record, Rules, int, int], list[str]]
    """The choices on offer in words, given the decision and their number."""
    check: Callable[[Rules], None] | None = None
    """Refuse combinations of options that cannot be played."""
    resolve: Callable[[Rules], dict[str, Any]] | None = None
    """The values of options whose default depends on others."""
    load_position: Callable[[Record, Rules, TomlFile], None] | None = None
    position_seats: str = ""
    """The key of a position file that has one entry for each player."""
    deck: DeckFormat | None = None
    winnerless: tuple[str, ...] = ("unfinished",)
    """The endings that have no winner."""
    levers: Sequence[Lever] = ()
    cost: Callable[[Rules], float] | None = None
    """How much longer a game takes to simulate than the two-player one that strategies quote their speed for."""
    seconds_per_turn: float = 10
    printed_minutes: tuple[int, int] | None = None
    real_choice: str = "more than one legal move"
    """What `pace.real_choices` counts turns with."""
    credit: str = ""
    pace: Pace = field(default_factory=Pace)
    forking: Forking = field(default_factory=Forking)
    telling: Telling | None = None
    teams: tuple[int, ...] = ()
    """Each seat's, if players win together. The row's `winner` is then any one of them, by lot."""
    payout_unit: str = ""
    """If it is played for these, and not to win. Its rows then have each seat's `score`."""
    most_paid: int = 0
    """To or by one seat in one game."""
    family: str = ""
    """The folder that has its bots and studies, if it has none of its own. Such a game is fixed once loaded."""
    version: str = ""
    """Changes with the rules' code, for a game in a family."""
    shared_view: np.dtype | None = None
    """The start of the view, if that is all that playtest's own bots read."""
    compiles: bool = True
    as_python: "Game | None" = None
    """The same game by its author's own code, if it is played by a translation."""
    retrace: Callable[[Record, Record], None] | None = None
    """Python: as `play_into`, by the translation's own steps. It raises only if they pass a limit, with the line."""

    def sides(self, players: int) -> list[tuple[int, ...]]:
        """The seats of each team, or each seat alone."""
        teams = self.teams[:players] or range(players)
        return [tuple(seat for seat in range(players) if teams[seat] == team) for team in sorted(set(teams))]

    @property
    def side_noun(self) -> str:
        return "team" if self.teams else "player"

    @property
    def is_cooperative(self) -> bool:
        return len(set(self.teams)) == 1

    @property
    def is_a_contest(self) -> bool:
        """Whether its sides play to beat each other, so that each has a fair share of the wins."""
        return not (self.is_cooperative or self.payout_unit)

    def winners_in(self, row: Record) -> list[int]:
        """The rows of a game in a family have each seat's `won` and `payoff`."""
        if self.family:
            return np.flatnonzero(row["won"]).tolist()
        return [int(row["winner"])] * int(row["winner"] >= 0)

    def has_column(self, name: str) -> bool:
        return name in (self.row_type.names or ())

    @property
    def has_users_code(self) -> bool:
        return not (is_trusted(self.set_up) and is_trusted(self.play_into))

    @functools.cached_property
    def option_by_name(self) -> dict[str, Option]:
        counts = self.player_counts
        players = Whole("players", self.default_players, "number of players", counts[0], counts[-1])
        return {option.name: option for option in (players, *self.options)}


class Draft:
    """Becomes a game once the whole of its file has run."""

    def declare(self, where: str, sources: Mapping[str, str]) -> Game:
        raise NotImplementedError
