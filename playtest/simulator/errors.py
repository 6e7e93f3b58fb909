"""The failures that reach a user as one sentence."""

import contextlib
import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextvars import ContextVar

_MOST_FAULTS = 30


class PlaytestError(Exception):
    """A failure whose message is complete without a traceback."""


class InputError(PlaytestError, ValueError):
    """An option, value, name or file that cannot be used."""


class StrategyError(PlaytestError):
    """A strategy made an illegal choice, or raised, in the middle of a game."""


class RuleError(Exception):
    """A mistake in a game's own rules. It is reported with the line that made it."""

    place = ""
    """This says where the mistake is, if no single line made it."""


class PastALimit(RuleError):
    """The rules are sound Python, but go beyond a stated limit of compiled games."""


class PlaytestWarning(UserWarning):
    """Something that the user should know, but that does not stop a run."""


_remarks: ContextVar[tuple[list[str], ...]] = ContextVar("remarks", default=())


def remark(text: str) -> None:
    """Warn of something that bears on the results, and so belongs in the report too."""
    for collected in _remarks.get():
        collected.append(text)
    warnings.warn(text, PlaytestWarning, stacklevel=1)


@contextlib.contextmanager
def collecting_remarks() -> Iterator[list[str]]:
    """Yield a list that gets each remark that the block makes."""
    collected: list[str] = []
    token = _remarks.set((*_remarks.get(), collected))
    try:
        yield collected
    finally:
        _remarks.reset(token)


def suggest(word: str, valid: Iterable[str]) -> str:
    """Return the end of a sentence that points from a wrong word to the nearest valid one, or lists the choices."""
    words = list(valid)
    if not words:
        return "there are none to choose from."
    close = difflib.get_close_matches(word.lower(), words, n=1, cutoff=0.6)
    if close:
        return f"did you mean '{close[0]}'?"
    if len(words) <= 12:
        return f"choose from {', '.join(words)}."
    return f"the nearest is '{difflib.get_close_matches(word.lower(), words, n=1, cutoff=0)[0]}'."


def together(faults: Iterable[str]) -> str:
    """Join sentences that each tell of a fault, so that all can be mended in one go."""
    first, *others = distinct = list(dict.fromkeys(faults))
    if not others:
        return first
    more = [f"... and {len(distinct) - _MOST_FAULTS} more."] if len(distinct) > _MOST_FAULTS else []
    return "\n  ".join([f"{len(distinct)} things need mending:", *distinct[:_MOST_FAULTS], *more])


def faults_in(error: InputError) -> list[str]:
    """Return the sentences of an error, which may have been put `together`."""
    first, *others = str(error).split("\n  ")
    return others or [first]
