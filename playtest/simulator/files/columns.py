"""Which heading of a sheet is which column, under the names that designers and their card tools use."""

import difflib
import functools
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from playtest.simulator.errors import InputError
from playtest.simulator.files.cells import bare_count, is_number, whole_of
from playtest.simulator.files.pages import Uncalculated

_MOST_NAMED = 12
_MOST_COPIES = 99
_FEW_ROWS = 7
"""In a sheet of up to this many rows, the counts may well all differ without being serial numbers."""


def simplified(name: str) -> str:
    """Return a name in lower case with underscores, so that "Media-Friendly" and "media friendly" are the same."""
    return re.sub(r"[\s_-]+", "_", re.sub("['\u2019]", "", name.strip().casefold()))


@functools.lru_cache(maxsize=1024)
def folded(word: str) -> str:
    """Reduce a word to bare letters and digits, so that "Qté." matches "qte" and "# of cards" "Number of cards"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.replace("#", "number")).casefold()))


def spellings(words: str) -> frozenset[str]:
    """Return the folded form of each word in a comma-separated list."""
    return frozenset(folded(word) for word in words.split(","))


def named(names: Sequence[str]) -> str:
    """Join names with commas, cutting long names and long lists so that the text stays short enough to read."""
    shown = ", ".join(name if len(name) <= 40 else f"{name[:37]}..." for name in names[:_MOST_NAMED])
    return shown + (f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else "")


@dataclass(frozen=True)
class Column:
    name: str
    synonyms: frozenset[str] = frozenset()
    """These other headings stand for the column, but only if the sheet has no column of this name."""
    fits: Callable[[str], bool] = bool
    """This tests a cell. A column under another heading is taken as notes if none of its cells fits."""
    required: bool = False
    numberings: frozenset[str] = frozenset()
    """These headings may stand for the column, but may as well stand over serial numbers."""
    needs: tuple[str, ...] = ()
    """The column is taken as notes unless the sheet has these other columns too."""
    may_be_misspelt: bool = True
    """If this is true, a heading that is nearly the column's name is taken for a slip, and not for notes."""

    def answers_to(self, heading: str) -> bool:
        word = folded(heading)
        return word in self.synonyms or word == folded(self.name)

    def could_hold(self, cells: Sequence[str]) -> bool:
        return any(isinstance(cell, Uncalculated) or self.fits(cell) for cell in cells) if cells else self.required


NAME = Column(
    "name",
    spellings(
        "title, card, card name, card title, nickname, titel, karte, kartenname, nom, titre, carte, nom de la carte,"
        " nombre, título, carta, nome, titolo, naam, kaart, nazwa, namn, navn, название, имя"
    ),
    fits=lambda cell: not is_number(cell),  # in French, "nombre" is the count
    required=True,
)
COST = Column(
    "cost",
    spellings(
        "price, costs, card cost, kosten, preis, coût, prix, coste, costo, precio, prezzo, custo, preço, prijs, koszt,"
        " cena, kostnad, pris, цена, стоимость"
    ),
    fits=is_number,
    required=True,
)
TYPE = Column(
    "type",
    spellings("kind, card type, category, typ, kartentyp, art, type de carte, tipo, soort, rodzaj, тип"),
    required=True,
)
COPIES = Column(
    "copies",
    spellings(
        "qty, quantity, quant, count, cnt, amount, amt, copy, multi, how many, frequency, freq,"
        " duplicates, duplication, duplicate, dupes, repeat, repeats, #count, #repeat,"
        " # copies, # cards, # in deck, # of copies, # of cards, no of copies,"
        " no of cards, num copies, num cards, card count, card qty, card quantity, copy count, deck count, print count,"
        " print qty, print quantity, qty in deck, quantity in deck, count in deck, copies in deck, copies per deck,"
        " anzahl, menge, stück, kopien, exemplare, quantité, qté, nombre, nb, exemplaires, cantidad, copias, quantità,"
        " copie, quantidade, qtd, aantal, ilość, liczba, antal, количество"
    ),
    fits=lambda cell: is_number(bare_count(cell)),
    numberings=spellings("number, num, no, nr, n, x, nummer, numéro"),
)

_TIMES = r"(?:[x\u00d7] ?\d{1,3}|\d{1,3} ?[x\u00d7]|\d{1,3} cop(?:y|ies))"
_COUNT_IN_NAME = re.compile(rf"(?i)(?<=\S) ?[(\[] ?{_TIMES} ?[)\]]$|^[(\[]{_TIMES}[)\]] | (?:- )?{_TIMES}$|^{_TIMES} ")


@dataclass(frozen=True)
class CountedName:
    name: str
    count: str = ""
    bracketed: bool = False
    """A count without brackets, as in "Damage x2", may well be part of the name."""


