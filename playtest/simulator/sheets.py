"""Reading and writing spreadsheets: CSV in any common dialect, and XLSX."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.textfiles import read_bytes, read_text

MAX_ROWS = 20_000
MAX_COLUMNS = 200
_MAX_UNZIPPED_BYTES = 50_000_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    header_line: int
    header: list[str]
    """Column names as `simplified` gives them."""
    rows: list[Line]


def simplified(name: str) -> str:
    """Lower case with underscores, so that "Media-Friendly" and "media friendly" are the same name."""
    return re.sub(r"[\s_-]+", "_", re.sub("['\u2019]", "", name.strip().casefold()))


def as_text(value: Any) -> Any:
    """Keep a spreadsheet from running a cell as a formula, with the apostrophe that spreadsheets use for text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip("' ").startswith(_FORMULA_STARTS) else value


def _cell(value: Any) -> str:
    text = "" if value is None else " ".join(str(value).split())
    return text[1:] if text.startswith("'") and text.lstrip("' ").startswith(_FORMULA_STARTS) else text


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([as_text(cell) for cell in row] for row in rows)
    return text.getvalue()


def _csv_readings(path: Path) -> Iterator[list[Line]]:
    text = read_text(path)
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            yield [(reader.line_num, [_cell(cell) for cell in row]) for row in reader]
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}. Look for an unclosed quote.") from None


def _workbook_readings(path: Path, content: bytes) -> list[list[Line]]:
    import openpyxl

    def cells(values_only: bool) -> list[list[Any]]:
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=values_only)
        return [list(page.iter_rows(1, MAX_ROWS + 1, 1, MAX_COLUMNS, values_only=True)) for page in book.worksheets]

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNZIPPED_BYTES:
            raise ValueError("it unpacks to more than 50 MB")
        with warnings.catch_warnings(action="ignore"):
            pages = list(zip(cells(values_only=True), cells(values_only=False), strict=True))
    except Exception as error:  # openpyxl raises many kinds on a damaged file
        raise InputError(f"{path} is not a workbook that can be read ({error}): save it as .xlsx or .csv.") from None
    # A formula that was never calculated has no value; its text stands in, so that it is not read as a blank.
    return [
        [
            (number, [_cell(typed if value is None else value) for value, typed in zip(*row, strict=True)])
            for number, row in enumerate(zip(*page, strict=True), start=1)
        ]
        for page in pages
    ]


def _find_table(lines: list[Line], required: Sequence[str]) -> Sheet | None:
    for position, (number, cells) in enumerate(lines):
        header = [simplified(cell) for cell in cells]
        if sum(name in header for name in required) >= 2:
            rows = [line for line in lines[position + 1 :] if any(line[1]) and line[1] != cells]
            return Sheet(number, header, rows)
    return None


def read_sheet(path: Path, required: Sequence[str]) -> Sheet:
    """The table whose header names the required columns, wherever in the file it starts."""
    content = read_bytes(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is in Excel's old format: save it as .xlsx or .csv.")
    workbook = content.startswith(b"PK\x03\x04")
    readings = _workbook_readings(path, content) if workbook else _csv_readings(path)
    tables = [table for lines in readings if (table := _find_table(lines, required))]
    if not tables:
        raise InputError(f"{path} has no header row: it needs the columns {', '.join(required)}.")
    if workbook and len(tables) > 1:
        raise InputError(f"{path} has {len(tables)} sheets with the columns {', '.join(required)}: keep one.")
    if tables[0].rows and tables[0].rows[-1][0] > MAX_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows.")
    return tables[0]
