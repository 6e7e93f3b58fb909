"""Playing the author's own functions: for the audit, to find a fault's line, or for want of a translation."""

import contextlib
import sys
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from playtest.simulator.errors import RuleError
from playtest.simulator.files.user_code import is_users, origin_of
from playtest.simulator.jit import Record
from playtest.simulator.tabletop.running import turns
from playtest.simulator.tabletop.running.core import Stop, core_of
from playtest.simulator.tabletop.running.endings import write_row
from playtest.simulator.tabletop.running.lists import NO_ROOM
from playtest.simulator.tabletop.writing.annotations import Seat
from playtest.simulator.tabletop.writing.layout import Layout
from playtest.simulator.tabletop.writing.objects import Live, State


def _fault_in(function: Callable[..., Any], problem: object) -> RuleError:
    error = RuleError(str(problem))
    error.place = origin_of(function)
    return error


@contextlib.contextmanager
def _no_endless_loop(rules: Callable[..., Any]) -> Iterator[None]:
    """Count the lines that the author's code runs, unless a debugger is already watching them."""
    lines = 0

    def on_line(frame: types.FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > turns.MOST_STEPS:
            raise RuleError(turns.ENDLESS)
        return on_line

    def on_call(frame: types.FrameType, event: str, argument: Any) -> Any:
        return on_line if frame.f_globals is rules.__globals__ or is_users(frame.f_code.co_filename) else None

    watcher = sys.gettrace()
    sys.settrace(watcher or on_call)
    try:
        yield
    finally:
        sys.settrace(watcher)


@dataclass(frozen=True, eq=False)
class AsPython:
    layout: Layout
    set_up: Callable[[Any], None] | None
    turn: Callable[[Any, Any], None]
    may_loop: bool = True
    """For ever. Watching for that halves the speed."""

    def take_turn(self, core: Record) -> bool:
        """Or the set-up. False once play has stopped."""
        state = State(Live(core, self.layout))
        function: Callable[..., None] | None = self.turn if core.is_set_up else self.set_up
        try:
            if not turns.begin_turn(core):
                return False
            if function:
                with _no_endless_loop(function) if self.may_loop else contextlib.nullcontext():
                    function(state, *[Seat(core.visible.mover)] * bool(core.is_set_up))
            try:
                turns.end_turn(core)
            except RuleError as error:
                raise _fault_in(function or self.turn, error) from None
        except Stop:
            return False
        return True

    def functions(self) -> tuple[Callable[[Record], None], Callable[[Record, Record], None]]:
        """A game's `set_up` and `play_into`."""

        def set_up(state: Record) -> None:
            if core_of(state).settings.overflowed:  # in the compiled game, whose fault this run is to explain
                raise _fault_in(self.turn, NO_ROOM)
            turns.reset(state)

        def play_into(state: Record, row: Record) -> None:
            core = core_of(state)
            while self.take_turn(core):
                pass
            write_row(core, row)

        return set_up, play_into
