"""Writing XLSX. A workbook is edited in its XML, as openpyxl would drop its pictures and its formulas' results."""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import escape, unescape

from playtest.simulator.errors import InputError

_BOOK, _CHAIN = "xl/workbook.xml", "calcChain.xml"
_CELL = re.compile(r"(?s)<((?:\w+:)?)c\b([^>]*?)(?:/>|>(.*?)</\1c>)")
_SHARED = re.compile(r"(?s)<((?:\w+:)?)f\b(?=[^>]*\bt=.shared)[^>]*?\bsi=.(\d+)[^>]*?(?:/>|>(.*?)</\1f>)")


def new_workbook(rows: Sequence[Sequence[Any]]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    for row, cells in enumerate(rows, start=1):
        for column, value in enumerate(cells, start=1):
            if re.fullmatch(r"0|[1-9][0-9]{0,8}", str(value)):
                book.active.cell(row, column, int(value))
            elif value:
                book.active.cell(row, column, ILLEGAL_CHARACTERS_RE.sub("", value)).data_type = "s"  # never a formula
    book.save(content := io.BytesIO())
    return content.getvalue()


def _part_of(archive: zipfile.ZipFile, tab: str) -> str:
    tabs = ElementTree.fromstring(archive.read(_BOOK)).iterfind(".//{*}sheet")
    link = next(value for each in tabs if each.get("name") == tab for key, value in each.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _address(attributes: str) -> str:
    found = re.search(r"""\br=["'](\w+)""", attributes)
    return found[1] if found else ""


def _with_numbers(xml: str, numbers: Mapping[str, int]) -> str:
    """A formula gives way to its number. Cells that shared it get their own copies."""
    from openpyxl.formula.translate import Translator

    left, orphaned = dict(numbers), {}

    def edit(cell: re.Match[str]) -> str:
        prefix, attributes, address, shared = cell[1], cell[2], _address(cell[2]), _SHARED.search(cell[3] or "")
        if address in left:
            if shared and shared[3]:
                orphaned[shared[2]] = Translator(f"={unescape(shared[3])}", address)
            attributes = re.sub(r"""\s(t|cm)=["']\w*["']""", "", attributes)
            return f"<{prefix}c{attributes}><{prefix}v>{left.pop(address)}</{prefix}v></{prefix}c>"
        if shared and shared[2] in orphaned:
            formula = escape(orphaned[shared[2]].translate_formula(address)[1:])
            return cell[0].replace(shared[0], f"<{prefix}f>{formula}</{prefix}f>")
        return cell[0]

    edited = _CELL.sub(edit, xml)
    if left:
        raise ValueError(f"no cell {next(iter(left))}")
    return edited


def _for_recalculation(name: str, content: bytes) -> bytes:
    """Without the list of formula cells, which Excel makes afresh, and with results that it knows to be old."""
    if name == _BOOK:
        return re.sub(rb'calcId="\d+"', b'calcId="0"', content)
    is_index = name == "[Content_Types].xml" or name.endswith("workbook.xml.rels")
    return re.sub(rb"<[^<>]*%s[^<>]*/>" % _CHAIN.encode(), b"", content) if is_index else content


def with_cells(workbook: bytes, tab: str, edits: Mapping[tuple[int, int], int]) -> bytes:
    """Given new numbers by a row's number and a column's position."""
    from openpyxl.utils import get_column_letter

    numbers = {f"{get_column_letter(position + 1)}{row}": number for (row, position), number in edits.items()}
    try:
        with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(content := io.BytesIO(), "w") as new:
            sheet = _part_of(old, tab)
            for part in (each for each in old.infolist() if not each.filename.endswith(_CHAIN)):
                stored = _for_recalculation(part.filename, old.read(part))
                new.writestr(part, _with_numbers(stored.decode(), numbers) if part.filename == sheet else stored)
    except (KeyError, ValueError, StopIteration, ElementTree.ParseError):
        raise InputError(
            "this workbook cannot be edited: save it again in a spreadsheet program, or as .csv."
        ) from None
    return content.getvalue()
