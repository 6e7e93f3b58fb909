"""Which of a workbook's formulas would give another result once some cells have changed."""

import io
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Self

Place = tuple[int, int]
"""A place is a row's number, from 1, and a column's position, from 0."""

_LAST_ROW, _LAST_COLUMN = 1 << 20, 1 << 14
_READING_ANYWHERE = ("INDIRECT(", "OFFSET(", "RAND")


@dataclass(frozen=True)
class Area:
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def named(cls, address: str) -> Self:
        """Return the area at an address such as B2, $B$2:C9 or B:B. Anything else raises a ValueError."""
        from openpyxl.utils import range_boundaries

        left, top, right, bottom = range_boundaries(address)
        if not (top and bottom) and ":" not in address:  # a name, such as VP
            raise ValueError(address)
        return cls(top or 1, (left or 1) - 1, bottom or _LAST_ROW, (right or _LAST_COLUMN) - 1)

    def holds(self, place: Place) -> bool:
        return self.top <= place[0] <= self.bottom and self.left <= place[1] <= self.right

    def overlaps(self, other: "Area") -> bool:
        shares_rows = self.top <= other.bottom and other.top <= self.bottom
        return shares_rows and self.left <= other.right and other.left <= self.right


@dataclass(frozen=True)
class _Formula:
    tab: str
    place: Place
    fills: Area
    """An array formula fills more than its own cell."""
    reads: tuple[tuple[str, Area], ...] | None
    """The formula reads these tabs and areas. This is None if it could read anything, as it can through a name."""

    def is_moved_by(self, changed: Collection[tuple[str, Area]]) -> bool:
        if self.reads is None:
            return True
        touched = (*self.reads, (self.tab, self.fills))
        return any(tab == other_tab and area.overlaps(other) for tab, area in touched for other_tab, other in changed)


def _areas_read(text: str, tab: str) -> tuple[tuple[str, Area], ...] | None:
    from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

    if any(word in text.upper() for word in _READING_ANYWHERE):
        return None
    try:
        tokens = Tokenizer(text).items
        ranges = [each.value.rpartition("!") for each in tokens if each.subtype == Token.RANGE]
        return tuple((name.strip("'").replace("''", "'").casefold() or tab, Area.named(at)) for name, _, at in ranges)
    except (TokenizerError, ValueError, IndexError):
        return None


def _formulas(workbook: bytes) -> Iterator[_Formula]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(io.BytesIO(workbook), read_only=True).worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            tab = sheet.title.casefold()
            for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
                value: Any = cell.value
                text = value if isinstance(value, str) else getattr(value, "text", None)
                fills = Area.named(getattr(value, "ref", None) or cell.coordinate)
                yield _Formula(tab, (cell.row, cell.column - 1), fills, _areas_read(text, tab) if text else None)


def formulas_moved_by(workbook: bytes, tab: str, edited: Collection[Place], played: Collection[Place]) -> set[Place]:
    """Return the places of the formulas that must be replaced by their results when some cells of a tab are edited.

    Otherwise the edit could change the `played` cells, which must go on showing what they do now.
    """
    tab, unmoved = tab.casefold(), list(_formulas(workbook)) if edited else []
    changed, frozen = [(tab, Area(*place, *place)) for place in edited], set[Place]()
    while changed:  # each round finds the formulas that read what the round before has changed
        moved = [each for each in unmoved if each.is_moved_by(changed)]
        frozen |= {each.place for each in moved if each.tab == tab and any(map(each.fills.holds, (*played, *edited)))}
        changed, gone = [(each.tab, each.fills) for each in moved], set(moved)
        unmoved = [each for each in unmoved if each not in gone]
    return frozen
