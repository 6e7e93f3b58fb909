"""Random play by a game's machine code, a turn at a time."""

from collections.abc import Callable

import numpy as np

from playtest.simulator.engine.kernel import kernel_of
from playtest.simulator.engine.live_game import stop_flag
from playtest.simulator.engine.streams import STREAM
from playtest.simulator.jit import Entry, Record, compiled
from playtest.simulator.jit.native import FAILED, address_of
from playtest.simulator.model.declaration import Game
from playtest.simulator.tabletop.auditing.random_play import RandomPlay
from playtest.simulator.tabletop.running.core import CORE
from playtest.simulator.tabletop.running.secrets import redeal_for_seat
from playtest.simulator.tabletop.writing.as_python import AsPython


@compiled
def _redeal(core: Record, luck: Record) -> int:
    redeal_for_seat(core, luck)
    return 0


_DEALER = Entry(_redeal, CORE, STREAM)


class TurnFailed(Exception):
    """The machine code raised. It has no traceback, so only Python can say why."""


class CompiledPlay(RandomPlay):
    """This makes the same random choices as a `RandomPlay`."""

    def __init__(self, game: Game, rules: AsPython, configure: Callable[[Record], None], players: int) -> None:
        super().__init__(rules, configure, players)
        self._kernel = kernel_of(game)
        self._row, self._never_stop = np.zeros(1, game.row_type), stop_flag()
        self.core.session.prepared, self.core.session.stop = True, address_of(self._never_stop)
        self.steps = self.list_words = 0
        """These count the steps of loops, and the words in the lists that were made, over all the turns so far."""

    def redeal(self, luck: np.ndarray) -> None:
        if _DEALER(self.memory, luck) == FAILED:
            raise TurnFailed

    def _play_turn(self) -> bool:
        core = self.core
        core.session.turn_limit = core.visible.turn + core.is_set_up
        if self._kernel(self.memory, 0, self._row) == FAILED:
            raise TurnFailed
        self.steps += core.steps
        self.list_words += core.lists_used - core.settings.constants
        return not core.ending
