"""The `Game` with which an author's file begins."""

import dataclasses
import inspect
import re
import sys
import types
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

from playtest.simulator.errors import InputError, RuleError, faults_in, suggest
from playtest.simulator.files.text_files import located, read_text
from playtest.simulator.model import declaration
from playtest.simulator.model.game_checks import require
from playtest.simulator.model.options import by_seat, real_number, whole_number
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.tabletop.assembly import Manuscript, assemble
from playtest.simulator.tabletop.options import declared_options
from playtest.simulator.tabletop.writing.annotations import Card, shape_of
from playtest.simulator.tabletop.writing.deck import Columns
from playtest.simulator.tabletop.writing.layout import Field, next_field
from playtest.simulator.tabletop.writing.sheets import CardSheet

Declared = TypeVar("Declared", bound=Callable[..., Any])


def _counts(players: Any) -> range:
    ends = list(players) if isinstance(players, tuple | list | range) else [players]
    fits = ends and all(isinstance(each, int) and 1 <= each <= MAX_PLAYERS for each in ends) and ends[0] <= ends[-1]
    require(fits, f"players must be a number or the fewest and the most, such as (2, 4), from 1 to {MAX_PLAYERS}.")
    counts = range(ends[0], ends[-1] + 1)
    require(len(ends) <= 2 or ends == list(counts), "players cannot skip a count: give the fewest and the most.")
    return counts


def _teams(teams: Any, counts: range) -> tuple[int, ...]:
    """Return each seat's team. The teams are numbered in the order in which they first sit."""
    if isinstance(teams, int):
        teams = [seat % whole_number("teams", teams, 1, counts[0]) for seat in range(MAX_PLAYERS)]
    fits = isinstance(teams, tuple | list) and teams and all(isinstance(each, int | str | Enum) for each in teams)
    require(fits, "teams must be their number, or each seat's team, as [0, 1, 1].")
    names = list(dict.fromkeys(teams))
    seats = tuple(by_seat(tuple(map(names.index, teams)), MAX_PLAYERS))
    require(len(set(seats[: counts[0]])) == len(names), f"with {counts[0]} players, some team would have nobody in it.")
    return seats


def _faults_of_the_start(written: Manuscript) -> Iterator[str]:
    piles = {field.name: field for field in written.fields or () if field.shape.is_pile}
    if piles and not written.sheets.each:
        yield 'there are piles but no cards: add game.cards("deck.csv", ...).'
    for sheet in written.sheets.each:
        if sheet.into and sheet.into not in piles:
            yield f"{sheet.name} goes into '{sheet.into}', which is no pile: {suggest(sheet.into, piles)}"
        elif not sheet.into and all(field.shape.per_seat for field in piles.values()):
            yield "the cards need a pile to start in, such as deck: Hidden[Pile]."


def _place_of(caller: types.FrameType, field: str = "") -> str:
    """Name the caller's line, or else the next one that declares this field."""
    file, start = caller.f_code.co_filename, caller.f_lineno
    lines = enumerate(read_text(Path(file)).splitlines()[start:], start + 1) if field and Path(file).is_file() else ()
    line = next((number for number, text in lines if re.search(rf"\b{field}\s*[:=(]", text)), start)
    return f"{file}, line {line}"


