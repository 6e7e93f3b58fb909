"""From what a user types after `-s` to a player that the rules can call."""

import dataclasses
import itertools
import re
import types
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playtest.simulator.engine.player import Behaviour, Decide, Player
from playtest.simulator.errors import InputError, suggest
from playtest.simulator.files.text_files import located
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.options import one_of, real_number
from playtest.simulator.model.records import MAX_WEIGHTS
from playtest.simulator.model.registry import game_sources
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.trained import is_network_file
from playtest.strategies.learning.trainers import Trainer
from playtest.strategies.loading.constants import ConstantsCheck, constants_to_check
from playtest.strategies.loading.plugins import Plugin, plugin_from_file, plugin_from_function
from playtest.strategies.loading.weight_files import read_weights
from playtest.strategies.roster import RANDOM, Roster, Strategy, Weight, decided_at_random, roster_of

Spec = str | Decide
"""A spec is a function, a name, or the path of a strategy, weights or network file.

A name or path may end in `:weight=value,...`.
"""

MISTAKES = Weight(0, "the share of decisions made at random", least=0, most=1)
_FILE = re.compile(r"(?is)(.+?\.(py|toml))(?::(.*))?")
_MOST_NESTED_FILES = 8


def _shared_weights(roster: Roster) -> tuple[str, ...]:
    return (*roster.weights, *roster.habits)


@dataclass
class Recipe:
    """A recipe is a strategy while it is being put together."""

    game: Game
    name: str
    base: Strategy
    values: dict[str, float]
    adjustable: dict[str, Weight]
    built_in: dict[str, Decide]
    own: dict[str, Decide] = field(default_factory=dict)
    habits: dict[str, str] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    origin: str = ""
    """The origin is the strategy's name, or its file and function, without any weights."""
    trainer: Trainer[Any] | None = None

    def set(self, key: str, raw: Any) -> None:
        name, habits = key.strip().lower(), roster_of(self.game).habits
        offered = [habit for habit, kind in habits.items() if kind.decisions or habit in self.base.weights]
        if name in offered:
            habit = habits[name]
            self.habits[name] = one_of(name, raw, tuple(habit.words))
            self.values[name] = list(habit.words).index(self.habits[name])
            self.built_in |= habit.taken_over(self.built_in)
            self.adjustable |= {weight: roster_of(self.game).weights[weight] for weight in habit.weights}
        elif name in self.adjustable:
            self.values[name] = real_number(name, raw, self.adjustable[name].least, self.adjustable[name].most)
        else:
            raise InputError(f"{self.origin} has no weight '{key}': {suggest(name, [*self.adjustable, *offered])}")

    def player(self, changes: Mapping[str, float] | None = None) -> Player:
        weights, roster = {**self.values, **(changes or {})}, roster_of(self.game)
        mistakes = weights.pop("mistakes")
        shared = _shared_weights(roster)
        behaviours = tuple(
            Behaviour(self.own[name], tuple(weights)) if name in self.own else Behaviour(function, shared)
            for name, function in self.built_in.items()
        )
        base, sources = self.base, {**game_sources(self.game), **self.sources}
        slowing = max(weights[base.effort], 1) / max(roster.weights[base.effort].start, 1) if base.effort else 1
        if self.own.keys() == self.built_in.keys() and not self.trainer:  # nothing of the base's play is left
            base = dataclasses.replace(base, speed=roster.by_name.get(RANDOM.name, base).speed, stand_in=None)
            slowing = 1
        stand_in = {} if base.stand_in is None else {**decided_at_random(self.game), **base.stand_in}
        trainer, constants = self.trainer, constants_to_check(self.own.values())
        parts = (self.origin, self.habits, sorted(self.own), trainer and trainer.given and trainer.given.digest)
        player = Player(
            self.name,
            behaviours,
            weights,
            mistakes,
            speed=base.speed / slowing,
            workspace=trainer.workspace if trainer else base.workspace,
            check=ConstantsCheck(self.origin, constants, base.check) if constants else base.check,
            sources=sources,
            parts=repr(parts),
            has_users_code=bool(self.own),
            stand_in=tuple(Behaviour(function, shared) for function in stand_in.values()),
            control_variate=None if base.borrows else base.control_variate,
            prepare=trainer.prepare if trainer else None,
            must_train=trainer.must_train if trainer else None,
            examine=trainer.examine if trainer and not base.borrows else None,
            practise=trainer.workspace_after_practice if trainer else None,
            has_twins=bool(trainer and trainer.has_twins),
        )
        return base.derived(player, trainer) if base.derived and trainer else player


