"""A game with people in it, as a file. It holds the bots' answers too, so it opens as it was when the bots change."""

import json
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from playtest.simulator.engine.job import MAX_SEED
from playtest.simulator.errors import InputError
from playtest.simulator.files.atomic import write_text
from playtest.simulator.files.text_files import FILE_FORMAT, check_format, located, read_text
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.options import whole_number
from playtest.simulator.model.rule_files import read_rules, rules_files
from playtest.simulator.model.rules import Rules

DEFAULT_FOLDER = Path("playtest-games")
_MARK = "playtest_game"
_RULES, _DECK = "rules.toml", "rules-deck.csv"


@dataclass(frozen=True)
class Outcome:
    winner: int | None
    length: int
    turns: int
    finished: bool
    """False if it reached the cap on a game's length."""


@dataclass(frozen=True)
class SavedGame:
    rules: Rules
    seats: tuple[str | None, ...]
    """Each seat's strategy, or None for a person."""
    seed: int
    answers: tuple[int, ...] = ()
    outcome: Outcome | None = None

    @property
    def people(self) -> list[int]:
        return [seat for seat, strategy in enumerate(self.seats) if strategy is None]

    def write(self, path: Path) -> None:
        content = {_MARK: FILE_FORMAT, "game": self.rules.game.name, "seats": self.seats, "seed": self.seed}
        content |= {"outcome": self.outcome and vars(self.outcome), "answers": self.answers}
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, json.dumps({**content, "files": rules_files(self.rules, _RULES)}) + "\n")


def content_of(path: Path) -> dict[str, Any] | None:
    """None if it is some other kind of file."""
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        return None
    return content if isinstance(content, dict) and _MARK in content else None


def _rules_in(game: Game, files: dict[str, str]) -> Rules:
    with tempfile.TemporaryDirectory() as folder:
        for name in files.keys() & {_RULES, _DECK}:
            Path(folder, name).write_text(files[name], "utf-8")
        return replace(read_rules(game, Path(folder, _RULES)), deck_file="").checked()


def _outcome_in(fields: dict[str, Any], players: int) -> Outcome:
    winner = None if fields["winner"] is None else whole_number("the winner", fields["winner"], 0, players - 1)
    length, turns = (whole_number(name, fields[name], 0, 1 << 31) for name in ("length", "turns"))
    return Outcome(winner, length, turns, bool(fields["finished"]))


def read_game(path: Path, game: Game) -> SavedGame:
    if not (content := content_of(path)):
        raise InputError(f"{path} is not a saved game, or is damaged: give a file that `play` wrote.")
    with located(str(path)):
        check_format(content[_MARK])
        if content.get("game") != game.name:
            raise InputError(f"this is a game of {content.get('game')}, not {game.name}: name that game.")
        try:
            rules, seats = _rules_in(game, content["files"]), tuple(content["seats"])
            if len(seats) != rules.players or None not in seats or not all(isinstance(s, str | None) for s in seats):
                raise TypeError("seats")
            answers = tuple(whole_number("an answer", each, 0, 1 << 62) for each in content["answers"])
            outcome = _outcome_in(content["outcome"], rules.players) if content["outcome"] else None
            return SavedGame(rules, seats, whole_number("the seed", content["seed"], 0, MAX_SEED), answers, outcome)
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"this saved game is damaged ({error!r}): copy it again.") from None
