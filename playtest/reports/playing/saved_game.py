"""A game with people in it, as a file. It holds all that it was played from, so it opens as it was after any edit."""

import ast
import json
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from playtest.simulator.engine.job import MAX_SEED
from playtest.simulator.errors import InputError
from playtest.simulator.files.atomic import write_text
from playtest.simulator.files.stored import structured
from playtest.simulator.files.text_files import located, read_text
from playtest.simulator.files.upgrades import upgraded_saved_game
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.options import whole_number
from playtest.simulator.model.registry import game_files
from playtest.simulator.model.rule_files import read_rules, rules_files
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import is_built_in

DEFAULT_FOLDER = Path("playtest-games")
FORMAT = 2
_MARK = "playtest_game"
_RULES, _DECK = "rules.toml", "rules-deck.csv"


class OtherRules(InputError):
    """The game's own Python has changed since the game was saved."""


@dataclass(frozen=True)
class Outcome:
    winner: int | None
    length: int
    turns: int
    finished: bool
    """This is False if the game reached the cap on its length."""


@dataclass(frozen=True)
class _Stored:
    """These are the fields that the file holds, after its format and its game."""

    seats: tuple[str | None, ...]
    seed: int
    outcome: Outcome | None
    answers: tuple[int, ...]
    files: dict[str, str]
    sources: dict[str, str] | None
    """This is the text of a designer's own game, or None if the release that saved the file did not keep it."""


@dataclass(frozen=True)
class SavedGame:
    rules: Rules
    seats: tuple[str | None, ...]
    """Each seat has the name of its strategy, or None if a person sits there."""
    seed: int
    answers: tuple[int, ...] = ()
    outcome: Outcome | None = None
    has_its_sources: bool = True
    """This is False if the file cannot show that the game was played with the cards and rules in `rules`."""

    @property
    def people(self) -> list[int]:
        return [seat for seat, strategy in enumerate(self.seats) if strategy is None]

    @property
    def own_bots(self) -> list[str]:
        """Name the bots that came from the user's files."""
        return list(dict.fromkeys(name for name in self.seats if name and not is_built_in(self.rules.game, name)))

    def is_under(self, rules: Rules) -> bool:
        return not self.rules.differences(rules) and self.rules.deck == rules.deck

    def write(self, path: Path) -> None:
        game = self.rules.game
        files = rules_files(self.rules, _RULES, _DECK if game.deck else None)
        stored = _Stored(self.seats, self.seed, self.outcome, self.answers, files, game_files(game))
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, json.dumps({_MARK: FORMAT, "game": game.name, **asdict(stored)}) + "\n")


def content_of(path: Path) -> dict[str, Any] | None:
    """Return what a saved game's file holds, or None if it is some other kind of file."""
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        return None
    return content if isinstance(content, dict) and _MARK in content else None


def _rules_in(game: Game, files: Mapping[str, str]) -> Rules:
    with tempfile.TemporaryDirectory() as folder:
        for name in files.keys() & {_RULES, _DECK}:
            Path(folder, name).write_text(files[name], "utf-8")
        return replace(read_rules(game, Path(folder, _RULES)), deck_file="", remarks=()).checked()


def _programs(sources: Mapping[str, str]) -> list[str]:
    """Return what some source files mean to Python, in a form that can be compared.

    The files' names, comments and layout may change without changing the game.
    """
    try:
        return sorted(ast.dump(ast.parse(text)) for text in sources.values())
    except (SyntaxError, ValueError, RecursionError):
        return sorted(sources.values())


def _checked(stored: _Stored, game: Game) -> SavedGame:
    if stored.sources is not None and _programs(stored.sources) != _programs(game_files(game)):
        raise OtherRules(
            f"the rules of {game.title} have changed since this game was saved, so its moves would make another game."
            " Give the game's file as it was then, which the saved game holds under 'sources'."
        )
    rules = _rules_in(game, stored.files)
    if len(stored.seats) != rules.players or None not in stored.seats:
        raise InputError("this saved game is damaged, as its seats do not fit its rules: copy it again.")
    if stored.outcome:
        whole_number("the winner", stored.outcome.winner or 0, 0, rules.players - 1)
        for count in (stored.outcome.length, stored.outcome.turns):
            whole_number("the length", count, 0, 1 << 31)
    answers = tuple(whole_number("an answer", each, 0, 1 << 62) for each in stored.answers)
    seed = whole_number("the seed", stored.seed, 0, MAX_SEED)
    has_its_sources = stored.sources is not None or not game_files(game)
    return SavedGame(rules, stored.seats, seed, answers, stored.outcome, has_its_sources)


def read_game(path: Path, game: Game) -> SavedGame:
    if not (content := content_of(path)):
        raise InputError(f"{path} is not a saved game, or is damaged: give a file that `play` wrote.")
    with located(str(path)):
        if content[_MARK] not in (1, FORMAT):
            raise InputError(f"this saved game has format {content[_MARK]}: upgrade playtest to read it.")
        if content.get("game") != game.name:
            raise InputError(f"this is a game of {content.get('game')}, not {game.name}: name that game.")
        content = upgraded_saved_game(content, content[_MARK], game.option_by_name)
        return _checked(structured(content, _Stored, "this saved game"), game)
