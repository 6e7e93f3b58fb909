"""Finding the table in a designer's spreadsheet, and writing CSV that a spreadsheet opens safely."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError, remark
from playtest.simulator.files.cells import is_blank
from playtest.simulator.files.columns import Column, folded, named, read_header, simplified
from playtest.simulator.files.pages import FORMULA_START, MAX_ROWS, Line, Page, Uncalculated, read_pages
from playtest.simulator.files.text_files import located, printable, read_bytes

_LEAST_HEADINGS = 2
"""A line is a header if it names this many of the required columns."""


def as_text(value: Any) -> Any:
    """Keep a spreadsheet from running a cell as a formula, with the apostrophe that spreadsheets use for text.

    One that splits at semicolons or tabs would find further cells inside this one, so each of those gets its own.
    """
    if not isinstance(value, str):
        return value
    return FORMULA_START.sub(lambda start: f"'{start[0]}", printable(value, keeping="\n\t"))


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """Return the rows as CSV. Text that is not all ASCII gets the byte-order mark that makes Excel read it as UTF-8."""
    lines = (",".join(csv_field(as_text(cell)) for cell in row) + "\n" for row in rows)
    text = "".join(lines)
    return text if text.isascii() else f"\ufeff{text}"


def csv_field(value: Any, *, is_quoted: bool = False) -> str:
    """Return a value as a CSV field, in quotes if asked or if some spreadsheet would otherwise split it."""
    text = "" if value is None else str(value)
    return '"' + text.replace('"', '""') + '"' if is_quoted or re.search(r'[,;\t|"\r\n]', text) else text


@dataclass(frozen=True)
class Row:
    label: str
    """This names the row in messages, as in "line 3"."""
    cells: dict[str, str]
    """This holds the row's cell for each column that the sheet has, keyed by the column's own name."""
    number: int
    positions: Mapping[str, int]
    in_workbook: bool
    line: Sequence[str]
    """These are all of the row's cells, including its notes."""

    def cell_label(self, column: str) -> str:
        from openpyxl.utils import get_column_letter

        address = f"{get_column_letter(self.positions[column] + 1)}{self.number}"
        return f"column '{column}' (cell {address})" if self.in_workbook else f"column '{column}'"


@dataclass(frozen=True)
class Sheet:
    path: Path
    page: Page
    header: Line
    rows: list[Row]
    content: bytes
    """This is the whole file, as it was when it was read."""

    def remark(self, text: str) -> None:
        remark(f"{self.path}: {text}")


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
    """Return whether a line names enough of the required columns without synonyms.

    Such a header outranks one that needs synonyms, which may be a title or a translation.
    """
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
    return _Table(page, header, [line for line in below if line[1] != header[1] and not all(map(is_blank, line[1]))])


def _likely_headings(pages: Sequence[Page]) -> str:
    """Describe the likeliest header on each tab, for an error message.

    That is the first of the fullest lines near the top. A CSV is split at the delimiter that makes the most cells.
    """
    tabs = {page.tab: list[str]() for page in pages}
    for page in pages:
        tabs[page.tab] = max([tabs[page.tab], *(list(filter(None, cells)) for _, cells in page.lines[:20])], key=len)
    descriptions = []
    for tab, cells in tabs.items():
        headings = named(cells) or "nothing"
        descriptions.append(f"{headings} on the tab {tab!r}" if tab else headings)
    return "; ".join(descriptions)


def _choose_table(path: Path, pages: Sequence[Page], required: Sequence[Column]) -> _Table:
    needs = ", ".join(column.name for column in required)
    tables = [table for page in pages if (table := _table_on(page, required))]
    if not tables:
        raise InputError(f"{path} has no header row with the columns {needs}. It has {_likely_headings(pages)}.")
    best = max(tables, key=lambda table: table.merit(required))
    others = [table for table in tables if table.page.tab != best.page.tab and all(map(table.holds, required))]
    if tied := [table for table in others if table.merit(required) == best.merit(required)]:
        tabs = named([f"'{table.page.tab}'" for table in (best, *tied)])
        raise InputError(f"{path} has the columns {needs} on the tabs {tabs}: leave just one of them visible.")
    return best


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


