"""The author's own numbers about a game. Bots never see them."""

from playtest.simulator.errors import RuleError
from playtest.simulator.jit import Record, compiled
from playtest.simulator.model.recorded import LARGEST_RECORDED
from playtest.simulator.tabletop.running.checks import as_seat
from playtest.simulator.tabletop.running.core import NONE

_TOO_LARGE = f"a recorded figure must be within {LARGEST_RECORDED:,} of 0: count it in thousands"
UNKNOWN_NAME = 'a figure\'s name must be written out in the call, as in record(s, "coins at turn 5", coins)'


@compiled
def record(core: Record, name: int, value: int, seat: int) -> None:
    if abs(value) > LARGEST_RECORDED:
        raise RuleError(_TOO_LARGE)
    for figure in core.settings.figures[: core.settings.figure_count]:
        if figure.name == name:
            if figure.is_by_seat == (seat == NONE):
                raise RuleError("record this figure either always with a seat, or never")
            core.recorded[figure.start + (as_seat(core, seat) if figure.is_by_seat else 0)] = value
            return
    raise RuleError(UNKNOWN_NAME)