def _built_in(game: Game, roster: Roster, name: str) -> Recipe:
    if name.lower() not in roster.by_name:
        raise InputError(f"{game.title} has no strategy '{name}': {suggest(name, roster.by_name)}")
    base = roster.by_name[name.lower()]
    values = {name: float(weight.start) for name, weight in roster.weights.items()}
    values |= {**dict.fromkeys(roster.habits, 0.0), "mistakes": 0.0}
    for strategy in (base.builds_on, base):
        if strategy and strategy.tuned and strategy.tuned.exists():
            values |= read_weights(strategy.tuned, game.name).values
    adjustable = {name: roster.weights[name] for name in base.weights if name in roster.weights}
    decisions = {**decided_at_random(game), **base.decisions}
    recipe = Recipe(game, base.name, base, {**values, **base.preset}, {**adjustable, "mistakes": MISTAKES}, decisions)
    recipe.origin = base.name
    if base.borrows:
        recipe.trainer = _built_in(game, roster, base.borrows).trainer
    elif base.trainer:
        adversary = _built_in(game, roster, base.adversary).trainer if base.adversary else None
        recipe.trainer = base.trainer(recipe.player(), _best_written, adversary)
    return recipe


def _best_written(rules: Rules) -> list[Player]:
    """List the two best hand-written bots on the ladder that can play these rules, the better one last."""
    roster = roster_of(rules.game)
    rungs = [load_player(rules.game, name) for name in roster.ladder if name != roster.perfect]
    return [player for player in rungs if not player.is_learned and can_play(player, rules)][-2:]


def learned_name(game: Game) -> str:
    if name := roster_of(game).learned:
        return name
    cure = "write it with playtest.tabletop" if game.compiles else "mend the line that keeps it from compiling"
    raise InputError(f"{game.title} has no learned bot, which this needs: {cure}.")


def _learned(game: Game) -> tuple[Recipe, Trainer[Any]]:
    recipe = _built_in(game, roster_of(game), learned_name(game))
    assert recipe.trainer
    return recipe, recipe.trainer


def learned_trainer(game: Game) -> Trainer[Any]:
    return _learned(game)[1]


def appraiser_for(rules: Rules, seated: Sequence[Player]) -> Player | None:
    """Return a learned bot that can say each seat's chances.

    Return None if the game has no such bot, or if it would have to train just for that.
    """
    if learned := [player for player in seated if player.is_learned]:
        return learned[0]
    if not roster_of(rules.game).learned:
        return None
    recipe, trainer = _learned(rules.game)
    return None if trainer.must_train(rules) else recipe.player()


def _from_network_file(game: Game, path: Path) -> Recipe:
    recipe, trainer = _learned(game)
    trainer.given = trainer.read(path, game)
    trainer.agent, recipe.origin = dataclasses.replace(trainer.agent, name=str(path)), str(path)
    return recipe


def _names_network(game: Game, name: str, folder: Path) -> bool:
    if name.lower() in roster_of(game).by_name:
        return False
    if name.lower().endswith(".net") and not is_network_file(folder / name):
        problem = "is not a network" if (folder / name).exists() else "does not exist"
        raise InputError(f"{folder / name} {problem}: give the file that `train` wrote.")
    return is_network_file(folder / name)


def _with_plugin(game: Game, plugin: Plugin, folder: Path, depth: int) -> Recipe:
    with located(f"{plugin.origin}, BASE"):
        recipe = _recipe(game, plugin.base or roster_of(game).default, folder, depth + 1)
    recipe.own |= plugin.decisions
    recipe.sources |= plugin.sources
    recipe.origin = plugin.origin
    for name, value in plugin.weights.items():
        recipe.values[name] = value
        recipe.adjustable[name] = Weight(value, "", abs(value) / 4 or 0.25, -1e9, 1e9)
    if len(recipe.values.keys() - {"mistakes"}) > MAX_WEIGHTS:
        raise InputError(f"{plugin.origin} and the game have over {MAX_WEIGHTS} weights together: use fewer WEIGHTS.")
    return recipe


def _from_weights_file(game: Game, path: Path, depth: int) -> Recipe:
    stored = read_weights(path, game.name)
    with stored.file.at("strategy"):
        recipe = _recipe(game, stored.strategy, path.parent, depth + 1)
    for key, raw in stored.values.items():
        with stored.file.at("weights", key):
            recipe.set(key, raw)
    recipe.sources[path.name] = stored.file.text
    return recipe


