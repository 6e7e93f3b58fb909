"""Where things lie in a game's state: the bytes that a fork must copy, and the random streams."""

from collections.abc import Iterator

import numpy as np

from playtest.simulator.engine.streams import STREAM
from playtest.simulator.engine.trail import SPAN
from playtest.simulator.jit.marks import offset_of
from playtest.simulator.model.declaration import Forking, Game
from playtest.simulator.model.records import BOT, MAX_PLAYERS, MIND_BYTES


def _locate(state: np.dtype, path: str) -> tuple[int, np.dtype]:
    """Return the offset and type of a field such as `visible.rules`, or of an item such as `piles.2`."""
    start, kind = 0, state
    for name in path.split("."):
        if name.isdecimal():
            start, kind = start + int(name) * kind.base.itemsize, kind.base
        else:
            start, kind = start + offset_of(kind, name), kind[name]
    return start, kind


def _extent(state: np.dtype, path: str) -> tuple[int, int]:
    start, kind = _locate(state, path)
    return start, kind.itemsize


def _counted_span(state: np.dtype, path: str, counter: str) -> tuple[int, ...]:
    array = _locate(state, path)[1]
    head = offset_of(array, array.names[-1]) if array.names else 0
    item = array[array.names[-1]].base if array.names else array.base
    return *_extent(state, path), _locate(state, counter)[0], item.itemsize, head


def changing_spans(state: np.dtype, forking: Forking) -> list[tuple[int, ...]]:
    """List the spans outside the session that change during play, each with the fields of a `SPAN`.

    Counted arrays come first, as copying one needs the count that is about to be overwritten.
    """
    spans, position = [_counted_span(state, *each) for each in forking.counted.items()], 0
    apart = sorted(_extent(state, path) for path in ("session", *forking.left_out, *forking.counted))
    for start, length in (*apart, (state.itemsize, 0)):
        if start > position:
            spans.append((position, start - position, 0, 0, 0))
        position = max(position, start + length)
    return spans


def spans_to_copy(game: Game, *, with_bots: bool) -> np.ndarray:
    """List the spans of a state that a fork must copy."""
    state = game.state_type
    of_the_session = [
        _extent(state, f"session.{name}")
        for name in ("game", "key", "seating", "entrants", "leaders", "luck", "critics_note")
    ]
    if with_bots:
        first_bot = _locate(state, "session.bots")[0]
        of_the_session += [(first_bot + n * BOT.itemsize, MIND_BYTES) for n in range(MAX_PLAYERS)]
    return np.array([*changing_spans(state, game.forking), *((*each, 0, 0, 0) for each in of_the_session)], SPAN)


def hidden_streams(kind: np.dtype, start: int = 0) -> Iterator[int]:
    """Yield the offset of each `STREAM` outside the session and the view."""
    if kind == STREAM:
        yield start
    elif kind.shape and kind.base.names:
        inner = list(hidden_streams(kind.base))
        for item in range(start, start + kind.itemsize, kind.base.itemsize) if inner else ():
            yield from (item + offset for offset in inner)
    for name in kind.names or ():
        if name not in ("session", "visible"):
            yield from hidden_streams(kind[name], start + offset_of(kind, name))
