"""What a study hands back: sentences, tables, and how to draw them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from playtest.reports.statistics.claims import DEPENDS, HOLDS, PARTLY, UNCONFIRMED

RATE = "rate"
"""This is the unit of a row that holds a fraction, which is shown as so many in 100."""

GOOD, BAD, PLAIN = "good", "bad", "plain"

BADGES = {
    HOLDS: "true at other skill levels too",
    PARTLY: "partly confirmed at other skill levels",
    UNCONFIRMED: "not yet sure at other skill levels",
    DEPENDS: "depends on who plays",
}
"""A badge has these words on it."""

Row = dict[str, Any]


def rows_where(rows: Sequence[Row], **values: Any) -> list[Row]:
    return [row for row in rows if all(row.get(column) == value for column, value in values.items())]


def row_where(rows: Sequence[Row], **values: Any) -> Row | None:
    return next(iter(rows_where(rows, **values)), None)


@dataclass(frozen=True)
class Finding:
    text: str
    status: str = ""
    """This badge says whether the sentence is true at other skill levels too. Only a claim may set it."""
    because: str = ""
    """This says for whom the sentence is not so, and which parts of it are confirmed."""
    agreement: list[list[str]] = field(default_factory=list)
    """This small table is the evidence for the badge. Each row has a label, and what is said of it."""

    def __str__(self) -> str:
        badge = f"[{BADGES[self.status]}]" if self.status else ""
        return " ".join(filter(None, (self.text, self.because, badge)))


@dataclass(frozen=True)
class Chart:
    """A chart says how to draw a section's table.

    `label`, `series` and `panel` are templates in which `$column` stands for that column of a row. A row may also have
    `unit`, `axis` (its panel's axis label), `reference` (a line), and `exact` (a mark).
    """

    kind: str
    """The kinds "rows" and "columns" list the labels down or across, and "bars" draws columns from zero.

    The kind "curves" joins the labels with a line, and "grid" has a square for each label and series.
    """
    title: str
    axis: str
    label: str
    series: str = ""
    panel: str = ""
    label_axis: str = ""
    series_axis: str = ""
    reference: str = ""
    """This is the name of the reference line."""
    tolerance: float = 0
    only: Mapping[str, list[Any]] = field(default_factory=dict)
    """Draw just the rows whose columns have these values."""
    figure: str = ""
    """This column is drawn in place of the estimate, with its `_low` and `_high`."""
    before: str = ""
    """If this is given, each row's `before` is marked, and this is the mark's name."""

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
    """This is the same figure for casual play."""
    reference: float | None = None


@dataclass(frozen=True)
class Score:
    """A score is a question's place on the scorecard, which gives the page's own answer under it."""

    topic: str
    verdict: str
    """The verdict has two or three words."""
    tone: str
    """The tone is GOOD, BAD or PLAIN."""
    caption: str = ""
    """The caption says what the bars measure."""
    bars: Sequence[Bar] = ()
    reference: str = ""
    """This is the name of the bars' reference marks."""
    level: str = ""
    """The bars show the play of this skill level."""
    text: str = ""
    """A stored result may have words here, in place of the page's answer."""


@dataclass(frozen=True)
class Recommendation:
    sentence: str
    """This sentence states the change for the rule book."""
    effect: str
    """This says what the change does, and for which player counts that was confirmed."""
    today: str = ""
    """The rule book says this now."""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.sentence, self.today and f"(Today: {self.today})", self.effect)))


@dataclass(frozen=True)
class Section:
    """A section deals with one question, which its first finding answers."""

    name: str
    question: str
    findings: list[Finding]
    rows: list[Row] = field(default_factory=list)
    chart: Chart | None = None
    method: str = ""
    advice: str = ""
    """The advice tells the designer what to do."""
    headline: bool = False
    """This says whether the section belongs on the scorecard."""
    data: dict[str, Any] = field(default_factory=dict)
    """These further keys are printed by `--json`."""
    files: dict[str, str] = field(default_factory=dict)
    """These files are left in the results folder. Each name maps to the file's text."""
    attachments: dict[str, str] = field(default_factory=dict)
    """These are like `files`, but their exact bytes matter, so they are held in Base64."""
    listing: list[list[str]] = field(default_factory=list)
    """This table is printed in full. Its first row has the headings."""
    caption: str = ""
    """The caption says what the listing's figures are."""
    terms: dict[str, str] = field(default_factory=dict)
    """This explains the words that the page brings in, such as the verdicts and headings of its table."""
    details: list[Finding] = field(default_factory=list)
    """These are the findings, in full, that the listing stands for."""
    commands: list[str] = field(default_factory=list)
    """Each entry has a purpose, a colon, and a command to paste."""
    joins: str = ""
    """In a whole report, this names the section whose page takes these findings.

    A section that joins another has a page of its own only when its study is run alone.
    """
    score: Score | None = None
    recommendations: list[Recommendation] = field(default_factory=list)
    replays: list[dict[str, Any]] = field(default_factory=list)
    """Each replay has a `title` and its `steps`."""
    proposes: bool = False
    """The section does nothing but propose changes, so none of its words or files stand if the bot fails its check."""


def commands(by_purpose: Mapping[str, str]) -> list[str]:
    """List each command after its purpose, and leave out the purposes for which there can be no command."""
    return [f"{purpose}: {command}" for purpose, command in by_purpose.items() if command]


def at_other_levels(study: str, rows: list[Row]) -> list[Section]:
    """Return a table of a study's rows for the other skill levels, if there are any."""
    return [Section(f"{study}-by-skill", "The same at other skill levels", [], rows)] if rows else []
