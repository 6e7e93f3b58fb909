"""The numbers in an author's code. Compiled rules read them as data, so changing one needs no compiling."""

import re

from playtest.simulator.tabletop.running.core import LIST_ROOM

PLACE_MARK = "  # "
"""In the translated rules, the author's file and line follow this."""
_MARKED = re.compile(r"\(\+(-?\d+)\)")
_LAST_PLACE = LIST_ROOM // 2


def literal(number: int) -> str:
    """Return the code for a fixed number. Its plus sign marks it for `lifted`, as no other code has one there.

    The smallest stay in the code, since they are seldom a designer's dials and LLVM makes much of them.
    """
    return f"(+{number})" if abs(number) > 1 else f"({number})"


def value_of(code: str) -> int:
    """Return the number that stands for a fixed value, given that value's code."""
    return int(code.strip("(+)"))


def lifted(source: str, constants: list[int]) -> str:
    """Add each marked number in some code to a game's constants, and return code that reads them from there."""

    def read(found: re.Match[str]) -> str:
        if len(constants) >= _LAST_PLACE:
            return found[0]
        constants.append(int(found[1]))
        return f"(lists.constant(core, {len(constants) - 1}))"

    lines = [line.partition(PLACE_MARK) for line in source.split("\n")]
    return "\n".join(_MARKED.sub(read, code) + mark + place for code, mark, place in lines)
