"""The failures that reach a user as one sentence."""

import difflib
from collections.abc import Iterable


class PlaytestError(Exception):
    """A failure whose message is complete without a traceback."""


class InputError(PlaytestError, ValueError):
    """An option, value, name or file that cannot be used."""


class StrategyError(PlaytestError):
    """A strategy made an illegal choice, or raised, in the middle of a game."""


class RuleError(Exception):
    """A mistake in a game's own rules. It is reported with the line that made it."""

    place = ""
    """For one that no single line made."""


class PlaytestWarning(UserWarning):
    """Something that the user should know, but that does not stop a run."""


def suggest(word: str, valid: Iterable[str]) -> str:
    """The end of a sentence that points from a wrong word to the nearest valid one."""
    words = list(valid)
    if not words:
        return "there are none to choose from."
    close = difflib.get_close_matches(word.lower(), words, n=1, cutoff=0.6)
    if close:
        return f"did you mean '{close[0]}'?"
    if len(words) <= 12:
        return f"choose from {', '.join(words)}."
    return f"the nearest is '{difflib.get_close_matches(word.lower(), words, n=1, cutoff=0)[0]}'."
