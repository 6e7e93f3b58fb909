"""Which studies a game has: the shared ones, and its own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from playtest.reports.findings.prose import capitalised
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import CardTrial, Market
from playtest.reports.measure.choosing import Choosing
from playtest.reports.measure.coaching import Coach
from playtest.reports.measure.examiner import Rivals
from playtest.reports.measure.figures import ReadFigures, Topic, games_topic
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.options import spell
from playtest.simulator.model.registry import game_part
from playtest.simulator.model.rules import Rules

Answer = Callable[[Request, Size, Play], Iterable[Section]]
"""It describes experiments, has them played, and makes claims from the results."""


@dataclass(frozen=True)
class Study:
    name: str
    summary: str
    answer: Answer
    seconds: float
    """It takes this long on one core, at the default number of games."""
    check: Callable[[Rules], None] | None = None
    """It refuses rules that the question makes no sense for."""
    in_report: bool = True
    rivals: Rivals | None = None
    needs_the_master: Callable[[Request], bool] = lambda request: False
    """If it does, a report on bots that were named leaves it out, rather than wait for a master to train."""


UNWRITTEN = "the rules are silent"


@dataclass(frozen=True)
class Ruling:
    """These are the words for an option that has other readings."""

    sentences: Mapping[object, str]
    """Each value has a sentence for a rule book."""
    source: str = UNWRITTEN
    """The other readings come from here."""


@dataclass(frozen=True)
class Stakes:
    """This is what a winner takes, where that matters beyond the win."""

    noun: str
    column: str
    """This column has each seat's takings."""


@dataclass(frozen=True)
class GameStudies:
    """A game adds these, as `STUDIES` in its reports package."""

    own: tuple[Study, ...] = ()
    coach: Coach | None = None
    """It offers rules of thumb to the tips study."""
    additions: tuple[Study, ...] = ()
    """Each adds pages to the study of the same name."""
    usual_players: tuple[int, ...] = ()
    """A question that is too slow to ask at every count is asked at these."""
    leading_players: tuple[int, ...] = ()
    """A chart shows only these counts, if any are given."""
    ruling_players: tuple[int, ...] = ()
    """These are the fewest counts at which every ruling can make a difference."""
    rulings: Mapping[str, Ruling] = field(default_factory=dict)
    ruling_sets: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """A reading that changes several options together is listed here, under its sentence."""
    patience: Mapping[str, float] = field(default_factory=dict)
    """With a learned bot, each study or command here takes this multiple of its usual time."""
    fixing_seconds: float = 20
    """A report spends this long in search of a fix to the seats."""
    stakes: Stakes | None = None
    figures: ReadFigures | None = None
    """It reads the game's own headline figures."""
    topics: tuple[Topic, ...] = ()
    """These headline figures take games of another kind."""
    choosing: Choosing | None = None
    card_trial: CardTrial | None = None
    market: Market | None = None
    """A game whose cards are bought declares this, and its cards study then judges their prices."""


def studies_of(game: Game) -> GameStudies:
    return game_part(game, "playtest.reports", "STUDIES") or GameStudies()


def rule_sentence(rules: Rules, name: str) -> str:
    """Write an option's value as a sentence for a rule book."""
    ruling, value = studies_of(rules.game).rulings.get(name), rules.values[name]
    setting = ("no", "yes")[value] if isinstance(value, bool) else spell(value)
    plain = f"{capitalised(rules.game.option_by_name[name].meaning)}: {setting}."
    return ruling.sentences.get(value, plain) if ruling else plain


def usual_players(game: Game) -> tuple[int, ...]:
    return studies_of(game).usual_players or (game.default_players,)


def leading_players(game: Game, played: Sequence[int]) -> list[int]:
    return [count for count in played if count in studies_of(game).leading_players] or list(played)


def topics_of(game: Game) -> list[Topic]:
    """List the topics, with single games first."""
    return [games_topic(studies_of(game).figures), *studies_of(game).topics]
