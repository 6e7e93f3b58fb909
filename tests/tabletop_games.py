"""Games written with playtest.tabletop: the examples, and small ones for a single test."""

import dataclasses
import functools
import textwrap
from pathlib import Path

from support import ROOT

from playtest.simulator.model.registry import find_game

EXAMPLES = {path.stem: str(path) for path in sorted((ROOT / "examples" / "tabletop").glob("*.py"))} | {"pig": "pig"}
EVERYTHING = str(ROOT / "tests" / "simulator" / "tabletop" / "games" / "everything.py")
loaded = functools.cache(find_game)

_FRAME = """from playtest.tabletop import *
{before}
game = Game("small", {arguments}); {cards}
@game.state
class State:
    {state}
@game.turn
def turn(s, me):
{turn}
@game.set_up
def set_up(s):
    {set_up}
"""


def write_game(state, turn, arguments="", *, cards=False, set_up="pass", before=""):
    """game.py, whose turn begins on line 9. Its cards are ranks 1 to 6, of which 1, 3 and 5 are odd."""
    Path("cards.csv").write_text(
        "name,rank,sort\n" + "".join(f"C{n},{n},{['even', 'odd'][n % 2]}\n" for n in range(1, 7))
    )
    sheet = 'game.cards("cards.csv", rank=int, sort=("odd", "even"))' if cards else "pass"
    body = textwrap.indent(textwrap.dedent(turn).strip(), "    ")
    parts = {"state": state or "pass", "turn": body, "arguments": arguments, "cards": sheet}
    Path("game.py").write_text(_FRAME.format(**parts, set_up=set_up, before=before), "utf-8")
    return "game.py"


def game_from(*parts, **more):
    return find_game(write_game(*parts, **more))


def as_python(job):
    """The same job, with the author's own Python in place of the compiled rules."""
    return dataclasses.replace(job, rules=dataclasses.replace(job.rules, game=job.rules.game.as_python))
