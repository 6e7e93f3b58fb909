"""What a game declares about its bots."""

import dataclasses
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playtest.simulator.engine.player import ControlVariate, Decide, Player, Workspace
from playtest.simulator.files.text_files import located
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.game_checks import is_function, require, require_distinct, require_known, require_tuple
from playtest.simulator.model.records import MAX_WEIGHTS
from playtest.simulator.model.registry import game_argument, game_part
from playtest.simulator.model.rules import Rules
from playtest.strategies.generic.choices import any_choice, any_subset
from playtest.strategies.learning.trainers import Trainer


@dataclass(frozen=True)
class Weight:
    start: float
    """The weight has this value before any tuning."""
    meaning: str
    step: float = 0
    """A change of this size is noticeable. `tune` leaves a weight alone if this is 0."""
    least: float = -1000
    most: float = 1000


@dataclass(frozen=True)
class Strategy:
    """A strategy has a function for each decision. A decision that it leaves out is made at random."""

    name: str
    description: str
    decisions: Mapping[str, Decide]
    weights: tuple[str, ...] = ()
    """These name the weights of the roster that change its play."""
    preset: Mapping[str, float] = field(default_factory=dict)
    tuned: Path | None = None
    """The values in this weights file, which `tune` wrote, replace the starting values."""
    builds_on: "Strategy | None" = None
    """The strategy starts from the tuned weights of this other one."""
    speed: float = Player.speed
    workspace: Workspace | None = None
    check: Callable[[Rules], None] | None = None
    stand_in: Mapping[str, Decide] | None = None
    """If the strategy searches, every seat plays this way in the games that it imagines, with its weights and
    workspace.
    """
    effort: str = ""
    """This names the weight, if any, that its time grows in step with. `speed` is for that weight's starting value."""
    trainer: Callable[..., Trainer[Any]] | None = None
    """If the strategy plays from a network, this makes the trainer that finds it, from a `Trainer`'s first fields."""
    control_variate: ControlVariate | None = None
    """A strategy that plays from a network can also measure luck, in this way."""
    adversary: str = ""
    """This names the learned strategy, if any, that its network is trained only to beat."""
    borrows: str = ""
    """This names the learned strategy, if any, whose network it plays from. It then learns nothing and is no critic."""
    derived: Callable[[Player, Trainer[Any]], Player] | None = None
    """If the strategy plays from something that it makes out of that network, this equips its player to do so."""

    def __post_init__(self) -> None:
        require(re.fullmatch(r"[^A-Z:]+", self.name), f"name the strategy '{self.name}' in lower case, with no colon.")
        require(0 < self.speed < math.inf, f"the speed of {self.name} must be above 0: give its games a second.")
        require(all(map(is_function, self.decisions.values())), f"each decision of {self.name} must be a function.")
        require_tuple(f"the weights of {self.name}", self.weights, str)


@dataclass(frozen=True)
class Habit:
    """A habit is a weight whose value is a word. Choosing one may also hand some decisions to other functions."""

    words: Mapping[str, str]
    """This maps each word to its meaning. Compiled code gets the word's position."""
    decisions: Mapping[str, Decide] = field(default_factory=dict)
    weights: tuple[str, ...] = ()
    fallbacks: Mapping[str, Decide] = field(default_factory=dict)
    """The habit takes these decisions over only from a strategy that makes them at random."""

    def taken_over(self, functions: Mapping[str, Decide]) -> dict[str, Decide]:
        """Return the decisions that the habit takes over from a strategy that has these functions."""
        lacking = {name: each for name, each in self.fallbacks.items() if functions[name] in (any_choice, any_subset)}
        return {**lacking, **self.decisions}


@dataclass(frozen=True)
class Roster:
    strategies: tuple[Strategy, ...]
    default: str
    ladder: tuple[str, ...]
    """The ladder names strategies in order, from a child's play to an expert's."""
    levels: tuple[str, ...] = ()
    """Studies repeat a finding at these skill levels. By default they use the ladder."""
    weights: Mapping[str, Weight] = field(default_factory=dict)
    """All the strategies share one list of weights, so that their functions can be mixed."""
    habits: Mapping[str, Habit] = field(default_factory=dict)
    exact: Callable[[Rules], list[float] | None] | None = None
    """This returns each seat's chance under perfect play, or None for rules where that cannot be calculated."""
    perfect: str = ""
    """This names the strategy that plays perfectly."""
    starter: Path | None = None
    """`init` copies this strategy file."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """This maps a strategy's name to what a report calls it: the kind of player that it stands for."""
    ships_a_network: bool = False
    """Its learned bot comes trained, and has practised small edits."""

    def __post_init__(self) -> None:
        require_tuple("strategies", self.strategies, Strategy)
        require_distinct("strategies", [strategy.name for strategy in self.strategies])
        require_tuple("the ladder", self.ladder, str)
        require(self.ladder, "the ladder must name at least one strategy.")
        named = {"default": [self.default], "ladder": self.ladder, "levels": self.levels, "perfect": [self.perfect]}
        for part, specs in named.items():
            names = [spec.partition(":")[0].lower() for spec in specs if spec and not re.search(r"\.(py|toml)", spec)]
            require_known(f"{part} names the strategy", names, self.by_name)
        self._check_weights()

    def _check_weights(self) -> None:
        names = [*self.weights, *self.habits]
        require(len(names) <= MAX_WEIGHTS, f"a roster has at most {MAX_WEIGHTS} weights, not {len(names)}.")
        require_distinct("weights", [*names, "mistakes"])  # every strategy has that one already
        for name, weight in self.weights.items():
            require(isinstance(weight, Weight), f'write the weight {name} as Weight({weight}, "what it means").')
        for strategy in self.strategies:
            used = [*strategy.weights, *strategy.preset, *filter(None, [strategy.effort])]
            require_known(f"{strategy.name} names the weight", used, [*names, "mistakes"])

    @property
    def by_name(self) -> dict[str, Strategy]:
        return {strategy.name: strategy for strategy in self.strategies}

    @property
    def learned(self) -> str:
        """Return the name of the strategy that learns by self-play, or "" if there is none."""
        learners = (each for each in self.strategies if each.trainer and not (each.adversary or each.borrows))
        return next((each.name for each in learners), "")

    @property
    def counter(self) -> str:
        """Return the name of the strategy that learns only to beat the learned one, or "" if there is none."""
        return next((each.name for each in self.strategies if each.adversary), "")


RANDOM = Strategy("random", "makes every decision at random", {}, speed=150_000)


def with_counter(master: Strategy) -> tuple[Strategy, Strategy]:
    description = f"has trained only to beat {master.name}, which shows how beatable that is"
    return master, dataclasses.replace(master, name="counter", description=description, adversary=master.name)


def roster_of(game: Game) -> Roster:
    roster: Roster | None = game_part(game, __package__, "ROSTER")
    if roster is None:
        return Roster((RANDOM,), RANDOM.name, (RANDOM.name,))
    with located(game_argument(game)):
        require(isinstance(roster, Roster), "ROSTER must be a Roster: see docs/low-level-kit.md.")
        decisions = [decision.name for decision in game.decisions]
        for strategy in roster.strategies:
            require_known(f"{strategy.name} makes the decision", strategy.decisions, decisions)
    return roster


def decided_at_random(game: Game) -> dict[str, Decide]:
    return {decision.name: any_subset if decision.subset else any_choice for decision in game.decisions}
