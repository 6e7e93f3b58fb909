"""The kinds of rule option, and how each reads a value from a file or from the command line."""

import json
import numbers
import re
import tomllib
from dataclasses import dataclass, field
from typing import Any

from playtest.simulator.errors import InputError, suggest
from playtest.simulator.files.cells import flag_of, fraction_of, meanings, whole_of
from playtest.simulator.model.records import MAX_PLAYERS


def spell(value: Any) -> str:
    """Write a value as a user would type it after `--set`."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_spell_item, value))}]"
    return str(value)


def _spell_item(item: Any) -> str:
    is_bare = not isinstance(item, str) or re.fullmatch(r"\w+", item)
    return spell(item) if is_bare else json.dumps(item, ensure_ascii=False)


def _refusal(name: str, raw: Any, needed: str) -> InputError:
    text = spell(raw)[:40]
    if isinstance(raw, str) and len(readings := sorted(set(meanings(raw).values()))) > 1:
        either = " or ".join(f"{each.normalize():f}" for each in readings)
        return InputError(f"{name} must be {needed}, but '{text}' could be {either}: write one of those.")
    return InputError(f"{name} must be {needed}, not '{text}'.")


def whole_number(name: str, raw: Any, least: int, most: int) -> int:
    value = whole_of(raw) if isinstance(raw, str) else raw
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        raise _refusal(name, raw, f"a whole number from {least:,} to {most:,}")
    return int(value)


def real_number(name: str, raw: Any, least: float, most: float) -> float:
    value = fraction_of(raw) if isinstance(raw, str) else raw
    try:
        number = float("nan" if isinstance(value, bool) else value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        number = float("nan")
    if not least <= number <= most:
        raise _refusal(name, raw, f"a number from {least:g} to {most:g}")
    return number


def one_of(name: str, raw: Any, words: tuple[str, ...]) -> str:
    word = re.sub(r"[\s-]+", "_", spell(raw).strip().strip("\"'").lower())
    if word not in words:
        raise InputError(f"{name} cannot be '{spell(raw)[:40]}': {suggest(word, words)}")
    return word


def as_list(name: str, raw: Any, example: str) -> list[Any]:
    if isinstance(raw, str):
        text = raw.strip()
        try:
            raw = tomllib.loads(f"list = {text if text.startswith('[') else f'[{text}]'}")["list"]
        except (ValueError, RecursionError):
            raise InputError(f"{name} must be a list such as {example}, not '{text[:40]}'.") from None
    return list(raw) if isinstance(raw, list | tuple) else [raw]


@dataclass(frozen=True)
class Option:
    """An option is a rule that a designer may set.

    `readings` are the other values that the printed rules could mean; the rulings study tries each.
    """

    name: str
    default: Any
    meaning: str
    readings: tuple[Any, ...] = field(default=(), kw_only=True)

    def parse(self, raw: Any) -> Any:
        raise NotImplementedError

    @property
    def allowed(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class Whole(Option):
    """This option takes a whole number. If its default is a word such as "unlimited", it takes that word too."""

    least: int
    most: int

    def parse(self, raw: Any) -> int | str:
        if isinstance(self.default, str) and spell(raw).strip().lower() == self.default:
            return self.default
        return whole_number(self.name, raw, self.least, self.most)

    @property
    def allowed(self) -> str:
        return f"{self.least:,} to {self.most:,}" + (f", or {self.default}" if isinstance(self.default, str) else "")


@dataclass(frozen=True)
class Switch(Option):
    def parse(self, raw: Any) -> bool:
        flag = flag_of(spell(raw))
        if flag is None:
            raise InputError(f"{self.name} must be true or false, not '{spell(raw)[:40]}'.")
        return flag

    @property
    def allowed(self) -> str:
        return "true, false"


@dataclass(frozen=True)
class Word(Option):
    """This option takes one of a few words. Compiled code gets the word's position in `words`."""

    words: tuple[str, ...]

    def parse(self, raw: Any) -> str:
        return one_of(self.name, raw, self.words)

    @property
    def allowed(self) -> str:
        return ", ".join(self.words)


@dataclass(frozen=True)
class BySeat(Option):
    """This option takes one number for everyone, or a list by seat whose last entry repeats."""

    least: int
    most: int

    def parse(self, raw: Any) -> int | tuple[int, ...]:
        values = [whole_number(self.name, item, self.least, self.most) for item in as_list(self.name, raw, "[0, 1]")]
        if not 1 <= len(values) <= MAX_PLAYERS:
            raise InputError(f"{self.name} needs one number, or a list of up to {MAX_PLAYERS} by seat such as [0, 1].")
        while len(values) > 1 and values[-1] == values[-2]:
            values.pop()
        return values[0] if len(values) == 1 else tuple(values)

    @property
    def allowed(self) -> str:
        return f"{self.least:,} to {self.most:,}, or a list by seat"


def by_seat(value: int | tuple[int, ...], players: int) -> list[int]:
    values = value if isinstance(value, tuple) else (value,)
    return [values[min(seat, len(values) - 1)] for seat in range(players)]
