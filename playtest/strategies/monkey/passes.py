"""What the rivals' passes suggest about their hands."""

from playtest.simulator.jit import Record, compiled
from playtest.simulator.monkey.state import BOMB, KINDS, MAX_TILES, Form, Passing

_PLAYS_REMEMBERED = 8


@compiled
def read_passes(view: Record, hunch: Record, trust: float) -> None:
    """Note, for each rival and kind of tile, how many tiles it has drawn since a pass suggested that it had none.

    A player who passes on a single seldom holds the next rank.
    """
    hunch.trust = 1.0 if view.rules.passing == Passing.FORCED else trust
    for seat in range(view.rules.players):
        rival, drawn = hunch.rivals[seat], 0
        for kind in range(KINDS):
            rival.drawn_since[kind] = MAX_TILES
        for back in range(1, min(view.plays, _PLAYS_REMEMBERED) + 1):
            play = view.history[(view.plays - back) & (MAX_TILES - 1)]
            drawn += view.rules.draw * play.ended_round
            if play.passed >> seat & 1 and play.move.form == Form.SINGLE:
                if play.move.rank < view.rules.ranks:
                    rival.drawn_since[play.move.rank + 1] = min(rival.drawn_since[play.move.rank + 1], drawn)
                if view.rules.passing == Passing.FORCED:
                    rival.drawn_since[BOMB] = min(rival.drawn_since[BOMB], drawn)
