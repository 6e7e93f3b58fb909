"""A document as a PDF with real text and vector charts, and each game's scorecard as a picture."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import typst

from playtest.reports.output.document import Document
from playtest.reports.output.fonts import OWN_FILES, Fonts
from playtest.reports.output.pictures import DPI

_LAYOUT = Path(__file__).with_name("report.typ")


def typeset(report: Document, fonts: Fonts) -> tuple[bytes, dict[str, bytes]]:
    """Return the PDF, and a PNG of each game's scorecard by the game's name.

    Typst is given only the fonts that the report needs, so that the same text looks the same as in the charts.
    """
    with tempfile.TemporaryDirectory() as temporary:
        workspace = Path(temporary)
        for number, file in enumerate([*OWN_FILES, *(Path(font.path) for font in fonts.borrowed)]):
            shutil.copyfile(file, workspace / f"font-{number}{file.suffix}")
        (workspace / "report.json").write_text(json.dumps({**report, "fonts": fonts.families}), "utf-8")
        source = str(shutil.copyfile(_LAYOUT, workspace / _LAYOUT.name))
        # Typst can also use colour fonts, which may hold a missing emoji.
        settings: dict[str, Any] = {"font_paths": [temporary], "ignore_system_fonts": not fonts.missing}
        scorecards = {
            game["name"]: typst.compile(source, format="png", ppi=DPI, sys_inputs={"scorecard": str(index)}, **settings)
            for index, game in enumerate(report["games"])
            if game["scorecard"]
        }
        return typst.compile(source, **settings), scorecards
