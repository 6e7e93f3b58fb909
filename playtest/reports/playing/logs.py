"""A playtest log: a group's own sheet, the rows that `run` wrote, or the games that `play` saved."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from playtest.reports.findings.prose import counted
from playtest.reports.playing.saved_game import SavedGame, content_of, read_game
from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.files.columns import TOTALS, Column, folded, named, spellings
from playtest.simulator.files.sheets import Row, read_sheet
from playtest.simulator.files.text_files import located
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.model.options import real_number, whole_number
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import is_built_in

_UNKNOWN = spellings("na, unknown, not noted, forgot")  # as is a cell with no letter or digit
_NO_GAME = spellings("dnf, abandoned, unfinished, aborted, stopped, not finished") | TOTALS
_NOBODY = spellings("none, nobody, no one, no winner, draw, tie, blocked, niemand, personne, nadie")
_ORDINALS = {ordinal(seat): seat + 1 for seat in range(MAX_PLAYERS)}
_SEAT = re.compile(rf"(?:player|seat|p|number)?(?:([0-9])(?:st|nd|rd|th)?|({'|'.join(_ORDINALS)}))(?:player|seat)?")
_HOURS_AND_MINUTES = re.compile(r"(?:([\d.]+) ?h[a-z]*)? ?(?:([\d.]+) ?(?:m[a-z]*\.?|')?)? ?(?:(\d+) ?s[a-z]*)?")
_LONGEST, _MOST_MINUTES = 1_000_000, 600


def _has_a_digit(cell: str) -> bool:
    return any(letter.isdigit() for letter in cell)


def _seat_in(cell: str) -> int | None:
    """As written: of 2, 2.0, P2, 2nd or "second player"."""
    match = _SEAT.fullmatch(folded(re.sub(r"[.,]0+$", "", cell)))
    return None if not match or cell.startswith("-") else int(match[1] or _ORDINALS[match[2]])


_PLAYERS = Column(
    "players",
    spellings(
        "player count, # players, # of players, no of players, num players, n players, count, table size, spieler,"
        " spielerzahl, joueurs, jugadores, giocatori, spelers"
    ),
    _has_a_digit,
)
_WINNER = Column(
    "winning_seat",
    spellings(
        "winner, winner seat, winners seat, seat of winner, winning position, winning player, won by, who won,"
        " won, sieger, gewinner, gagnant, vainqueur, ganador, vincitore, winnaar"
    ),
    lambda cell: _seat_in(cell) is not None or folded(cell) in _NOBODY,
    required=True,
)
_MINUTES = Column(
    "minutes",
    spellings(
        "mins, min, time, duration, play time, game time, time (min), time (mins), time (minutes), duration (min),"
        " duration (minutes), length (min), length (minutes), minuten, dauer, durée, duración, minutos, minuti"
    ),
    _has_a_digit,
)
_OWN_COLUMNS = [
    Column(f"strategy_{seat}", needs=("strategy_0",), fits=lambda cell: False) for seat in range(MAX_PLAYERS)
]
_ENDING = Column("ending", needs=("strategy_0",), fits=lambda cell: False)


@dataclass(frozen=True)
class Entry:
    """One game. What nobody noted is None."""

    seats: tuple[str | None, ...]
    """Each seat's strategy, or None for a person."""
    winner: int | None
    """From 0; the number of seats if nobody won."""
    length: int | None = None
    turns: int | None = None
    """If the game's length counts something else."""
    minutes: float | None = None


def _columns(rules: Rules) -> list[Column]:
    unit = rules.game.length_unit
    names = spellings(f"{unit}, # {unit}, # of {unit}, total {unit}, length ({unit}), game length")
    turns = [Column("turns", spellings("# turns, # of turns, total turns"), _has_a_digit)] * (unit != "turns")
    return [_PLAYERS, _WINNER, Column("length", names, _has_a_digit), *turns, _MINUTES, *_OWN_COLUMNS, _ENDING]


def _noted(row: Row, column: str) -> str:
    cell = row.cells.get(column, "")
    return "" if not folded(cell) or folded(cell) in _UNKNOWN else cell


def _count(row: Row, column: str, least: int, most: int) -> int | None:
    """Such as 12, "12 turns" or 4p."""
    cell = _noted(row, column)
    number = re.sub(r"(?i)^~ ?|(?<=\d) ?(p|players?|turns?|rounds?)$|(?<=\d),0+$", "", cell)
    return whole_number(row.cell_label(column), number, least, most) if cell else None


