"""A document as one page that needs nothing else. Its policy lets only its own script run, and nothing be fetched."""

import base64
import hashlib
from pathlib import Path

import jinja2

from playtest.reports.output.document import Document
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.model.records import MAX_PLAYERS

_HERE = Path(__file__).parent


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def web_page(report: Document) -> bytes:
    script, style, template = ((_HERE / f"report.{kind}").read_text("utf-8") for kind in ("js", "css", "html"))
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda text: _base64(text.encode())
    signature = _base64(hashlib.sha256(script.encode()).digest())
    page = environment.from_string(template).render(
        report=report, script=script, style=style, signature=signature, seats=[ordinal(n) for n in range(MAX_PLAYERS)]
    )
    return page.encode(errors="replace")
