"""Reading a number, or a yes or no, as people type them and spreadsheets save them.

Sheets, logs, rules files and flags all come here, so a value that one of them takes means the same in the others.
"""

import decimal
import functools
import re
import unicodedata
from decimal import Decimal

_SIGNS = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2019": "'"})
_SHAPE = re.compile(r"([+-]?)([\d.,][\d.,_' ]{0,40})(e[+-]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,_' ])\d{3}(?:(?P=mark)\d{3})*")
_SPREADSHEET_DIGITS = decimal.Context(prec=15)
"""A spreadsheet shows no more than 15 digits, so to its user =1.1*50 is 55 and not 55.00000000000001."""
_TIMES = re.compile(r"(?i)^[x\u00d7]\s*(?=\d)|(?<=\d)\s*[x\u00d7]$")

_YES = (
    "true yes y on x \u2713 \u2714 \u2611 \u2705 wahr ja vrai oui verdadero s\u00ed si vero s\u00ec verdadeiro sim waar"
    " prawda tak sant sand истина да"
)
_UNTICKED = frozenset({"false", "\u2610", "falsch", "faux", "falso", "onwaar", "fa\u0142sz", "falskt", "falsk", "ложь"})
_NO = (*_UNTICKED, "no", "n", "off", "nein", "non", "n\u00e3o", "nee", "nie", "nej", "нет")
_FLAGS = {**dict.fromkeys(_YES.split(), True), **dict.fromkeys(_NO, False)}


def _plain_digits(written: str, decimal_mark: str) -> str | None:
    """Return the number without its thousands separators, or None if it makes no sense with this decimal mark."""
    whole, _, fraction = written.partition(decimal_mark)
    if grouped := _GROUPED.fullmatch(whole):
        whole = whole.replace(grouped["mark"], "")
    return f"{whole or 0}.{fraction or 0}" if (whole + fraction).isdigit() else None


@functools.lru_cache(maxsize=4096)
def meanings(text: str) -> dict[str, Decimal]:
    """Return the number in a text under each decimal mark that it could have been written with.

    The result is empty if the text is no number. Nearly always the readings agree, or only one fits. They differ for a
    text such as 1.234, which in Germany is over a thousand.
    """
    if any(unicodedata.category(letter) == "No" for letter in text):  # such as a power's raised digit
        return {}
    shape = _SHAPE.fullmatch(unicodedata.normalize("NFKC", text).translate(_SIGNS).strip().lstrip("'").lower())
    if not shape:
        return {}
    sign, written, exponent = shape.groups("")
    found = {}
    for mark in ".,":
        is_grouped = exponent and mark not in written and not written.isdigit()  # which no 1.234e5 is
        if not is_grouped and (digits := _plain_digits(written, mark)):
            number = Decimal(sign + digits + exponent)
            found[mark] = number if is_whole(number) else _SPREADSHEET_DIGITS.plus(number)
    return found


def is_whole(number: Decimal) -> bool:
    return number == number.to_integral_value()


def is_number(text: str) -> bool:
    return bool(meanings(text))


def number_of(text: str) -> Decimal | None:
    """Return the number in a text, or None if the text is no number or could be either of two."""
    numbers = set(meanings(text).values())
    return numbers.pop() if len(numbers) == 1 else None


def whole_of(text: str) -> int | None:
    number = number_of(text)
    return int(number) if number is not None and is_whole(number) else None


def fraction_of(text: str) -> Decimal | None:
    """Read a number as `number_of` does, but for a place where fractions are usual.

    A point is then taken for a decimal point, as it is in all that playtest prints.
    """
    return meanings(text).get(".") if "." in text and "," not in text and "." in meanings(text) else number_of(text)


def bare_count(text: str) -> str:
    """Strip the multiplication sign from a count, so that "x2" and "2x" both become "2"."""
    return _TIMES.sub("", text)


def flag_of(text: str) -> bool | None:
    """Return True for a yes, False for a no, and None if the text says neither."""
    number = number_of(text)
    return bool(number) if number in (0, 1) else _FLAGS.get(text.strip().casefold())


def is_blank(text: str) -> bool:
    """Return whether a cell is empty or holds an unticked checkbox, since those often run on below a table."""
    return not text or text.casefold() in _UNTICKED
