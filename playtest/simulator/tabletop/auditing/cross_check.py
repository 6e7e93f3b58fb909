"""Holding compiled rules to the author's Python: the audit's games are played again, by the machine code."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from playtest.simulator.engine.kernel import kernel_of
from playtest.simulator.engine.live_game import stop_flag
from playtest.simulator.jit import CompileError, Record, cache
from playtest.simulator.jit.interrupts import interruptibly
from playtest.simulator.jit.native import FAILED, address_of
from playtest.simulator.model.declaration import Game
from playtest.simulator.tabletop.auditing.audit import Configure, Survey, in_authors_terms, survey_of
from playtest.simulator.tabletop.auditing.random_play import RandomPlay
from playtest.simulator.tabletop.writing.as_python import AsPython


class CompiledPlay(RandomPlay):
    """It makes the same random choices as a `RandomPlay`. If the machine code fails, the game stops there."""

    def __init__(self, game: Game, rules: AsPython, configure: Callable[[Record], None], players: int) -> None:
        super().__init__(rules, configure, players)
        self._game, self._kernel = game, kernel_of(game)
        self._row, self._never_stop = np.zeros(1, game.row_type), stop_flag()
        self.core.session.prepared, self.core.session.stop = True, address_of(self._never_stop)

    def _play_turn(self) -> bool:
        core, start, luck = self.core, self.saved(), self.luck.getstate()
        core.session.turn_limit = core.visible.turn + core.is_set_up
        if self._kernel(self.memory, 0, self._row) != FAILED:
            return not core.ending
        self.restore(start)
        self.luck.setstate(luck)
        assert self._game.retrace
        self._game.retrace(self.core, self._row[0])  # which raises if the rules have passed a limit
        self.checksum, core.ending = self.checksum ^ 1, 0
        return False


def _first_difference(game: Game, rules: AsPython, configure: Configure, surveys: Mapping[int, Survey]) -> str:
    try:
        _ = kernel_of(game).address
    except CompileError:
        return "failed to compile these rules"
    for players, survey in surveys.items():
        with in_authors_terms(play := CompiledPlay(game, rules, partial(configure, players, []), players)):
            if interruptibly(partial(survey_of, play, 1 / len(surveys))).checksum != survey.checksum:
                return f"compiled these rules wrongly, since random games of {players} then went otherwise"
    return ""


def compiling_fault(game: Game, rules: AsPython, configure: Configure, surveys: Mapping[int, Survey], key: str) -> str:
    """Compile the game, and say what playtest did wrong, if anything. `key` is the audit's."""
    key = f"checked-{key[:32]}-{kernel_of(game).symbol}"
    stored = cache.load(key)
    if stored is None:
        stored = _first_difference(game, rules, configure, surveys).encode()
        cache.save(key, stored)
    return stored.decode()
