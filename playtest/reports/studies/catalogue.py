"""Which studies a game has: the shared ones, and its own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playtest.reports.findings.sections import Finding, Row, Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.card_record import CardRecord
from playtest.reports.measure.figures import ReadFigures, Topic, games_topic
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.tips import Coach
from playtest.simulator.jit import Entry
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.registry import game_part
from playtest.simulator.model.rules import Rules

Answer = Callable[[Request, Size, Play], Iterable[Section]]
"""Describes experiments, has them played, and makes claims from the results."""
DeckPages = Callable[[Request, Size, Play, Sequence[tuple[Rules, Rules]], Sequence[Row]], Sequence[Section]]
"""For comparing two decks, given both at each player count, and how the main bot's headline figures moved."""


@dataclass(frozen=True)
class Study:
    name: str
    summary: str
    answer: Answer
    seconds: float
    """On one core, at the default number of games."""
    check: Callable[[Rules], None] | None = None
    """Refuses rules that the question makes no sense for."""
    in_report: bool = True


@dataclass(frozen=True)
class Repricing:
    answer: Answer
    seconds: float
    file: str
    """The name of the deck that it leaves in the results folder."""
    details: str
    """Whatever decides that file, beyond the request."""


UNWRITTEN = "the rules are silent"


@dataclass(frozen=True)
class Ruling:
    """The words for an option that has other readings."""

    sentences: Mapping[object, str]
    """By value, for a rule book."""
    source: str = UNWRITTEN
    """Where the other readings come from."""


@dataclass(frozen=True)
class Stakes:
    """What a winner takes, where that matters beyond the win."""

    noun: str
    column: str
    """Has each seat's."""


@dataclass(frozen=True)
class CardTrial:
    """How a game's cards are valued. Its state has `intervention.untested`, with a flag for each row of the deck."""

    watcher: Entry
    """Its notes have `offers`: an `OFFER` for each row."""
    effort: Callable[[Rules], float]
    """How many games' work its forks take in one game, with every card tested."""
    verdict: Callable[[Any, CardRecord, float, int], str]
    """Given a card, its record, the tolerance, and how many verdicts must hold together."""
    columns: Callable[[Any], Row]
    """What a card's row says about it."""


@dataclass(frozen=True)
class GameStudies:
    """What a game adds, as `STUDIES` in its reports package."""

    own: tuple[Study, ...] = ()
    first: Study | None = None
    """In place of the seats' study."""
    replacements: tuple[Study, ...] = ()
    """In place of the later shared study of the same name."""
    coach: Coach | None = None
    """Rules of thumb, for the tips study."""
    additions: tuple[Study, ...] = ()
    """Further pages for the shared study of the same name."""
    usual_players: tuple[int, ...] = ()
    """The counts for questions that are too slow to ask at every count."""
    leading_players: tuple[int, ...] = ()
    """The counts that a chart shows, if not all."""
    ruling_players: tuple[int, ...] = ()
    """The fewest counts at which every ruling can make a difference."""
    rulings: Mapping[str, Ruling] = field(default_factory=dict)
    ruling_sets: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """By its sentence, each reading of the rules that changes several options together."""
    patience: Mapping[str, float] = field(default_factory=dict)
    """By study or command: the multiple of its usual time that it takes for a learned bot."""
    fixing_seconds: float = 20
    """For a report's search for a fix to the seats."""
    stakes: Stakes | None = None
    figures: ReadFigures | None = None
    """Its own headline figures."""
    topics: tuple[Topic, ...] = ()
    """Headline figures that take games of another kind."""
    card_trial: CardTrial | None = None
    deck_pages: DeckPages | None = None
    cards_in_use: Callable[[Request, Size, Play, Sequence[Rules]], list[Finding]] | None = None
    """How often the main bot takes the cards in which some rule sets differ."""
    repricing: Callable[[Request, Path | None], Repricing] | None = None
    """Given also `--out`."""


def studies_of(game: Game) -> GameStudies:
    return game_part(game, "playtest.reports", "STUDIES") or GameStudies()


def usual_players(game: Game) -> tuple[int, ...]:
    return studies_of(game).usual_players or (game.default_players,)


def leading_players(game: Game, played: Sequence[int]) -> list[int]:
    return [count for count in played if count in studies_of(game).leading_players] or list(played)


def topics_of(game: Game) -> list[Topic]:
    """Single games first."""
    return [games_topic(studies_of(game).figures), *studies_of(game).topics]
