"""Python functions that machine code can call."""

import ctypes
from collections.abc import Callable

from playtest.simulator.jit.entry import Entry
from playtest.simulator.jit.marks import Argument, word_count
from playtest.simulator.jit.native import FAILED, entry_type


class Callback:
    """A Python function with an address that machine code can call. It takes whole numbers and returns one.

    If the function raises, the caller gets `FAILED`, and the exception is kept in `error`.
    """

    def __init__(self, function: Callable[..., int], words: int) -> None:
        self.function = function
        self.error: BaseException | None = None
        self._pointer = entry_type(words)(self._guarded)
        self.address = int(ctypes.cast(self._pointer, ctypes.c_void_p).value or 0)

    def _guarded(self, *words: int) -> int:
        try:
            return self.function(*words)
        except BaseException as error:  # nothing may escape into machine code
            self.error = error
            return FAILED


class PythonEntry(Entry):
    """An entry whose function is never compiled."""

    def __init__(self, function: Callable[..., int], *arguments: Argument) -> None:
        super().__init__(function, *arguments)
        self.callback = Callback(self._from_words, word_count(arguments))
        self.address = self.callback.address
