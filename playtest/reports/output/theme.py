"""One look for every chart: colours from Okabe and Ito's colour-blind-safe set, with a marker each for grey print."""

from typing import Any

WIDTH, PHONE_WIDTH = 7.0, 3.6
"""A chart is drawn so many inches wide for a page, and again for a phone."""
FONT_SIZE = 8.5
"""No text of a chart is smaller. That is over 11 pixels in print, and on a phone that is 390 pixels wide."""
FONT = "DejaVu Sans"
INK, MUTED, RULE, BAND = "#1a1a1a", "#555555", "#dddddd", "#e9edf1"
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9", "#777777")
_BAR_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#777777")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<", ">", "p")

SETTINGS: dict[Any, Any] = {
    "font.family": FONT,
    "font.sans-serif": [FONT],
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,  # a card may be named $x_1$
    "text.usetex": False,
    "axes.titlesize": 9,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "svg.hashsalt": "playtest",
}


def series_style(index: int) -> dict[str, Any]:
    return {"color": _COLOURS[index % len(_COLOURS)], "marker": _MARKERS[index % len(_MARKERS)], "markersize": 4}


def bar_colour(index: int) -> str:
    """Return the colour of a series of bars. The second is lighter than the first, for grey print."""
    return _BAR_COLOURS[index % len(_BAR_COLOURS)]
