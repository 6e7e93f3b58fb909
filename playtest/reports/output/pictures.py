"""A section's chart as a PNG, and as vector pictures for its page."""

import io
from dataclasses import dataclass

import matplotlib

from playtest.reports.findings.sections import Chart, Row
from playtest.reports.output import theme
from playtest.reports.output.charts import chart_texts, draw, in_pages, themed
from playtest.reports.output.fonts import Fonts, fonts_for

DPI = 150


@dataclass(frozen=True)
class Picture:
    svg: str
    aspect: float
    alt: str


def pictures_of(chart: Chart, rows: list[Row], *, for_a_page: bool) -> tuple[bytes, list[Picture]]:
    """Return a chart as a PNG and, if it is `for_a_page`, as vector pictures too.

    A list that is too tall for one page takes several pictures.
    """
    with themed():
        whole, png, pictures = draw(chart, rows, warn=False), io.BytesIO(), []
        whole.savefig(png, format="png", dpi=DPI, pil_kwargs={"compress_level": 3})
        whole.set_layout_engine("none")  # already laid out
        # Typst drops a whole label of an SVG if it cannot shape one letter, so other fonts go in as outlines.
        own_font = fonts_for(chart_texts(chart, rows)) == Fonts()
        for figure in in_pages(whole, chart, rows) if for_a_page else ():
            with matplotlib.rc_context({"svg.fonttype": "none" if own_font else "path"}):
                figure.savefig(svg := io.StringIO(), format="svg", metadata={"Date": None})
            pictures.append(Picture(svg.getvalue(), theme.WIDTH / figure.get_figheight(), chart.title))
    return png.getvalue(), pictures
