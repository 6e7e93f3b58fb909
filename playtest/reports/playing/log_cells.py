"""The cells of a playtest log: seats, counts and times, as people note them."""

import re

from playtest.simulator.errors import InputError
from playtest.simulator.files.cells import is_number, whole_of
from playtest.simulator.files.columns import folded, spellings
from playtest.simulator.files.sheets import Row
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.model.options import real_number, whole_number
from playtest.simulator.model.records import MAX_PLAYERS

LONGEST = 1_000_000
_MOST_MINUTES = 600
_LONGEST_SITTING = 4  # hours
_UNKNOWN = spellings("na, unknown, not noted, forgot")  # as is a cell with no letter or digit
_ORDINALS = {ordinal(seat): seat + 1 for seat in range(MAX_PLAYERS)}
_SEAT = re.compile(rf"(?:player|seat|p|number)?(?:([0-9])(?:st|nd|rd|th)?|({'|'.join(_ORDINALS)}))(?:player|seat)?")
_HOURS_AND_MINUTES = re.compile(
    r"(?:([\d.,]+) ?(?:h|std|stunde)[a-z]*\.?)? ?"
    r"(?:([\d.,]+)(?![\d.,]) ?(?:m[a-z]*\.?|')?)? ?"  # which must not take digits from the seconds
    r"(?:(\d+) ?s(?:e[cgk][a-z]*)?\.?)?"
)


def has_a_digit(cell: str) -> bool:
    return any(letter.isdigit() for letter in cell)


def seat_in(cell: str) -> int | None:
    """Return the seat's number as written in a cell such as 2, P2, 2nd or "second player", or None if it has none."""
    if is_number(cell):
        return whole_of(cell)
    match = _SEAT.fullmatch(folded(cell))
    return int(match[1] or _ORDINALS[match[2]]) if match else None


def noted(row: Row, column: str) -> str:
    cell = row.cells.get(column, "")
    return "" if not folded(cell) or folded(cell) in _UNKNOWN else cell


def count_in(row: Row, column: str, least: int, most: int) -> int | None:
    """Read a count that is written like 12, "12 turns" or 4p. Return None if none was noted."""
    cell = noted(row, column)
    number = re.sub(r"(?i)^~ ?|(?<=\d) ?(p|players?|turns?|rounds?)$", "", cell)
    return whole_number(row.cell_label(column), number, least, most) if cell else None


def minutes_in(row: Row, column: str) -> float | None:
    cell = noted(row, column).casefold().lstrip("~ ")
    if not cell:
        return None
    label = row.cell_label(column)
    clock = re.fullmatch(r"(\d{1,6}):(\d\d)(?::(\d\d))?", cell)
    # A spreadsheet turns a typed 8:30 into 8:30:00, so those seconds say nothing.
    if clock and (not clock[3] or (clock[3] == "00" and _LONGEST_SITTING <= int(clock[1]) <= _MOST_MINUTES / 60)):
        raise InputError(f"{label} has {cell}, which could be hours or minutes: write whole minutes.")
    match = clock or _HOURS_AND_MINUTES.fullmatch(cell)
    parts = match.groups() if match else (0, cell, 0)
    hours, minutes, seconds = (real_number(label, part or 0, 0, LONGEST) for part in parts)
    if (total := 60 * hours + minutes + seconds / 60) > _MOST_MINUTES:
        raise InputError(f"{label} has {cell}, which is {total / 60:.0f} hours: write whole minutes.")
    return total or None
