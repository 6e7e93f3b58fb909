"""The games that ship with playtest, and those in examples/, by name."""

import re

from support import ROOT

from playtest.simulator.model.registry import find_game, game_names

_EXAMPLES = [
    str(path) for path in sorted((ROOT / "examples").glob("*.py")) if re.search(r"(?m)^GAME\b", path.read_text("utf-8"))
]
GAMES = {game.name: game for game in map(find_game, [*game_names(), *_EXAMPLES])}
