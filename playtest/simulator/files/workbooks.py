"""Writing XLSX. A workbook is edited in its XML, as openpyxl would drop its pictures and its formulas' results."""

import io
import posixpath
import re
import zipfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import escape, unescape

from playtest.simulator.errors import InputError
from playtest.simulator.files.cells import whole_of
from playtest.simulator.files.formulas import Area, Place, formulas_moved_by

_BOOK, _CHAIN = "xl/workbook.xml", "calcChain.xml"
_ROW = re.compile(r"(?s)<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row>)")
_CELL = re.compile(r"(?s)<((?:\w+:)?)c\b([^>]*?)(?:/>|>(.*?)</\1c>)")
_FORMULA = re.compile(r"(?s)<((?:\w+:)?)f\b([^>]*?)(?:/>|>(.*?)</\1f>)")
_MERGE = re.compile(r"<((?:\w+:)?)mergeCell\b([^>]*?)(?:/>|>\s*</\1mergeCell>)")
_MOST_DIGITS = 9


@dataclass(frozen=True)
class Revision:
    """The changes to make on one tab of a workbook."""

    values: Mapping[Place, int | str]
    """Each value takes the place of whatever its cell held."""
    played: Collection[Place] = ()
    """These cells must go on showing what they do now. They keep a formula only if the new values cannot move it."""
    totals: Mapping[Place, str] = field(default_factory=dict)
    """These are new results for the cells that sum up the others. Those cells keep their formulas."""


