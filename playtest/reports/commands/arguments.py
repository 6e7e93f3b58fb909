"""From flags or keyword arguments to a checked request. No bot is compiled here, and no game played."""

import contextlib
import dataclasses
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playtest.reports.measure.request import Request
from playtest.simulator.engine.job import MAX_GAMES
from playtest.simulator.engine.player import DEFAULT_TOLERANCE
from playtest.simulator.errors import InputError
from playtest.simulator.files.cells import is_whole, meanings, number_of
from playtest.simulator.files.text_files import located
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.options import one_of, real_number, spell
from playtest.simulator.model.rule_files import read_rules
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import Spec, load_players

EFFORTS = {"quick": 1 / 15, "normal": 1.0, "thorough": 30.0}
_DECK_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json")
_SUFFIXES = {"k": 10**3, "m": 10**6, "b": 10**9}


def is_deck(side: object) -> bool:
    return isinstance(side, str | Path) and Path(side).suffix.lower() in _DECK_SUFFIXES


def game_count(raw: Any) -> int:
    """Read a number of games, which may be written as 1000000, 1e6, 1M or 1,000,000."""
    text = str(raw).strip().lower()
    times = _SUFFIXES.get(text[-1:], 1)
    digits = text[:-1] if times > 1 else text
    # Commas group thousands here, as they do in all that playtest prints. Only 1.000 is left in doubt.
    number = number_of(digits) if "," not in digits and times == 1 else meanings(digits).get(".")
    if number is None or not is_whole(number * times) or not 1 <= number * times <= MAX_GAMES:
        raise InputError(f"--games must be a whole number from 1 to 1e12, such as 50000, 1e6 or 1M, not '{raw}'.")
    return int(number * times)


def player_counts(game: Game, raw: Any) -> tuple[int, ...]:
    """Read player counts, which may be given as 4, "2,3,4", "2-6" or a list, and return them in order."""
    parse = game.option_by_name["players"].parse
    counts: set[int] = set()
    for part in raw if isinstance(raw, list | tuple | range) else str(raw).split(","):
        ends = re.fullmatch(r"\s*(\d+)\s*(?:-|\.\.)\s*(\d+)\s*", str(part))
        low, high = sorted(map(parse, ends.groups() if ends else (part, part)))
        counts.update(range(low, high + 1))
    return tuple(sorted(counts))


def read_settings(texts: Sequence[str]) -> dict[str, str]:
    settings = {}
    for text in texts:
        of_a_card = re.fullmatch(r"(?s)(.*\.\s*\w+\s*)(=)(.*)", text)  # whose name may hold an = of its own
        key, equals, value = of_a_card.groups() if of_a_card else text.partition("=")
        if not equals or not key.strip():
            raise InputError(f"Write --set as KEY=VALUE, not '{text}'.")
        settings[key] = value
    return settings


@dataclass(frozen=True)
class Asked:
    """These are the arguments that every command may be given. Precision and tolerance are in wins per 100 games."""

    players: Any = None
    strategies: Sequence[Spec] = ()
    rules: str | Path | Rules | None = None
    deck: str | Path | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    games: Any = None
    precision: Any = None
    tolerance: Any = 100 * DEFAULT_TOLERANCE
    effort: str = "normal"
    options: Mapping[str, Any] = field(default_factory=dict)

    def read_rules(self, game: Game) -> Rules:
        if isinstance(self.rules, Rules) and self.rules.game.name != game.name:
            raise InputError(f"These rules are for {self.rules.game.title}, not {game.title}.")
        rules = read_rules(game, None if isinstance(self.rules, Rules) else self.rules, self.deck)
        if isinstance(self.rules, Rules) and self.deck:
            rules = dataclasses.replace(self.rules, deck=rules.deck, deck_file=rules.deck_file, remarks=rules.remarks)
        elif isinstance(self.rules, Rules):
            rules = self.rules
        for key, raw in self.settings.items():
            rules = rules.with_value(key, raw)
        return rules

    def with_side(self, side: str | Path | Rules | None) -> "Asked":
        """Return these arguments for one side of a comparison.

        `side` is a rules file, loaded rules, a deck, or None for what the other arguments give.
        """
        if side is None:
            return self
        if is_deck(side):
            return dataclasses.replace(self, deck=str(side))
        return dataclasses.replace(self, rules=side)

    def _rule_flags(self) -> tuple[str, ...] | None:
        """Return the flags that would ask for these rules, or None if something was given that only Python can hold."""
        loaded = self.rules if isinstance(self.rules, Rules) else None
        if (loaded and loaded.deck_is_edited and not self.deck) or not all(isinstance(s, str) for s in self.strategies):
            return None
        settings = {**(loaded.differences() if loaded else {}), **self.settings}
        flags = [("--rules", None if loaded else self.rules), ("--deck", self.deck)]
        flags += [("--set", f"{key}={spell(value)}") for key, value in settings.items()]
        return tuple(word for flag, value in flags if value for word in (flag, str(value)))

    def request(self, game: Game, *, seating: bool = False) -> Request:
        """Check the arguments, and return them as a request.

        If the strategies are a `seating`, there is only one player count. By default it gives each strategy a seat.
        """
        rules = self.read_rules(game)
        counts = player_counts(game, self.players) if self.players is not None else ()
        if not counts and (rules.players != game.default_players or "players" in self.settings):
            counts = (rules.players,)
        if seating and len(counts) > 1:
            raise InputError("This command plays one player count at a time: give --players one number.")
        if seating and not counts and len(self.strategies) > 1:
            counts = player_counts(game, max(len(self.strategies), game.player_counts[0]))
        with (
            located(str(self.rules))
            if isinstance(self.rules, str | Path) and not self.settings
            else contextlib.nullcontext()
        ):
            checked = [rules.changed({"players": count}) for count in counts or (rules.players,)]
        return Request(
            checked[0],
            counts,
            load_players(game, self.strategies),
            None if self.games is None else game_count(self.games),
            None if self.precision is None else real_number("--precision", self.precision, 0.001, 50) / 100,
            real_number("--tolerance", self.tolerance, 0, 50) / 100,
            EFFORTS[one_of("effort", self.effort, tuple(EFFORTS))],
            self.options,
            self._rule_flags(),
        )
