"""A designer's sheet with some cells changed, and all else as it was."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from playtest.simulator.files.formulas import Place
from playtest.simulator.files.pages import json_tables
from playtest.simulator.files.sheets import Sheet, as_text, csv_field, csv_text
from playtest.simulator.files.text_files import LINE_END, decoded, read_text
from playtest.simulator.files.totals import Total
from playtest.simulator.files.workbooks import Revision, new_workbook, revised_workbook

Edits = Mapping[Place, int | str]
"""Edits give cells their new values. An edit in the header, past its end, adds a column."""


def kind_of(sheet: Sheet) -> str:
    """Return the file suffix that suits the sheet's content, whatever the file is called."""
    return ".xlsx" if sheet.page.tab else ".csv" if sheet.page.delimiter else ".json"


def _with_field(record: str, delimiter: str, position: int, value: int | str) -> str:
    body = record.rstrip("\r\n")
    field = rf"""(?: *"(?:[^"]|"")*")?[^{re.escape(delimiter)}]*"""
    fields = re.findall(rf"(?s)({field}){re.escape(delimiter)}", body + delimiter)
    fields += [""] * (position + 1 - len(fields))
    old = fields[position].lstrip(" ")
    fields[position] = fields[position].removesuffix(old) + csv_field(as_text(value), is_quoted=old.startswith('"'))
    return delimiter.join(fields) + record.removeprefix(body)


def _edited_csv(sheet: Sheet, edits: Edits) -> bytes:
    text, encoding = decoded(sheet.path, sheet.content)
    lines = re.findall(rf"[^\r\n]*(?:{LINE_END})|[^\r\n]+", text)
    ends = [number for number, _ in sheet.page.lines]  # a record is numbered by its last line
    records = {last: "".join(lines[first:last]) for first, last in zip([0, *ends], ends, strict=False)}
    for (row, position), value in edits.items():
        records[row] = _with_field(records[row], sheet.page.delimiter, position, value)
    return "".join([*records.values(), *lines[ends[-1] :]]).encode(encoding)


def _edited_json(sheet: Sheet, edits: Edits) -> bytes:
    data = json.loads(read_text(sheet.path, sheet.content))
    (entries,) = json_tables(data)
    keys = dict(enumerate(dict.fromkeys(key for entry in entries for key in entry)))
    keys |= {position: str(heading) for (row, position), heading in edits.items() if row == 0}
    for (row, position), value in edits.items():
        if row:
            entries[row - 1][keys[position]] = value
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def table_as(rows: Sequence[Sequence[Any]], kind: str) -> bytes:
    if kind == ".json":
        return (json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]], indent=2) + "\n").encode()
    return new_workbook(rows) if kind == ".xlsx" else csv_text(rows).encode()


def width_of(sheet: Sheet) -> int:
    """Return the position of the first column from which every line is empty."""
    return max(at + 1 for _, cells in sheet.page.lines for at, cell in enumerate(cells) if cell)


def _edited_cells(sheet: Sheet, edits: Edits) -> list[list[Any]]:
    width = max([width_of(sheet), *(position + 1 for _, position in edits)])
    padded = [(row, [*cells, *[""] * width][:width]) for row, cells in sheet.page.lines]
    rows = [[edits.get((row, at), cell) for at, cell in enumerate(cells)] for row, cells in padded]
    return rows[: max(at + 1 for at, cells in enumerate(rows) if any(cell != "" for cell in cells))]


def _unmerged(sheet: Sheet, edits: Edits) -> dict[Place, int | str]:
    """Return the edits, plus a value for every other cell of each edited merged area, since the area will be split."""
    cells: dict[Place, int | str] = {}
    for area in (area for area in sheet.page.merged if any(map(area.holds, edits))):
        for row, line in sheet.page.lines[area.top - 1 : area.bottom]:
            for position, text in list(enumerate(line))[area.left : area.right + 1]:
                cells[row, position] = int(text) if text.isdecimal() else text
    return {**cells, **edits}


def rewritten(sheet: Sheet, edits: Edits, totals: Sequence[Total], kind: str) -> bytes:
    """Return the edited sheet, with its totals brought up to date, as a file of the given kind.

    If that is not the sheet's own kind, the file has only the cells of the tab that holds the table.
    """
    moved = {(each.row, each.position): each.figure(edits) for each in totals if each.figure(edits) != each.figure()}
    results = {place: f"{round(figure, 2).normalize():f}" for place, figure in moved.items()}
    if kind != kind_of(sheet):
        return table_as(_edited_cells(sheet, {**edits, **results}), kind)
    if kind != ".xlsx":
        return (_edited_csv if kind == ".csv" else _edited_json)(sheet, {**edits, **results})
    summing = {each.row for each in totals}
    played = [(row.number, at) for row in sheet.rows if row.number not in summing for at in row.positions.values()]
    return revised_workbook(sheet.content, sheet.page.tab, Revision(_unmerged(sheet, edits), played, results))
