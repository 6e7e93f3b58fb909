"""A game's two entries: the kernel, which fills one row for each game, and the dealer, which deals a fork afresh."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from playtest.simulator.engine.session import begin, stopped
from playtest.simulator.engine.state_layout import hidden_streams
from playtest.simulator.engine.streams import STREAM, random_word, scramble, skip
from playtest.simulator.engine.trail import mark
from playtest.simulator.jit import Entry, Items, Record, compiled
from playtest.simulator.jit.callbacks import PythonEntry
from playtest.simulator.jit.lanes import load, store
from playtest.simulator.jit.native import address_of, array_at, clear, record_at
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.records import BY_SEAT

_WORDS_BETWEEN_STREAMS = 1 << 40


def _kept_unless_users(make: Callable[[Game], Entry]) -> Callable[[Game], Entry]:
    """Cache each game's entry, except for a user's own program, which may have changed since it was last played."""
    lasting = functools.cache(make)
    return lambda game: make(game) if game.is_users_own_program else lasting(game)


@_kept_unless_users
def kernel_of(game: Game) -> Entry:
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
            mark(session)
            clear(rows[index])
            play_into(state, rows[index])
            if session.critic.log:
                store(array_at(session.critic.log, BY_SEAT, len(rows))[index].seats, load(session.luck))
        return len(rows)

    return (Entry if game.compiles else PythonEntry)(play_batch, game.state_type, int, Items(game.row_type))


@_kept_unless_users
def dealer_of(game: Game) -> Entry:
    redeal, streams = game.forking.redeal, np.array(list(hidden_streams(game.state_type)), "i8")

    @compiled
    def deal(state: Record, luck: Record) -> int:
        word = random_word(luck)
        state.session.key = scramble(word)
        for index in range(len(streams)):
            record_at(address_of(state) + streams[index], STREAM).counter = skip(word, index * _WORDS_BETWEEN_STREAMS)
        redeal(state, luck)
        return 0

    return Entry(deal, game.state_type, STREAM)
