"""Finding the table in a designer's spreadsheet, and writing CSV that a spreadsheet opens safely."""

import csv
import io
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.files.columns import Column, named, read_header, simplified
from playtest.simulator.files.pages import FORMULA_STARTS, MAX_ROWS, Line, Page, Uncalculated, read_pages
from playtest.simulator.files.text_files import located, read_bytes

_LEAST_HEADINGS = 2
"""A line is a header if it names this many of the required columns."""


def as_text(value: Any) -> Any:
    """Keep a spreadsheet from running a cell as a formula, with the apostrophe that spreadsheets use for text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip("' ").startswith(FORMULA_STARTS) else value


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """With the byte-order mark that makes Excel read it as UTF-8, if it has other letters."""
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([as_text(cell) for cell in row] for row in rows)
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()


@dataclass(frozen=True)
class Row:
    label: str
    """Such as "line 3"."""
    cells: dict[str, str]
    """By the column's own name, for each column that the sheet has."""
    number: int
    positions: Mapping[str, int]
    in_workbook: bool

    def cell_label(self, column: str) -> str:
        from openpyxl.utils import get_column_letter

        address = f" (cell {get_column_letter(self.positions[column] + 1)}{self.number})"
        return f"column '{column}'{address * self.in_workbook}"


@dataclass(frozen=True)
class Sheet:
    path: Path
    page: Page
    rows: list[Row]
    content: bytes
    """The whole file, as it was when read."""

    def remark(self, text: str) -> None:
        warnings.warn(f"{self.path}: {text}", PlaytestWarning, stacklevel=1)


@dataclass(frozen=True)
class _Table:
    page: Page
    header: Line
    body: list[Line]

    def holds(self, column: Column) -> bool:
        places = [at for at, heading in enumerate(self.header[1]) if column.answers_to(heading)]
        return any(column.could_hold([row[at] for _, row in self.body if any(row[at : at + 1])]) for at in places)

    def merit(self, required: Sequence[Column]) -> tuple[bool, int, bool, bool]:
        plain = _is_plain_header(self.header[1], required)
        return not self.page.hidden, sum(map(self.holds, required)), bool(self.body), plain


def _is_plain_header(cells: list[str], required: Sequence[Column]) -> bool:
    """A header that needs no synonyms outranks one that does, which may be a title or a translation."""
    names = {simplified(cell) for cell in cells if cell}
    return sum(column.name in names for column in required) >= _LEAST_HEADINGS


def _table_on(page: Page, required: Sequence[Column]) -> _Table | None:
    lines = (list(filter(None, cells)) for _, cells in page.lines[:MAX_ROWS])
    counts = [sum(any(map(column.answers_to, cells)) for column in required) for cells in lines]
    most = max(counts, default=0)
    if most < min(_LEAST_HEADINGS, len(required)):
        return None
    likeliest = [at for at, count in enumerate(counts) if count == most]
    header, *below = page.lines[max(likeliest, key=lambda at: _is_plain_header(page.lines[at][1], required)) :]
    return _Table(page, header, [line for line in below if any(line[1]) and line[1] != header[1]])


def _likely_headings(pages: Sequence[Page]) -> str:
    """The first of the fullest lines, on each tab or under the delimiter that makes the most cells."""
    tabs = {page.tab: list[str]() for page in pages}
    for page in pages:
        tabs[page.tab] = max([tabs[page.tab], *(list(filter(None, cells)) for _, cells in page.lines[:20])], key=len)
    return "; ".join(f"{named(cells) or 'nothing'}{f' on the tab {tab!r}' * bool(tab)}" for tab, cells in tabs.items())


def _choose_table(path: Path, required: Sequence[Column]) -> tuple[_Table, list[str]]:
    """The best table, and the other tabs that would also have served."""
    pages, needs = read_pages(path), ", ".join(column.name for column in required)
    tables = [table for page in pages if (table := _table_on(page, required))]
    if not tables:
        raise InputError(f"{path} has no header row with the columns {needs}. It has {_likely_headings(pages)}.")
    best = max(tables, key=lambda table: table.merit(required))
    others = [table for table in tables if table.page.tab != best.page.tab and all(map(table.holds, required))]
    if tied := [table for table in others if table.merit(required) == best.merit(required)]:
        tabs = named([f"'{table.page.tab}'" for table in (best, *tied)])
        raise InputError(f"{path} has the columns {needs} on the tabs {tabs}: leave just one of them visible.")
    return best, [f"'{table.page.tab}'" for table in others]


def _check_calculated(cells: Iterable[str]) -> None:
    for cell in cells:
        if isinstance(cell, Uncalculated):
            raise InputError(
                f"the formula {cell[:40]} has not been calculated: open the workbook in a spreadsheet program,"
                " recalculate it, and save it."
            )


def _padded(path: Path, table: _Table, line: Line) -> list[str]:
    (number, cells), width = line, len(table.header[1])
    if number > MAX_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows.")
    if any(cells[width:]):
        raise InputError(
            f"{path}, line {number}: this row has more cells than the header: put quotes round any text with a comma."
        )
    return cells[:width] + [""] * (width - len(cells))


def read_sheet(path: Path, columns: Sequence[Column]) -> Sheet:
    """The table whose header names the required columns, wherever in the file it starts."""
    table, other_tabs = _choose_table(path, [column for column in columns if column.required])
    page, (header_line, headings) = table.page, table.header
    grid = [_padded(path, table, line) for line in table.body]
    tab = f", tab '{page.tab}'" * bool(page.tab)
    with located(f"{path}{tab}" + f", line {header_line}" * bool(header_line)):
        header = read_header(headings, grid, columns)
    rows = []
    for (number, _), cells in zip(table.body, grid, strict=True):
        by_column = {name: cells[at] for name, at in header.positions.items()}
        row = Row(f"{page.unit} {number}", by_column, number, header.positions, bool(page.tab))
        with located(f"{path}, {row.label}"):
            _check_calculated(row.cells.values())
        rows.append(row)
    sheet = Sheet(path, page, rows, read_bytes(path))
    if other_tabs or page.hidden:
        passed_over = f", and not {named(other_tabs)}" * bool(other_tabs)
        sheet.remark(f"reading the {'hidden ' * page.hidden}tab '{page.tab}'{passed_over}.")
    for remark in header.remarks:
        sheet.remark(remark)
    return sheet
