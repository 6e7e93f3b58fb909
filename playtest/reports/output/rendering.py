"""Everything that is drawn from a result: the charts, the scorecards, the PDF and the web page."""

from collections.abc import Callable, Iterator
from typing import Any

from playtest.reports.output.charts import chart_texts
from playtest.reports.output.document import document, has_page
from playtest.reports.output.fonts import fonts_for, warn_of_missing_letters
from playtest.reports.output.html import web_page
from playtest.reports.output.pdf import typeset
from playtest.reports.output.pictures import pictures_of
from playtest.reports.output.result import HTML, PDF, Result, scorecard_name


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([item for key, item in value.items() if key not in ("svg", "replays")])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)


def render(result: Result, save: Callable[[str, bytes], None]) -> None:
    """Hand each finished file to `save`."""
    pictures, charted, images = {}, [], {}
    for part in result.parts:
        for section in part.sections:
            if section.chart and section.chart.shown(section.rows):
                stem, for_a_page = part.stem(section), has_page(section, result)
                images[f"{stem}.png"], pictures[stem] = pictures_of(section.chart, section.rows, for_a_page=for_a_page)
                charted += chart_texts(section.chart, section.rows)
    report = document(result, pictures)
    texts = [*charted, *_strings(report)]
    pdf, scorecards = typeset(report, fonts_for(texts))
    images |= {scorecard_name(game): image for game, image in scorecards.items()}
    for name, content in {**images, PDF: pdf, HTML: web_page(report)}.items():
        save(name, content)
    warn_of_missing_letters(texts)
