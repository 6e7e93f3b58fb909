"""A section's chart as a PNG, and as vector pictures for its page."""

import io
from dataclasses import dataclass, field

import matplotlib
from matplotlib.figure import Figure

from playtest.reports.findings.sections import Chart, Row
from playtest.reports.output.charts import PHONE, chart_texts, draw, in_pages, themed
from playtest.reports.output.fonts import Fonts, fonts_for

DPI = 150


@dataclass(frozen=True)
class Picture:
    svg: str
    aspect: float
    alt: str


@dataclass(frozen=True)
class Pictures:
    png: bytes
    for_pages: list[Picture] = field(default_factory=list)
    """A list that is too tall for one page takes several."""
    for_a_phone: Picture | None = None


def _vector(figure: Figure, chart: Chart, rows: list[Row]) -> Picture:
    # Typst drops a whole label of an SVG if it cannot shape one letter, so other fonts go in as outlines.
    own_font = fonts_for(chart_texts(chart, rows)) == Fonts()
    with matplotlib.rc_context({"svg.fonttype": "none" if own_font else "path"}):
        figure.savefig(svg := io.StringIO(), format="svg", metadata={"Date": None})
    return Picture(svg.getvalue(), figure.get_figwidth() / figure.get_figheight(), chart.title)


def pictures_of(chart: Chart, rows: list[Row], *, for_a_page: bool) -> Pictures:
    """Return a chart as a PNG and, if it is `for_a_page`, as vector pictures too."""
    with themed():
        whole, png = draw(chart, rows, warn=False), io.BytesIO()
        whole.savefig(png, format="png", dpi=DPI, pil_kwargs={"compress_level": 3})
        if not for_a_page:
            return Pictures(png.getvalue())
        whole.set_layout_engine("none")  # already laid out
        pages = [_vector(figure, chart, rows) for figure in in_pages(whole, chart, rows)]
        return Pictures(png.getvalue(), pages, _vector(draw(chart, rows, PHONE, warn=False), chart, rows))
