"""What a study hands back: sentences, tables, and how to draw them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

RATE = "rate"
"""The unit of a row that holds a fraction. It is shown as so many in 100."""

GOOD, BAD, PLAIN = "good", "bad", "plain"

Row = dict[str, Any]


def rows_where(rows: Sequence[Row], **values: Any) -> list[Row]:
    return [row for row in rows if all(row.get(column) == value for column, value in values.items())]


def row_where(rows: Sequence[Row], **values: Any) -> Row | None:
    return next(iter(rows_where(rows, **values)), None)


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
    """"rows" and "columns" list the labels down or across, and "bars" are columns from zero. "curves" joins the
    labels, and "grid" is label by series."""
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
    figure: str = ""
    """The column to draw, with its `_low` and `_high`, in place of the estimate."""
    before: str = ""
    """What each row's `before` is called, if it is to be marked."""

    def shown(self, rows: Sequence[Row]) -> list[Row]:
        shown = [row for row in rows if all(row.get(column) in values for column, values in self.only.items())]
        if "strategy" in self.only:  # so that the quoted one always has the first colour
            shown.sort(key=lambda row: self.only["strategy"].index(row["strategy"]))
        ends = {"estimate": self.figure, "low": f"{self.figure}_low", "high": f"{self.figure}_high"}
        return (
            [{**row, **{end: row[column] for end, column in ends.items()}} for row in shown] if self.figure else shown
        )


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    casual: float | None = None
    """The same for casual play."""
    reference: float | None = None


@dataclass(frozen=True)
class Score:
    """A question's place on the scorecard."""

    topic: str
    verdict: str
    """In two or three words."""
    tone: str
    """GOOD, BAD or PLAIN."""
    text: str
    caption: str = ""
    """What the bars measure."""
    bars: Sequence[Bar] = ()
    reference: str = ""
    """What their reference marks are called."""
    level: str = ""
    """Whose play they show."""


@dataclass(frozen=True)
class Recommendation:
    sentence: str
    """For the rule book."""
    effect: str
    """Before and after."""


@dataclass(frozen=True)
class Section:
    """One question. Its first finding answers it."""

    name: str
    question: str
    findings: list[Finding]
    rows: list[Row] = field(default_factory=list)
    chart: Chart | None = None
    method: str = ""
    advice: str = ""
    """What to do."""
    headline: bool = False
    """Whether it belongs on the scorecard."""
    data: dict[str, Any] = field(default_factory=dict)
    """Further keys for `--json`."""
    files: dict[str, str] = field(default_factory=dict)
    """The text of files to leave in the results folder."""
    attachments: dict[str, str] = field(default_factory=dict)
    """As `files`, for those whose bytes matter, in Base64."""
    listing: list[list[str]] = field(default_factory=list)
    """A table to print in full, with its headings first."""
    details: list[Finding] = field(default_factory=list)
    """The findings that its listing stands for, in full."""
    commands: list[str] = field(default_factory=list)
    """Each is what it is for, a colon, and a command to paste."""
    joins: str = ""
    """In a whole report, the section whose page takes its findings. It has a page of its own only in its study."""
    score: Score | None = None
    recommendations: list[Recommendation] = field(default_factory=list)
    replays: list[dict[str, Any]] = field(default_factory=list)
    """Each has a `title` and its `steps`."""


def commands(by_purpose: Mapping[str, str]) -> list[str]:
    """Less those for which there can be no command."""
    return [f"{purpose}: {command}" for purpose, command in by_purpose.items() if command]
