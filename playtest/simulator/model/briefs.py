"""Telling many events in a few lines. Each event gives a `Brief`, and those of a kind are joined."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from playtest.simulator.model.declaration import ordinal
from playtest.simulator.model.records import MAX_PLAYERS

_MOST_NAMED = 16


class Line(StrEnum):
    STORY = "story"
    """Choices and luck are told in their order."""
    CARDS = "cards"
    """Cards are told by where they went."""
    NOW = "now"
    """Whatever else changed is told as it ends up."""


@dataclass(frozen=True)
class Brief:
    line: Line
    seat: str
    """This is a seat's ordinal, or is empty if the event is the whole table's."""
    topic: str
    items: Sequence[str] = field(default_factory=list)
    unnamed: int = 0
    """So many cards are not among the items."""
    before: Sequence[str] = field(default_factory=list)
    """The items take the place of these."""
    is_a_collection: bool = False


def with_counts(names: Iterable[str]) -> str:
    """List each name once, with its count if it comes more often."""
    return ", ".join(name if count == 1 else f"{name} x{count}" for name, count in Counter(names).items())


def _by_seat(briefs: Iterable[tuple[str, str]]) -> str:
    """Join what is said of each seat, given the seat and the words. Neighbours of one seat share its name."""
    runs = [(seat, "; ".join(text for _, text in run)) for seat, run in itertools.groupby(briefs, lambda each: each[0])]
    return " ".join(f"[{seat or 'table'}] {text}." for seat, text in runs)


def _story(briefs: Sequence[Brief]) -> str:
    told = []
    for (seat, topic), run in itertools.groupby(briefs, lambda each: (each.seat, each.topic)):
        items = ", ".join(item for each in run for item in each.items)
        told.append((seat, f"{topic}: {items}" if items else topic))
    return _by_seat(told)


def _by_topic(briefs: Sequence[Brief]) -> dict[tuple[str, str], list[Brief]]:
    """Group briefs by seat, with the table last, and then by topic in the order in which each first comes."""
    seats, grouped = [*map(ordinal, range(MAX_PLAYERS)), ""], dict[tuple[str, str], list[Brief]]()
    for each in sorted(briefs, key=lambda each: seats.index(each.seat)):
        grouped.setdefault((each.seat, each.topic), []).append(each)
    return grouped


def _cards(briefs: Sequence[Brief]) -> str:
    told = []
    for (seat, place), arrivals in _by_topic(briefs).items():
        names, unnamed = [name for each in arrivals for name in each.items], sum(each.unnamed for each in arrivals)
        if len(set(names)) > _MOST_NAMED:
            names, unnamed = [], unnamed + len(names)
        cards = filter(None, [with_counts(names), {0: "", 1: "a card"}.get(unnamed, f"{unnamed} cards")])
        told.append((seat, f"to {place}: {', '.join(cards)}" if names or unnamed else place))
    return _by_seat(told)


def what_changed(before: Sequence[str], now: Sequence[str]) -> str:
    """Say what has come into a collection and what has gone. A dictionary's entries are written `key = value`."""
    come, gone = Counter(now) - Counter(before), Counter(before) - Counter(now)
    old_values = dict(each.split(" = ", 1) for each in gone if " = " in each)
    changes = []
    for each in come.elements():
        was = old_values.pop(each.partition(" = ")[0], None)
        changes.append(f"{each} (was {was})" if was else each if " = " in each else f"+ {each}")
    changes += [f"{key} = none (was {was})" for key, was in old_values.items()]
    changes += [f"- {each}" for each in gone.elements() if " = " not in each]
    return "empty" if not now else ", ".join(changes or now)


def _now(briefs: Sequence[Brief]) -> str:
    told = []
    for (seat, topic), changes in _by_topic(briefs).items():
        before, now = list(changes[0].before), list(changes[-1].items)
        if before != now and changes[0].is_a_collection:
            told.append((seat, f"{topic}: {what_changed(before, now)}"))
        elif before != now:
            told.append((seat, f"{topic}: {now[0]}" + ("" if before == ["none"] else f" (was {before[0]})")))
    return _by_seat(told)


def abridged(briefs: Sequence[Brief]) -> list[str]:
    """Return at most three lines: what was chosen and what luck brought, where cards went, and what else changed."""
    tellers = ((Line.STORY, "", _story), (Line.CARDS, "Cards: ", _cards), (Line.NOW, "Now: ", _now))
    lines = [(heading, tell([each for each in briefs if each.line == line])) for line, heading, tell in tellers]
    return [f"  {heading}{text}" for heading, text in lines if text]
