"""A log of plays in BoardGameGeek's layout, which has a set of columns for each person and counts length in minutes."""

import re
from collections.abc import Sequence

from playtest.reports.playing.log_cells import noted, seat_in
from playtest.simulator.files.cells import flag_of
from playtest.simulator.files.columns import Column, simplified
from playtest.simulator.files.pages import Page
from playtest.simulator.files.sheets import Row
from playtest.simulator.model.objective import Objective

MINUTES = "length"
_OF_A_PERSON = re.compile(r"player_(\d+)_(username|name|startposition|color|score|new|rating|win)")
_LINES_ABOVE_A_HEADER = 20


def export_columns(pages: Sequence[Page]) -> list[Column]:
    """Return the columns to read; or none, if the log is in another layout."""
    for _, cells in (line for page in pages for line in page.lines[:_LINES_ABOVE_A_HEADER]):
        names = [simplified(cell) for cell in cells]
        if "player_1_win" in names and "player_1_startposition" in names:
            wanted = [name for name in names if _OF_A_PERSON.fullmatch(name) or name in (MINUTES, "incomplete")]
            return [Column(name, required=name.startswith("player_1_")) for name in wanted]
    return []


def _people(row: Row) -> list[str]:
    """Return each person's number. An unused set of columns is blank, or has zeros."""
    filled = (_OF_A_PERSON.fullmatch(name) for name, cell in row.cells.items() if cell not in ("", "0"))
    return list(dict.fromkeys(column[1] for column in filled if column))


def players_in(row: Row) -> int:
    return len(_people(row))


def is_complete(row: Row) -> bool:
    return bool(_people(row)) and not flag_of(row.cells.get("incomplete", ""))


def winning_seat(row: Row, objective: Objective) -> int | None:
    """Return a seat of the winning side, from 0, or the number of seats if a co-operative table lost.

    People are listed in any order, so without a start position a winner's seat is not known.
    """
    winners = [person for person in _people(row) if flag_of(row.cells.get(f"player_{person}_win", ""))]
    if objective.is_cooperative:
        return 0 if winners else players_in(row)
    seats = [(seat_in(noted(row, f"player_{person}_startposition")) or 0) - 1 for person in winners]
    is_one_side = any(set(seats) <= set(side) for side in objective.sides(players_in(row)))
    return seats[0] if seats and is_one_side else None
