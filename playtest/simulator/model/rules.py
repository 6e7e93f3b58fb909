"""A checked set of rules for one game."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from playtest.simulator.errors import InputError, suggest
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.options import BySeat, Word, by_seat


def option_name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


@dataclass(frozen=True)
class Rules:
    """Rules hold every option's value, the deck, and the designer's targets. Read an option as `rules["hearts"]`."""

    game: Game
    values: Mapping[str, Any]
    deck: tuple[Any, ...] = ()
    targets: Mapping[str, Any] = field(default_factory=dict)
    home: Rules | None = field(default=None, compare=False)
    """If these rules are a study's own small variation, this is the original.

    A bot that was trained for the original serves here too.
    """
    deck_file: str = field(default="", compare=False)
    """The deck was read from this file, before any further changes."""
    remarks: tuple[str, ...] = field(default=(), compare=False)
    """These remarks were made as the files of the rules were read."""

    def __getitem__(self, name: str) -> Any:
        return self.resolved[name]

    @property
    def players(self) -> int:
        return int(self.values["players"])

    @functools.cached_property
    def resolved(self) -> dict[str, Any]:
        return {**self.values, **(self.game.resolve(self) if self.game.resolve else {})}

    def changed(self, changes: Mapping[str, Any]) -> Rules:
        """Return these rules with some options changed. A key such as `jets.cost` changes a card."""
        rules = self
        for key, raw in changes.items():
            rules = rules.with_value(key, raw)
        return rules.checked()

    def nudged(self, changes: Mapping[str, Any]) -> Rules:
        return dataclasses.replace(self.changed(changes), home=self.home or self)

    @property
    def at_home(self) -> Rules:
        return self.home.with_value("players", self.players) if self.home else self

    def with_value(self, key: str, raw: Any) -> Rules:
        """Return these rules with one change, without yet checking how it fits the other options."""
        name = option_name(key)
        options = self.game.option_by_name
        if "." in name and self.game.deck:
            card, column = key.rsplit(".", 1)
            return dataclasses.replace(self, deck=self.game.deck.edit(self.deck, card, column, raw))
        if name not in options:
            raise InputError(f"{self.game.title} has no option '{key}': {suggest(name, options)}")
        return dataclasses.replace(self, values={**self.values, name: options[name].parse(raw)})

    def checked(self) -> Rules:
        if self.game.check:
            self.game.check(self)
        return self

    def differences(self, other: Rules | None = None) -> dict[str, Any]:
        """Return the options, other than the player count, that differ from another rule set or from the defaults."""
        before = other.values if other else {name: option.default for name, option in self.game.option_by_name.items()}
        return {name: value for name, value in self.values.items() if value != before[name] and name != "players"}

    def deck_rows(self) -> list[dict[str, Any]]:
        return self.game.deck.rows(self.deck) if self.game.deck else []

    @property
    def deck_is_edited(self) -> bool:
        return self.game.deck is not None and self.deck != self.game.deck.default

    def fill(self, record: Any) -> None:
        """Copy each plain option into the field of the same name, for compiled code.

        A word that a `Whole` allows in place of a number, such as `unlimited`, leaves the field as it was.
        """
        for name, value in self.resolved.items():
            option = self.game.option_by_name[name]
            if name not in record.dtype.names:
                continue
            if isinstance(option, BySeat):
                record[name][: self.players] = by_seat(value, self.players)
            elif isinstance(option, Word):
                record[name] = option.words.index(value)
            elif isinstance(value, int):
                record[name] = value
