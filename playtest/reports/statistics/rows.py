"""Picking among the typed rows that a study has measured."""

from collections.abc import Callable, Hashable, Iterable
from typing import Protocol, TypeVar

from playtest.simulator.batch.estimates import Estimate

Measured = TypeVar("Measured")
Key = TypeVar("Key", bound=Hashable)


class OfOneLevel(Protocol):
    @property
    def strategy(self) -> str: ...

    @property
    def estimate(self) -> Estimate: ...


def where(rows: Iterable[Measured], **values: object) -> list[Measured]:
    """Return the rows whose attributes have these values."""
    return [row for row in rows if all(getattr(row, name) == value for name, value in values.items())]


def first_where(rows: Iterable[Measured], **values: object) -> Measured | None:
    return next(iter(where(rows, **values)), None)


def grouped(rows: Iterable[Measured], key: Callable[[Measured], Key]) -> dict[Key, list[Measured]]:
    """Gather the rows that have the same key. The groups and their rows keep the order in which they came."""
    groups: dict[Key, list[Measured]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def by_level(rows: Iterable[OfOneLevel]) -> dict[str, Estimate]:
    return {row.strategy: row.estimate for row in rows}
