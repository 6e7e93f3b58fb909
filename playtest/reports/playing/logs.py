"""A playtest log: a group's own sheet, the rows that `run` wrote, or the games that `play` saved."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from playtest.reports.findings.prose import counted
from playtest.reports.playing import exported_plays
from playtest.reports.playing.log_cells import LONGEST, count_in, has_a_digit, minutes_in, noted
from playtest.reports.playing.log_winners import TIE, WINNER, table_won, winner_column, winner_in
from playtest.reports.playing.saved_game import OtherRules, SavedGame, content_of, read_game
from playtest.simulator.errors import InputError, remark
from playtest.simulator.files.cells import is_number
from playtest.simulator.files.columns import Column, folded, named, spellings
from playtest.simulator.files.pages import read_pages
from playtest.simulator.files.sheets import Row, Sheet, read_sheet
from playtest.simulator.files.text_files import located, read_bytes
from playtest.simulator.files.totals import is_named_like_a_total, without_totals
from playtest.simulator.model.declaration import CUT_SHORT
from playtest.simulator.model.objective import Objective
from playtest.simulator.model.options import whole_number
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.model.rules import Rules

_NO_GAME = spellings("dnf, abandoned, unfinished, aborted, stopped, not finished")
_OTHER_RULES = "played under other rules"

_GAME = Column(
    "game_name",
    spellings("game, game title, spiel, jeu, juego"),
    lambda cell: not is_number(cell),
    may_be_misspelt=False,
)
_PLAYERS = Column(
    "players",
    spellings(
        "player count, # players, # of players, no of players, num players, n players, count, table size, spieler,"
        " spielerzahl, joueurs, jugadores, giocatori, spelers"
    ),
    has_a_digit,
)
_MINUTES = Column(
    "minutes",
    spellings(
        "mins, min, time, duration, play time, game time, time (min), time (mins), time (minutes), duration (min),"
        " duration (minutes), length (min), length (minutes), minuten, dauer, durée, duración, minutos, minuti"
    ),
    has_a_digit,
)
_OWN_COLUMNS = [
    Column(f"strategy_{seat}", needs=("strategy_0",), fits=lambda cell: False) for seat in range(MAX_PLAYERS)
]
_ENDING = Column("ending", needs=("strategy_0",), fits=lambda cell: False)


@dataclass(frozen=True)
class LoggedGame:
    """This is one game of a log. Whatever nobody noted is None."""

    seats: tuple[str | None, ...]
    """Each seat has its strategy, or None for a person."""
    winner: int | None
    """This is any seat of the winning side, from 0; or the number of seats if nobody won."""
    length: int | None = None
    turns: int | None = None
    """These are noted too if the game's length counts something else."""
    minutes: float | None = None
    is_tie: bool = False
    """The log calls it a tie or a draw, which may mean that nobody won or that the win was shared."""


def _columns(rules: Rules) -> list[Column]:
    unit = rules.game.length_unit
    names = spellings(f"{unit}, # {unit}, # of {unit}, total {unit}, length ({unit}), game length")
    turns = [] if unit == "turns" else [Column("turns", spellings("# turns, # of turns, total turns"), has_a_digit)]
    length = Column("length", names, has_a_digit)
    return [_PLAYERS, winner_column(rules.game.objective), length, *turns, _MINUTES, *_OWN_COLUMNS, _ENDING, _GAME]


def _entry(row: Row, rules: Rules, players: int | None) -> LoggedGame:
    """The rows that `run` writes name each seat's strategy, and count the seats from 0."""
    counts, own_seats = rules.game.player_counts, sum(column.name in row.cells for column in _OWN_COLUMNS)
    count = own_seats or count_in(row, "players", counts[0], counts[-1]) or players
    if not count:
        raise InputError("the number of players is missing: give it in a column named 'players', or with -p.")
    is_whole = row.cells.get(_ENDING.name) != CUT_SHORT
    length, turns = (count_in(row, column, 0, LONGEST) if is_whole else None for column in ("length", "turns"))
    winner = winner_in(row, rules.game.objective, count, bool(own_seats))
    is_tie = rules.game.objective.can_be_shared and folded(noted(row, WINNER.name)) in TIE
    return LoggedGame((None,) * count, winner, length, turns, minutes_in(row, _MINUTES.name), is_tie)


def _exported_entry(row: Row, rules: Rules) -> LoggedGame:
    counts = rules.game.player_counts
    count = whole_number("the number of players", exported_plays.players_in(row), counts[0], counts[-1])
    minutes = minutes_in(row, exported_plays.MINUTES)
    return LoggedGame((None,) * count, exported_plays.winning_seat(row, rules.game.objective), minutes=minutes)