def _recipe(game: Game, text: str, folder: Path, depth: int) -> Recipe:
    if depth > _MOST_NESTED_FILES:
        raise InputError("this file is built on itself: name a built-in strategy.")
    file = _FILE.fullmatch(text.strip())
    network, _, settings = text.strip().rpartition(":") if re.search(r":\w+=[^:]*$", text) else (text.strip(), "", "")
    if _names_network(game, network, folder):
        recipe = _from_network_file(game, folder / network)
    elif not file:
        name, _, settings = text.strip().partition(":")
        recipe = _built_in(game, roster_of(game), name)
    elif file[2].lower() == "toml":
        recipe, settings = _from_weights_file(game, folder / file[1], depth), file[3] or ""
    else:
        function, settings = re.fullmatch(r"(?s)(?:(\w+)(?::|,|$))?(.*)", file[3] or "").groups()  # type: ignore[union-attr]
        path = folder / file[1]
        recipe = _with_plugin(game, plugin_from_file(game, path, function), path.parent, depth)
    for setting in filter(str.strip, settings.split(",")):
        key, equals, raw = setting.partition("=")
        if not equals:
            raise InputError(f"Write a strategy's weights as name:weight=value, with . for decimals, not '{text}'.")
        recipe.set(key, raw)
    return recipe


def load_recipe(game: Game, spec: Spec) -> Recipe:
    if isinstance(spec, str):
        return dataclasses.replace(_recipe(game, spec, Path(), 0), name=spec.strip())
    function = getattr(spec, "py_func", spec)
    if not isinstance(function, types.FunctionType):
        raise InputError(f"A strategy is a name, a file or a function, not {type(spec).__name__}.")
    plugin = plugin_from_function(game, function)
    return dataclasses.replace(_with_plugin(game, plugin, Path(), 0), name=function.__name__)


def is_built_in(game: Game, spec: str) -> bool:
    """Say whether the spec names one of the game's own strategies, and so no file."""
    return spec.partition(":")[0].strip().lower() in roster_of(game).by_name and not _FILE.fullmatch(spec.strip())


def load_player(game: Game, spec: Spec) -> Player:
    return load_recipe(game, spec).player()


def load_players(game: Game, specs: Sequence[Spec]) -> tuple[Player, ...]:
    """Load a player for each spec.

    Seats and results go by name, so two players share a name only if they are one strategy. A function whose name is
    taken, by another or by one of the game's own strategies, is numbered: `bot#2`.
    """
    subjects = [spec.strip() if isinstance(spec, str) else getattr(spec, "py_func", spec) for spec in specs]
    players: list[Player] = []
    for index, subject in enumerate(subjects):
        if subject in subjects[:index]:
            players.append(players[subjects.index(subject)])
            continue
        player = load_player(game, subject)
        if not isinstance(subject, str):
            typed = [each for each in subjects if isinstance(each, str)]
            taken = {name.lower() for name in (*roster_of(game).by_name, *typed, *(each.name for each in players))}
            names = itertools.chain([player.name], (f"{player.name}#{number}" for number in itertools.count(2)))
            player = dataclasses.replace(player, name=next(name for name in names if name.lower() not in taken))
        players.append(player)
    return tuple(players)


def adjusted(game: Game, player: Player, **changes: Any) -> Player:
    """Return a loaded player with a habit or some weights changed, whether or not it was typed with them."""
    roster, weights = roster_of(game), dict(player.weights)
    behaviours = {decision.name: each for decision, each in zip(game.decisions, player.behaviours, strict=True)}
    for name, value in changes.items():
        habit = roster.habits.get(name)
        weights[name] = list(habit.words).index(value) if habit else value
        taken = habit.taken_over({key: each.function for key, each in behaviours.items()}) if habit else {}
        behaviours |= {key: Behaviour(function, _shared_weights(roster)) for key, function in taken.items()}
    settings = ",".join(f"{key}={value}" for key, value in changes.items())
    name = f"{player.name}{',' if '=' in player.name else ':'}{settings}"
    return dataclasses.replace(player, name=name, weights=weights, behaviours=tuple(behaviours.values()))


def line_up(rules: Rules, players: Sequence[Player]) -> tuple[Player, ...]:
    """Return a player for each seat. The last one named fills the seats that are left."""
    players = players or [load_player(rules.game, roster_of(rules.game).default)]
    if len(players) > rules.players:
        raise InputError(f"{len(players)} strategies cannot sit in {rules.players} seats: raise --players.")
    return (*players, *[players[-1]] * (rules.players - len(players)))


def can_play(player: Player, rules: Rules) -> bool:
    try:
        if player.check:
            player.check(rules)
    except InputError:
        return False
    return True
