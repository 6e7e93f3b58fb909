"""Which bots answer a question: those that the designer named, or else the game's own skill levels."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field

from playtest.reports.findings.badges import CASUAL
from playtest.reports.findings.sections import Row
from playtest.simulator.batch.line_ups import with_critic_if_quicker
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import can_play, load_player
from playtest.strategies.roster import Roster, roster_of

SLIPS = (10, 4, 2)
"""Every game's skill is measured by the same handicaps: its master with one choice in so many made at random."""
_LEARNED_WEIGHT = 16


def _with_mistakes(name: str, share: float) -> str:
    return f"{name}:mistakes={share:g}"


def handicapped(player: Player, mistakes: float) -> Player:
    name = _with_mistakes(player.name, mistakes)
    return dataclasses.replace(player, name=name, mistakes=mistakes, control_variate=None)


@dataclass(frozen=True)
class Bots:
    game: Game
    named: tuple[Player, ...] = ()
    _loaded: dict[str, Player] = field(default_factory=dict)

    @property
    def roster(self) -> Roster:
        return roster_of(self.game)

    def load(self, spec: str) -> Player:
        """Load each bot once, so that a learned bot and its critic are known to be one."""
        if spec not in self._loaded:
            self._loaded[spec] = load_player(self.game, spec)
        return self._loaded[spec]

    def title(self, name: str) -> str:
        """Return what sentences call a bot. A designer who named the bots reads those names."""
        if self.named:
            return name
        if slips := self.slips_of(name):
            return f"{self.title(self.roster.learned)} with 1 slip in {slips}"
        return self.roster.titles.get(name, name)

    def slips_of(self, name: str) -> int | None:
        """If this is the main bot with one of the handicaps, say in how many choices it slips once."""
        return next((each for each in SLIPS if name == _with_mistakes(self.main.name, 1 / each)), None)

    @property
    def titles(self) -> dict[str, str]:
        """Return each skill level's title, in the order of every table: the main bot, and then the strongest first."""
        if self.named:
            return {player.name: player.name for player in self.chosen}
        levels = [self.main.name, *reversed(self.roster.levels or self.roster.ladder)]
        return {name: self.title(name) for name in levels}

    @property
    def play(self) -> str:
        """Sentences say that their figures are for this, as in "best play"."""
        return f"{self.title(self.main.name)} play"

    def titled(self, rows: Sequence[Row]) -> list[Row]:
        """Give a table's rows a `level` for each `strategy`, and an `against_level` for each `against`."""
        columns = {"strategy": "level", "against": "against_level"}
        return [{**row, **{new: self.title(row[old]) for old, new in columns.items() if row.get(old)}} for row in rows]

    @property
    def shown(self) -> list[str]:
        """A chart has room for these strategies: those that were named, or the main one and casual play."""
        return [player.name for player in (*self.chosen, *self.beside)]

    @property
    def main(self) -> Player:
        """Headline figures are quoted for this strategy."""
        return self.named[0] if self.named else self.load(self.roster.learned or self.roster.default)

    @property
    def usual(self) -> Player:
        """This is the main one, or the fast default in place of a learned bot that nobody asked for."""
        return self.named[0] if self.named else self.load(self._fast_default)

    @property
    def _fast_default(self) -> str:
        is_slow = self.load(self.roster.default).searches
        return CASUAL if is_slow and CASUAL in self.roster.by_name else self.roster.default

    @property
    def chosen(self) -> list[Player]:
        """This lists each strategy that was named, once; or else the main one."""
        return list({player.name: player for player in self.named or (self.main,)}.values())

    @property
    def beside(self) -> list[Player]:
        """Casual play is shown beside a main bot that nobody asked for."""
        return [self.load(CASUAL)] if not self.named and self.roster.learned and CASUAL in self.roster.by_name else []

    @property
    def counter(self) -> Player | None:
        """This bot learns only to beat the main one, if that is the game's own learned bot."""
        has_one = self.roster.counter and self.main.name == self.roster.learned
        return self.load(self.roster.counter) if has_one else None

    def levels(self, rules: Rules, *, search: bool = True, without: Sequence[str] = ()) -> list[Player]:
        """List the named strategies, or else the game's levels, weakest first. The main one is always among them."""
        if self.named:
            return self.chosen
        names = [name for name in self.roster.levels or self.roster.ladder if name not in without]
        levels = [each for each in self.able(names, rules) if search or each.name == CASUAL or not each.searches]
        return levels if any(player.name == self.main.name for player in levels) else [*levels, self.main]

    def able(self, names: Sequence[str], rules: Rules) -> list[Player]:
        names = [name for name in names if name != self.roster.perfect or self.exact(rules)]
        return [player for player in map(self.load, names) if can_play(player, rules)]

    def is_at_hand(self, player: Player, rules: Rules) -> bool:
        """A designer who names the bots is not kept waiting while another one trains."""
        trains = [each.must_train and each.must_train(rules) for each in (player, *self.named)]
        return not self.named or not trains[0] or any(trains[1:])

    def at_hand(self, names: Sequence[str], rules: Rules) -> list[Player]:
        return [player for player in self.able(names, rules) if self.is_at_hand(player, rules)]

    def rungs(self, rules: Rules) -> list[Player]:
        """Return the strategies that were named, weakest first. One alone joins the game's ladder at the top."""
        if len(self.chosen) > 1:
            return self.chosen
        ladder = [*self.at_hand(self.roster.ladder, rules), *self.chosen]
        return list({player.name: player for player in ladder}.values())

    def weaker(self, player: Player, rules: Rules) -> Player | None:
        """Pick a yardstick for skill: the game's default for a learned bot, and the rung below that for any other."""
        ladder, default = self.roster.ladder, self.roster.default
        below = ladder[: ladder.index(default)][-1:] if default in ladder else ()
        able = self.able([self._fast_default] if player.is_learned else below, rules)
        weaker = next((each for each in able if each.name != player.name), None)
        if weaker and not self.is_at_hand(weaker, rules):  # it is the master with mistakes, which this one can be too
            return handicapped(player, weaker.mistakes)
        return weaker

    def exact(self, rules: Rules) -> list[float] | None:
        return self.roster.exact(rules) if self.roster.exact else None

    def weight(self, player: Player) -> float:
        """Return a level's share of a study's time."""
        if player.is_learned:
            return _LEARNED_WEIGHT
        if player.searches:
            return 3
        return 2 if player.name == self.main.name else 1

    def with_control_variate(self, job: Job, *, paired: bool = False) -> Job:
        """Have a learned bot measure the job's luck, if there is one and that is quicker."""
        critic = next((player for player in (self.main, *job.players) if player.is_learned), None)
        return with_critic_if_quicker(job, critic, paired=paired) if critic else job