def _is_a_game(row: Row, objective: Objective) -> bool:
    """A row is no game if it was abandoned, or has neither players nor a winner."""
    cells = [row.cells.get(column.name, "") for column in (_PLAYERS, WINNER)]
    if objective.is_cooperative and table_won(cells[1]) and not is_named_like_a_total(cells[0]):
        return True
    if any(folded(cell) in _NO_GAME or is_named_like_a_total(cell) for cell in cells):
        return False
    return any(cells) or bool(row.cells.get(_OWN_COLUMNS[0].name))


def _of_this_game(sheet: Sheet, rules: Rules, is_an_export: bool) -> list[Row]:
    """A log may hold every game that a group has played. If no row names this one, the column means something else."""
    game, titles = rules.game, dict.fromkeys(filter(None, (row.cells.get(_GAME.name) for row in sheet.rows)))
    ours = [title for title in titles if folded(title) in (folded(game.title), folded(game.name))]
    if not (ours and is_an_export):  # which names editions and sequels in full
        ours += [title for title in titles if folded(game.title) in folded(title)]
    is_named = bool(ours)
    ours = ours or [title for title in titles if folded(game.name) in folded(title)]
    others = [title for title in titles if title not in ours and not is_named_like_a_total(title)]
    if is_an_export and not ours and len(others) > 1:
        raise InputError(f"{sheet.path} has plays of {named(others)}: keep only the rows for {game.title}.")
    if not is_named and not all(map(has_a_digit, ours or others)):  # or else the column may number the games
        sheet.remark(f"no row names {game.title}, so these are counted as its plays: {named(ours or others)}.")
    if not ours or not others:
        return sheet.rows
    sheet.remark(f"leaving out the plays of other games: {named(others)}.")
    return [row for row in sheet.rows if row.cells[_GAME.name] not in others]


def _from_sheet(path: Path, rules: Rules, players: int | None) -> list[LoggedGame]:
    exported = exported_plays.export_columns(read_pages(path, content := read_bytes(path)))
    sheet = read_sheet(path, [*exported, _GAME] if exported else _columns(rules), content)
    rows = _of_this_game(sheet, rules, bool(exported))
    rows = [row for row in rows if any(noted(row, name) for name in row.cells.keys() - {_PLAYERS.name, _GAME.name})]
    is_a_game, entries = (
        exported_plays.is_complete if exported else partial(_is_a_game, objective=rules.game.objective),
        [],
    )
    if left_out := [row.label for row in rows if not is_a_game(row)]:
        sheet.remark(f"leaving out what is no finished game, or has neither players nor a winner: {named(left_out)}.")
    for row in without_totals(sheet, list(filter(is_a_game, rows)))[0]:
        with located(f"{path}, {row.label}"):
            entries.append(_exported_entry(row, rules) if exported else _entry(row, rules, players))
    return entries


def _why_left_out(saved: SavedGame, rules: Rules) -> str:
    if not (saved.outcome and saved.outcome.finished):
        return "not finished"
    if not saved.is_under(rules):
        return _OTHER_RULES
    if saved.own_bots:
        return "played against a bot from a file"
    return ""


def _from_saved_games(paths: Sequence[Path], rules: Rules) -> list[LoggedGame]:
    counting, reasons = [], []
    for path in paths:
        try:
            saved = read_game(path, rules.game)
        except OtherRules:
            reasons.append(_OTHER_RULES)
            continue
        if reason := _why_left_out(saved, rules):
            reasons.append(reason)
        else:
            counting.append(saved)
    for reason in sorted(set(reasons)):
        remark(f"Leaving out {counted(reasons.count(reason), 'saved games')}: {reason}.")
    if unsure := sum(not saved.has_its_sources for saved in counting):
        remark(
            f"The sheet and the rules were not kept with {counted(unsure, 'saved games')}, so they are counted as"
            " played under today's."
        )
    return [
        LoggedGame(saved.seats, len(saved.seats) if end.winner is None else end.winner, end.length)
        for saved in counting
        if (end := saved.outcome)
    ]


def _saved_games_in(folder: Path, game: str) -> list[Path]:
    """Other files are passed over, such as the ._ twins that a Mac leaves on a memory stick."""
    files = []
    for file in sorted(folder.glob("*.json")):
        with contextlib.suppress(InputError):
            if (content_of(file) or {}).get("game") == game:
                files.append(file)
    return files


def read_log(path: Path, rules: Rules, counts: Sequence[int]) -> list[LoggedGame]:
    """Read the games with one of the `counts` of players, if any are given. One alone also fills in blanks."""
    if path.is_dir():
        entries = _from_saved_games(_saved_games_in(path, rules.game.name), rules)
    elif path.suffix.lower() == ".json" and content_of(path):
        entries = _from_saved_games([path], rules)
    else:
        entries = _from_sheet(path, rules, counts[0] if len(counts) == 1 else None)
    if not (entries := [entry for entry in entries if not counts or len(entry.seats) in counts]):
        among = " with the players that -p gives" if counts else ""
        raise InputError(f"{path} holds no finished game of {rules.game.title}{among}: add a row for each game.")
    return entries
