"""Drawing a section's table as its `Chart` describes."""

import contextlib
import math
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from string import Template
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from playtest.reports.findings import RATE, Chart, Row
from playtest.reports.output import theme

_TITLE_LETTERS = 72
_LABEL_LETTERS = 30
_HARD_SPACE, _JOINED = "\x00", "\x01"  # stand-ins while wrapping
_LABEL_LINES = 4
_LONG_LIST = 30
_MOST_TICKS = 13
_MOST_NUMBERED_SQUARES = 12
_REFERENCE = {"color": theme.MUTED, "linestyle": "--", "linewidth": 0.9}
_EXACT = {"color": theme.INK, "marker": "x", "markersize": 8, "linestyle": "", "markeredgewidth": 0.8}


@contextlib.contextmanager
def themed() -> Iterator[None]:
    with matplotlib.rc_context(theme.SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _text(template: str, row: Row) -> str:
    return Template(template).safe_substitute(row)


def _distinct(template: str, rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(_text(template, row) for row in rows))


def _wrapped(text: str, letters: int, lines: int = 3) -> str:
    """In lines of about equal length. A strategy's name may break at its weights, but a setting stays whole."""
    text = re.sub(r"(?<=[:,])(?=[a-z])", lambda _: f" {_JOINED}", text.replace(" = ", f"{_HARD_SPACE}={_HARD_SPACE}"))
    wrapped = textwrap.wrap(text, letters, max_lines=lines, placeholder="...")
    if 1 < len(wrapped) == len(textwrap.wrap(text, letters)):
        widths = range(min(max(map(len, text.split())), letters), letters + 1)
        wrapped = next(each for width in widths if len(each := textwrap.wrap(text, width)) == len(wrapped))
    return re.sub(f" ?{_JOINED}", "", "\n".join(wrapped)).replace(_HARD_SPACE, " ")


def _scale(row: Row) -> int:
    return 100 if row.get("unit") == RATE else 1


def _draw_estimates(axes: Any, chart: Chart, rows: Sequence[Row], places: dict[str, float], series: list[str]) -> None:
    down = chart.kind == "rows"
    present = [name for name in series if name in _distinct(chart.series, rows)]
    shared = len(rows) > len(_distinct(chart.label, rows)) and chart.kind != "curves"
    for order, name in enumerate(present):
        own = [row for row in rows if _text(chart.series, row) == name]
        shift = (order - (len(present) - 1) / 2) * min(0.2, 0.7 / len(present)) * shared
        own.sort(key=lambda row: places[_text(chart.label, row)])
        at = [places[_text(chart.label, row)] + shift for row in own]
        value, low, high = (np.array([row[key] * _scale(row) for row in own]) for key in ("estimate", "low", "high"))
        errors = {"xerr" if down else "yerr": np.maximum([value - low, high - value], 0)}
        line = "-" if chart.kind == "curves" else ""
        axes.errorbar(
            *((value, at) if down else (at, value)),
            **errors,
            linestyle=line,
            linewidth=1.1,
            **theme.series_style(series.index(name)),
        )
        for place, row in zip(at, own, strict=True):
            if row.get("exact") is not None:
                axes.plot(*(100 * row["exact"], place)[:: 1 if down else -1], **_EXACT)


def _draw_reference(axes: Any, chart: Chart, rows: Sequence[Row]) -> None:
    references = [row["reference"] * _scale(row) for row in rows if row.get("reference") is not None]
    if not references or not chart.reference or np.ptp(references) > 1:
        return
    line, band = (axes.axvline, axes.axvspan) if chart.kind == "rows" else (axes.axhline, axes.axhspan)
    middle = float(np.median(references))
    line(middle, **_REFERENCE, zorder=1)
    if chart.tolerance:
        below = chart.tolerance * (
            middle > 0 or min(row["low"] for row in rows) < 0 or max(row["high"] for row in rows) > 3 * chart.tolerance
        )
        band(middle - 100 * below, middle + 100 * chart.tolerance, color=theme.BAND, zorder=0, linewidth=0)


def _draw_down(axes: Any, chart: Chart, rows: Sequence[Row], labels: list[str], series: list[str], slots: int) -> None:
    _draw_estimates(axes, chart, rows, {label: place for place, label in enumerate(labels)}, series)
    long = slots > _LONG_LIST // 2
    axes.set_yticks(
        range(len(labels)),
        [_wrapped(label, _LABEL_LETTERS + 4 * long, 1 if long else _LABEL_LINES) for label in labels],
        fontsize=8 - long,
    )
    axes.set_ylim(slots - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.set_yticks(np.arange(slots - 1) + 0.5, minor=True)
    axes.tick_params(axis="y", which="minor", length=0)
    axes.grid(axis="y", which="minor")
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))


