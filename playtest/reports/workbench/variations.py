"""Reading `--vary`, and the grid of rule sets that it gives."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from playtest.reports.findings.sections import Row
from playtest.simulator.errors import InputError
from playtest.simulator.model.options import spell
from playtest.simulator.model.rules import Rules

MAX_POINTS = 400
Vary = Mapping[str, Sequence[Any]]


def _values(text: str) -> list[Any]:
    """Split at the commas outside brackets. `2..5` and `2-5` are ranges."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter == "[") - (letter == "]")
        parts[-1:] = [parts[-1], ""] if letter == "," and depth == 0 else [parts[-1] + letter]
    values: list[Any] = []
    for part in filter(None, map(str.strip, parts)):
        ends = re.fullmatch(r"(-?\d{1,9})\s*(?:\.\.|-)\s*(-?\d{1,9})", part)
        values += range(int(ends[1]), int(ends[2]) + 1)[: MAX_POINTS + 1] if ends else [part]
    return values


def read_vary(texts: Sequence[str]) -> dict[str, list[Any]]:
    vary: dict[str, list[Any]] = {}
    for text in texts:
        key, _, listing = text.partition("=")
        if not _values(listing) or key.strip() in vary:
            raise InputError(f"Write --vary once for each option, as KEY=1,2,3 or KEY=1..3, not '{text}'.")
        vary[key.strip()] = _values(listing)
    return vary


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
