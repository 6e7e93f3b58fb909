"""What the games in this folder share. Each is an example of playtest.tabletop, written again for playtest.kit."""

from typing import Any

import numpy as np

from playtest.kit import Decision, Game, row_type

WON, DRAWN = 1, 2
CHOICE = np.dtype("i1")


def declared(name: str, state: np.dtype, set_up: Any, play_into: Any, configure: Any = None) -> Game:
    """For two players, with none of the words that a replay needs."""
    return Game(
        name=name,
        title=name,
        player_counts=range(2, 3),
        default_players=2,
        options=(),
        decisions=(Decision("move", CHOICE, "any choice"),),
        endings={WON: "won", DRAWN: "drawn"},
        winnerless=("drawn",),
        length_unit="turns",
        state_type=state,
        row_type=row_type(),
        configure=configure or (lambda state, rules: None),
        set_up=set_up,
        play_into=play_into,
        narrate=lambda events, rules: (),
        snapshot=lambda state, rules: {},
        describe_choices=lambda state, rules, decision, count: [],
    )
