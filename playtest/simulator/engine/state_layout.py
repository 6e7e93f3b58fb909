"""Where things lie in a game's state: the bytes that a fork must copy, and the random streams."""

from collections.abc import Iterator

import numpy as np

from playtest.simulator.engine.streams import STREAM
from playtest.simulator.engine.trail import SPAN
from playtest.simulator.jit.marks import offset_of
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.records import BOT, MAX_PLAYERS, MIND_BYTES


def _locate(game: Game, path: str) -> tuple[int, np.dtype]:
    """Return the offset and type of a field such as `visible.rules`."""
    start, kind = 0, game.state_type
    for name in path.split("."):
        start, kind = start + offset_of(kind, name), kind[name]
    return start, kind


def _extent(game: Game, path: str) -> tuple[int, int]:
    start, kind = _locate(game, path)
    return start, kind.itemsize


def spans_to_copy(game: Game, *, with_bots: bool) -> np.ndarray:
    """List the spans of a state that a fork must copy.

    Counted arrays come first, as copying one needs the count that is about to be overwritten.
    """
    forking, spans, position = game.forking, [], 0
    for start, length in sorted(_extent(game, path) for path in ("session", *forking.left_out, *forking.counted)):
        spans.append((position, start - position))
        position = start + length
    spans.append((position, game.state_type.itemsize - position))
    spans += [
        _extent(game, f"session.{name}")
        for name in ("game", "key", "seating", "entrants", "leaders", "luck", "critics_note")
    ]
    if with_bots:
        spans += [(_locate(game, "session.bots")[0] + n * BOT.itemsize, MIND_BYTES) for n in range(MAX_PLAYERS)]
    counted = [
        (*_extent(game, array), _locate(game, counter)[0], _locate(game, array)[1].base.itemsize)
        for array, counter in forking.counted.items()
    ]
    return np.array([*counted, *((start, length, 0, 0) for start, length in spans if length)], SPAN)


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
