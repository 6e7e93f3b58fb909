"""Holding compiled rules to the author's Python, by playing the same turns both ways.

Python is thousands of times slower, so it plays only as many of the survey's turns as a fixed amount of work allows.
The set-ups and the endings come first, then the turns with an answer that is new, and then others at random.
"""

import heapq
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from playtest.simulator.jit import Record
from playtest.simulator.jit.interrupts import interruptibly
from playtest.simulator.model.declaration import Game
from playtest.simulator.tabletop.auditing.compiled_play import CompiledPlay, TurnFailed
from playtest.simulator.tabletop.auditing.random_play import RandomPlay, Saved
from playtest.simulator.tabletop.auditing.survey import Configure, Survey, in_authors_terms, survey_of
from playtest.simulator.tabletop.running.offered import option_code
from playtest.simulator.tabletop.writing.as_python import AsPython

_WORK = 40_000  # steps of loops, over all the player counts
_WORK_OF_A_MOVE = 30  # a turn or a choice
_ANY, _NEW_ANSWER, _NEW_START_OR_END = range(3)


@dataclass(frozen=True)
class _Start:
    """This holds all that decides how the next turn of a random game goes."""

    state: Saved
    key: int
    luck: Any
    checksum: int

    @classmethod
    def of(cls, play: RandomPlay) -> "_Start":
        return cls(play.saved(), play.core.session.key, play.luck.getstate(), play.checksum)

    def take_up(self, play: RandomPlay) -> None:
        play.restore(self.state)
        play.luck.setstate(self.luck)
        play.core.session.key, play.checksum = self.key, self.checksum


@dataclass(frozen=True, order=True)
class _Turn:
    novelty: int
    lot: float
    work: int = field(compare=False)
    start: _Start = field(compare=False)
    checksum: int = field(compare=False)
    """The play had this checksum once the turn was over."""


class SampledPlay(CompiledPlay):
    """This keeps some of its turns for Python to play again.

    `met` has the answers that have been given so far, and may be shared with other plays.
    """

    def __init__(
        self, game: Game, rules: AsPython, configure: Callable[[Record], None], players: int, met: set[int]
    ) -> None:
        super().__init__(game, rules, configure, players)
        self._configure, self._met, self._work_left = configure, met, _WORK // len(game.player_counts)
        self._lots, self._kept, self._ends = random.Random(0), list[_Turn](), set[object]()

    def _answer(self, view: int, choices: int, count: int, *rest: int) -> int:
        answer = super()._answer(view, choices, count)
        self._met.add(option_code(self.core, answer))
        return answer

    def take_turn(self) -> bool:
        core, start, answers_met = self.core, _Start.of(self), len(self._met)
        is_the_set_up = not core.is_set_up
        goes_on = super().take_turn()
        novelty = _NEW_ANSWER if len(self._met) > answers_met else _ANY
        if (is_the_set_up or not goes_on) and (core.ending, core.because) not in self._ends:
            self._ends.add((core.ending, core.because))
            novelty = _NEW_START_OR_END
        work = core.steps + _WORK_OF_A_MOVE * (1 + core.asks)
        self._keep(_Turn(novelty, self._lots.random(), work, start, self.checksum))
        return goes_on

    def _keep(self, turn: _Turn) -> None:
        heapq.heappush(self._kept, turn)
        self._work_left -= turn.work
        while self._work_left < 0 and self._kept and self._kept[0].novelty != _NEW_START_OR_END:
            self._work_left += heapq.heappop(self._kept).work

    def python_agrees(self) -> bool:
        with in_authors_terms(play := RandomPlay(self.rules, self._configure, self.players)):
            for turn in self._kept:
                turn.start.take_up(play)
                play.take_turn()
                if play.checksum != turn.checksum:
                    return False
        return True


class _RetracedPlay(CompiledPlay):
    """If a turn fails, this takes the translation's own steps as Python, which raises if they pass a limit."""

    def __init__(self, game: Game, rules: AsPython, configure: Callable[[Record], None], players: int) -> None:
        super().__init__(game, rules, configure, players)
        assert game.generated and game.generated.retrace
        self._retrace = game.generated.retrace

    def take_turn(self) -> bool:
        start = _Start.of(self)
        try:
            return super().take_turn()
        except TurnFailed:
            start.take_up(self)
            self._retrace(self.core, self._row[0])
            self.checksum, self.core.ending = self.checksum ^ 1, 0
            return False


def first_difference(game: Game, rules: AsPython, configure: Configure, surveys: Mapping[int, Survey]) -> str:
    """Play the whole of Python's surveys again with the machine code, and say what playtest did wrong, if anything."""
    for players, survey in surveys.items():
        with in_authors_terms(play := _RetracedPlay(game, rules, partial(configure, players, []), players)):
            if interruptibly(partial(survey_of, play, 1 / len(surveys))).checksum != survey.checksum:
                return f"compiled these rules wrongly, since random games of {players} then went otherwise"
    return ""