def split_count(name: str) -> CountedName:
    """Split a name such as "Extra Head (x2)", "Extra Head x2" or "2x Extra Head" into the bare name and its count."""
    match = _COUNT_IN_NAME.search(name)
    if not match:
        return CountedName(name)
    rest = name[: match.start()] + name[match.end() :]
    return CountedName(rest, re.sub(r"\D", "", match[0]), match[0].strip().endswith((")", "]")))


@dataclass
class Header:
    """The columns that were found in a row of headings, with remarks for the user on how they were read."""

    positions: dict[str, int] = field(default_factory=dict)
    """This gives each column's position, keyed by the column's own name."""
    remarks: list[str] = field(default_factory=list)


def _are_serial_numbers(heading: str, cells: list[str], column: Column) -> bool:
    counts = [bare_count(cell) for cell in cells]
    numbers = sorted(number for number in map(whole_of, counts) if number is not None and number >= 0)
    if len(numbers) < len(cells) or any(re.match(r"0\d", count) for count in counts):
        return True
    if numbers[-1] > _MOST_COPIES or numbers in (list(range(len(cells))), list(range(1, len(cells) + 1))):
        return True
    if numbers[0] == 0 or len(set(numbers)) < len(numbers):
        return False
    if len(numbers) > _FEW_ROWS:
        return True
    raise InputError(f"'{heading}' could be {column.name} or serial numbers: name it '{column.name}' or 'serial'.")


def _stand_in(column: Column, headings: Sequence[str], spare: dict[int, list[str]]) -> int | None:
    """Return the position of the spare column that is `column` under another heading, or None. Refuse a tie."""
    fitting = [at for at, cells in spare.items() if column.could_hold(cells)]
    found = [at for at in fitting if column.answers_to(headings[at])]
    if not found:
        doubtful = [at for at in fitting if folded(headings[at]) in column.numberings]
        found = [at for at in doubtful if not _are_serial_numbers(headings[at], spare[at], column)]
    if len(found) > 1:
        rivals = " and ".join(f"'{headings[at]}'" for at in found)
        raise InputError(f"{rivals} could each be the {column.name}: name the right one '{column.name}'.")
    return found[0] if found else None


def _check_spelling(headings: Sequence[str], spare: dict[int, list[str]], absent: Sequence[Column]) -> None:
    """Refuse a heading that is nearly the name of an absent column.

    A column of notes is fine, but a misspelt column would silently drop its numbers.
    """
    for at, cells in spare.items():
        if any(column.answers_to(headings[at]) for column in absent):
            continue
        likely = [column for column in absent if column.may_be_misspelt]
        names = [column.name for column in likely if not column.needs or column.could_hold(cells)]
        if close := difflib.get_close_matches(simplified(headings[at]), names, 1, 0.7):
            raise InputError(f"there is no column '{simplified(headings[at])}': did you mean '{close[0]}'?")


def read_header(headings: Sequence[str], rows: Sequence[Sequence[str]], columns: Sequence[Column]) -> Header:
    names, header = [simplified(heading) for heading in headings], Header()
    for column in columns:
        if names.count(column.name) > 1:
            raise InputError(f"the column '{column.name}' appears twice: keep one.")
        if column.name in names:
            header.positions[column.name] = names.index(column.name)
    spare = {
        at: [row[at] for row in rows if row[at]]
        for at, name in enumerate(names)
        if name and name not in header.positions
    }
    for column in columns:
        if column.name not in header.positions and (at := _stand_in(column, headings, spare)) is not None:
            header.positions[column.name] = at
            del spare[at]
    usable = [column for column in columns if all(name in header.positions for name in column.needs)]
    absent = [column for column in usable if column.name not in header.positions]
    _check_spelling(headings, spare, absent)
    for column in columns:
        if column.name in header.positions and column not in usable:
            spare[header.positions.pop(column.name)] = []
    renamed = [f"'{headings[at]}' as {name}" for name, at in header.positions.items() if names[at] != name]
    for column in absent:
        if column.required:
            found = named([heading for heading in headings if heading])
            raise InputError(f"the column '{column.name}' is missing: add it, or rename one of {found}.")
    if renamed:
        header.remarks.append(f"reading {', '.join(renamed)}.")
    if spare:
        header.remarks.append(f"these columns are taken as notes: {named([names[at] for at in spare])}.")
    counts = [f"'{headings[at]}'" for at, cells in spare.items() if cells and all(map(COPIES.fits, cells))]
    if counts and COPIES in absent:
        header.remarks.append(f"if the number of copies is under {' or '.join(counts[:3])}, name it 'copies'.")
    return header
