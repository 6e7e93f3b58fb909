"""Things that are made of parts: an option that is a tuple or a record, and the values in a question's f-string.

Either is a flat list in which each part takes two items, its sort and then its value. An option's list has one more
item at its end, which is what the rules get back if it is picked.
"""

from playtest.simulator.engine.log import log
from playtest.simulator.engine.streams import derive
from playtest.simulator.jit import Record, inlined
from playtest.simulator.tabletop.running.codes import Event
from playtest.simulator.tabletop.running.core import NONE
from playtest.simulator.tabletop.running.lists import item, length

_CODE_MASK = (1 << 60) - 1


@inlined
def part_count(core: Record, parts: int) -> int:
    return length(core, parts) // 2


@inlined
def part_at(core: Record, parts: int, index: int) -> tuple[int, int]:
    """Return a part's sort and its value."""
    return item(core, parts, 2 * index), item(core, parts, 2 * index + 1)


@inlined
def whole_of(core: Record, parts: int) -> int:
    return item(core, parts, -1)


@inlined
def code_of(core: Record, parts: int) -> int:
    """Return the one number that stands for an option among the choices."""
    code = 0
    for index in range(part_count(core, parts)):
        code = derive(code, part_at(core, parts, index)[1]) & _CODE_MASK
    return code


@inlined
def parts_of_choice(core: Record, choice: int) -> int:
    """Return the parts of one of the choices on offer, or NONE if it has none."""
    if core.offered_parts == NONE or choice == length(core, core.offered_parts):
        return NONE
    return item(core, core.offered_parts, choice)


@inlined
def wording_of(core: Record, question: int) -> int:
    """Return the parts of a question's f-string, of which the first is its template, or NONE if it has none."""
    return core.wording if core.wording != NONE and item(core, core.wording, 1) == question else NONE


@inlined
def log_wording(core: Record, template: int) -> None:
    """Log the values of any f-string from which these words came, for the event that follows."""
    wording = wording_of(core, template) if core.session.events else NONE
    for index in range(1, 0 if wording == NONE else part_count(core, wording)):
        sort, value = part_at(core, wording, index)
        log(core.session, Event.WORDING, 0, value, sort)
