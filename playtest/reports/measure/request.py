"""What a command was asked, once it has been checked."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from playtest.reports.findings.shell import command_line
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.cards import DeckRoles
from playtest.reports.measure.experiment import alike
from playtest.reports.measure.sizing import Size
from playtest.simulator.batch.counting import with_counted_speeds
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.engine.player import DEFAULT_TOLERANCE, Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.registry import game_argument
from playtest.simulator.model.rules import Rules


@dataclass(frozen=True)
class Request:
    rules: Rules
    players: tuple[int, ...] = ()
    strategies: tuple[Player, ...] = ()
    games: int | None = None
    precision: float | None = None
    tolerance: float = DEFAULT_TOLERANCE
    effort: float = 1
    """It multiplies the default number of games."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Only some commands take these."""
    rule_flags: tuple[str, ...] | None = None
    """These flags give these rules to another command. It is None if no command line could repeat the request."""
    seed: int = 0
    deck_roles: DeckRoles = field(default_factory=DeckRoles)
    """A study of cards fills these in before it values any."""

    @property
    def game(self) -> Game:
        return self.rules.game

    @functools.cached_property
    def bots(self) -> Bots:
        return Bots(self.game, self.strategies)

    def ready_to_play(self, seed: int) -> "Request":
        """Unless it says how many games, that comes from the speeds of its bots, so those of the user's are counted."""
        strategies = self.strategies if self.games else with_counted_speeds(self.strategies, self.rules)
        return dataclasses.replace(self, seed=seed, strategies=strategies)

    def with_seed(self, seed: int) -> "Request":
        return dataclasses.replace(self, seed=seed)

    def on_fresh_deals(self, purpose: str) -> "Request":
        return self.with_seed(fresh_seed(self.seed, purpose))

    def size(self, seconds: float) -> Size:
        usual_speed = None if self.strategies else self.bots.usual.speed
        return Size(seconds * self.effort, self.games, self.precision, usual_speed)

    def _at(self, count: int) -> Rules | InputError:
        try:
            rules = self.rules.changed({"players": count})
            for player in self.bots.chosen:
                alike(rules, player, self.seed)
        except InputError as error:
            return error
        return rules

    def rule_sets(self, usual: Sequence[int] = ()) -> list[Rules]:
        """Return the rules at each count that was asked for, or else at the usual counts that can be played."""
        found = [self._at(count) for count in self.players or usual or (self.rules.players,)]
        playable = [each for each in found if isinstance(each, Rules)]
        problems = [each for each in found if isinstance(each, InputError)]
        if problems and (self.players or not playable):
            raise problems[0]
        return playable

    def counts_left_out(self) -> list[str]:
        found = {count: self._at(count) for count in (() if self.players else self.game.player_counts)}
        return [
            f"{count} players were left out: {each}" for count, each in found.items() if isinstance(each, InputError)
        ]

    def command(self, name: str, *words: object) -> str:
        """Return another command on these rules, to paste; or nothing if there can be none."""
        if self.rule_flags is None:
            return ""
        verb, *arguments = name.split()
        return command_line(verb, game_argument(self.game), *arguments, *self.rule_flags, *words)

    def follow_up(self, name: str, counts: Sequence[int], *words: object) -> str:
        """Return a `command` with the same bots and tolerance too."""
        bots = [word for player in self.strategies for word in ("-s", player.name)]
        tolerance = [] if self.tolerance == DEFAULT_TOLERANCE else ["--tolerance", f"{100 * self.tolerance:g}"]
        return self.command(name, "-p", ",".join(map(str, counts)), *bots, *tolerance, *words)
