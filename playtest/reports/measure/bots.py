"""Which bots answer a question: those that the designer named, or else the game's own skill levels."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.measure.sizing import searches
from playtest.simulator.engine.player import Player
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import can_play, load_player
from playtest.strategies.roster import Roster, roster_of


@dataclass(frozen=True)
class Bots:
    game: Game
    named: tuple[Player, ...] = ()

    @property
    def roster(self) -> Roster:
        return roster_of(self.game)

    def load(self, spec: str) -> Player:
        return load_player(self.game, spec)

    @functools.cached_property
    def main(self) -> Player:
        """The strategy that headline figures are quoted for."""
        return self.named[0] if self.named else self.load(self.roster.default)

    @property
    def chosen(self) -> list[Player]:
        """Each strategy that was named, once; or else the main one."""
        return list({player.name: player for player in self.named or (self.main,)}.values())

    def levels(self, rules: Rules, *, search: bool = True, without: Sequence[str] = ()) -> list[Player]:
        """The strategies that were named, or else the game's skill levels, weakest first. The main one is always in."""
        if self.named:
            return self.chosen
        names = [name for name in self.roster.levels or self.roster.ladder if name not in without]
        levels = [player for player in self.able(names, rules) if search or not searches(player)]
        return levels if any(player.name == self.main.name for player in levels) else [*levels, self.main]

    def able(self, names: Sequence[str], rules: Rules) -> list[Player]:
        names = [name for name in names if name != self.roster.perfect or self.exact(rules)]
        return [player for player in map(self.load, names) if can_play(player, rules)]

    def weaker(self, player: Player, rules: Rules) -> Player | None:
        """The rung below the game's default, as a yardstick for skill."""
        ladder, default = self.roster.ladder, self.roster.default
        below = ladder[: ladder.index(default)][-1:] if default in ladder else ()
        return next((each for each in self.able(below, rules) if each.name != player.name), None)

    def exact(self, rules: Rules) -> list[float] | None:
        return self.roster.exact(rules) if self.roster.exact else None

    def weight(self, player: Player) -> float:
        """A level's share of a study's time."""
        return 3 if searches(player) else 2 if player.name == self.main.name else 1
