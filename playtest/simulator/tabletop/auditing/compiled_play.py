"""Random play by a game's machine code, a turn at a time."""

from collections.abc import Callable

import numpy as np

from playtest.simulator.engine.kernel import kernel_of
from playtest.simulator.engine.live_game import stop_flag
from playtest.simulator.jit import Record
from playtest.simulator.jit.native import FAILED, address_of
from playtest.simulator.model.declaration import Game
from playtest.simulator.tabletop.auditing.random_play import RandomPlay
from playtest.simulator.tabletop.writing.as_python import AsPython


class CompiledPlay(RandomPlay):
    """This makes the same random choices as a `RandomPlay`. If the machine code fails, the game stops there."""

    def __init__(self, game: Game, rules: AsPython, configure: Callable[[Record], None], players: int) -> None:
        super().__init__(rules, configure, players)
        self._game, self._kernel = game, kernel_of(game)
        self._row, self._never_stop = np.zeros(1, game.row_type), stop_flag()
        self.core.session.prepared, self.core.session.stop = True, address_of(self._never_stop)
        self.steps = self.list_words = 0
        """These count the steps of loops, and the words in the lists that were made, over all the turns so far."""

    def _play_turn(self) -> bool:
        core, start, luck = self.core, self.saved(), self.luck.getstate()
        core.session.turn_limit = core.visible.turn + core.is_set_up
        if self._kernel(self.memory, 0, self._row) != FAILED:
            self.steps += core.steps
            self.list_words += core.lists_used - core.settings.constants
            return not core.ending
        self.restore(start)
        self.luck.setstate(luck)
        assert self._game.generated and self._game.generated.retrace
        self._game.generated.retrace(self.core, self._row[0])  # which raises if the rules have passed a limit
        self.checksum, core.ending = self.checksum ^ 1, 0
        return False