@dataclass(eq=False, init=False)
class Game(declaration.Draft):
    """An author declares a game by adding its cards, State and rules to this.

    docs/reference.md has its arguments.
    """

    written: Manuscript

    def __init__(
        self,
        name: str,
        players: int | Sequence[int] = 2,
        options: Mapping[str, Any] | None = None,
        *,
        title: str = "",
        usual_players: int | None = None,
        teams: int | Sequence[Any] | None = None,
        cooperative: bool = False,
        payouts: str = "",
        most_paid: int = 0,
        seconds_per_turn: float = 10,
    ) -> None:
        require(isinstance(name, str), 'a game begins with its name, as in Game("duel").')
        counts = _counts(players)
        require(sum(map(bool, (teams, cooperative, payouts))) < 2, "choose one of teams, cooperative and payouts.")
        require(bool(payouts) == bool(most_paid), 'give both or neither of these: payouts="chips", most_paid=2.')
        is_one_side = cooperative or counts[-1] == 1
        require(
            is_one_side or counts[0] > 1, "a game that one person can play must be cooperative=True, or for 1 only."
        )
        require(not (is_one_side and payouts), "a game for one cannot have payouts: win it by reaching a score.")
        self.written = Manuscript(
            name,
            title or name.replace("_", " ").replace("-", " ").capitalize(),
            counts,
            whole_number("usual_players", usual_players or counts[0], counts[0], counts[-1]),
            declared_options(options or {}),
            _teams(1 if is_one_side else teams, counts) if teams or is_one_side else (),
            payouts,
            whole_number("most_paid", most_paid, 0, 10_000),
            real_number("seconds_per_turn", seconds_per_turn, 0.1, 3600),
        )

    def _add(self, what: str, is_there: object, **parts: Any) -> None:
        require(not is_there, f"a game has only one {what}.")
        self.written = dataclasses.replace(self.written, **parts)

    def cards(self, sheet: str | Path, /, **columns: Any) -> type[Card]:
        """Read cards from a sheet beside the file that calls this.

        Each keyword declares a column, except `into="pile"`, which is where they start, and `tab="a workbook's tab"`.
        """
        path = Path(sys._getframe(1).f_globals.get("__file__", "")).parent / str(sheet).replace("\\", "/")
        tab, into = (columns.pop(name) if isinstance(columns.get(name), str) else "" for name in ("tab", "into"))
        place, sheets = _place_of(sys._getframe(1)), self.written.sheets
        try:
            sheets = sheets.with_another(CardSheet.read(path, tab, into, Columns.declared(columns)))
        except InputError as error:
            for fault in faults_in(error):
                self._note_fault(f"{place}: {fault}", *columns, "sheet")
        self.written = dataclasses.replace(self.written, sheets=sheets)
        return Card

    def _note_fault(self, fault: str, *names: str) -> None:
        faults, misdeclared = (*self.written.faults, fault), self.written.misdeclared | set(names)
        self.written = dataclasses.replace(self.written, faults=faults, misdeclared=misdeclared)

    def state(self, state: Declared) -> Declared:
        require(isinstance(state, type), "@game.state goes before a class.")
        caller, fields = sys._getframe(1), list[Field]()
        annotations = inspect.get_annotations(state, globals=caller.f_globals, eval_str=True)
        initials = {name: value for name, value in vars(state).items() if not name.startswith("__")}
        for name in {**annotations, **initials}:
            try:
                untyped = f"give {name} a type, as in '{name}: int = 0'; and write functions outside the State."
                require(name in annotations, untyped)
                fields.append(next_field(fields, name, shape_of(annotations[name]), initials, self.written.counts[-1]))
            except (InputError, RuleError) as error:
                self._note_fault(f"{_place_of(caller, name)}: {str(error).rstrip('.')}.", name)
        self._add("State", self.written.fields is not None, fields=tuple(fields))
        return state

    def _with_function(self, name: str, function: Declared, *arguments: str) -> Declared:
        fits = inspect.isfunction(function) and len(inspect.signature(function).parameters) == len(arguments)
        require(fits, f"@game.{name} goes before a function that takes ({', '.join(arguments)}).")
        self._add(f"@game.{name}", getattr(self.written, name), **{name: function})
        return function

    def set_up(self, function: Declared) -> Declared:
        return self._with_function("set_up", function, "s")

    def turn(self, function: Declared) -> Declared:
        return self._with_function("turn", function, "s", "me")

    def declare(self, where: str, sources: Mapping[str, str]) -> declaration.Game:
        written = self.written
        with located(where):
            require(written.fields is not None, "the game has no State: write a class after @game.state.")
            require(written.turn, "the game has no turn: write a function after @game.turn.")
        faults = written.faults or tuple(f"{where}: {each}" for each in _faults_of_the_start(written))
        return assemble(dataclasses.replace(written, faults=faults), sources)
