"""The numbers in a job's state that are the same in every game, and so can be compiled in."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from playtest.simulator.jit import Entry
from playtest.simulator.jit.labels import read_label, write_label
from playtest.simulator.jit.linking import FixedField
from playtest.simulator.jit.marks import offset_of

_ONE_OF_A_KIND = ("session", "critic", "visible", "rules", "settings", "intervention")
"""Only records with these names are compiled in.

Code knows a record only by its type, so no other kind is safe: there may be a second one, with other numbers.
"""


def _field(kind: np.dtype, name: str, value: float, around: tuple[str, ...] = ()) -> FixedField:
    layout = [(each, offset_of(kind, each)) for each in kind.names or ()]
    return FixedField(read_label(layout, name), (*around, write_label(name, offset_of(kind, name))), value)


def _within(kind: np.dtype) -> Iterator[np.dtype]:
    """Yield this type and each type within it. A type that an array holds is yielded twice."""
    inner = [each for name in kind.base.names or () for each in _within(kind.base[name])]
    yield from [kind.base, *inner] * (2 if kind.shape else 1)


def doubtful_types(state: np.dtype, entry: Entry | None) -> set[np.dtype]:
    """Return the types of which there may be several records.

    Such a type either repeats in the state, or belongs to a record that a user's code in the entry may make.
    """
    found = {kind for kind, count in Counter(_within(state)).items() if count > 1}
    if entry and (fingerprint := entry.fingerprint).users_modules:
        found |= {kind for each in fingerprint.records for kind in _within(each)}
    return found


def numbers_in(record: Any, unless: Collection[np.dtype], around: tuple[str, ...] = ()) -> Iterator[FixedField]:
    """Yield a record's own numbers, and those of the one-of-a-kind records in it. Skip the types in `unless`."""
    kind = record.dtype
    for name in () if kind in unless else kind.names:
        if kind[name].names and name in _ONE_OF_A_KIND:
            yield from numbers_in(record[name], unless, (*around, write_label(name, offset_of(kind, name))))
        elif kind[name].kind in "biuf":
            yield _field(kind, name, record[name].item(), around)


def view_numbers(state: Any, unless: Collection[np.dtype]) -> Iterator[FixedField]:
    return numbers_in(state["visible"], unless, (write_label("visible", offset_of(state.dtype, "visible")),))


def named_numbers(kind: np.dtype, values: Mapping[str, float]) -> Iterator[FixedField]:
    return (_field(kind, name, values[name]) for name in kind.names or () if name in values)
