"""Drawing a section's table as its `Chart` describes."""

import contextlib
import itertools
import logging
import math
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from string import Template
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from playtest.reports.findings.sections import RATE, Chart, Row
from playtest.reports.output import theme
from playtest.reports.output.fonts import fonts_for, warn_of_missing_letters
from playtest.reports.output.labels import Listing, listing, wrapped

_LONG_LIST, _LETTERS_IN_TWO_COLUMNS = 30, 24
_TALLEST_ON_A_PAGE, _LIST_ON_A_PAGE = 8.4, 7.0
"""These heights are in inches. They leave room for a heading and an answer above the chart."""
_TITLE_LINES = 6
_MARK_INCHES = 0.06
_GRID_LETTERS, _GRID_LINES = 22, 4
_MOST_TICKS = 13
_MOST_NUMBERED_SQUARES = 12
_REFERENCE = {"color": theme.MUTED, "linestyle": "--", "linewidth": 0.9}
_BARS_WIDTH = 0.76
_BEFORE = {"color": theme.INK, "marker": "o", "markersize": 5, "linestyle": "", "markerfacecolor": "white"}
_EXACT = {"color": theme.INK, "marker": "x", "markersize": 8, "linestyle": "", "markeredgewidth": 0.8}


@dataclass(frozen=True)
class Canvas:
    """This is the room that a chart has. Sizes are in inches, and widths of text in ordinary letters."""

    width: float
    least_height: float
    most_columns: int
    title_letters: int
    line_letters: int
    """So many letters of the ordinary size fit across the whole chart."""
    label_letters: int
    """The labels that run down a chart get this width, beside one panel."""


PAGE = Canvas(theme.WIDTH, 3.4, 4, 72, 100, 30)
PHONE = Canvas(theme.PHONE_WIDTH, 2.4, 1, 34, 46, 19)


@dataclass(frozen=True)
class _Panel:
    name: str
    rows: list[Row]
    labels: list[str]


@contextlib.contextmanager
def themed() -> Iterator[None]:
    font_log = logging.getLogger("matplotlib.font_manager")
    level = font_log.level
    font_log.setLevel(logging.ERROR)  # it complains of each borrowed font that has no bold
    try:
        # From matplotlib's own defaults, and not those of the user's matplotlibrc.
        with matplotlib.style.context(["default", theme.SETTINGS]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            yield
    finally:
        font_log.setLevel(level)


def _text(template: str, row: Row) -> str:
    return Template(template).safe_substitute(row)


def _distinct(template: str, rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(_text(template, row) for row in rows))


def chart_texts(chart: Chart, table: Sequence[Row]) -> list[str]:
    """List the texts of a chart that may come from a user."""
    templates = (chart.label, chart.series, chart.panel, "$axis")
    texts = [text for template in templates for text in _distinct(template, chart.shown(table))]
    return [*texts, chart.title, chart.axis, chart.label_axis, chart.series_axis, chart.reference]


def _scale(row: Row) -> int:
    return 100 if row.get("unit") == RATE else 1


def _draw_bars(axes: Any, chart: Chart, rows: Sequence[Row], places: dict[str, float], series: list[str]) -> None:
    present = [name for name in series if name in _distinct(chart.series, rows)]
    width = _BARS_WIDTH / len(present)
    for row in rows:
        name, scale = _text(chart.series, row), _scale(row)
        place = places[_text(chart.label, row)] + (present.index(name) - (len(present) - 1) / 2) * width
        axes.bar(place, scale * row["estimate"], width * 0.92, color=theme.bar_colour(series.index(name)))
        axes.plot([place] * 2, [scale * row["low"], scale * row["high"]], color=theme.INK, linewidth=0.9)
        marks = {"exact": _EXACT, "before": _BEFORE} if chart.before else {"exact": _EXACT}
        for column, style in marks.items():
            if row.get(column) is not None:
                axes.plot(place, scale * row[column], **style)


def _draw_estimates(
    axes: Any, chart: Chart, rows: Sequence[Row], places: dict[str, float], series: list[str], step: float = 1
) -> None:
    down = chart.kind == "rows"
    present = [name for name in series if name in _distinct(chart.series, rows)]
    shared = len(rows) > len(_distinct(chart.label, rows)) and chart.kind != "curves"
    apart = min(max(0.2 * step, _MARK_INCHES), 0.7 * step / len(present))
    for order, name in enumerate(present):
        own = [row for row in rows if _text(chart.series, row) == name]
        shift = (order - (len(present) - 1) / 2) * apart * shared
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
                exact = _scale(row) * row["exact"]
                axes.plot(*((exact, place) if down else (place, exact)), **_EXACT)


def _draw_reference(axes: Any, chart: Chart, rows: Sequence[Row]) -> None:
    references = [row["reference"] * _scale(row) for row in rows if row.get("reference") is not None]
    if not references or not chart.reference or np.ptp(references) > 1:
        return
    line, band = (axes.axvline, axes.axvspan) if chart.kind == "rows" else (axes.axhline, axes.axhspan)
    middle = float(np.median(references))
    line(middle, **_REFERENCE, zorder=1 + 2 * (chart.kind == "bars"))
    if chart.tolerance:
        is_low = min(row["low"] for row in rows) < 0
        is_wide = max(row["high"] for row in rows) > 3 * chart.tolerance
        below = chart.tolerance if middle > 0 or is_low or is_wide else 0
        band(middle - 100 * below, middle + 100 * chart.tolerance, color=theme.BAND, zorder=0, linewidth=0)


def _draw_down(
    axes: Any, chart: Chart, rows: Sequence[Row], labels: list[str], series: list[str], down: Listing
) -> None:
    edges = down.edges(labels)
    places = [(top + bottom) / 2 for top, bottom in itertools.pairwise(edges)]
    _draw_estimates(axes, chart, rows, dict(zip(labels, places, strict=True)), series, down.step)
    axes.set_yticks(places, [down.texts[label] for label in labels])
    axes.tick_params(axis="y", length=0)
    if len(labels) > _LONG_LIST:  # so that the first names have a scale in view too
        axes.tick_params(axis="x", top=True, labeltop=True)
        axes.grid(axis="x")
    axes.set_yticks(edges[1:-1], minor=True)
    axes.tick_params(axis="y", which="minor", length=0)
    axes.grid(axis="y", which="minor")
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], min_n_ticks=3))


