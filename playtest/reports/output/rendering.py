"""Everything that is drawn from a result: the charts, the scorecards, the PDF and the web page."""

from collections.abc import Callable, Iterator
from typing import Any

from playtest.reports.output.charts import chart_texts
from playtest.reports.output.document import document
from playtest.reports.output.fonts import fonts_for, warn_of_missing_letters
from playtest.reports.output.html import web_page
from playtest.reports.output.painter import Painter
from playtest.reports.output.pdf import typeset
from playtest.reports.output.result import HTML, PDF, Result, scorecard_name


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([item for key, item in value.items() if key not in ("svg", "replays")])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)


def render(result: Result, save: Callable[[str, bytes], None], painter: Painter | None = None) -> None:
    """Hand each finished file to `save`."""
    pictures, charted, images, painter = {}, [], {}, painter or Painter()
    for stem, section in result.charted.items():
        assert section.chart
        pictures[stem] = painter.painting(stem, section, result.has_page(section))
        images[f"{stem}.png"] = pictures[stem].png
        charted += chart_texts(section.chart, section.rows)
    report = document(result, pictures)
    texts = [*charted, *_strings(report)]
    pdf, scorecards = typeset(report, fonts_for(texts))
    images |= {scorecard_name(game): image for game, image in scorecards.items()}
    for name, content in {**images, PDF: pdf, HTML: web_page(report)}.items():
        save(name, content)
    warn_of_missing_letters(texts)
