"""Who won a logged game: a seat, a team, the whole table, or nobody."""

import dataclasses
import re
from collections.abc import Sequence

from playtest.reports.playing.log_cells import noted, seat_in
from playtest.simulator.errors import InputError
from playtest.simulator.files.cells import flag_of
from playtest.simulator.files.columns import Column, folded, spellings
from playtest.simulator.files.sheets import Row
from playtest.simulator.model.objective import Objective, Side

_NOBODY = spellings("none, nobody, no one, no winner, draw, tie, blocked, niemand, personne, nadie")
_TABLE_WON = spellings("won, win, victory, success, table, the table, players, we, us, everyone, all, gewonnen, gagné")
_TABLE_LOST = spellings("lost, loss, lose, defeat, failure, game, the game, verloren, perdu")
_TEAM = re.compile(r"(?i)\bteam\b|team(?=\d)")
_SEAT = re.compile(r"(?i)seat|player|^p")
TIE = spellings("draw, tie")
WINNER = Column(
    "winning_seat",
    spellings(
        "winner, winner seat, winners seat, seat of winner, winning position, winning player, won by, who won,"
        " won, sieger, gewinner, gagnant, vainqueur, ganador, vincitore, winnaar"
    ),
    lambda cell: seat_in(cell) is not None or folded(cell) in _NOBODY,
    required=True,
)


def table_won(cell: str) -> bool | None:
    if folded(cell) in _TABLE_WON:
        return True
    return False if folded(cell) in _TABLE_LOST or folded(cell) in _NOBODY else flag_of(cell)


def winner_column(objective: Objective) -> Column:
    if not objective.teams:
        return WINNER

    def fits(cell: str) -> bool:
        says_a_result = objective.is_cooperative and table_won(cell) is not None
        return says_a_result or seat_in(_TEAM.sub("", cell).strip()) is not None or folded(cell) in _NOBODY

    more = spellings("result, outcome, win" if objective.is_cooperative else "winning team, winners")
    return dataclasses.replace(WINNER, synonyms=WINNER.synonyms | more, fits=fits)


def _winning_team(cell: str, sides: Sequence[Side], label: str) -> int | None:
    """Return a seat of the team that the cell names, or None if it names a seat. A bare number could be either."""
    number = seat_in(_TEAM.sub("", cell).strip())
    if number is None or not 1 <= number <= len(sides):
        return None
    if _TEAM.search(cell):
        return sides[number - 1][0]
    if not _SEAT.search(cell) and number - 1 not in sides[number - 1]:
        raise InputError(
            f"{label} has '{cell}', which could be a seat or a team: write 'seat {number}' or 'team {number}'."
        )
    return None


def winner_in(row: Row, objective: Objective, players: int, is_ours: bool) -> int | None:
    cell, label, first_seat = noted(row, WINNER.name), row.cell_label(WINNER.name), 0 if is_ours else 1
    if folded(cell) in _NOBODY or (is_ours and not cell):
        return players
    if not cell:
        return None
    if objective.is_cooperative and not is_ours:
        if (has_won := table_won(cell)) is None:
            raise InputError(f"{label} has '{cell[:40]}': write 'won' or 'lost'.")
        return 0 if has_won else players
    if objective.teams and not is_ours and (seat := _winning_team(cell, objective.sides(players), label)) is not None:
        return seat
    seat = seat_in(cell)
    if seat is None or not 0 <= seat - first_seat < players:
        raise InputError(
            f"{label} has '{cell[:40]}': write the winner's place in the turn order, from 1 for"
            f" whoever started to {players}, or 'nobody'."
        )
    return seat - first_seat
