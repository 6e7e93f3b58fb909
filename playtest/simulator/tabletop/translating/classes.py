"""Which of an author's classes compile: dataclasses, named tuples and Enums that leave Python's operators alone."""

import dataclasses
import enum
import types
from typing import Any

from playtest.simulator.files.user_code import is_users
from playtest.simulator.tabletop.translating.kinds import Untranslatable

_HARMLESS = ("__repr__", "__str__", "__annotate__", "__annotate_func__")


def is_authors(function: Any) -> bool:
    if not isinstance(function, types.FunctionType):
        return False
    file = function.__code__.co_filename
    return is_users(file) and file != "<string>"  # from which a dataclass makes its own methods


def is_named_tuple(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def is_dataclass(cls: Any) -> bool:
    return isinstance(cls, type) and "__dataclass_fields__" in vars(cls)


def is_enum(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, enum.Enum) and not issubclass(cls, enum.Flag)


def field_names(cls: Any) -> list[str]:
    return list(cls._fields) if is_named_tuple(cls) else [each.name for each in dataclasses.fields(cls)]


def check_plain(cls: Any) -> None:
    """Refuse a class whose values are made, compared or tested in a way of its own."""
    harmless = (*_HARMLESS, "__init__") if is_enum(cls) else _HARMLESS
    for name, value in (each for base in cls.__mro__ for each in vars(base).items()):
        if name.startswith("__") and name not in harmless and is_authors(value):
            raise Untranslatable(f"{cls.__name__} has its own {name}, which cannot be compiled: use a plain method")
    if is_dataclass(cls):
        is_whole = all(each.init and each.compare for each in dataclasses.fields(cls))
        if not (is_whole and cls.__dataclass_params__.eq):
            raise Untranslatable(f"{cls.__name__} cannot be compiled with eq, init or compare switched off")
