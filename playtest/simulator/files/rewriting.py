"""A designer's sheet with some numbers changed, and all else as it was."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from playtest.simulator.files.pages import json_tables
from playtest.simulator.files.sheets import Sheet, csv_text
from playtest.simulator.files.text_files import LINE_END, decoded, read_text
from playtest.simulator.files.workbooks import new_workbook, with_cells

Edits = Mapping[tuple[int, int], int]
"""New numbers, by a row's number and a column's position."""


def kind_of(sheet: Sheet) -> str:
    """The suffix that suits its content."""
    return ".xlsx" if sheet.page.tab else ".csv" if sheet.page.delimiter else ".json"


def _with_field(record: str, delimiter: str, position: int, number: int) -> str:
    field = rf"""(?: *"(?:[^"]|"")*")?[^{re.escape(delimiter)}\r\n]*"""
    before, cell, after = re.match(  # type: ignore[union-attr]
        rf"(?s)((?>{field}{re.escape(delimiter)}){{{position}}})({field})(.*)", record
    ).groups()
    return before + re.sub(r"\d+(\.\d+[eE]\+\d+|[eE]\+\d+)?", str(number), cell, count=1) + after


def _edited_csv(sheet: Sheet, edits: Edits) -> bytes:
    text, encoding = decoded(sheet.path, sheet.content)
    lines = re.findall(rf"[^\r\n]*(?:{LINE_END})|[^\r\n]+", text)
    ends = [number for number, _ in sheet.page.lines]  # a record is numbered by its last line
    records = {last: "".join(lines[first:last]) for first, last in zip([0, *ends], ends, strict=False)}
    for (row, position), number in edits.items():
        records[row] = _with_field(records[row], sheet.page.delimiter, position, number)
    return "".join([*records.values(), *lines[ends[-1] :]]).encode(encoding)


def _edited_json(sheet: Sheet, edits: Edits) -> bytes:
    data = json.loads(read_text(sheet.path, sheet.content))
    (entries,) = json_tables(data)
    keys = list(dict.fromkeys(key for entry in entries for key in entry))
    for (row, position), number in edits.items():
        entries[row - 1][keys[position]] = number
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def table_as(rows: Sequence[Sequence[Any]], kind: str) -> bytes:
    return new_workbook(rows) if kind == ".xlsx" else csv_text(rows).encode()


def _edited_cells(sheet: Sheet, edits: Edits) -> list[list[Any]]:
    rows = [[edits.get((row, at), cell) for at, cell in enumerate(cells)] for row, cells in sheet.page.lines]
    width = max((at + 1 for cells in rows for at, cell in enumerate(cells) if cell != ""), default=0)
    height = max(at + 1 for at, cells in enumerate(rows) if any(cell != "" for cell in cells))
    return [cells[:width] for cells in rows[:height]]


def rewritten(sheet: Sheet, edits: Edits, kind: str) -> bytes:
    """As a file of that kind. One of another kind than the sheet's own has only the cells of its table's tab."""
    if kind != kind_of(sheet):
        return table_as(_edited_cells(sheet, edits), kind)
    if kind == ".xlsx":
        return with_cells(sheet.content, sheet.page.tab, edits)
    return _edited_csv(sheet, edits) if kind == ".csv" else _edited_json(sheet, edits)
