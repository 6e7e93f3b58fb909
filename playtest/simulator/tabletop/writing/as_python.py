"""Playing the author's own functions: for the audit, to find a fault's line, or for want of a translation."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from playtest.simulator.engine.decisions import IllegalChoice
from playtest.simulator.errors import PastALimit, PlaytestError, RuleError
from playtest.simulator.files.user_code import origin_of, own_fault, raised_by_playtest
from playtest.simulator.jit import Record
from playtest.simulator.tabletop.running import turns
from playtest.simulator.tabletop.running.core import core_of
from playtest.simulator.tabletop.running.endings import write_row
from playtest.simulator.tabletop.running.lists import NO_ROOM
from playtest.simulator.tabletop.running.look_ahead import Stop
from playtest.simulator.tabletop.writing.annotations import Seat
from playtest.simulator.tabletop.writing.layout import Layout
from playtest.simulator.tabletop.writing.objects import Live, State
from playtest.simulator.tabletop.writing.watchdog import Watchdog
from playtest.simulator.tabletop.writing.wordings import Wordings


@contextlib.contextmanager
def _placed_at(function: Callable[..., None]) -> Iterator[None]:
    """Put a mistake that shows only once a function has returned on that function's first line."""
    try:
        yield
    except RuleError as error:
        error.place = origin_of(function)
        raise


@dataclass(frozen=True, eq=False)
class AsPython:
    layout: Layout
    set_up: Callable[[Any], None] | None
    turn: Callable[[Any, Any], None]
    wordings: Wordings = field(default_factory=Wordings)

    def _run(self, function: Any, core: Record) -> None:
        live = Live(core, self.layout, self.wordings)
        arguments = (State(live), Seat(core.visible.mover)) if core.is_set_up else (State(live),)
        try:
            with Watchdog(function):
                function(*arguments)
            with _placed_at(function):
                live.stores.put_away(is_turn_over=True)
        except RecursionError as error:
            raise PastALimit(turns.TOO_DEEP).with_traceback(error.__traceback__) from None
        except MemoryError as error:
            raise PastALimit(NO_ROOM).with_traceback(error.__traceback__) from None
        except (RuleError, Stop, IllegalChoice, PlaytestError):
            raise
        except Exception as error:
            if raised_by_playtest(error):  # the kit refuses whatever an author gets wrong with a RuleError
                raise own_fault(error) from error
            raise

    def take_turn(self, core: Record) -> bool:
        """Play the next turn, or the set-up. Return False once play has stopped."""
        function: Callable[..., None] | None = self.turn if core.is_set_up else self.set_up
        try:
            if not turns.begin_turn(core):
                return False
            if function:
                self._run(function, core)
            with _placed_at(function or self.turn):
                turns.end_turn(core)
        except Stop:
            return False
        return True

    def functions(self) -> tuple[Callable[[Record], None], Callable[[Record, Record], None]]:
        """Return the `set_up` and `play_into` of a game that runs as Python."""

        def play_into(state: Record, row: Record) -> None:
            core = core_of(state)
            while self.take_turn(core):
                pass
            write_row(core, row)

        return turns.reset, play_into
