"""Numbers as a designer would say them."""

import re
from collections.abc import Iterable, Sequence

from playtest.reports.findings.sections import RATE, Row
from playtest.reports.statistics.intervals import estimate_in
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.options import spell
from playtest.simulator.model.rules import Rules

_LISTED_CHANGES = 6
_TOO_WIDE_TO_TELL = 60  # in 100


def listed(items: Sequence[object], most: int = 8, joint: str = "and") -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    if any(", " in word for word in words):
        return "; ".join(words)
    return f" {joint} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def number(value: float, places: int = 1, signed: bool = False) -> str:
    return f"{round(value, places) + 0.0:{'+' if signed else ''},.{places}f}"


def counted(amount: float, plural: str, places: int | None = 0) -> str:
    text = f"{amount:g}" if places is None else number(amount, places)
    return f"{text} {re.sub('(?<=ch)es$|s$', '', plural) if text == '1' else plural}"


def at_most(amount: int, plural: str) -> str:
    text = counted(amount, plural)
    return f"{text} or fewer" if amount > 1 else text


def with_range(estimate: Estimate, unit: str = "", places: int = 1, signed: bool = False) -> str:
    value, low, high = (number(end, places, signed) for end in (estimate.value, estimate.low, estimate.high))
    return f"{value}{f' {unit}' if unit else ''} ({low} to {high})"


def in_100(rate: Estimate, noun: str = "games", signed: bool = False) -> str:
    return with_range(rate * 100, f"{noun} in 100".strip(), signed=signed)


def wins(change: Estimate) -> str:
    return in_100(change, "wins", signed=True)


def cell(row: Row | None, name: str = "", *, signed: bool = False, places: int = 1, margin: bool = True) -> str:
    """Write a row's figure as a cell of a table. A rate is written as so many in 100."""
    if not row or row.get(name or "estimate") is None:
        return ""
    is_a_rate = row["unit"] == RATE and not name
    estimate = estimate_in(row, name) * (100 if is_a_rate else 1)
    if is_a_rate and estimate.high - estimate.low >= _TOO_WIDE_TO_TELL:
        return "too uncertain"
    text = number(estimate.value, places, signed)
    has_margin = margin and round(estimate.margin, places) > 0
    return f"{text} \u00b1{number(estimate.margin, places)}" if has_margin else text


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def counts_text(counts: Sequence[int], joint: str = "and") -> str:
    unbroken = len(counts) > 2 and list(counts) == list(range(counts[0], counts[-1] + 1))
    return f"{counts[0]} to {counts[-1]}" if unbroken else listed(counts, joint=joint)


def players_text(counts: Iterable[int | str], joint: str = "and") -> str:
    ordered = sorted(map(int, counts))
    return f"{counts_text(ordered, joint)} players" if ordered[1:] else counted(ordered[0], "players")


def with_players(counts: Iterable[int | str]) -> str:
    return f"with {players_text(counts)}"


def quoted(text: str) -> str:
    return f"\u201c{text}\u201d"


def all_changes(rules: Rules, other: Rules | None = None) -> list[str]:
    """List the ways in which a rule set differs from another, or from the defaults."""
    changes = [f"{name} = {spell(value)}" for name, value in rules.differences(other).items()]
    if rules.game.deck:
        before = {row["id"]: row for row in rules.game.deck.rows(other.deck if other else rules.game.deck.default)}
        for row in rules.deck_rows():
            old = before.pop(row["id"], None)
            edits = [f"{row['name']} {key} = {value}" for key, value in row.items() if old and old[key] != value]
            changes += edits if old else [f"{row['name']} added"]
        changes += [f"{row['name']} removed" for row in before.values()]
    return changes


def changes_text(rules: Rules, other: Rules | None = None) -> str:
    """Name the first few changes, and say how many more there are."""
    changes = all_changes(rules, other)
    hidden = len(changes) - _LISTED_CHANGES
    if hidden > 0:
        changes = [*changes[:_LISTED_CHANGES], f"{hidden} more"]
    return ", ".join(changes)
