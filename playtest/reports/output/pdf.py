"""Charts as PNGs, and the whole result as a PDF with real text and vector charts."""

import io
import json
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import matplotlib
import typst

from playtest.reports.findings import Section
from playtest.reports.output import theme
from playtest.reports.output.charts import draw, themed
from playtest.reports.output.result import Part, Result
from playtest.simulator.options import spell

PDF = "report.pdf"
_DPI = 150
_GUIDE = (
    "Bots played these games, not people; the last page describes each by name. Figures in brackets, and lines through"
    " the marks, give the range in which the true value lies, with 95% confidence. 'Holds' means that three or more"
    " skill levels give the same answer, and 'not confirmed' that fewer have played enough games to tell."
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
    page = {name: getattr(section, name) for name in ("question", "method", "advice", "headline")}
    page |= {"stem": stem, "findings": [asdict(finding) for finding in section.findings], "chart": None}
    if section.chart and section.rows:
        with themed():
            figure, png = draw(section.chart, section.rows), io.BytesIO()
            figure.savefig(png, format="png", dpi=_DPI, pil_kwargs={"compress_level": 3})
            figure.set_layout_engine("none")  # already laid out
            figure.savefig(workspace / f"{stem}.svg", metadata={"Date": None})
        save(f"{stem}.png", png.getvalue())
        page |= {"chart": f"{stem}.svg", "aspect": theme.WIDTH / figure.get_figheight(), "alt": section.chart.title}
    return page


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
        (workspace / "report.json").write_text(json.dumps(report), "utf-8")
        shutil.copyfile(Path(__file__).with_name("report.typ"), workspace / "report.typ")
        fonts = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
        needs_other_fonts = not json.dumps(report, ensure_ascii=False).isascii()
        save(
            PDF,
            typst.compile(
                str(workspace / "report.typ"), font_paths=[str(fonts)], ignore_system_fonts=not needs_other_fonts
            ),
        )
