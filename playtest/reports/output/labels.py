"""Fitting words into a chart: wrapping them, and making room for each label of a list."""

import itertools
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from playtest.reports.output.theme import FONT_SIZE

_HARD_SPACE, _JOINED = "\x00", "\x01"  # stand-ins while wrapping
_LETTER_EMS = 0.62
"""The letters of ordinary text average at most this width, in ems."""
_FEWEST_LETTERS = 6
_LINE_SPACING = 1.22
_MOST_LABEL_LINES = 24
_SHORT_LIST = 15


def _broken(text: str, letters: int, lines: int) -> str:
    """Break a text into lines of about equal length, and cut it short if it needs more than `lines`.

    A strategy's name may break at its weights, but a setting stays whole.
    """
    text = re.sub(r"(?<=[:,])(?=[a-z])", lambda _: f" {_JOINED}", text.replace(" = ", f"{_HARD_SPACE}={_HARD_SPACE}"))
    parts = textwrap.wrap(text, letters)
    if len(parts) > lines:
        parts[lines - 1 :] = [f"{parts[lines - 1][: letters - 3]}..."]
    elif len(parts) > 1:
        widths = range(min(max(map(len, text.split())), letters), letters + 1)
        parts = next(each for width in widths if len(each := textwrap.wrap(text, width)) == len(parts))
    return re.sub(f" ?{_JOINED}", "", "\n".join(parts)).replace(_HARD_SPACE, " ")


def _ems(line: str, weight: str) -> float:
    return float(text_to_path.get_text_width_height_descent(line, FontProperties(size=1, weight=weight), False)[0])


def wrapped(text: str, letters: int, lines: int = 3, weight: str = "normal") -> str:
    """Wrap a text to the width of `letters` ordinary letters. Fewer capitals or Chinese letters fit that width."""
    room = letters * _LETTER_EMS
    while True:
        broken = _broken(text, letters, lines)
        widest = max((_ems(line, weight) for line in broken.split("\n") if 2 * len(line) > room), default=0)
        if widest <= room or letters <= _FEWEST_LETTERS:
            return broken
        letters = max(int(letters * room / widest), _FEWEST_LETTERS)


@dataclass(frozen=True)
class Listing:
    """A listing holds the labels that run down a chart, and the room that each one takes."""

    texts: dict[str, str]
    heights: dict[str, float]
    """Each label's height is in inches."""
    step: float
    """No label gets less than this height, which is what its marks need."""

    def height(self, labels: Iterable[str]) -> float:
        return sum(self.heights[label] for label in labels)

    def edges(self, labels: Iterable[str]) -> list[float]:
        return [0, *itertools.accumulate(self.heights[label] for label in labels)]

    def divided(self, labels: Sequence[str], count: int) -> list[list[str]]:
        """Divide the labels into at most `count` runs of about equal height."""
        runs: list[list[str]] = [[] for _ in range(count)]
        edges = self.edges(labels)
        for label, (top, bottom) in zip(labels, itertools.pairwise(edges), strict=True):
            runs[int(count * (top + bottom) / 2 / edges[-1])].append(label)
        return [run for run in runs if run]


def listing(labels: Sequence[str], letters: int, longest_panel: int, marks_per_label: float) -> Listing:
    """Wrap the labels to the width of so many letters. A long list is set more tightly."""
    if longest_panel > _SHORT_LIST:
        gap, step = 0.035, max(0.18, 0.09 * marks_per_label)
    else:
        gap, step = 0.11, max(0.3, 0.075 * marks_per_label + 0.06)
    texts = {label: wrapped(label, letters, _MOST_LABEL_LINES) for label in labels}
    line = FONT_SIZE * _LINE_SPACING / 72
    heights = {label: max(step, line * (text.count("\n") + 1) + gap) for label, text in texts.items()}
    return Listing(texts, heights, step)
