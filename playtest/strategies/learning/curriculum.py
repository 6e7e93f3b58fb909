"""What a game declares for its learned bot: its senses, and the rules that the shipped network has practised."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.engine.player import ControlVariate
from playtest.simulator.errors import InputError
from playtest.simulator.model.options import BySeat, by_seat
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.features import FeatureSet


@dataclass(frozen=True)
class Variety:
    """The values that an option takes in training, and in what share of the games it leaves its usual one."""

    values: tuple[Any, ...]
    share: float
    minor: bool = False
    """It changes only how a game starts, so every network practises all of its values."""


@dataclass(frozen=True, eq=False)
class Curriculum:
    feature_set: FeatureSet
    control_variate: ControlVariate
    folder: Path | None
    """Holds the shipped network of each strategy that learns by this, as `NAME.net`. With none, it starts afresh."""
    players: Mapping[int, float]
    """Each count's share of the training."""
    varieties: Mapping[str, Variety]
    fixed: Mapping[str, Any]
    """Options that the network need not know, with the values to train under."""
    samples_a_round: int
    steps_a_round: int
    rate: float
    """The size of a new network's first steps."""
    revival: float = 0
    """A steady push on units that are shut. Without it, noisy lessons kill most of them in a long training."""
    games_at_once: int = 6
    vary_cards: Callable[[Rules, random.Random, bool], Rules] | None = None
    """Given also whether to vary them widely."""
    deck_basis: Callable[[Rules], tuple[Any, ...]] | None = None
    """The default deck, if these rules' deck is within what `vary_cards` makes of that; otherwise their own."""

    def _practised(self, rules: Rules, name: str) -> bool:
        option, value = rules.game.option_by_name[name], rules.values[name]
        values = by_seat(value, rules.players) if isinstance(option, BySeat) else [value]
        known = self.varieties[name].values if name in self.varieties else ()
        return name in self.fixed or all(each == option.default or each in known for each in values)

    def novelties(self, rules: Rules) -> list[str]:
        """What the shipped network has not practised: options, and perhaps "the deck"."""
        names = [name for name in rules.differences() if not self._practised(rules, name)]
        return names + ["the deck"] * (self.basis(rules).deck_is_edited)

    def basis(self, rules: Rules) -> Rules:
        """These rules without the differences that any network copes with."""
        options = rules.game.option_by_name
        minor = [name for name, each in self.varieties.items() if each.minor and self._practised(rules, name)]
        values = {**rules.values, **{name: options[name].default for name in minor}, **self.fixed}
        return Rules(rules.game, values, self.deck_basis(rules) if self.deck_basis else rules.deck)

    def draw(self, centre: Rules, luck: random.Random, *, widely: bool) -> Rules:
        """Rules to practise under: near these or, for the shipped network, anywhere among the varieties."""
        changes, options = dict(self.fixed), centre.game.option_by_name
        for name, variety in self.varieties.items():
            if (widely or variety.minor) and luck.random() < variety.share:
                values = [variety.values[int(luck.random() * len(variety.values))] for _ in range(centre.players)]
                changes[name] = values if isinstance(options[name], BySeat) else values[0]
        try:
            rules = centre.nudged(changes)
        except InputError:  # such as more tiles dealt than there are
            rules = centre.nudged(self.fixed)
        return self.vary_cards(rules, luck, widely) if self.vary_cards else rules
