"""Telling a line of totals from a card or a game, by its numbers as well as its name."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from playtest.simulator.errors import InputError
from playtest.simulator.files.cells import bare_count, fraction_of, is_whole
from playtest.simulator.files.columns import folded, named, spellings
from playtest.simulator.files.sheets import Row, Sheet

_TOTALS = spellings(
    "total, totals, subtotal, subtotals, grand total, gesamt, insgesamt, summe, gesamtsumme, zwischensumme, ergebnis,"
    " gesamtergebnis, totaal, subtotaal, eindtotaal, totale, subtotale, totales, totaux, sous-total, total général,"
    " totalt, i alt, yhteensä, razem, celkem, összesen, toplam, итого, всего, итог, сумма, 合計, 合计, 总计, 小計, 합계"
)
_SUMS = spellings("sum, somme, suma, soma, somma, som, summa, count, all")
_MEANS = spellings("mean, average, avg, durchschnitt, mittelwert, moyenne, media, promedio, gemiddelde, среднее")
"""`_SUMS` and `_MEANS` are everyday words, which may as well name a card."""
_DOES_NOT_ADD_UP = "is named like a line of totals, but its numbers do not add up"
_COULD_BE_EITHER = "could be a card, or could sum up the other rows"
_SURE_EVIDENCE = 3
_MANY_ROWS, _MOST_ROWS = 4, 2000

Numbers = Sequence[Decimal | None]
"""These are the numbers in one column of some rows. A blank is None."""


def _weighted(numbers: Numbers, copies: Sequence[Decimal]) -> Decimal:
    return sum((number * count for number, count in zip(numbers, copies, strict=True) if number), Decimal(0))


_WAYS: dict[str, Callable[[Numbers, Sequence[Decimal]], Decimal]] = {
    "sum": lambda numbers, _: sum(filter(None, numbers), Decimal(0)),
    "sum of every copy": _weighted,
    "number of cards": lambda _, copies: sum(copies, Decimal(0)),
    "number of rows": lambda numbers, _: Decimal(len(numbers)),
    "mean": lambda numbers, _: sum(filter(None, numbers), Decimal(0)) / max(sum(n is not None for n in numbers), 1),
    "mean of every copy": lambda numbers, copies: _weighted(numbers, copies) / max(sum(copies), 1),
}
_SUM_WAYS, _MEAN_WAYS = ("sum", "sum of every copy"), ("mean", "mean of every copy")


@dataclass(frozen=True)
class Total:
    """A cell that sums up its column in some rows."""

    row: int
    position: int
    way: str
    rows: Sequence[Row]

    def figure(self, edits: Mapping[tuple[int, int], object] | None = None) -> Decimal:
        """Work out the total after any `edits`, which are new values keyed by row number and column position."""

        def number(row: Row, position: int) -> Decimal | None:
            return _number_in(str((edits or {}).get((row.number, position), row.line[position])))

        counts = [number(row, row.positions["copies"]) if "copies" in row.positions else None for row in self.rows]
        copies = [Decimal(1) if count is None else count for count in counts]
        return _WAYS[self.way]([number(row, self.position) for row in self.rows], copies)


def _number_in(cell: str) -> Decimal | None:
    return fraction_of(bare_count(cell))


def _numbers(row: Row) -> dict[int, Decimal]:
    numbers = {position: _number_in(row.line[position]) for position in row.positions.values()}
    return {position: number for position, number in numbers.items() if number is not None}


def _totals_in(row: Row, others: Sequence[Row], ways: Sequence[str] = tuple(_WAYS)) -> list[Total]:
    """List the row's cells whose numbers sum up the other rows. A mean may have been rounded."""
    found = []
    for position, number in _numbers(row).items():
        for total in (Total(row.number, position, way, others) for way in ways if others):
            slack = Decimal("0.5").scaleb(int(number.normalize().as_tuple().exponent) if not is_whole(number) else 0)
            if abs(total.figure() - number) <= (slack if total.way in _MEAN_WAYS else 0):
                found.append(total)
                break
    return found


def _label(row: Row) -> str:
    """Return the text that names a row. A line of totals is named where a card is, or else in its first cell."""
    first = next(cell for cell in row.line if cell)
    return first if folded(first) in _TOTALS or not row.cells.get("name") else row.cells["name"]


def is_named_like_a_total(text: str) -> bool:
    return any(folded(text) in words for words in (_TOTALS, _SUMS, _MEANS))


def _words_of(label: str) -> list[str]:
    return [label, *re.split(r"\W+", label)]


def _mentions_a_total(label: str) -> bool:
    return any(map(is_named_like_a_total, _words_of(label)))


def _gaps(row: Row, others: Sequence[Row]) -> int:
    """Count the columns that this row alone leaves blank."""
    return sum(not cell and all(other.cells[name] for other in others) for name, cell in row.cells.items())


class _Doubt(Exception):
    """The row's name and its numbers disagree."""


def _has_words(row: Row) -> bool:
    """Return whether a row has words beyond its name, such as a card's type. A line of totals has none."""
    cells = (cell for column, cell in row.cells.items() if column not in ("name", "id", "format"))
    return "name" in row.cells and any(folded(cell) and _number_in(cell) is None for cell in cells)


