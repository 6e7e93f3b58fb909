"""The games that ship with playtest, and those in examples/, by name."""

import re

from support import ROOT
from tabletop_games import EXAMPLES, loaded

from playtest.simulator.model.registry import find_game, game_names
from playtest.strategies.roster import roster_of

_EXAMPLES = [
    str(path) for path in sorted((ROOT / "examples").glob("*.py")) if re.search(r"(?m)^GAME\b", path.read_text("utf-8"))
]
GAMES = {game.name: game for game in map(find_game, [*game_names(), *_EXAMPLES])}
"""These are the built-in games and the examples on the low-level kit."""

TABLETOP = {f"tabletop-{name}": path for name, path in EXAMPLES.items()}
"""These are the files of the examples on playtest.tabletop. Loading one compiles it, so that waits for `game_named`."""


def game_named(name):
    return loaded(TABLETOP[name]) if name in TABLETOP else GAMES[name]


def strategies_at_hand(game):
    """List the strategies that need no training first. No network ships for a game on playtest.tabletop."""
    return [each for each in roster_of(game).strategies if not (game.generated and (each.trainer or each.borrows))]
