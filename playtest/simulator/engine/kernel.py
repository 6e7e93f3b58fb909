"""A game's kernel: the compiled loop that fills one row for each game."""

import functools
from typing import Any

from playtest.simulator.engine.session import begin, stopped
from playtest.simulator.jit import Entry, Items, Record, compiled
from playtest.simulator.jit.native import clear
from playtest.simulator.model.declaration import Game


def _new_kernel(game: Game) -> Entry:
    set_up, play_into = game.set_up, game.play_into

    @compiled
    def play_batch(state: Record, first_game: int, rows: Any) -> int:
        session = state.session
        for index in range(len(rows)):
            if stopped(session):
                return index
            if not session.prepared:
                begin(session, first_game + index)
                set_up(state)
            clear(rows[index])
            play_into(state, rows[index])
        return len(rows)

    return Entry(play_batch, game.state_type, int, Items(game.row_type))


_lasting_kernel = functools.cache(_new_kernel)


def kernel_of(game: Game) -> Entry:
    """A user's rules may have changed since they were last played, so they get a new entry each time."""
    return _new_kernel(game) if game.has_users_code else _lasting_kernel(game)
