"""What a study hands back: sentences, tables, and how to draw them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from playtest.reports.prose import listed
from playtest.reports.stats import FAIR, UNDECIDED, UNFAIR, Estimate, verdict

HOLDS, DEPENDS, UNCONFIRMED = "holds", "depends on who plays", "not confirmed"
RATE = "rate"
"""The unit of a row that holds a fraction. It is shown as so many in 100."""

_ENOUGH_LEVELS = 3
_SLIGHT = "too small to matter"

Row = dict[str, Any]


def rows_where(rows: Sequence[Row], **values: Any) -> list[Row]:
    return [row for row in rows if all(row.get(column) == value for column, value in values.items())]


@dataclass(frozen=True)
class Finding:
    text: str
    status: str = ""
    """Whether it was the same at every skill level."""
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


def _status(kinds: Mapping[str, str | None]) -> tuple[str, str]:
    """Given each level's answer, or None where it is not yet known."""
    known = {level: kind for level, kind in kinds.items() if kind}
    unknown = [level for level in kinds if level not in known]
    answers = list(dict.fromkeys(known.values()))
    if len(answers) > 1:
        parts = [f"{answer} for {listed([level for level in known if known[level] == answer])}" for answer in answers]
        return DEPENDS, f"This depends on who plays: {'; '.join(parts)}."
    doubt = f" More games are needed for {listed(unknown)}." if unknown else ""
    if len(known) >= _ENOUGH_LEVELS:
        return HOLDS, f"This holds for {listed(list(known))} play ({answers[0]}).{doubt}"
    shown = f"So far this is shown only for {listed(list(known))} play." if known else ""
    return UNCONFIRMED, f"{shown}{doubt}".strip()


def across_levels(text: str, answers: Mapping[str, str | None]) -> Finding:
    return Finding(text, *_status(answers))


def direction(gap: Estimate, tolerance: float, above: str, below: str, neither: str) -> str | None:
    """One level's answer: clearly above the tolerance, clearly below, clearly inside it, or not yet known."""
    outcomes = {UNFAIR: above if gap.value > 0 else below, FAIR: neither, UNDECIDED: None}
    return outcomes[verdict(gap, tolerance)]


def effect_across_levels(text: str, effects: Mapping[str, Estimate], tolerance: float) -> Finding:
    """An effect holds if its sign does, unless it is clearly large for some and clearly slight for others."""
    sizes = {level: direction(effect, tolerance, "a gain", "a loss", _SLIGHT) for level, effect in effects.items()}
    signs = {level: {1: "a gain", -1: "a loss", 0: None}[effect.sign] for level, effect in effects.items()}
    slight = _SLIGHT in sizes.values()
    finding = across_levels(text, sizes if slight else signs)
    least, most = (
        min(effects, key=lambda level: effects[level].high),
        max(effects, key=lambda level: effects[level].low),
    )
    if effects[most].low <= effects[least].high:
        return finding
    ends = [f"{100 * effects[level].value:+.1f} for {level}" for level in (least, most)]
    return Finding(text, finding.status, f"{finding.because} Its size runs from {ends[0]} to {ends[1]}.")