def _minutes(row: Row) -> float | None:
    cell, label = _noted(row, "minutes").casefold().lstrip("~ ").replace(",", "."), _MINUTES.name
    if not cell:
        return None
    if re.fullmatch(r"\d+:\d\d", cell):
        raise InputError(f"{row.cell_label(label)} has {cell}, which could be hours or minutes: write whole minutes.")
    match = re.fullmatch(r"(\d+):(\d\d):(\d\d)", cell) or _HOURS_AND_MINUTES.fullmatch(cell)
    hours, minutes, seconds = (
        real_number(row.cell_label(label), part or 0, 0, _LONGEST) for part in (match.groups() if match else [cell] * 3)
    )
    if (total := 60 * hours + minutes + seconds / 60) > _MOST_MINUTES:
        raise InputError(f"{row.cell_label(label)} has {cell}, which is {total / 60:.0f} hours: write whole minutes.")
    return total or None


def _winner(row: Row, players: int, first_seat: int, is_ours: bool) -> int | None:
    cell = _noted(row, _WINNER.name)
    if folded(cell) in _NOBODY or (is_ours and not cell):
        return players
    seat = _seat_in(cell)
    if cell and (seat is None or not 0 <= seat - first_seat < players):
        raise InputError(
            f"{row.cell_label(_WINNER.name)} has '{cell[:40]}': write the winner's place in the turn order, from 1 for"
            f" whoever started to {players}, or 'nobody'."
        )
    return None if seat is None else seat - first_seat


def _entry(row: Row, rules: Rules, players: int | None) -> Entry:
    """The rows that `run` writes name each seat's strategy, and count the seats from 0."""
    counts, own_seats = rules.game.player_counts, sum(column.name in row.cells for column in _OWN_COLUMNS)
    count = own_seats or _count(row, "players", counts[0], counts[-1]) or players
    if not count:
        raise InputError("the number of players is missing: give it in a column named 'players', or with -p.")
    is_whole = row.cells.get(_ENDING.name) != rules.game.pace.cut_short
    length, turns = (_count(row, column, 0, _LONGEST) if is_whole else None for column in ("length", "turns"))
    return Entry(
        (None,) * count, _winner(row, count, 0 if own_seats else 1, bool(own_seats)), length, turns, _minutes(row)
    )


def _is_a_game(row: Row) -> bool:
    """Not if it was abandoned, or looks like a line of totals."""
    if any(folded(row.cells.get(column.name, "")) in _NO_GAME for column in (_PLAYERS, _WINNER)):
        return False
    return any(row.cells.get(column.name) for column in (_PLAYERS, _WINNER, _OWN_COLUMNS[0]))


def _from_sheet(path: Path, rules: Rules, players: int | None) -> list[Entry]:
    sheet, entries = read_sheet(path, _columns(rules)), []
    rows = [row for row in sheet.rows if any(_noted(row, column) for column in row.cells if column != _PLAYERS.name)]
    if left_out := [row.label for row in rows if not _is_a_game(row)]:
        sheet.remark(f"leaving out what is no finished game, or has neither players nor a winner: {named(left_out)}.")
    for row in filter(_is_a_game, rows):
        with located(f"{path}, {row.label}"):
            entries.append(_entry(row, rules, players))
    return entries


def _why_left_out(saved: SavedGame, rules: Rules) -> str:
    if not (saved.outcome and saved.outcome.finished):
        return "not finished"
    if saved.rules.differences(rules) or saved.rules.deck != rules.deck:
        return "played under other rules"
    return "played against a bot from a file" * any(name and not is_built_in(rules.game, name) for name in saved.seats)


def _from_saved_games(paths: Sequence[Path], rules: Rules) -> list[Entry]:
    games = [read_game(path, rules.game) for path in paths]
    reasons = [_why_left_out(saved, rules) for saved in games]
    for reason in sorted(set(reasons) - {""}):
        left_out = counted(reasons.count(reason), "saved games")
        warnings.warn(f"Leaving out {left_out}: {reason}.", PlaytestWarning, stacklevel=1)
    return [
        Entry(saved.seats, len(saved.seats) if end.winner is None else end.winner, end.length)
        for saved, reason in zip(games, reasons, strict=True)
        if (end := saved.outcome) and not reason
    ]


def read_log(path: Path, rules: Rules, counts: Sequence[int]) -> list[Entry]:
    """Only the games with one of the `counts` of players, if any are given. One alone also fills in blanks."""
    if path.is_dir():
        files = [
            file for file in sorted(path.glob("*.json")) if (content_of(file) or {}).get("game") == rules.game.name
        ]
        entries = _from_saved_games(files, rules)
    elif path.suffix.lower() == ".json" and content_of(path):
        entries = _from_saved_games([path], rules)
    else:
        entries = _from_sheet(path, rules, counts[0] if len(counts) == 1 else None)
    if not (entries := [entry for entry in entries if not counts or len(entry.seats) in counts]):
        among = " with the players that -p gives" * bool(counts)
        raise InputError(f"{path} holds no finished game of {rules.game.title}{among}: add a row for each game.")
    return entries
