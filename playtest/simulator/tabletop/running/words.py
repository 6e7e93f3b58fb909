"""What compiled rules can ask of a word's text. Every answer was worked out beforehand, in `writing/vocabulary.py`."""

from playtest.simulator.errors import PastALimit
from playtest.simulator.jit import Record, compiled
from playtest.simulator.tabletop.running.arithmetic import UNSET
from playtest.simulator.tabletop.running.checks import given
from playtest.simulator.tabletop.running.lists import extent, item


@compiled
def answer(core: Record, query: int, word: int) -> int:
    """Return the answer to one of the rules' queries, for this word."""
    known = core.lists[extent(core, item(core, core.settings.vocabulary, 0))]
    low, high = 0, len(known) - 1
    while low < high:
        middle = (low + high) // 2
        if known[middle] < word:
            low = middle + 1
        else:
            high = middle
    if known[low] != given(word):
        raise PastALimit("this text has been through too many changes to be compiled: put the result in the sheet")
    found = item(core, item(core, core.settings.vocabulary, 1 + query), low)
    if found == UNSET:
        raise ValueError
    return found
