"""What a study hands back: sentences, tables, and how to draw them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

RATE = "rate"
"""The unit of a row that holds a fraction. It is shown as so many in 100."""

Row = dict[str, Any]


def rows_where(rows: Sequence[Row], **values: Any) -> list[Row]:
    return [row for row in rows if all(row.get(column) == value for column, value in values.items())]


@dataclass(frozen=True)
class Finding:
    text: str
    status: str = ""
    """The badge, which only a claim may set: whether the sentence is true at other skill levels too."""
    because: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.because}".strip()


@dataclass(frozen=True)
class Chart:
    """`label`, `series` and `panel` are templates in which `$column` stands for that column of a row.

    A row may also have `unit`, `axis` (its panel's axis label), `reference` (a line), and `exact` (a mark).
    """

    kind: str
    """"rows" and "columns" list the labels down or across, "curves" joins them, "grid" is label by series."""
    title: str
    axis: str
    label: str
    series: str = ""
    panel: str = ""
    label_axis: str = ""
    series_axis: str = ""
    reference: str = ""
    """What the reference line is called."""
    tolerance: float = 0
    only: Mapping[str, list[Any]] = field(default_factory=dict)
    """Draw just the rows whose columns have these values."""

    def shown(self, rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if all(row.get(column) in values for column, values in self.only.items())]


@dataclass(frozen=True)
class Section:
    """One question, on one page."""

    name: str
    question: str
    findings: list[Finding]
    rows: list[Row] = field(default_factory=list)
    chart: Chart | None = None
    method: str = ""
    advice: str = ""
    """What to try next."""
    headline: bool = False
    """Whether its first finding belongs on the summary page."""
    data: dict[str, Any] = field(default_factory=dict)
    """Further keys for `--json`."""
    files: dict[str, str] = field(default_factory=dict)
    """The text of files to leave in the results folder."""
    attachments: dict[str, str] = field(default_factory=dict)
    """As `files`, for those whose bytes matter, in Base64."""
    listing: list[list[str]] = field(default_factory=list)
    """A table to print in full, with its headings first."""
