"""What a game declares for its learned bot: its feature set, and the rules that the shipped network has practised."""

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
    """A variety lists the values that an option takes in training, and the share of games in which it is varied."""

    values: tuple[Any, ...]
    share: float
    minor: bool = False
    """A minor option changes only how a game starts, so every network practises all of its values."""


@dataclass(frozen=True, eq=False)
class Curriculum:
    feature_set: FeatureSet
    control_variate: ControlVariate
    folder: Path
    """This folder holds each strategy's shipped network, as `NAME.net`."""
    players: Mapping[int, float]
    """This gives each player count's share of the training."""
    varieties: Mapping[str, Variety]
    fixed: Mapping[str, Any]
    """The network need not know these options, and always trains with the values given here."""
    samples_a_round: int
    steps_a_round: int
    rate: float
    """This is the learning rate of a new network's first steps."""
    revival: float = 0
    """Inactive units get this steady push. Without it, noisy samples kill most of them in a long training."""
    vary_cards: Callable[[Rules, random.Random, bool], Rules] | None = None
    """This returns the rules with their cards varied. Its last argument says whether to vary them widely."""
    deck_basis: Callable[[Rules], tuple[Any, ...]] | None = None
    """This returns the default deck if `vary_cards` could make the rules' deck from it, and otherwise their own deck.
    """

    def _practised(self, rules: Rules, name: str) -> bool:
        option, value = rules.game.option_by_name[name], rules.values[name]
        values = by_seat(value, rules.players) if isinstance(option, BySeat) else [value]
        known = self.varieties[name].values if name in self.varieties else ()
        return name in self.fixed or all(each == option.default or each in known for each in values)

    def novelties(self, rules: Rules) -> list[str]:
        """List what the shipped network has not practised: the names of options, and perhaps "the deck"."""
        names = [name for name in rules.differences() if not self._practised(rules, name)]
        return [*names, "the deck"] if self.basis(rules).deck_is_edited else names

    def basis(self, rules: Rules) -> Rules:
        """Return these rules without the differences that any network copes with."""
        options = rules.game.option_by_name
        minor = [name for name, each in self.varieties.items() if each.minor and self._practised(rules, name)]
        values = {**rules.values, **{name: options[name].default for name in minor}, **self.fixed}
        return Rules(rules.game, values, self.deck_basis(rules) if self.deck_basis else rules.deck)

    def draw(self, centre: Rules, luck: random.Random, *, widely: bool) -> Rules:
        """Draw rules to practise under: near `centre` or, for the shipped network, `widely` among all the varieties."""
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
