"""Charts as PNGs, and the whole result as a PDF with real text and vector charts."""

import io
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import matplotlib
import typst

from playtest.reports.findings.sections import Section
from playtest.reports.output import theme
from playtest.reports.output.charts import chart_texts, draw, in_pages, themed
from playtest.reports.output.fonts import OWN_FILES, Fonts, fonts_for, warn_of_missing_letters
from playtest.reports.output.result import Part, Result
from playtest.simulator.model.options import spell

PDF = "report.pdf"
_DPI = 150
_GUIDE = (
    "Bots played these games, not people; the last page describes each by name. Figures in brackets, and lines through"
    " the marks, give the range in which the true value lies, with 95% confidence. 'Holds' means that three or more"
    " skill levels give that sentence's verdict, 'depends on who plays' that one rules it out, and 'not confirmed' that"
    " too few have played enough games to tell."
)


def _facts(part: Part) -> list[tuple[str, str]]:
    facts = part.facts
    strategies = [f"{each['name']}: {each['description']}" for each in facts["strategies"]]
    options = {name: f"{name} = {spell(value)}" for name, value in facts["rules"].items() if name != "players"}
    pairs = {
        "Games played": f"{facts['games']:,}. Each table gives the games behind each figure.",
        "Changes": facts["changes"] or "None: the default rules.",
        "Rules": ", ".join(text for name, text in options.items() if name not in facts["rulings"]),
        "Rulings": ", ".join(options[name] for name in facts["rulings"]),
        "Bots": "\n".join(strategies),
        "Notes": "\n".join(facts["notes"]),
        "Credit": facts["credit"] and f"{facts['credit']} This analysis is unofficial.",
    }
    return [(name, text) for name, text in pairs.items() if text]


def _page(part: Part, section: Section, workspace: Path, save: Callable[[str, bytes], None]) -> dict[str, Any]:
    stem = part.stem(section)
    page = {name: getattr(section, name) for name in ("question", "method", "advice", "headline", "listing")}
    page |= {"stem": stem, "findings": [asdict(finding) for finding in section.findings], "charts": []}
    if section.chart and section.rows:
        with themed():
            whole, png = draw(section.chart, section.rows, warn=False), io.BytesIO()
            whole.savefig(png, format="png", dpi=_DPI, pil_kwargs={"compress_level": 3})
            whole.set_layout_engine("none")  # already laid out
            # Typst drops a whole label of an SVG if it cannot shape one letter, so other fonts go in as outlines.
            own_font = fonts_for(chart_texts(section.chart, section.rows)) == Fonts()
            for number, figure in enumerate(in_pages(whole, section.chart, section.rows)):
                file = f"{stem}.{number}.svg"
                with matplotlib.rc_context({"svg.fonttype": "none" if own_font else "path"}):
                    figure.savefig(workspace / file, metadata={"Date": None})
                aspect = theme.WIDTH / figure.get_figheight()
                page["charts"].append({"file": file, "aspect": aspect, "alt": section.chart.title})
        save(f"{stem}.png", png.getvalue())
    return page


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _typeset(report: dict[str, Any], workspace: Path) -> bytes:
    """With only the fonts that it needs, so that the same text looks the same as in the charts."""
    fonts = fonts_for(list(_strings(report)))
    for number, file in enumerate([*OWN_FILES, *(Path(font.path) for font in fonts.borrowed)]):
        shutil.copyfile(file, workspace / f"font-{number}{file.suffix}")
    (workspace / "report.json").write_text(json.dumps({**report, "fonts": fonts.families}), "utf-8")
    shutil.copyfile(Path(__file__).with_name("report.typ"), workspace / "report.typ")
    # Typst can also use colour fonts, which may hold a missing emoji.
    return typst.compile(
        str(workspace / "report.typ"), font_paths=[str(workspace)], ignore_system_fonts=not fonts.missing
    )


def render(result: Result, save: Callable[[str, bytes], None]) -> None:
    """Hand each finished file to `save`."""
    with tempfile.TemporaryDirectory() as temporary:
        workspace = Path(temporary)
        games = [
            {
                "title": part.title,
                "facts": _facts(part),
                "sections": [_page(part, section, workspace, save) for section in part.sections if section.findings],
            }
            for part in result.parts
        ]
        report = {
            "title": result.title,
            "partial": not result.complete,
            "summary": result.has_summary,
            "guide": _GUIDE,
            "games": games,
            "facts": [
                ("To repeat it", result.command),
                ("Seed", str(result.seed)),
                ("Version", f"playtest {result.version}"),
            ],
        }
        save(PDF, _typeset(report, workspace))
    charted = [chart_texts(section.chart, section.rows) for section in result.sections if section.chart]
    warn_of_missing_letters(list(_strings([charted, report])))
