"""Reading `--vary`, and the grid of rule sets that it gives."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from playtest.reports.findings.sections import Row
from playtest.simulator.errors import InputError
from playtest.simulator.model.options import spell
from playtest.simulator.model.rules import Rules, option_name

MAX_POINTS = 400
Vary = Mapping[str, Sequence[Any]]


def _values(text: str) -> list[Any]:
    """Split at the commas outside brackets. `2..5` and `2-5` are ranges."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter == "[") - (letter == "]")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    values: list[Any] = []
    for part in filter(None, map(str.strip, parts)):
        ends = re.fullmatch(r"(-?\d{1,9})\s*(?:\.\.|-)\s*(-?\d{1,9})", part)
        if ends and int(ends[1]) > int(ends[2]):
            raise InputError(f"Write a range with its smaller end first: {ends[2]}..{ends[1]}.")
        values += range(int(ends[1]), int(ends[2]) + 1)[: MAX_POINTS + 1] if ends else [part]
    return values


def by_option(listed: Iterable[tuple[str, Sequence[Any]]]) -> Vary:
    """Key some values by their options' own names, however those were typed. A card keeps its name as typed."""
    vary: dict[str, Sequence[Any]] = {}
    for key, values in listed:
        if option_name(key) in map(option_name, vary):
            raise InputError(f"Write --vary once for each option, but '{key.strip()}' comes twice.")
        vary[key.strip() if "." in key else option_name(key)] = values
    return vary


def read_vary(texts: Sequence[str]) -> Vary:
    listed = []
    for text in texts:
        key, _, listing = text.partition("=")
        if not _values(listing):
            raise InputError(f"Write --vary once for each option, as KEY=1,2,3 or KEY=1..3, not '{text}'.")
        listed.append((key, _values(listing)))
    return by_option(listed)


def grid(rules: Rules, vary: Vary) -> list[tuple[Row, Rules]]:
    """Return each point's values, as the rules read them, and its rules."""
    if math.prod(map(len, vary.values())) > MAX_POINTS:
        raise InputError(f"The grid has more than the limit of {MAX_POINTS} points: vary fewer values.")
    points = {}
    for values in itertools.product(*vary.values()):
        changed = rules.changed(dict(zip(vary, values, strict=True)))
        shown = {key: spell(changed.values.get(key, raw)) for key, raw in zip(vary, values, strict=True)}
        points[tuple(shown.values())] = shown, changed
    whole = [key for key in vary if all(re.fullmatch(r"-?\d+", point[key]) for point, _ in points.values())]
    return [({**point, **{key: int(point[key]) for key in whole}}, changed) for point, changed in points.values()]
