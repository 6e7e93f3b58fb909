"""Finding games: the folders of the simulator that have a game.py, the shelf, and Python files that define one."""

import functools
import importlib
import importlib.util
import re
import types
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError, collecting_remarks, suggest
from playtest.simulator.files.text_files import located, parse_toml
from playtest.simulator.files.user_code import SHELF, UserCode, import_file
from playtest.simulator.jit.marks import is_playtests
from playtest.simulator.jit.reach import Reach
from playtest.simulator.model.declaration import Draft, Game
from playtest.simulator.model.game_checks import check_game

_SHIPPED = Path(__file__).parents[1]


@dataclass(frozen=True)
class _Loaded:
    """This is what was found on loading a game's own file."""

    module: types.ModuleType
    sources: dict[str, str]
    reach: Reach
    """This covers what the file declares. Whatever the file read as it ran is not in its text, but ends up here."""
    remarks: tuple[str, ...]


_outside: dict[Game, _Loaded] = {}


def game_names() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob("*/game.py"))


def shelf() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHELF.glob("*.py"))}


@functools.cache
def _from_the_shelf(name: str) -> Game:
    return _load_file(shelf()[name])


def find_game(name: str | Game | Draft) -> Game:
    """Find a game by its name, or by the path of the file that defines it."""
    if isinstance(name, Game | Draft):
        return check_game(name if isinstance(name, Game) else name.declare("The game", {}))
    if name.lower().endswith(".py"):
        return _load_file(Path(name))
    if name.lower() in shelf():
        return _from_the_shelf(name.lower())
    if name.lower() not in game_names():
        names = [*game_names(), *shelf()]
        raise InputError(f"There is no game '{name}': {suggest(name, names)}")
    game: Game = importlib.import_module(f"playtest.simulator.{name.lower()}.game").GAME
    return game


def _defines(file: Path, name: str) -> bool:
    """Say whether a file declares a game of this name, without running it."""
    declaration = rf"""\bGame\(\s*(name\s*=\s*)?["']{re.escape(name)}["']"""
    return file.is_file() and bool(re.search(declaration, file.read_text("utf-8", errors="replace")))


def game_of_file(path: Path) -> str:
    """Return the game that a rules file names. A designer's own is looked for beside it, and in this folder."""
    name = parse_toml(path).data.get("game")
    if not isinstance(name, str):
        raise InputError(f"{path} does not say which game it is for: name the game after the command.")
    files = {file.resolve(): file for folder in (path.parent, Path()) for file in sorted(folder.glob("*.py"))}
    own = [str(file) for file in files.values() if _defines(file, name)]
    games = [*own, name] if name.lower() in (*game_names(), *shelf()) else own
    if not games:
        raise InputError(f"{path} is for the game '{name[:60]}': name that game's .py file after the command.")
    if len(games) > 1:
        raise InputError(f"{path} could be for {' or '.join(games)}: name the one that you mean after the command.")
    return games[0]


def _declared_in(path: Path, code: UserCode) -> Game:
    game = getattr(code.module, "GAME", None)
    if isinstance(game, Game):
        return game
    drafts = {each for each in vars(code.module).values() if isinstance(each, Draft)}
    if len(drafts) != 1:
        problem = "more than one game: give each a file" if drafts else "no game: `init --new-game NAME` writes one"
        raise InputError(f"{path} defines {problem}.")
    return drafts.pop().declare(str(path), code.sources)


def _load_file(path: Path) -> Game:
    with collecting_remarks() as remarks:
        code = import_file(path)
        game = _declared_in(path, code)
    with located(str(path)):
        check_game(game)
    declared = tuple(value for value in vars(code.module).values() if is_playtests(type(value).__module__))
    _outside[game] = _Loaded(code.module, code.sources, Reach.of(declared), tuple(remarks))
    return game


def game_files(game: Game) -> dict[str, str]:
    """Return the text of each file of a game from outside. A game that ships with playtest has none."""
    return _outside[game].sources if game in _outside else {}


def game_sources(game: Game) -> dict[str, str]:
    """Return what `game_files` does, and also a fingerprint of what those files declare."""
    return {**game_files(game), "fingerprint": _outside[game].reach.digest} if game in _outside else {}


def game_may_read_files(game: Game) -> bool:
    """Say whether a game from outside may read files as it plays. Translated rules cannot."""
    return game in _outside and not game.as_python and _outside[game].reach.may_read_files


def game_remarks(game: Game) -> list[str]:
    """List the remarks on a game's own file, and on what that file read as it was loaded."""
    if game not in _outside:
        return []
    loaded = _outside[game]
    return [*loaded.remarks, *loaded.reach.remarks(game_argument(game))]


def game_argument(game: Game) -> str:
    """Return what to type on the command line for this game."""
    if game not in _outside:
        return game.name
    path = Path(str(_outside[game].module.__file__))
    return path.stem if path.parent == SHELF else str(path)


@functools.cache
def _generated_part(game: Game, module: str, attribute: str) -> Any:
    return getattr(importlib.import_module(module), attribute)(game)


def game_part(game: Game, package: str, attribute: str) -> Any:
    """Return what a game contributes to a higher layer, such as its bots, or None.

    A game that ships with playtest keeps it in `package.<game>`, and one on the low-level kit keeps it beside `GAME`.
    For a generated game, a function makes it.
    """
    if game.generated:
        return _generated_part(game, f"{package}.{game.generated.folder}", attribute)
    if game in _outside:
        return getattr(_outside[game].module, attribute, None)
    module = f"{package}.{game.name}"
    return getattr(importlib.import_module(module), attribute, None) if importlib.util.find_spec(module) else None
