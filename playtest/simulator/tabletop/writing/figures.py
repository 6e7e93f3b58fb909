"""The figures that an author's rules `record`. Every result needs room for them, so they are found before play."""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.errors import InputError
from playtest.simulator.model.recorded import Reason, Recorded
from playtest.simulator.model.rule_files import TARGETS
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.codes import text_of, word
from playtest.simulator.tabletop.running.core import LARGEST_ROW, MAX_FIGURES
from playtest.simulator.tabletop.writing.wordings import BLANK

_BECAUSE = "because"
_PLACE_OF_THE_REASON = {"finish": 2, "win": 2, "lose": 1, "tie": 1}
_TAKEN = (
    *(LARGEST_ROW.names or ()),
    "seed",
    "strategy",
    "payoff",
    "seat",
    "skill",
    "no_winner",
    "table_wins",
    _BECAUSE,
    *TARGETS,
)


@dataclass(frozen=True)
class Figures:
    each: tuple[Recorded, ...] = ()
    count: int = 0
    """This is how many numbers they take."""
    names_endings: bool = False
    spelled_reasons: tuple[str, ...] = ()
    """These are the texts that the rules spell out as reasons for an ending."""

    def reasons(self, met: Iterable[str]) -> list[Reason]:
        """List the named endings, given those that some games met. Two that would share a column count as the first."""
        reasons = dict[str, Reason]()
        for text in (*self.spelled_reasons, *met):
            reason = Reason(text.replace(BLANK, "..."), word(text))
            reasons.setdefault(reason.column, reason)
        return list(reasons.values())

    def columns(self, rows: np.ndarray, rules: Rules) -> dict[str, Any]:
        """Return the author's own columns for some results. A figure that a game did not record is missing."""
        import pandas as pd

        recorded, columns = rows["recorded"], dict[str, Any]()
        if self.names_endings:
            reasons, codes = np.unique(recorded["because"], return_inverse=True)
            columns[_BECAUSE] = np.array([text_of(each) for each in reasons.tolist()], object)[codes]
        for figure in self.each:
            numbers, are_recorded = figure.numbers_in(rows, rules.players)
            for seat in range(numbers.shape[1]):
                name = f"{figure.column}_{seat}" if figure.is_by_seat else figure.column
                columns[name] = pd.arrays.IntegerArray(numbers[:, seat].copy(), ~are_recorded[:, seat])
        return columns


NO_FIGURES = Figures()


def _calls_in(sources: Mapping[str, str]) -> Iterator[tuple[str, ast.Call]]:
    for file, text in sources.items():
        with contextlib.suppress(SyntaxError):  # a file that has changed since it ran
            calls = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
            for node in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
                yield f"{file}, line {node.lineno}", node


def _recorded_by(call: ast.Call) -> tuple[str, bool] | None:
    """Return the name that a call of `record` spells out and whether it gives a seat, or None for any other call."""
    given = dict(zip(("s", "name", "value", "seat"), call.args, strict=False))
    given |= {each.arg: each.value for each in call.keywords if each.arg}
    name = given.get("name")
    if ast.unparse(call.func).rpartition(".")[2] != "record" or "value" not in given:
        return None
    if not (isinstance(name, ast.Constant) and isinstance(name.value, str)):
        return None
    return name.value, "seat" in given and ast.unparse(given["seat"]) != "None"


def _reasons_in(call: ast.Call) -> list[ast.expr]:
    """List the reason that a call gives for the game's end, by name or by position, if it gives one."""
    named = [each.value for each in call.keywords if each.arg == _BECAUSE]
    place = _PLACE_OF_THE_REASON.get(ast.unparse(call.func).rpartition(".")[2])
    return named if place is None else [*named, *call.args[place : place + 1]]


def _texts_in(node: ast.expr) -> list[str]:
    """List the texts that an expression spells out. An f-string is given by its template."""
    if isinstance(node, ast.IfExp):
        return [*_texts_in(node.body), *_texts_in(node.orelse)]
    if isinstance(node, ast.JoinedStr):
        return ["".join(str(each.value) if isinstance(each, ast.Constant) else BLANK for each in node.values)]
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value else []


def figures_in(sources: Mapping[str, str], seats: int) -> Figures:
    figures, count, endings = dict[str, Recorded](), 0, list[ast.expr]()
    has_own_record = any(re.search(r"(?m)^def record\b", text) for text in sources.values())
    for place, call in _calls_in(sources):
        endings += _reasons_in(call)
        if has_own_record or not (found := _recorded_by(call)) or found[0] in figures:
            continue
        figure = Recorded(*found, count)
        stems = [*_TAKEN, *(each.column for each in figures.values())]
        by_seat = [*_TAKEN, *(each.column for each in figures.values() if each.is_by_seat)]
        is_a_seats = not figure.is_by_seat and any(re.fullmatch(rf"{stem}_[0-7]", figure.column) for stem in by_seat)
        is_a_stem = figure.is_by_seat and any(re.fullmatch(rf"{figure.column}_[0-7]", stem) for stem in stems)
        if not figure.column or figure.column in stems or is_a_seats or is_a_stem:
            raise InputError(f"{place}: the results have a column like '{figure.name}' already: give it another name.")
        if len(figures) == MAX_FIGURES:
            raise InputError(f"{place}: a game can record at most {MAX_FIGURES} figures: leave some out.")
        figures[figure.name] = figure
        count += seats if figure.is_by_seat else 1
    spelled = tuple(text for each in endings for text in _texts_in(each))
    return Figures(tuple(figures.values()), count, bool(endings), spelled)