def new_workbook(rows: Sequence[Sequence[Any]]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    for row, cells in enumerate(rows, start=1):
        for column, text in enumerate(map(str, cells), start=1):
            if str(whole_of(text)) == text and len(text) <= _MOST_DIGITS:  # so 007 and long codes stay text
                book.active.cell(row, column, int(text))
            elif text:
                book.active.cell(row, column, ILLEGAL_CHARACTERS_RE.sub("", text)).data_type = "s"  # never a formula
    book.save(content := io.BytesIO())
    return content.getvalue()


def _part_of(archive: zipfile.ZipFile, tab: str) -> str:
    tabs = ElementTree.fromstring(archive.read(_BOOK)).iterfind(".//{*}sheet")
    link = next(value for each in tabs if each.get("name") == tab for key, value in each.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def tab_xml(archive: zipfile.ZipFile, tab: str) -> str:
    return archive.read(_part_of(archive, tab)).decode()


def _attribute(name: str, attributes: str) -> str:
    found = re.search(rf"""\b{name}=["']([^"']*)""", attributes)
    return found[1] if found else ""


def _without(names: str, attributes: str) -> str:
    return re.sub(rf"""\s({names})=["'][^"']*["']""", "", attributes)


def merged_areas(xml: str) -> tuple[Area, ...]:
    """Read a tab's merged areas from its XML.

    openpyxl tells of these, and of hidden rows, only if it loads a whole workbook, which may take minutes.
    """
    return tuple(Area.named(_attribute("ref", each[2])) for each in _MERGE.finditer(xml))


def hidden_rows(xml: str) -> frozenset[int]:
    hidden = (row[2] for row in _ROW.finditer(xml) if _attribute("hidden", row[2]) in ("1", "true"))
    return frozenset(int(_attribute("r", attributes) or 0) for attributes in hidden)


class _Editor:
    """This edits a tab's XML from the top, since the cells that share a formula follow the one that holds it."""

    def __init__(self, revision: Revision, frozen: Collection[Place]) -> None:
        self._values, self._totals, self._frozen = revision.values, revision.totals, frozen
        self._orphaned: dict[str, Any] = {}

    def _new_cell(self, prefix: str, attributes: str, value: int | str) -> str:
        attributes = _without("t|cm", attributes)
        if isinstance(value, int):
            return f"<{prefix}c{attributes}><{prefix}v>{value}</{prefix}v></{prefix}c>"
        text = f"<{prefix}is><{prefix}t>{escape(value)}</{prefix}t></{prefix}is>"
        return f'<{prefix}c{attributes} t="inlineStr">{text}</{prefix}c>'

    def _cell(self, cell: re.Match[str], place: Place) -> str:
        from openpyxl.formula.translate import Translator

        prefix, attributes, formula = cell[1], cell[2], _FORMULA.search(cell[3] or "")
        address, text = _attribute("r", attributes), cell[0]
        shared = _attribute("si", formula[2]) if formula else ""
        if formula and shared and formula[3] and (place in self._values or place in self._frozen):
            self._orphaned[shared] = Translator(f"={unescape(formula[3])}", address)
        if place in self._values:
            return self._new_cell(prefix, attributes, self._values[place])
        if formula and place in self._frozen:
            return text.replace(formula[0], "").replace(attributes, _without("cm", attributes), 1)
        if formula and shared in self._orphaned:
            own = escape(self._orphaned[shared].translate_formula(address)[1:])
            text = text.replace(formula[0], f"<{prefix}f>{own}</{prefix}f>")
        if place in self._totals:
            kept = own_formula[0] if (own_formula := _FORMULA.search(text)) else ""
            result = f"<{prefix}v>{self._totals[place]}</{prefix}v>"
            return f"<{prefix}c{_without('t', attributes)}>{kept}{result}</{prefix}c>"
        return text

    def row(self, row: re.Match[str]) -> str:
        from openpyxl.utils import get_column_letter

        prefix, number, cells = row[1], int(_attribute("r", row[2])), {}
        for cell in _CELL.finditer(row[3] or ""):
            position = Area.named(_attribute("r", cell[2])).left
            cells[position] = self._cell(cell, (number, position))
        for (line, position), value in self._values.items():
            if line == number and position not in cells:
                cells[position] = self._new_cell(prefix, f' r="{get_column_letter(position + 1)}{number}"', value)
        content = "".join(cells[position] for position in sorted(cells))
        return f"<{prefix}row{_without('spans', row[2])}>{content}</{prefix}row>"

    def merge(self, merge: re.Match[str]) -> str:
        area = Area.named(_attribute("ref", merge[2]))
        return "" if any(map(area.holds, self._values)) else merge[0]


def _revised(xml: str, editor: _Editor) -> str:
    xml = _MERGE.sub(editor.merge, _ROW.sub(editor.row, xml))
    xml = re.sub(r"(<(?:\w+:)?mergeCells)\b[^>]*[^/]>", r"\1>", xml)  # its count is optional
    return re.sub(r"<((?:\w+:)?mergeCells)>\s*</\1>", "", xml)


def _for_recalculation(name: str, content: bytes) -> bytes:
    """Return a part of a workbook, changed so that Excel recalculates the workbook.

    The results are marked as old. References to the list of formula cells are dropped, and Excel makes it afresh.
    """
    if name == _BOOK:
        return re.sub(rb'calcId="\d+"', b'calcId="0"', content)
    is_index = name == "[Content_Types].xml" or name.endswith("workbook.xml.rels")
    return re.sub(rb"<[^<>]*%s[^<>]*/>" % _CHAIN.encode(), b"", content) if is_index else content


def revised_workbook(workbook: bytes, tab: str, revision: Revision) -> bytes:
    try:
        editor = _Editor(revision, formulas_moved_by(workbook, tab, revision.values, revision.played))
        with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(content := io.BytesIO(), "w") as new:
            sheet = _part_of(old, tab)
            for part in (each for each in old.infolist() if not each.filename.endswith(_CHAIN)):
                stored = _for_recalculation(part.filename, old.read(part))
                new.writestr(part, _revised(stored.decode(), editor) if part.filename == sheet else stored)
    except Exception:  # zipfile and openpyxl raise many kinds on a damaged file
        raise InputError(
            "this workbook cannot be edited: save it again in a spreadsheet program, or as .csv."
        ) from None
    return content.getvalue()
