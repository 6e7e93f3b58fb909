"""The numbers in a job's state that are the same in every game, and so can be compiled in."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from playtest.simulator.jit import Entry
from playtest.simulator.jit.labels import read_label, write_label
from playtest.simulator.jit.linking import Field
from playtest.simulator.jit.marks import offset_of

_ONE_OF_A_KIND = ("session", "judge", "visible", "rules", "settings", "intervention")
"""Code knows a record only by its type, so no other kind is safe: there may be a second one, with other numbers."""


def _field(kind: np.dtype, name: str, value: float) -> Field:
    layout = [(each, offset_of(kind, each)) for each in kind.names or ()]
    return Field(read_label(layout, name), write_label(name, offset_of(kind, name)), value)


def _within(kind: np.dtype) -> Iterator[np.dtype]:
    yield kind.base
    for name in kind.base.names or ():
        yield from _within(kind.base[name])


def made_elsewhere(entry: Entry) -> set[np.dtype]:
    """The types of which a user's code may hold records of its own."""
    fingerprint = entry.fingerprint
    return {kind for each in fingerprint.records for kind in _within(each)} if fingerprint.users_modules else set()


def numbers_in(record: Any, unless: Collection[np.dtype]) -> Iterator[Field]:
    """A record's own, and those of the records in it that are one of a kind; unless it is of these types."""
    kind = record.dtype
    for name in () if kind in unless else kind.names:
        if kind[name].names and name in _ONE_OF_A_KIND:
            yield from numbers_in(record[name], unless)
        elif kind[name].kind in "biuf":
            yield _field(kind, name, record[name].item())


def named_numbers(kind: np.dtype, values: Mapping[str, float]) -> Iterator[Field]:
    return (_field(kind, name, values[name]) for name in kind.names or () if name in values)
