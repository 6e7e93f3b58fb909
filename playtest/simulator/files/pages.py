"""A spreadsheet file as pages of text cells: the tabs of an XLSX, a CSV in any common dialect, or a JSON list."""

import csv
import datetime
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from playtest.simulator.errors import InputError
from playtest.simulator.files.cells import is_number
from playtest.simulator.files.formulas import Area
from playtest.simulator.files.text_files import read_text
from playtest.simulator.files.workbooks import hidden_rows, merged_areas, tab_xml

MAX_ROWS = 20_000
MAX_COLUMNS = 200
FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\n]))['" ]*[=+\-@]""")
"""This matches wherever a spreadsheet could take a cell, or a piece that it splits off one, for a formula."""
_GUARD = re.compile(r"""(?:^|(?<=[;\t\n]))'(?=['" ]*[=+\-@])""")
_MAX_UNZIPPED_BYTES = 50_000_000

Line = tuple[int, list[str]]


class Uncalculated(str):
    """The text of a formula whose result the workbook does not hold."""


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    tab: str = ""
    hidden: bool = False
    unit: str = "line"
    """This names what the lines' numbers count. A header that is not in the file has the number 0."""
    delimiter: str = ""
    """This is the character between a CSV's cells. It is empty for other kinds of file."""
    hidden_rows: frozenset[int] = frozenset()
    merged: tuple[Area, ...] = ()


def _cell(value: Any) -> str:
    return "" if value is None else " ".join(_GUARD.sub("", str(value).strip()).split())


def _csv_pages(path: Path, text: str) -> Iterator[Page]:
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            yield Page([(reader.line_num, [_cell(cell) for cell in row]) for row in reader], delimiter=delimiter)
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}. Look for an unclosed quote.") from None


def _json_cell(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{key}={item}" for key, item in value.items()]
    return _cell(" ".join(map(str, value)) if isinstance(value, list) else value)


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(entry, dict) for entry in value)


def json_tables(data: Any) -> list[list[dict[str, Any]]]:
    return [value for value in (data.values() if isinstance(data, dict) else [data]) if _is_table(value)]


def _json_page(path: Path, data: Any) -> Page:
    tables = json_tables(data)
    if len(tables) != 1:
        raise InputError(f'{path} is JSON, but does not hold one list such as [{{"name": ...}}, ...]: save it as .csv.')
    keys = list(dict.fromkeys(key for entry in tables[0] for key in entry))[:MAX_COLUMNS]
    rows = [[_json_cell(entry.get(key)) for key in keys] for entry in tables[0][: MAX_ROWS + 1]]
    return Page(list(enumerate([[_cell(key) for key in keys], *rows])), unit="entry")


def _text_pages(path: Path, content: bytes) -> list[Page]:
    text = read_text(path, content)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        if path.suffix.lower() == ".json" and text.lstrip().startswith(("[", "{")):
            raise InputError(f"{path} is not valid JSON ({error}): correct it, or save it as .csv.") from None
        return list(_csv_pages(path, text))
    return [_json_page(path, data)]


def _awaits_calculation(archive: zipfile.ZipFile) -> bool:
    """Return whether the workbook asks to be recalculated when it is opened.

    The flag is read from the XML, because openpyxl reports it as set when it is absent.
    """
    if "xl/workbook.xml" not in archive.namelist():
        return False
    settings = ElementTree.fromstring(archive.read("xl/workbook.xml")).find("{*}calcPr")
    return settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")


def _clock(value: datetime.time | datetime.timedelta, number_format: str) -> str:
    """Write a time as hours and minutes, with seconds only if the cell shows them.

    A spreadsheet takes a typed 8:30 for hours and minutes, whatever was meant.
    """
    if isinstance(value, datetime.time):
        value = datetime.timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    minutes, seconds = divmod(round(value.total_seconds()), 60)
    hours_and_minutes = f"{minutes // 60}:{minutes % 60:02}"
    return f"{hours_and_minutes}:{seconds:02}" if "s" in number_format.lower() else hours_and_minutes


def _workbook_cell(stored: Any, typed: Any, awaits_calculation: bool) -> str:
    if typed.data_type == "f":
        # A program that writes a formula leaves no result, or a 0 and a request to calculate. Blank text is a result.
        absent = stored.value is None and stored.data_type != "str"
        if absent or (awaits_calculation and stored.value == 0):
            return Uncalculated(getattr(typed.value, "text", typed.value))
    if isinstance(stored.value, datetime.time | datetime.timedelta):
        return _clock(stored.value, stored.number_format)
    return _cell(stored.value)


def _fill_merged(lines: list[Line], area: Area) -> None:
    """Copy a merged area's value into each of its rows and, if it is a number, into each of its columns.

    Text that runs across several columns is only a long text, so it stays in the first.
    """
    rows = [cells for _, cells in lines[area.top - 1 : area.bottom]]
    if rows and area.left < MAX_COLUMNS:
        value = rows[0][area.left]
        for cells in rows:
            for position in range(area.left, min(area.right + 1, MAX_COLUMNS) if is_number(value) else area.left + 1):
                cells[position] = value


def _tab_page(archive: zipfile.ZipFile, stored: Any, typed: Any) -> Page:
    xml, awaits_calculation = tab_xml(archive, stored.title), _awaits_calculation(archive)
    rows = zip(*(tab.iter_rows(1, MAX_ROWS + 1, 1, MAX_COLUMNS) for tab in (stored, typed)), strict=True)
    lines = [
        (number, [_workbook_cell(result, cell, awaits_calculation) for result, cell in zip(*row, strict=True)])
        for number, row in enumerate(rows, start=1)
    ]
    merged = merged_areas(xml)
    for area in merged:
        _fill_merged(lines, area)
    return Page(lines, stored.title, stored.sheet_state != "visible", hidden_rows=hidden_rows(xml), merged=merged)


def _workbook_pages(path: Path, content: bytes) -> list[Page]:
    import openpyxl

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNZIPPED_BYTES:
            raise ValueError("it unpacks to more than 50 MB")
        with warnings.catch_warnings(action="ignore"):
            stored, typed = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results).worksheets
                for results in (True, False)
            )
            return [_tab_page(archive, *tab) for tab in zip(stored, typed, strict=True)]
    except Exception as error:  # openpyxl raises many kinds on a damaged file
        raise InputError(f"{path} is not a workbook that can be read ({error}): save it as .xlsx or .csv.") from None


def read_pages(path: Path, content: bytes) -> list[Page]:
    """Return a page for each tab of a workbook, for a JSON list, or for each delimiter that a CSV might have."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is in Excel's old format: save it as .xlsx or .csv.")
    return _workbook_pages(path, content) if content.startswith(b"PK\x03\x04") else _text_pages(path, content)
