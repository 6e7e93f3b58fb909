"""The answers to all that the rules ask of words, such as `"venom" in card.tags`.

A compiled word is only a number. But every word comes from the rules, the options or the sheet, so Python can answer
for each of them before play. The answers are data, and an edited sheet needs no compiling.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.tabletop.running.arithmetic import UNSET, WHOLE_LIMIT
from playtest.simulator.tabletop.running.codes import word
from playtest.simulator.tabletop.running.core import LIST_ROOM
from playtest.simulator.tabletop.running.lists import laid_out

RANK, LETTERS, NUMBER = "rank", "letters", "number"
"""These queries give a word's place in Python's order, the codes of its letters, and the number that it spells."""
_ROOM = LIST_ROOM // 4


@dataclass(frozen=True)
class Query:
    name: str
    """This is one of the three above, or the name of a method of `str`."""
    arguments: tuple[Any, ...] = ()

    def of(self, text: str) -> Any:
        """Return the answer for a text, or None if Python would raise."""
        try:
            if self.name == LETTERS:
                return list(map(ord, text))
            if self.name == NUMBER:
                return int(text) if abs(int(text)) < WHOLE_LIMIT else None
            return getattr(text, self.name)(*self.arguments)
        except (ValueError, IndexError):
            return None


def _texts_in(answer: Any) -> list[str]:
    parts = answer if isinstance(answer, list | tuple) else [answer]
    return [each for each in parts if isinstance(each, str)]


def _with_their_answers(texts: set[str], queries: Sequence[Query]) -> list[str]:
    """Add the words that the queries make of these, as often as one query could follow another."""
    newest = texts
    for _ in queries:
        newest = {made for text in newest for query in queries for made in _texts_in(query.of(text))} - texts
        texts = texts | newest
        if len(texts) > _ROOM:
            break
    return sorted(texts)


def laid_out_vocabulary(texts: Iterable[str], queries: Sequence[Query], place: int) -> tuple[list[int], int]:
    """Return the numbers that are to lie at this place in a game's lists, and the handle of the vocabulary."""
    numbers: list[int] = []

    def encoded(answer: Any) -> int:
        if not isinstance(answer, list | tuple):
            return UNSET if answer is None else word(answer) if isinstance(answer, str) else int(answer)
        items = [encoded(each) for each in answer]
        handle = place + len(numbers)
        numbers.extend(laid_out(items, handle))
        if len(numbers) > _ROOM:
            raise InputError(
                "the cards have too much text for the rules to read: give the rules a column of their own."
            )
        return handle

    if not queries:
        return numbers, 0
    ordered = _with_their_answers({"", *texts}, [each for each in queries if each.name != RANK])
    ranks, known = {text: rank for rank, text in enumerate(ordered)}, sorted(ordered, key=word)
    tables = [[ranks[text] if query.name == RANK else query.of(text) for text in known] for query in queries]
    return numbers, encoded([known, *tables])