def _draw_across(axes: Any, chart: Chart, rows: Sequence[Row], series: list[str], narrow: bool) -> None:
    labels = _distinct(chart.label, rows)
    numeric = chart.kind == "curves" and all(label.lstrip("-").isdigit() for label in labels)
    places = {label: float(label if numeric else place) for place, label in enumerate(labels)}
    _draw_estimates(axes, chart, rows, places, series)
    ticks = sorted(labels, key=places.__getitem__)[:: math.ceil(len(labels) / (_MOST_TICKS + 3 * (not narrow)))]
    crowded = len(ticks) * max(map(len, ticks)) > (26 if narrow else 70)
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks([places[tick] for tick in ticks], [_wrapped(tick, 20, 1) for tick in ticks], **slant)
    if not numeric:
        axes.set_xlim(-0.5, len(labels) - 0.5)
    axes.set_xlabel(chart.label_axis)
    axes.grid(axis="y")


def _draw_grid(axes: Any, chart: Chart, rows: Sequence[Row]) -> None:
    down, across = _distinct(chart.series, rows), _distinct(chart.label, rows)
    across = down if set(across) == set(down) else across
    values = np.full((len(down), len(across)), np.nan)
    for row in rows:
        values[down.index(_text(chart.series, row)), across.index(_text(chart.label, row))] = row["estimate"] * _scale(
            row
        )
    mesh = axes.pcolormesh(
        np.arange(len(across) + 1) - 0.5, np.arange(len(down) + 1) - 0.5, values, cmap="Blues", edgecolors="white"
    )
    if max(values.shape) <= _MOST_NUMBERED_SQUARES:
        for row in rows:
            value, margin = row["estimate"] * _scale(row), (row["high"] - row["low"]) / 2 * _scale(row)
            place = across.index(_text(chart.label, row)), down.index(_text(chart.series, row))
            colour = "white" if mesh.norm(value) > 0.6 else theme.INK
            axes.text(
                *place,
                f"{value:.1f} \u00b1{margin:.1f}".replace(" ", "\n" if len(across) > 5 else " "),
                ha="center",
                va="center",
                color=colour,
                fontsize=7.5,
            )
    else:
        axes.figure.colorbar(mesh, ax=axes)
    for names, set_ticks, letters in (
        (across, axes.set_xticks, max(64 // len(across), 6)),
        (down, axes.set_yticks, 22),
    ):
        step = math.ceil(len(names) / _MOST_TICKS)
        set_ticks(range(0, len(names), step), [_wrapped(name, letters, 4) for name in names[::step]])
    axes.set(xlabel=chart.label_axis, ylabel=chart.series_axis, ylim=(len(down) - 0.5, -0.5), frame_on=False)
    axes.tick_params(length=0)


def _layout(chart: Chart, panels: Sequence[Sequence[Row]], labels: int) -> tuple[int, float]:
    """The number of columns, and the height of one panel in inches."""
    if chart.kind == "grid":
        return 1, min(0.9 + 0.36 * len(_distinct(chart.series, panels[0])), 4.5)
    if chart.kind == "rows":
        crowding = max(len(rows) / len(_distinct(chart.label, rows)) for rows in panels)
        lines = max(
            _wrapped(_text(chart.label, row), _LABEL_LETTERS, _LABEL_LINES).count("\n") + 1 for row in panels[0]
        )
        step = 0.155 if labels > _LONG_LIST // 2 else max(0.3, 0.075 * crowding + 0.06, 0.14 * lines)
        return min(
            len(panels), 2 if len(panels) == 4 and labels < 8 else 4 if len(panels) == 4 else 3
        ), 0.75 + labels * step
    marks = max(map(len, panels))
    return 1 if marks > 40 or len(panels) == 1 else 2 if len(panels) <= 4 or marks > 26 else 3, 2.6 if len(
        panels
    ) == 1 else 1.75


def _legend(figure: Figure, chart: Chart, rows: Sequence[Row], series: list[str]) -> None:
    keys: list[tuple[Any, str]] = []
    if chart.kind != "grid" and (len(series) > 1 or (chart.series and chart.kind != "rows")):
        keys = [
            (Line2D([], [], linestyle="", **theme.series_style(index)), _wrapped(name, 28, 2))
            for index, name in enumerate(series)
        ]
    if chart.reference and any(row.get("reference") is not None for row in rows):
        keys.append((Line2D([], [], **_REFERENCE), chart.reference))
    if chart.tolerance:
        keys.append((Patch(color=theme.BAND), f"within {100 * chart.tolerance:g} in 100"))
    if any(row.get("exact") is not None for row in rows):
        keys.append((Line2D([], [], **_EXACT), "exact value"))
    if keys:
        letters = sum(len(name) + 6 for _, name in keys)
        columns = math.ceil(len(keys) / math.ceil(letters / 100))
        figure.legend(
            *zip(*keys, strict=True), loc="outside lower center", ncols=columns, handletextpad=0.4, columnspacing=1.2
        )


def _panels(chart: Chart, rows: Sequence[Row]) -> list[tuple[str, list[Row]]]:
    """One very long list is continued in a second column."""
    if chart.kind == "rows" and not chart.panel and len(_distinct(chart.label, rows)) > _LONG_LIST:
        half = math.ceil(len(rows) / 2)
        return [("", list(rows[:half])), ("", list(rows[half:]))]
    return [(name, [row for row in rows if _text(chart.panel, row) == name]) for name in _distinct(chart.panel, rows)]


def draw(chart: Chart, table: Sequence[Row]) -> Figure:
    """Call it inside `themed`."""
    rows = chart.shown(table)
    panels, series = _panels(chart, rows), _distinct(chart.series, rows)
    own_labels = [_distinct(chart.label, each) for _, each in panels]
    same_labels = chart.kind == "rows" and all(set(labels) & set(own_labels[0]) for labels in own_labels)
    own_labels = [_distinct(chart.label, rows)] * len(panels) if same_labels else own_labels
    stacked = chart.kind == "rows" and not same_labels and bool(chart.panel)
    columns, height = _layout(chart, [each for _, each in panels], max(map(len, own_labels)))
    columns = 1 if stacked else columns
    heights = (
        [0.75 + 0.3 * len(labels) for labels in own_labels] if stacked else [height] * math.ceil(len(panels) / columns)
    )
    title = _wrapped(chart.title, _TITLE_LETTERS)
    figure = Figure((theme.WIDTH, sum(heights) + 0.6 + 0.2 * title.count("\n")), layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", fontsize=11, fontweight="bold")
    ratios = [len(labels) for labels in own_labels] if stacked else None
    cells = figure.subplots(
        len(heights), columns, squeeze=False, height_ratios=ratios, sharex=len(panels) == 2 and not chart.panel
    ).ravel()
    for index, (axes, (name, each)) in enumerate(zip(cells, panels, strict=False)):
        axis = each[0].get("axis") or chart.axis
        if chart.kind == "grid":
            _draw_grid(axes, chart, each)
            name = ", ".join(filter(None, (name, axis)))
        elif chart.kind == "rows":
            _draw_down(axes, chart, each, own_labels[index], series, len(own_labels[index if stacked else 0]))
            axes.set_xlabel(_wrapped(axis, 60 // columns))
            axes.tick_params(labelleft=not same_labels or index % columns == 0)
        else:
            _draw_across(axes, chart, each, series, columns > 1)
            axes.set_ylabel(_wrapped(axis, 22) if index % columns == 0 or not chart.axis else "")
        if chart.kind != "grid":
            _draw_reference(axes, chart, each)
        if not (stacked and name in axis):
            axes.set_title(_wrapped(name, (62 if chart.kind == "rows" else 78) // columns), loc="left")
    for axes in cells[len(panels) :]:
        axes.remove()
    _legend(figure, chart, rows, series)
    return figure