def _draw_across(axes: Any, chart: Chart, rows: Sequence[Row], series: list[str], narrow: bool) -> None:
    labels = _distinct(chart.label, rows)
    numeric = chart.kind == "curves" and all(label.lstrip("-").isdigit() for label in labels)
    places = {label: float(label if numeric else place) for place, label in enumerate(labels)}
    (_draw_bars if chart.kind == "bars" else _draw_estimates)(axes, chart, rows, places, series)
    ticks = sorted(labels, key=places.__getitem__)[:: math.ceil(len(labels) / (_MOST_TICKS + 3 * (not narrow)))]
    crowded = len(ticks) * max(map(len, ticks)) > (26 if narrow else 70)
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks([places[tick] for tick in ticks], [wrapped(tick, 20, 1) for tick in ticks], **slant)
    if not numeric:
        axes.set_xlim(-0.5, len(labels) - 0.5)
    axes.set_xlabel(chart.label_axis)
    axes.grid(axis="y")


def _grid_letters(canvas: Canvas) -> int:
    return int(_GRID_LETTERS * canvas.width / PAGE.width)


def _draw_grid(axes: Any, chart: Chart, rows: Sequence[Row], canvas: Canvas) -> None:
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
    most_squares = int(_MOST_NUMBERED_SQUARES * canvas.width / PAGE.width)
    if max(values.shape) <= most_squares:
        for row in rows:
            value, margin = row["estimate"] * _scale(row), (row["high"] - row["low"]) / 2 * _scale(row)
            place = across.index(_text(chart.label, row)), down.index(_text(chart.series, row))
            colour = "white" if mesh.norm(value) > 0.6 else theme.INK
            axes.text(
                *place,
                f"{value:.1f} \u00b1{margin:.1f}".replace(" ", "\n" if 2 * len(across) >= most_squares else " "),
                ha="center",
                va="center",
                color=colour,
            )
    else:
        axes.figure.colorbar(mesh, ax=axes)
    for names, set_ticks, letters in (
        (across, axes.set_xticks, max(64 // len(across), 6)),
        (down, axes.set_yticks, _grid_letters(canvas)),
    ):
        step = math.ceil(len(names) / _MOST_TICKS)
        set_ticks(range(0, len(names), step), [wrapped(name, letters, _GRID_LINES) for name in names[::step]])
    if canvas is PHONE:
        axes.tick_params(axis="x", labelrotation=90)
    axes.set(xlabel=chart.label_axis, ylabel=chart.series_axis, ylim=(len(down) - 0.5, -0.5), frame_on=False)
    axes.tick_params(length=0)


def _columns(chart: Chart, panels: Sequence[_Panel]) -> int:
    if chart.kind == "rows":
        return min(len(panels), 3) if len(panels) != 4 else 2 if len(panels[0].labels) < 8 else 4
    marks = max(len(panel.rows) for panel in panels)
    if chart.kind == "grid" or marks > 40 or len(panels) == 1:
        return 1
    return 2 if len(panels) in (2, 4) or marks > 26 else 3


def _panel_height(chart: Chart, panels: Sequence[_Panel], down: Listing, canvas: Canvas) -> float:
    """Return the height, in inches, that the tallest of these panels needs."""
    if chart.kind == "grid":
        names = _distinct(chart.series, panels[0].rows)
        lines = max(wrapped(name, _grid_letters(canvas), _GRID_LINES).count("\n") + 1 for name in names)
        return (1.6 if canvas is PHONE else 0.9) + max(0.36, 0.16 * lines) * min(len(names), 10)
    if chart.kind == "rows":
        return 0.75 + max(down.height(panel.labels) for panel in panels)
    return 2.6 if len(panels) == 1 else 1.75


def _key(chart: Chart, index: int) -> Any:
    if chart.kind == "bars":
        return Patch(color=theme.bar_colour(index))
    return Line2D([], [], linestyle="", **theme.series_style(index))


def _legend(figure: Figure, chart: Chart, rows: Sequence[Row], series: list[str], canvas: Canvas) -> None:
    """Put the key under the chart, and make the figure taller by as much as that needs."""
    keys: list[tuple[Any, str]] = []
    if chart.kind != "grid" and (len(series) > 1 or (chart.series and chart.kind != "rows")):
        keys = [(_key(chart, index), wrapped(name, 28, 2)) for index, name in enumerate(series)]
    if chart.before:
        keys.append((Line2D([], [], **_BEFORE), chart.before))
    if chart.reference and any(row.get("reference") is not None for row in rows):
        keys.append((Line2D([], [], **_REFERENCE), chart.reference))
    if chart.tolerance:
        keys.append((Patch(color=theme.BAND), f"within {100 * chart.tolerance:g} in 100"))
    if any(row.get("exact") is not None for row in rows):
        keys.append((Line2D([], [], **_EXACT), "exact value"))
    if keys:
        widths = [max(map(len, name.split("\n"))) + 6 for _, name in keys]
        columns = len(keys) if sum(widths) <= canvas.line_letters else max(canvas.line_letters // max(widths), 1)
        lines = math.ceil(len(keys) / columns) * max(name.count("\n") + 1 for _, name in keys)
        figure.set_figheight(figure.get_figheight() + 0.18 * lines)
        figure.legend(
            *zip(*keys, strict=True), loc="outside lower center", ncols=columns, handletextpad=0.4, columnspacing=1.2
        )


def _labelled(chart: Chart, rows: Sequence[Row], labels: Sequence[str]) -> list[Row]:
    wanted = set(labels)
    return [row for row in rows if _text(chart.label, row) in wanted]


def _panels(chart: Chart, rows: Sequence[Row]) -> list[_Panel]:
    groups = {name: [row for row in rows if _text(chart.panel, row) == name] for name in _distinct(chart.panel, rows)}
    panels = [_Panel(name, each, _distinct(chart.label, each)) for name, each in groups.items()]
    if chart.kind == "rows" and all(set(panel.labels) & set(panels[0].labels) for panel in panels):
        return [_Panel(panel.name, panel.rows, _distinct(chart.label, rows)) for panel in panels]
    return panels


def _listing(chart: Chart, rows: Sequence[Row], canvas: Canvas) -> Listing:
    panels, labels = _panels(chart, rows), _distinct(chart.label, rows)
    letters = _LETTERS_IN_TWO_COLUMNS if _in_two_columns(chart, labels, canvas) else canvas.label_letters
    marks = max(len(panel.rows) / len(_distinct(chart.label, panel.rows)) for panel in panels)
    return listing(labels, letters, max(len(panel.labels) for panel in panels), marks)


def _in_two_columns(chart: Chart, labels: Collection[str], canvas: Canvas) -> bool:
    """Say whether the chart is one very long list, which is continued in a second column."""
    return chart.kind == "rows" and not chart.panel and len(labels) > _LONG_LIST and canvas.most_columns > 1


def _figure(chart: Chart, rows: Sequence[Row], series: list[str], down: Listing, canvas: Canvas) -> Figure:
    panels = _panels(chart, rows)
    if continued := _in_two_columns(chart, down.texts, canvas):
        panels = [_Panel("", _labelled(chart, rows, half), half) for half in down.divided(panels[0].labels, 2)]
    same_labels = chart.kind == "rows" and all(panel.labels == panels[0].labels for panel in panels)
    stacked = chart.kind == "rows" and not same_labels and not continued
    columns = 1 if stacked else min(_columns(chart, panels), canvas.most_columns)
    share = canvas.width / PAGE.width / columns  # of the room that one panel has on a page
    bands = [[panel] for panel in panels] if stacked else [panels] * math.ceil(len(panels) / columns)
    title = wrapped(chart.title, canvas.title_letters, _TITLE_LINES, weight="bold")
    height = sum(_panel_height(chart, band, down, canvas) for band in bands) + 0.45 + 0.2 * title.count("\n")
    figure = Figure((canvas.width, max(height, canvas.least_height)), layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", fontsize=11, fontweight="bold")
    ratios = [down.height(panel.labels) for panel in panels] if stacked else None
    cells = figure.subplots(len(bands), columns, squeeze=False, height_ratios=ratios, sharex=continued).ravel()
    for index, (axes, panel) in enumerate(zip(cells, panels, strict=False)):
        name, axis = panel.name, panel.rows[0].get("axis") or chart.axis
        if chart.kind == "grid":
            _draw_grid(axes, chart, panel.rows, canvas)
            name = ", ".join(filter(None, (name, axis)))
        elif chart.kind == "rows":
            _draw_down(axes, chart, panel.rows, panel.labels, series, down)
            axes.set_ylim(max(down.height(each.labels) for each in bands[index // columns]), 0)
            axes.set_xlabel(wrapped(axis, int(52 * share), 4))
            axes.tick_params(labelleft=not same_labels or index % columns == 0)
        else:
            _draw_across(axes, chart, panel.rows, series, share < 1)
            axes.set_ylabel(wrapped(axis, 22) if index % columns == 0 or not chart.axis else "")
        if chart.kind != "grid":
            _draw_reference(axes, chart, panel.rows)
        if not (stacked and name in axis):
            axes.set_title(wrapped(name, int((52 if chart.kind in ("rows", "grid") else 72) * share)), loc="left")
    for axes in cells[len(panels) :]:
        axes.remove()
    _legend(figure, chart, rows, series, canvas)
    return figure


def _lettered(chart: Chart, table: Sequence[Row]) -> contextlib.AbstractContextManager[None]:
    """Return a context in which text uses fonts that hold the chart's letters.

    The last font family is for a browser that has none of the others.
    """
    return matplotlib.rc_context({"font.family": [*fonts_for(chart_texts(chart, table)).families, "sans-serif"]})


def draw(chart: Chart, table: Sequence[Row], canvas: Canvas = PAGE, *, warn: bool = True) -> Figure:
    """Draw a table as its chart describes. Call this inside `themed`.

    With `warn`, the user is warned of letters that no font holds.
    """
    if warn:
        warn_of_missing_letters(chart_texts(chart, table))
    rows = chart.shown(table)
    with _lettered(chart, table):
        return _figure(chart, rows, _distinct(chart.series, rows), _listing(chart, rows, canvas), canvas)


def in_pages(whole: Figure, chart: Chart, table: Sequence[Row]) -> list[Figure]:
    """Return the chart as one figure for each page. Call this inside `themed`.

    A list that is too tall for a page becomes several figures with one key and one scale.
    """
    if chart.kind != "rows" or whole.get_figheight() <= _TALLEST_ON_A_PAGE:
        return [whole]
    rows = chart.shown(table)
    scales = {axes.get_title("left"): axes.get_xlim() for axes in whole.axes}
    with _lettered(chart, table):
        down, series = _listing(chart, rows, PAGE), _distinct(chart.series, rows)
        runs = down.divided(list(down.texts), math.ceil(whole.get_figheight() / _LIST_ON_A_PAGE))
        pages = [_figure(chart, _labelled(chart, rows, run), series, down, PAGE) for run in runs]
    if len(scales) == len(whole.axes) or not chart.panel:
        for axes in (axes for page in pages for axes in page.axes):
            axes.set_xlim(scales.get(axes.get_title("left")))
    return pages
