"""From the JSON that playtest has stored to the dataclasses that it came from."""

import functools
from typing import Any, TypeVar

from playtest.simulator.errors import InputError

Stored = TypeVar("Stored")


def _as_it_is(value: Any, kind: type) -> Any:
    """Return the value unchanged, or raise a TypeError if it is of another type.

    Left to itself, cattrs would make 3 of 3.7, and a text of anything, so that damage went unnoticed.
    """
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is not {kind.__name__}")
    return value


@functools.cache
def _converter() -> Any:
    import cattrs

    converter = cattrs.Converter()
    for kind in (int, str):
        converter.register_structure_hook(kind, _as_it_is)
    return converter


def structured(data: Any, kind: type[Stored], what: str) -> Stored:
    """Build a `kind` from stored JSON, or raise an InputError that says `what` is damaged.

    Keys that are missing take their defaults, which is how a file from before they were added is read.
    """
    import cattrs

    try:
        return _converter().structure(data, kind)
    except cattrs.BaseValidationError as error:
        raise InputError(f"{what} is damaged ({cattrs.transform_error(error)[0][:80]}): copy it again.") from None
