"""Reading and writing a rules file, with the deck beside it."""

import dataclasses
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError, collecting_remarks
from playtest.simulator.files.sheets import csv_text
from playtest.simulator.files.text_files import FILE_FORMAT, TomlFile, check_keys, read_toml, toml_comment, toml_line
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.options import as_list, real_number
from playtest.simulator.model.registry import find_game
from playtest.simulator.model.rules import Rules

TARGETS = {
    "max_seat_gap": (2, "the furthest that a seat may be from its fair share, in wins per 100 games"),
    "length": ([10, 40], "the range for the average length"),
    "max_blocked": (1, "the most games in 100 that may end without a winner"),
    "players": ([2, 3], "the player counts to check"),
}


def _targets_of(game: Game) -> dict[str, tuple[Any, str]]:
    own = {each.column: ([0, 10], f"the range for the average of the figure {each.column}") for each in game.recorded}
    own |= {
        each.column: ([0, 100], f"the range for the games in 100 that end so: {each.text}") for each in game.reasons
    }
    return {**TARGETS, **own}


def _settings(table: Mapping[str, Any], prefix: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _settings(value, (*prefix, key))
        else:
            yield (*prefix, key), value


def _target(game: Game, name: str, raw: Any) -> Any:
    if name == "players":
        return sorted({game.option_by_name["players"].parse(count) for count in as_list(name, raw, "[2, 3]")})
    if name in TARGETS and name != "length":
        return real_number(name, raw, 0, 100)
    ends = [real_number(name, end, 0 if name == "length" else -1e6, 1e6) for end in as_list(name, raw, "[10, 40]")]
    if len(ends) != 2 or ends[0] > ends[1]:
        limits = "the shortest and the longest" if name == "length" else "the least and the most"
        raise InputError(f"{name} must be {limits} allowed, such as [10, 40].")
    return ends


def _read_targets(game: Game, file: TomlFile) -> dict[str, Any]:
    table = file.data.get("targets", {})
    if not isinstance(table, dict):
        with file.at("targets"):
            raise InputError("write the targets under a line that says [targets].")
    targets = {}
    for name, raw in table.items():
        with file.at("targets", name):
            if name not in _targets_of(game) and name in game.option_by_name:
                raise InputError(f"{name} is an option, not a target: move it above the [targets] line.")
            check_keys({name: raw}, "[targets]", tuple(_targets_of(game)))
            targets[name] = _target(game, name, raw)
    return targets


def _read_deck(game: Game, path: Path) -> tuple[Any, ...]:
    if game.deck is None:
        raise InputError(f"{game.title} has no deck to edit: leave the deck out.")
    return game.deck.read(path)


def _from_files(game: Game, path: str | Path | None, deck: str | Path | None) -> Rules:
    defaults = {name: option.default for name, option in game.option_by_name.items()}
    deck_file = str(deck or "")
    cards = _read_deck(game, Path(deck_file)) if deck_file else game.deck.default if game.deck else ()
    if path is None:
        return Rules(game, defaults, cards, deck_file=deck_file)
    file = read_toml(Path(path), game.name)
    if "deck" in file.data and not deck:
        with file.at("deck"):
            deck_file = str(file.path.parent / str(file.data["deck"]).replace("\\", "/"))
            cards = _read_deck(game, Path(deck_file))
    rules = Rules(game, defaults, cards, _read_targets(game, file), deck_file=deck_file)
    for keys, raw in _settings({key: raw for key, raw in file.data.items() if key not in ("deck", "targets")}):
        with file.at(*keys):
            rules = rules.with_value(".".join(keys), raw)
    return rules


def read_rules(game: Game, path: str | Path | None = None, deck: str | Path | None = None) -> Rules:
    """Return the defaults, as changed by the file. Each value is checked, but not yet how they fit together."""
    with collecting_remarks() as remarks:
        rules = _from_files(game, path, deck)
    return dataclasses.replace(rules, remarks=tuple(remarks))


def load_rules(
    game: str | Game, path: str | Path | None = None, *, deck: str | Path | None = None, **options: Any
) -> Rules:
    """Return the rules of a game: its defaults, changed by a rules file and then by `options`."""
    return read_rules(find_game(game), path, deck).changed(options)


def rules_text(rules: Rules, deck_file: str | None = None, remark: str = "") -> str:
    """Return the text of a commented rules file with every option."""
    game = rules.game
    lines = [toml_comment(f"Rules for {game.title}. Change a value, then pass this file with --rules.")]
    lines += [toml_comment(remark), ""] if remark else [""]
    lines += [toml_line("format", FILE_FORMAT), toml_line("game", game.name), ""]
    if deck_file:
        lines += ["# The cards, as a spreadsheet beside this file", toml_line("deck", deck_file), ""]
    for name, option in game.option_by_name.items():
        lines += [toml_comment(f"{option.meaning} ({option.allowed})"), toml_line(name, rules.values[name]), ""]
    lines += ["# What `playtest check` holds these rules to. Remove the # before a target to use it.", "[targets]"]
    for name, (example, meaning) in _targets_of(game).items():
        line = toml_line(name, rules.targets.get(name, example))
        lines += [f"# {meaning}", line if name in rules.targets else f"# {line}"]
    return "\n".join(lines) + "\n"


def deck_table(rules: Rules) -> list[list[Any]]:
    rows = rules.deck_rows()
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def deck_text(rules: Rules) -> str:
    return csv_text(deck_table(rules))


def rules_files(rules: Rules, name: str, deck_name: str | None = None, remark: str = "") -> dict[str, str]:
    """Return the text of a rules file by its name, and that of the deck beside it if the deck is edited or named."""
    deck_name = deck_name or (f"{Path(name).stem}-deck.csv" if rules.deck_is_edited else None)
    return {name: rules_text(rules, deck_name, remark), **({deck_name: deck_text(rules)} if deck_name else {})}