def _is_a_banner(page: Page, line: Line) -> bool:
    """Return whether a line is a heading among the rows, such as "Expansion", that is merged across the table."""
    filled = [position for position, cell in enumerate(line[1]) if not is_blank(cell)]
    across = (area for area in page.merged if area.right > area.left)
    return len(filled) == 1 and any(area.holds((line[0], filled[0])) for area in across)


def _remarks_on_tabs(page: Page, pages: Sequence[Page]) -> list[str]:
    others = [f"'{each.tab}'" for each in pages if each.tab != page.tab and any(any(cells) for _, cells in each.lines)]
    reading = f"reading the {'hidden tab' if page.hidden else 'tab'} '{page.tab}'"
    if others:
        return [f"{reading}, and not {named(others)}."]
    return [f"{reading}."] if page.hidden else []


def _remarks_on_rows(page: Page, rows: Sequence[Row], banners: Sequence[Line]) -> list[str]:
    remarks = []
    if banners:
        headings = [f"'{next(filter(None, cells))[:20]}' on line {number}" for number, cells in banners]
        remarks.append(f"leaving out these headings among the rows: {named(headings)}.")
    if hidden := [row for row in rows if row.number in page.hidden_rows]:
        names = [f"{row.cells['name'][:20]} on {row.label}" if row.cells.get("name") else row.label for row in hidden]
        remarks.append(f"these rows are hidden, but count like any other: {named(names)}.")
    return remarks


def tabs_of(path: Path) -> list[str]:
    return [page.tab for page in read_pages(path, read_bytes(path)) if page.tab]


def _on_the_tab(path: Path, pages: Sequence[Page], tab: str) -> list[Page]:
    if found := [page for page in pages if page.tab and folded(page.tab) == folded(tab)]:
        return [page for page in found if page.tab == tab] or found
    if tabs := [page.tab for page in pages if page.tab]:
        raise InputError(f"{path} has no tab '{tab}': its tabs are {named(tabs)}.")
    raise InputError(f"{path} is not a workbook, so it has no tab '{tab}': leave the tab out.")


def read_sheet(
    path: Path, columns: Sequence[Column], content: bytes | None = None, *, tab: str = "", quietly: bool = False
) -> Sheet:
    """Read the table whose header names the required columns, wherever in the file or on that tab it starts."""
    content = read_bytes(path) if content is None else content
    pages = read_pages(path, content)
    pages = _on_the_tab(path, pages, tab) if tab else pages
    table = _choose_table(path, pages, [column for column in columns if column.required])
    page, (header_line, headings) = table.page, table.header
    banners = [line for line in table.body if _is_a_banner(page, line)]
    body = [line for line in table.body if line not in banners]
    grid = [_padded(path, table, line) for line in body]
    places = [str(path), f"tab '{page.tab}'" if page.tab else "", f"line {header_line}" if header_line else ""]
    with located(", ".join(filter(None, places))):
        header = read_header(headings, grid, columns)
    rows = []
    for (number, _), cells in zip(body, grid, strict=True):
        by_column = {name: cells[at] for name, at in header.positions.items()}
        row = Row(f"{page.unit} {number}", by_column, number, header.positions, bool(page.tab), cells)
        with located(f"{path}, {row.label}"):
            _check_calculated(row.cells.values())
        rows.append(row)
    sheet = Sheet(path, page, table.header, rows, content)
    remarks = *_remarks_on_tabs(page, pages), *header.remarks, *_remarks_on_rows(page, rows, banners)
    for text in () if quietly else remarks:
        sheet.remark(text)
    return sheet