def _judge_mention(row: Row, groups: Sequence[Sequence[Row]]) -> list[Total] | None:
    """Judge a row with blanks and whole numbers whose name only has such a word in it, as "Count Dracula" does.

    A card's numbers are often near the mean, and may equal a count, so only sums are enough to leave it out.
    """
    words = [folded(word) for word in _words_of(_label(row))]
    is_a_mean = any(word in _MEANS for word in words)
    ways = _MEAN_WAYS if is_a_mean else [way for way in _WAYS if way not in _MEAN_WAYS]
    totals, others = max(((_totals_in(row, group, ways), group) for group in groups), key=lambda each: len(each[0]))
    if not totals or len(totals) < len(_numbers(row)):
        mixed = max((_totals_in(row, group) for group in groups), key=len)  # as in "Total / average"
        if len(mixed) == len(_numbers(row)) and any(total.way in _SUM_WAYS for total in mixed):
            raise _Doubt(_COULD_BE_EITHER)
        return None
    sums = sum(total.way in _SUM_WAYS for total in totals)
    is_backed_up = sums > 1 or len(others) >= _MANY_ROWS or any(word in _TOTALS for word in words)
    if sums and len(others) > 1 and is_backed_up:
        return totals
    raise _Doubt(_COULD_BE_EITHER)


def _judge_labelled(row: Row, groups: Sequence[Sequence[Row]]) -> list[Total] | None:
    """Return the row's cells that sum up one of the groups of rows, or None if it is a row like any other."""
    label, numbers = folded(_label(row)), _numbers(row)
    totals, others = max(((_totals_in(row, group), group) for group in groups), key=lambda each: len(each[0]))
    if label in _TOTALS:
        if 2 * len(totals) < len(numbers):
            raise _Doubt(_DOES_NOT_ADD_UP)
        return totals
    could_be_a_card = "name" in row.cells and all(map(is_whole, numbers.values()))
    if could_be_a_card and _gaps(row, others) and not is_named_like_a_total(label):
        return _judge_mention(row, groups)
    if not could_be_a_card or _gaps(row, others):
        if numbers and len(totals) == len(numbers):
            return totals
        if is_named_like_a_total(label):
            raise _Doubt(_DOES_NOT_ADD_UP)
        return None
    # It has all that a card has, so a chance match must not be enough to leave it out.
    totals = _totals_in(row, others, _MEAN_WAYS if label in _MEANS else _SUM_WAYS)
    if len(others) < 2 or not numbers or len(totals) < len(numbers):
        return None
    if label in _MEANS or len(numbers) < 2:
        raise _Doubt(_COULD_BE_EITHER)
    return totals


def _check_unlabelled(row: Row, above: Sequence[Row], is_last: bool) -> None:
    """Raise `_Doubt` if a row that is not named like a total seems to sum up the rows above it.

    Ranks of 1, 2 and 3 add up too, so it takes several signs to doubt a card whose name says nothing.
    """
    is_counted = bool(row.cells.get("copies")) or len(above) >= _MANY_ROWS
    if not 2 <= len(above) <= _MOST_ROWS or not is_counted:
        return
    gaps, numbers = _gaps(row, above), _numbers(row)
    if not (gaps or is_last):
        return
    totals = _totals_in(row, above, _SUM_WAYS)
    evidence = sum(map(bool, numbers.values())) + gaps + (len(above) >= _MANY_ROWS)
    if any(numbers.values()) and len(totals) == len(numbers) and evidence >= _SURE_EVIDENCE:
        raise _Doubt("has the totals of the rows above it")


def _judge(row: Row, above: Sequence[Row], section: Sequence[Row], rows: Sequence[Row]) -> list[Total] | None:
    """Return the row's totals if it is a line of totals, or None if it is an ordinary row.

    `above` are the rows that were kept so far, and `section` those of them that follow the last line of totals.
    """
    label = _label(row)
    if row.cells.get("id") and row.cells["name"]:  # an id settles it
        return None
    if _has_words(row) and folded(label) not in _TOTALS:
        return None
    if _mentions_a_total(label):
        below = [each for each in rows if not _mentions_a_total(_label(each))] if not above else []
        return _judge_labelled(row, [tuple(above), tuple(section)] if above else [below])
    if row.cells.get("name"):
        _check_unlabelled(row, section, row is rows[-1])
    elif "name" in row.cells and (totals := _totals_in(row, tuple(above))) and len(totals) == len(_numbers(row)):
        return totals
    return None


def without_totals(sheet: Sheet, rows: Sequence[Row]) -> tuple[list[Row], list[Total]]:
    """Return the rows that are not lines of totals, and the cells that sum them up. A row in doubt is refused."""
    kept, section, totals, left_out = list[Row](), list[Row](), list[Total](), []
    for row in rows:
        try:
            own = _judge(row, kept, section, rows)
        except _Doubt as doubt:
            cure = "If it is a card, give it an id in a column 'id'." if "name" in row.cells else ""
            problem = f"'{_label(row)[:40]}' {doubt}. Correct it or delete it. {cure}"
            raise InputError(f"{sheet.path}, {row.label}: {problem}".strip()) from None
        if own is None:
            kept.append(row)
            section.append(row)
        else:
            totals, section = totals + own, []
            left_out.append(f"'{_label(row)[:20]}' on {row.label}")
    if left_out:
        sheet.remark(f"leaving out these lines of totals: {named(left_out)}.")
    return kept, totals
