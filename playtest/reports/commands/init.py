"""The files that `init` writes."""

import importlib.machinery
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from playtest.reports.output.destination import named_file, refuse_to_replace
from playtest.simulator.errors import InputError, suggest
from playtest.simulator.files.atomic import refuse_if_in_use, write_text
from playtest.simulator.files.names import objection_to
from playtest.simulator.files.user_code import is_library_file
from playtest.simulator.model.registry import shelf
from playtest.simulator.model.rule_files import rules_files
from playtest.simulator.model.rules import Rules
from playtest.strategies.roster import roster_of

_NEW_GAME = Path(__file__).parents[1] / "tabletop" / "new_game"
_PLACEHOLDER = "NEW_GAME"


def _write(files: Mapping[str, str], folder: Path, overwrite: bool) -> list[Path]:
    named_file(folder, kinds=())
    for name in files:
        refuse_to_replace(folder / name, overwrite)
    refuse_if_in_use(folder / name for name in files)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder} ({error.strerror}): choose another --out.") from None
    for name, text in files.items():
        write_text(folder / name, text)
    return [folder / name for name in files]


def write_starter_files(rules: Rules, folder: Path, overwrite: bool) -> list[Path]:
    files = rules_files(rules, "rules.toml", "deck.csv" if rules.game.deck else None)
    if starter := roster_of(rules.game).starter:
        files["my_bot.py"] = starter.read_text("utf-8")
    return _write(files, folder, overwrite)


def _copy_from_the_shelf(original: str, name: str) -> dict[str, str]:
    """Return the files of a game from the shelf, under a new name. Its sheets' names begin with its own."""
    if not (path := shelf().get(original.lower())):
        raise InputError(f"The shelf has no game '{original[:60]}': {suggest(original, shelf())}")
    sheets = [*path.parent.glob(f"{path.stem}.csv"), *path.parent.glob(f"{path.stem}_*.csv")]
    rules = re.sub(rf'(Game|game\.cards)\((\s*)"{path.stem}', rf'\1(\2"{name}', path.read_text("utf-8"))
    files = {name + sheet.name.removeprefix(path.stem): sheet.read_text("utf-8") for sheet in sheets}
    return {f"{name}.py": rules, **files}


def _names_a_library(name: str) -> bool:
    if name in (*sys.stdlib_module_names, "playtest"):
        return True
    found = importlib.machinery.PathFinder.find_spec(name)
    return bool(found and found.origin and is_library_file(found.origin))


def write_new_game(title: str, folder: Path, overwrite: bool, original: str | None = None) -> list[Path]:
    name = re.sub(r"\s+", "_", title.strip().removesuffix(".py").lower())
    if not re.fullmatch(r"\w[\w-]{0,59}", name) or objection_to(name):
        raise InputError(
            f"'{title[:60]}' cannot name a game's files: use up to 60 letters, digits, spaces and hyphens."
        )
    if _names_a_library(name):
        raise InputError(
            f"A file named {name}.py would hide one of Python's own, or a library: call the game {name}_game."
        )
    if original is not None:
        return _write(_copy_from_the_shelf(original, name), folder, overwrite)
    texts = {suffix: _NEW_GAME.with_suffix(f"{suffix}.txt").read_text("utf-8") for suffix in (".py", ".csv")}
    return _write(
        {name + suffix: text.replace(_PLACEHOLDER, name) for suffix, text in texts.items()}, folder, overwrite
    )
